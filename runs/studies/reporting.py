"""Writing the page of a run or a sweep, with its figures beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...games import InputError, display
from ...games.catalogue import Name, names
from ...games.files import user_path
from ..folder import RESULTS
from .comparison import require_metric
from .findings import Findings
from .folders import find_runs
from .reassessing import Trust


@dataclass(frozen=True)
class Report:
    page: Path
    figures: list[Path]
    left_out: dict[str, str]

    def _repr_html_(self) -> str:
        counts = {"figure files": len(self.figures), "runs left out": len(self.left_out)}
        return display.table([{"page": self.page, **counts}])


def report(
    runs: Name | Iterable[Name],
    *,
    out: Name | None = None,
    metric: str | None = None,
    by: Sequence[str] = (),
    game: Name | None = None,
    agent: str | None = None,
) -> Report:
    """Write the page `out`, by default `report.html` in the one folder named, or else in `results`.

    Its figures go into a folder beside it. The other arguments are those of `compare`.
    """
    return Draft(runs, out, metric, by, Trust(game, agent)).write()


class Draft:
    """A report's `findings`, which are ready long before its pictures."""

    def __init__(
        self,
        runs: Name | Iterable[Name],
        out: Name | None,
        metric: str | None,
        by: Sequence[str],
        trust: Trust,
    ) -> None:
        require_metric(metric)
        folders = [user_path(each) for each in names(runs)]
        home = folders[0] if len(folders) == 1 else RESULTS
        self._path = path = home / "report.html" if out is None else user_path(out)
        if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
            raise InputError(f"{path}: give the name of a file that ends in .html.")
        self.findings = Findings(find_runs(folders), trust, metric, by)
        self._title = ", ".join(each.resolve().name for each in folders[:3])
        self._title += ", ..." * (len(folders) > 3)

    def write(self) -> Report:
        from ...viz.report import save_report  # Only now, as graphics libraries are slow to load.
        from .pages import Editor

        page, path = Editor(self.findings).page(self._title), self._path
        figures = save_report(page, path, path.with_name(f"{path.stem}-figures"))
        return Report(path, figures, self.findings.found.left_out)
