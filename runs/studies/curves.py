"""Turning runs' metrics, and a comparison, into charts."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ...games.memory import Array
from ...viz.charts import Curves, Interval, Intervals, Series
from ..naming import slug
from .comparison import Comparison
from .folders import Metrics, Run

_POINTS = 240
_MOST_PAIRS = 15  # More make a chart taller than a page.
_GROWTH = {
    "species": ("Species", "species"),
    "links": ("Network growth", "mean links"),
    "nodes": ("Program growth", "mean nodes"),
    "levels": ("The archive", "proven levels"),
}

type Methods = Mapping[str, Sequence[Metrics]]
type Looks = Mapping[str, int]


def learning(metrics: Metrics) -> list[Curves]:
    """Of one run."""
    names = {"champion": "champion", "best": "best now", "mean": "mean now", "test": "test"}
    charts = [
        Curves(
            f"fitness-by-{across}",
            f"Fitness by {'time' if across == 'seconds' else across}",
            "In training." + " A band spans the generations in a point." * _is_long(metrics),
            across,
            "fitness",
            [
                _binned(label, look, metrics[across], metrics[key])
                for look, (key, label) in enumerate(names.items())
                if key in metrics
            ],
            is_logarithmic=_is_long(metrics),
        )
        for across in ("evaluations", "seconds")
    ]
    rates = {key: key for key in metrics if key.startswith("against ")}
    if series := [
        _binned(label, look, metrics["evaluations"], 100 * metrics[key])
        for look, (key, label) in enumerate((rates | {"test_wins": "test levels"}).items())
        if key in metrics
    ]:
        title, up = ("Against others", "score, %") if rates else ("Test", "episodes won, %")
        caption = "The champion's results where nothing is chosen."
        charts.append(Curves("test", title, caption, "evaluations", up, series, _is_long(metrics)))
    return charts


def growth(metrics: Metrics) -> list[Curves]:
    """Of one run."""
    return [
        Curves(
            key,
            title,
            "",
            "generation",
            up,
            [_binned(up, 0, metrics["generation"], metrics[key])],
            _is_long(metrics),
        )
        for key, (title, up) in _GROWTH.items()
        if key in metrics
    ]


def _is_long(metrics: Metrics) -> bool:
    """Whether its generations are binned. A logarithmic axis then keeps the early ones in sight."""
    return len(metrics["generation"]) > _POINTS


def _binned(label: str, look: int, x: Array, y: Array) -> Series:
    x, y = x[~np.isnan(y)], y[~np.isnan(y)]
    if len(x) <= _POINTS:
        return Series(label, look, x, y)
    starts = np.unique(
        x.searchsorted(np.geomspace(max(x[0], 1e-9), x[-1], _POINTS)).clip(max=len(x) - 1)
    )
    starts = np.union1d(starts, [0])
    sizes = np.diff(starts, append=len(x))
    band = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    x, y = (np.add.reduceat(each, starts) / sizes for each in (x, y))
    return Series(label, look, x, y, band)


def learning_on(task: str, number: int, methods: Methods, looks: Looks, across: str) -> Curves:
    """Each method's median champion. A solved run keeps its last value, and any other ends."""
    first = max(min(run[across][0] for runs in methods.values() for run in runs), 1e-9)
    last = max(run[across][-1] for runs in methods.values() for run in runs)
    series = []
    for method, runs in methods.items():
        unsolved = [run[across][-1] for run in runs if not run["solved"][-1]]
        start, end = max(run[across][0] for run in runs), max(unsolved, default=last)
        grid = np.geomspace(first, max(last, first), _POINTS // 2)
        grid = np.unique([start, *grid[(grid > start) & (grid < end)], max(start, end)])
        values = [run["champion"][run[across].searchsorted(grid, "right") - 1] for run in runs]
        series.append(_quartiles(method, looks[method], grid, np.array(values)))
    name = f"fitness-by-{across}-{number}-{slug(task)}"
    terms = task, "", across, "champion's fitness", series
    return Curves(name, *terms, is_logarithmic=True, has_steps=True, names_series=True)


def growth_of(methods: Methods, looks: Looks) -> list[Curves]:
    charts = []
    for key, (title, up) in _GROWTH.items():
        series = []
        for method, every in methods.items():
            if runs := [run for run in every if key in run]:
                end = np.quantile([run["generation"][-1] for run in runs], 0.75, method="lower")
                grid = np.unique(np.linspace(1, end, _POINTS // 2).round())
                values = [
                    np.interp(grid, run["generation"], run[key], right=np.nan) for run in runs
                ]
                series.append(_quartiles(method, looks[method], grid, np.array(values)))
        if series:
            charts.append(Curves(key, title, "", "generation", up, series, names_series=True))
    return charts


def _quartiles(label: str, look: int, x: Array, values: Array) -> Series:
    low, middle, high = np.nanquantile(values, [0.25, 0.5, 0.75], axis=0)
    return Series(label, look, x, middle, (low, high))


def solving(methods: Mapping[str, Sequence[Run]], looks: Looks, across: str) -> list[Curves]:
    """The share of runs that are solved, as effort grows."""
    series, every = [], [run for runs in methods.values() for run in runs if run.last]
    if not any(run.solving and not run.makes_levels for run in every):
        return []
    end = max(getattr(run.last, across) for run in every)
    start = 0.7 * min(getattr(run.solving or run.last, across) for run in every)
    for method, runs in methods.items():
        if not (ends := [getattr(run.last, across) for run in runs if run.last]):
            continue
        costs = sorted(getattr(run.solving, across) for run in runs if run.solving)
        x = [start, *costs, end if len(costs) == len(runs) else max(ends + costs)]
        shares = 100 * np.array([*range(len(costs) + 1), len(costs)]) / len(runs)
        series.append(Series(method, looks[method], np.array(x), shares))
    title = f"Runs solved by {'time' if across == 'seconds' else across}"
    terms = title, "", across, "runs solved, %", series
    return [Curves(f"solved-by-{across}", *terms, is_logarithmic=True, has_steps=True)]


def estimates(comparison: Comparison, looks: Looks) -> list[Intervals]:
    def interval(names: Sequence[str], value: float, *ends: float | None) -> Interval:
        return Interval(names, looks[names[0]], value, *(value if e is None else e for e in ends))

    rows = [interval([row.method], *row.estimate) for row in comparison.methods]
    rows = [row for row in rows if math.isfinite(row.high)]
    pairs = [
        interval([pair.method, pair.other], *pair.improvement)
        for pair in comparison.pairs[:_MOST_PAIRS]
    ]
    missing = " A method is missing if unsolved runs leave its interval no upper end."
    caption = "With 95% intervals." + missing * (len(rows) < len(comparison.methods))
    chance = "With 95% intervals. At the dashed line, neither is better."
    chance += " The table has the other pairs." * (len(pairs) < len(comparison.pairs))
    charts = [
        Intervals("estimates", "Methods", caption, comparison.title, rows),
        Intervals("improvement", "Pairs", chance, "probability of improvement", pairs, 0.5),
    ]
    return [chart for chart in charts if chart.rows]
