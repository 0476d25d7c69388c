"""Which of the runs that were found count in a comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby
from pathlib import Path

from ...games import InputError
from ...games.errors import counted
from .folders import RUNS, Found
from .grouping import Entry, grouped
from .reassessing import Trust, assess_all


def sample_of(
    found: Found, episodes: int | None, trust: Trust, workers: int, by: Sequence[str]
) -> tuple[list[Entry], list[str]]:
    """The runs that count, assessed, and a note on any sweep that is unfinished."""
    going = [run.path for run in found.runs if not run.finished and run.episodes]
    unfinished = {*found.waiting, *going}
    later = {*_from_first_unfinished_seed(found, unfinished)}
    ready = replace(found, runs=[run for run in found.runs if run.path not in later])
    assess_all(ready, episodes, trust, workers)
    entries: dict[tuple[str, str, int], Entry] = {}
    for entry in grouped(ready.runs, by) if ready.runs else ():
        first = entries.setdefault((entry.method, entry.task, entry.run.subject.seed), entry)
        if first is not entry:
            reason = f"it has the settings and the seed of {first.run.path}, so it is no new run."
            found.left_out[str(entry.run.path)] = reason
    note = (
        f"The sweep has {counted(len(unfinished), 'run')} still to finish. A seed counts once "
        "its runs and those of all earlier seeds are finished."
    )
    return [*entries.values()], [note] * bool(unfinished)


def _from_first_unfinished_seed(found: Found, unfinished: set[Path]) -> Iterator[Path]:
    """Runs that solve their task end first, so those that are finished would flatter."""
    for folder, manifest in found.sweeps.items():
        paths = (folder / RUNS / name for name in manifest.runs)
        seeds = ([*own] for _, own in groupby(paths, lambda path: path.name.split("-")[-2:-1]))
        for own in dropwhile(unfinished.isdisjoint, seeds):
            yield from own


def nothing_counts(found: Found, notes: Sequence[str]) -> InputError:
    reasons = [f"{path}: {why}" for path, why in found.left_out.items()]
    return InputError(" ".join(["no run counts.", *notes, *reasons[:3]]))
