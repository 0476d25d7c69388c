"""What a report gives in order that its runs can be repeated: their settings and commands."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...evo.planners import labels
from ...viz.report import Listing
from ..experiment import Experiment, assignment
from ..folder import RunFolder
from ..naming import command
from . import tables
from .folders import Manifest, Run
from .grouping import Entry, shown, terms_of

_MOST_LISTED = 50


def settings_tables(methods: Mapping[str, Sequence[Entry]]) -> list[tables.Table]:
    made = []
    for method, entries in [*methods.items()][:_MOST_LISTED]:
        values = defaultdict[str, dict[str, None]](dict)
        for run, _, _ in entries:
            task, own = terms_of(run)
            versions = {f"{name} version": each for name, each in run.subject.versions.items()}
            for key, value in ({"seed": run.subject.seed} | task | own | versions).items():
                values[key][shown(value)] = None
        rows = [(key, _listed([*each])) for key, each in values.items()]
        made.append(tables.Table(f"Every setting of {method}", ("Key", "Value"), rows, 2))
    return made


def commands(sweeps: Iterable[Manifest], entries: Sequence[Entry]) -> list[Listing]:
    listings = []
    for manifest in sweeps:
        sets = [word for each in manifest.settings.items() for word in ("--set", assignment(*each))]
        listings += [
            Listing(
                "To repeat the sweep", command("sweep", manifest.file, *sets, "--out", "repeat")
            ),
            Listing(manifest.file, manifest.text),
        ]
    lone = [entry.run for entry in entries if entry.run.episodes is None]
    if lines := [*filter(None, map(_repeating, lone[:_MOST_LISTED]))]:
        listings.append(Listing(f"To repeat the run{'s' * (len(lines) > 1)}", "\n".join(lines)))
    return listings


def _listed(values: Sequence[str]) -> str:
    return ", ".join(values[:12]) + f" and {len(values) - 12:,} more" * (len(values) > 12)


def _repeating(run: Run) -> str:
    """By generations, since a limit on time does not repeat."""
    if not (isinstance(experiment := run.subject, Experiment) and run.last):
        return ""
    words = ["run", str(RunFolder(run.path).experiment_file)]
    words += ["--generations", str(run.last.generation)]
    words += ["--game", experiment.game.name] * experiment.game.runs_code
    words += ["--agent", experiment.episode.agent] * labels.runs_code(experiment.episode.agent)
    return command(*words)
