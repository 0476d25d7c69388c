"""A comparison as tables of words, and the lines that go under them."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..statistics import Estimate

if TYPE_CHECKING:
    from .comparison import Comparison, Pair, Summary

NONE = "–"

_UNSOLVED = ", and ∞ if more than a quarter are unsolved"


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int
    """How many columns hold names. The rest hold figures."""


def tables_of(comparison: Comparison) -> list[Table]:
    title, unscaled = comparison.title, comparison.title.replace("scaled ", "")
    several = len({row.task for row in comparison.tasks}) > 1
    made = [
        _summaries(f"Methods{' over all tasks' * several}", title, comparison.methods),
        _pairs(
            f"Differences in {title.removeprefix('IQM of ').replace('scaled ', '')}",
            comparison.pairs,
        ),
        _summaries("Each task", unscaled, comparison.tasks),
        _pairs("Differences on each task", comparison.task_pairs),
    ]
    return [table for table in made if table.rows]


def remarks(comparison: Comparison) -> list[str]:
    left_out = [f"Left out {path}: {reason}" for path, reason in comparison.left_out.items()]
    return [*map(printable, comparison.notes + left_out)]


def key(comparison: Comparison) -> str:
    """How to read the tables."""
    words = "Brackets hold 95% intervals."
    if "IQM" in comparison.title:
        is_cost = "to solve" in comparison.title
        words += f" IQM is the interquartile mean over runs{_UNSOLVED * is_cost}."
    rows = comparison.methods + comparison.tasks
    if any(row.evaluations_to_solve for row in rows):
        words += " Evaluations and seconds are medians to solve, with ∞ for an unsolved run."
    if comparison.pairs:
        words += " P(A > B) is the chance that a run of A beats one of B, and p is a rank test's."
    return words


def _summaries(title: str, estimate: str, rows: Sequence[Summary]) -> Table:
    columns: dict[str, Callable[[Summary], str]] = {
        "Task": lambda row: row.task or NONE,
        "Method": lambda row: row.method,
        "Runs": lambda row: f"{row.runs:,}",
        estimate[0].upper() + estimate[1:]: lambda row: _estimate(row.estimate),
        "Win rate": lambda row: _share(row.win_rate),
        "Solved": lambda row: _share(row.success),
        "Evaluations": lambda row: number(row.evaluations_to_solve),
        "Seconds": lambda row: number(row.seconds_to_solve),
    }
    if all(row.win_rate == row.success for row in rows):  # As in any game with no chance.
        del columns["Win rate"]
    return _table(title, columns, rows, ("Task", "Method"))


def _pairs(title: str, rows: Sequence[Pair]) -> Table:
    columns: dict[str, Callable[[Pair], str]] = {
        "Task": lambda row: row.task or NONE,
        "A": lambda row: row.method,
        "B": lambda row: row.other,
        "P(A > B)": lambda row: _estimate(row.improvement, 2),
        "p": lambda row: _p(row.p),
        "p (Holm)": lambda row: _p(row.p_holm),
        "Finding": lambda row: "A is better" if row.significant else "none",
    }
    return _table(title, columns, rows, ("Task", "A", "B"))


def _table[T](
    title: str, columns: dict[str, Callable[[T], str]], rows: Sequence[T], names: Sequence[str]
) -> Table:
    """Without the columns that no row has a value for."""
    cells = {name: [printable(cell(row)) for row in rows] for name, cell in columns.items()}
    kept = {name: column for name, column in cells.items() if set(column) != {NONE}}
    return Table(title, [*kept], [*zip(*kept.values(), strict=True)], len(kept.keys() & names))


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def number(value: float | None, places: int | None = None) -> str:
    if value is None or math.isinf(value):
        return NONE if value is None else "∞"
    return f"{value:,.{_places(value) if places is None else places}f}"


def _places(value: float) -> int:
    """Enough for three figures, and three for any value up to 1."""
    return 3 if abs(value) <= 1 else max(2 - math.floor(math.log10(abs(value))), 0)


def _estimate(estimate: Estimate, places: int | None = None) -> str:
    if places is None:
        places = min((_places(e) for e in estimate if e and math.isfinite(e)), default=3)
    value, low, high = (number(each, places) for each in estimate)
    return value if estimate.low in (None, math.inf) else f"{value} [{low}, {high}]"


def _share(estimate: Estimate | None) -> str:
    if estimate is None:
        return NONE
    value, low, high = (f"{100 * (each or 0):.0f}" for each in estimate)
    return f"{value}%" if estimate.low is None else f"{value}% [{low}, {high}]"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
