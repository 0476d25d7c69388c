"""What a report says of some runs, before anything is drawn."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from ...games import InputError
from . import caveats, tables
from .comparison import Comparison, compared
from .folders import MOST_LINES, Found, Metrics, read_metrics
from .grouping import Entry, grouped
from .reassessing import Trust
from .records import record_of
from .sample import nothing_counts, sample_of

_LINES_IN_ALL, _FEWEST_LINES = 200_000, 60


class Findings:
    def __init__(self, found: Found, trust: Trust, metric: str | None, by: Sequence[str]) -> None:
        self.found, self.trust = found, trust
        self.metrics = _metrics(found)
        barred = {str(run.path): why for run in found.runs if (why := trust.objection(run))}
        sample, self.notes = sample_of(found, None, trust, 0, by)
        self.notes += [*dict.fromkeys(map(unplayed, barred.values()))][:3]
        for path in barred:  # A run whose champion may not be played still has its curves.
            found.left_out.pop(path, None)
        assessed = {entry.run.path: entry.run for entry in sample}
        kept = [run for run in found.runs if str(run.path) not in found.left_out]
        if not kept:
            raise nothing_counts(found, self.notes)
        self.entries = grouped([assessed.get(run.path, run) for run in kept], by)
        """All runs that are shown."""
        self.sample = [entry for entry in self.entries if entry.run.path in assessed]
        """Those that are compared."""
        self.notes += caveats.of_runs(self.sample)
        self.comparison: Comparison | None = None
        if self.sample and not self.is_of_one_run:
            self.comparison = compared([*map(record_of, self.sample)], metric)
            self.notes += self.comparison.notes

    @property
    def is_of_one_run(self) -> bool:
        return len(self.entries) == 1 and self.entries[0].run.last is not None

    @property
    def facts(self) -> dict[str, str]:
        """The headline figures."""
        return _of_run(self.entries[0]) if self.is_of_one_run else _of_study(self.entries)


def split(entries: Iterable[Entry], by: Literal["method", "task"]) -> dict[str, list[Entry]]:
    groups = defaultdict[str, list[Entry]](list)
    for entry in entries:
        groups[getattr(entry, by)].append(entry)
    return groups


def unplayed(reason: str) -> str:
    return f"What needs a game to be played is missing: {reason}"


def _metrics(found: Found) -> dict[Path, Metrics]:
    """A run whose metrics are damaged is left out."""
    most = min(max(_LINES_IN_ALL // (len(found.runs) or 1), _FEWEST_LINES), MOST_LINES)
    metrics = {}
    for run in found.runs:
        try:
            metrics[run.path] = read_metrics(run, most)
        except InputError as error:
            found.left_out[str(run.path)] = str(error)
    found.runs = [run for run in found.runs if run.path in metrics]
    return metrics


def _of_run(entry: Entry) -> dict[str, str]:
    record = record_of(entry)
    facts = {"algorithm": entry.method, "task": entry.task}
    facts["solved"] = "yes" if entry.run.solved else "no" if entry.run.finished else "not yet"
    facts |= {key: f"{record[key]:,}" for key in ("generations", "evaluations")}
    facts |= {"seconds": tables.number(record["seconds"])}
    if record["proven_levels"] is not None:
        facts["proven levels"] = tables.number(record["proven_levels"], 0)
        del facts["solved"]
    if record["score"] is not None:
        facts["score on fresh seeds"] = tables.number(record["score"])
        facts["wins on fresh seeds"] = f"{record['win_rate']:.0%}"
    return facts


def _of_study(entries: Sequence[Entry]) -> dict[str, str]:
    counts = {
        "methods": len({each.method for each in entries}),
        "tasks": len({each.task for each in entries}),
        "runs": len(entries),
        "evaluations": sum(each.run.last.evaluations for each in entries if each.run.last),
    }
    return {name: f"{count:,}" for name, count in counts.items() if count}
