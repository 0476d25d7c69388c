"""Which method is better, and how sure that is. The run is the unit, and unsolved runs count."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...games import InputError
from ...games.catalogue import Name
from ...games.errors import suggest
from ...games.memory import Array
from .. import statistics
from ..statistics import Estimate
from . import caveats, formats
from .folders import find_runs
from .reassessing import Trust
from .records import Record, record_of
from .sample import nothing_counts, sample_of

ALPHA = 0.05
_MOST_FOR_ALL_PAIRS = 12


class Metric(NamedTuple):
    key: str
    """In a run's record."""
    title: str
    is_share: bool = False
    """The IQM of values near 0 and 1 says little, so their mean is taken."""
    is_cost: bool = False
    """Less is better, and an unsolved run is worse than any that was solved."""


METRICS = {
    "score": Metric("score", "score"),
    "fitness": Metric("fitness", "fitness"),
    "win_rate": Metric("win_rate", "win rate", is_share=True),
    "solved": Metric("solved", "share solved", is_share=True),
    "evaluations": Metric("evaluations_to_solve", "evaluations to solve", is_cost=True),
    "steps": Metric("steps_to_solve", "steps to solve", is_cost=True),
    "seconds": Metric("seconds_to_solve", "seconds to solve", is_cost=True),
    "levels": Metric("proven_levels", "proven levels"),
}

type Cells = Mapping[str, Mapping[str, Sequence[Record]]]
"""Records by method and task."""


@dataclass(frozen=True)
class Summary:
    """One method on one task, or on all that the methods share, which then weigh the same."""

    method: str
    task: str | None
    runs: int
    estimate: Estimate
    """The metric's interquartile mean, or for a share its mean."""
    solved: int
    success: Estimate
    win_rate: Estimate | None
    evaluations_to_solve: float | None
    """The median over all runs. It is infinite if half of them are unsolved."""
    seconds_to_solve: float | None
    expected_evaluations: float | None
    """All that were spent until runs were solved or stopped, for each one that was solved."""


@dataclass(frozen=True)
class Pair:
    """Two methods, with the one that did better first."""

    method: str
    other: str
    task: str | None
    improvement: Estimate
    """The chance that a run of `method` beats one of `other`."""
    p: float
    p_holm: float = 1.0
    significant: bool = False


@dataclass(frozen=True)
class Comparison:
    metric: str
    title: str
    """What `estimate` is, in words."""
    methods: list[Summary]
    """The best first."""
    pairs: list[Pair]
    tasks: list[Summary]
    """With several tasks, each method on each."""
    task_pairs: list[Pair]
    notes: list[str]
    left_out: dict[str, str]

    def text(self, form: str = "markdown") -> str:
        """As `table`, `json`, `csv`, `markdown` or `latex`."""
        return formats.written(self, form)

    def __str__(self) -> str:
        return self.text("table")

    def _repr_html_(self) -> str:
        return formats.as_html(self)


def compare(
    runs: Name | Iterable[Name],
    *,
    metric: str | None = None,
    by: Sequence[str] = (),
    baseline: str | None = None,
    per_task: bool = False,
    episodes: int | None = None,
    game: Name | None = None,
    agent: str | None = None,
    workers: int = 0,
) -> Comparison:
    """Compare the methods in folders of runs or sweeps, by a `metric` in `METRICS`.

    `by` names keys of the task that are to tell methods apart, such as `game.mode`. With a
    `baseline`, only pairs with that method are tested. `per_task` tests on each task too.
    `game` and `agent` name code that champions need for their fresh `episodes`.
    """
    require_metric(metric)
    found = find_runs(runs)
    entries, notes = sample_of(found, episodes, Trust(game, agent), workers, by)
    if not entries:
        raise nothing_counts(found, notes)
    comparison = compared([*map(record_of, entries)], metric, baseline, per_task)
    notes += caveats.of_runs(entries)
    return replace(comparison, notes=notes + comparison.notes, left_out=found.left_out)


def require_metric(metric: str | None) -> None:
    if metric is not None and metric not in METRICS:
        raise InputError(f"unknown metric '{metric}'. {suggest(metric, METRICS)}")


def compared(
    records: Sequence[Record],
    metric: str | None = None,
    baseline: str | None = None,
    per_task: bool = False,
) -> Comparison:
    """The statistics alone, of records like those from `load`."""
    metric = metric or ("score" if any(each["score"] is not None for each in records) else "levels")
    kind = METRICS[metric]
    cells = defaultdict[str, dict[str, list[Record]]](lambda: defaultdict(list))
    lacking = dict[str, None]()
    for record in records:
        if record["evaluations" if kind.is_cost else kind.key] is None:
            lacking[record["method"]] = None
        else:
            cells[record["method"]][record["task"]].append(record)
    if not cells:
        raise InputError(f"none of these runs has a figure for the metric '{metric}'.")
    if baseline is not None and baseline not in cells:
        raise InputError(f"no method is called '{baseline}'. {suggest(baseline, cells)}")
    notes = [
        f"{', '.join(lacking)}: no {kind.title} to compare by, so left out. See --metric."
    ] * bool(lacking)
    if baseline is None and len(cells) > _MOST_FOR_ALL_PAIRS:
        baseline = next(iter(cells))
        notes.append(
            f"With so many methods, each is tested only against {baseline}. See --baseline."
        )
    judge = _Judge(cells, kind, baseline)
    methods, several = judge.summaries(None) if judge.shared else [], len(judge.tasks) > 1
    places = defaultdict(int, {row.method: place for place, row in enumerate(methods)})
    pairs = sorted(judge.pairs([None]), key=lambda pair: (places[pair.method], places[pair.other]))
    words = f"{'mean' if kind.is_share else 'IQM of'} {'scaled ' * bool(judge.ranges)}{kind.title}"
    return Comparison(
        metric=metric,
        title=words.replace("mean share", "share"),
        methods=methods,
        pairs=pairs,
        tasks=[row for task in judge.tasks for row in judge.summaries(task)] if several else [],
        task_pairs=judge.pairs(judge.tasks) if per_task and several else [],
        notes=notes + judge.notes(len(pairs)),
        left_out={},
    )


class _Judge:
    def __init__(self, cells: Cells, metric: Metric, baseline: str | None) -> None:
        self._cells, self._metric, self._baseline = cells, metric, baseline
        self.tasks = [*dict.fromkeys(task for own in cells.values() for task in own)]
        self.shared = [task for task in self.tasks if all(task in own for own in cells.values())]
        self._sign = -1 if metric.is_cost else 1
        self.ranges = self._ranges()

    def _values(self, method: str, task: str) -> Array:
        return _column(self._cells[method][task], self._metric.key)

    def _ranges(self) -> dict[str, tuple[float, float]]:
        """Scores of different tasks are pooled only on one scale: the worst run 0, the best 1."""
        if len(self.shared) < 2 or self._metric.is_cost:
            return {}
        every = {
            task: np.concatenate([self._values(method, task) for method in self._cells])
            for task in self.shared
        }
        if all(((values >= 0) & (values <= 1)).all() for values in every.values()):
            return {}
        return {task: (values.min(), np.ptp(values) or 1) for task, values in every.items()}

    def summaries(self, task: str | None) -> list[Summary]:
        rows = [
            self._summary(each, task) for each, own in self._cells.items() if task in (None, *own)
        ]
        return sorted(rows, key=lambda row: (-self._sign * row.estimate.value, -row.success.value))

    def _summary(self, method: str, task: str | None) -> Summary:
        tasks = self.shared if task is None else [task]
        strata, groups = [self._values(method, each) for each in tasks], self._cells[method]
        if task is None and self.ranges:
            scales = [self.ranges[each] for each in tasks]
            strata = [(each - low) / span for each, (low, span) in zip(strata, scales, strict=True)]
        records = [record for each in tasks for record in groups[each]]
        solved, trains = sum(each["solved"] for each in records), records[0]["evaluations"]
        plays = all(each["win_rate"] is not None for each in records)
        spent = sum(each["evaluations_to_solve"] or each["evaluations"] or 0 for each in records)

        def by_task(key: str) -> list[Array]:
            return [_column(groups[each], key) for each in tasks]

        def median(key: str) -> float | None:
            return statistics.median(by_task(key)) if trains else None

        average = statistics.mean_share if self._metric.is_share else statistics.trimmed_mean
        return Summary(
            method=method,
            task=task,
            runs=len(records),
            estimate=average(strata),
            solved=solved,
            success=statistics.mean_share(by_task("solved")),
            win_rate=statistics.mean_share(by_task("win_rate")) if plays else None,
            evaluations_to_solve=median("evaluations_to_solve"),
            seconds_to_solve=median("seconds_to_solve"),
            expected_evaluations=(spent / solved if solved else math.inf) if trains else None,
        )

    def _meetings(self, task: str | None) -> Iterable[tuple[str, str, list[str]]]:
        for one, other in combinations(self._cells, 2):
            both = [each for each in self._cells[one] if each in self._cells[other]]
            tasks = [each for each in both if task in (None, each)]
            if tasks and self._baseline in (None, one, other):
                yield one, other, tasks

    def pairs(self, tasks: Sequence[str | None]) -> list[Pair]:
        """One family of tests, for Holm's correction. A task of None stands for all together."""
        pairs = [self._pair(*each, task) for task in tasks for each in self._meetings(task)]
        raised = statistics.holm([pair.p for pair in pairs])
        return [
            replace(pair, p_holm=p, significant=p < ALPHA)
            for pair, p in zip(pairs, raised, strict=True)
        ]

    def _pair(self, one: str, other: str, tasks: list[str], task: str | None) -> Pair:
        ours, theirs = ([self._sign * self._values(m, t) for t in tasks] for m in (one, other))
        chance, p = statistics.improvement(ours, theirs), statistics.rank_test(ours, theirs)
        if chance.value >= 0.5:
            return Pair(one, other, task, chance, p)
        value, low, high = (1 - (each or 0) for each in chance)
        return Pair(other, one, task, Estimate(value, high, low), p)

    def notes(self, tests: int) -> list[str]:
        counts = {m: {t: len(each) for t, each in own.items()} for m, own in self._cells.items()}
        sizes = [[(counts[a][t], counts[b][t]) for t in ts] for a, b, ts in self._meetings(None)]
        is_hopeless = bool(sizes) and min(map(statistics.least_p, sizes)) * tests >= ALPHA
        notes = caveats.of_counts(counts, self.shared, is_hopeless)
        if self.ranges:
            notes.append(
                "Over all tasks, each is scaled so that its worst run is 0 and its best 1."
            )
        values = [self._values(method, task) for method, own in counts.items() for task in own]
        if len(counts) > 1 and len(np.unique(np.concatenate(values))) == 1:
            other = "score" if self._metric.is_cost else "evaluations"
            notes.append(f"Every run has the same {self._metric.title}. Try --metric {other}.")
        return notes


def _column(records: Sequence[Record], key: str) -> Array:
    """An unsolved run has no cost of solving, which counts as an infinite one."""
    return np.array([math.inf if each[key] is None else each[key] for each in records], float)
