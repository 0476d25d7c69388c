"""A comparison as text, for a terminal, a program, a spreadsheet or a paper."""

import csv
import dataclasses
import io
import json
import math
import re
from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.console import Console
from rich.table import Table as RichTable

from ...games import InputError, display
from ...games.errors import suggest
from ..standings import as_text
from ..statistics import Estimate

if TYPE_CHECKING:
    from .comparison import Comparison, Pair, Summary

SUFFIXES = {".txt": "table", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}

_NONE = "–"
_UNSOLVED = ", and ∞ if more than a quarter are unsolved"
_LATEX = str.maketrans(
    {each: f"\\{each}" for each in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "*": "{*}"}
    | {"[": "{[}", "]": "{]}", _NONE: "--", "∞": r"$\infty$"}
)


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
    return [*map(_printable, comparison.notes + left_out)]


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
        "Task": lambda row: row.task or _NONE,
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
        "Task": lambda row: row.task or _NONE,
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
    cells = {name: [_printable(cell(row)) for row in rows] for name, cell in columns.items()}
    kept = {name: column for name, column in cells.items() if set(column) != {_NONE}}
    return Table(title, [*kept], [*zip(*kept.values(), strict=True)], len(kept.keys() & names))


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def number(value: float | None, places: int | None = None) -> str:
    if value is None or math.isinf(value):
        return _NONE if value is None else "∞"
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
        return _NONE
    value, low, high = (f"{100 * (each or 0):.0f}" for each in estimate)
    return f"{value}%" if estimate.low is None else f"{value}% [{low}, {high}]"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def written(comparison: Comparison, form: str) -> str:
    require_form(form)
    return _WRITERS[form](comparison)


def require_form(form: str) -> None:
    if form not in _WRITERS:
        raise InputError(f"unknown format '{form}'. {suggest(form, _WRITERS)}")


def print_tables(comparison: Comparison, console: Console) -> None:
    for table in tables_of(comparison):
        grid = RichTable(box=None, pad_edge=False)
        for place, heading in enumerate(table.headings):
            side = "left" if place < table.names else "right"
            grid.add_column(heading, justify=side, overflow="fold")
        for row in table.rows:
            grid.add_row(*row)
        console.print(table.title, style="bold")
        console.print(grid, "")
    console.print(key(comparison), style="dim", soft_wrap=True)
    for remark in remarks(comparison):
        console.print(remark, style="yellow", soft_wrap=True)


def _as_table(comparison: Comparison) -> str:
    text = io.StringIO()
    plain = {"markup": False, "highlight": False, "emoji": False, "force_jupyter": False}
    print_tables(comparison, Console(file=text, width=160, color_system=None, **plain))  # pyright: ignore[reportArgumentType]
    return text.getvalue()


def _flat(row: Summary | Pair) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for field in dataclasses.fields(row):
        value = flat[field.name] = getattr(row, field.name)
        if isinstance(value, Estimate) or field.name == "win_rate":
            ends = field.name, f"{field.name}_low", f"{field.name}_high"
            flat |= zip(ends, value or (None,) * 3, strict=True)
    return flat


_PARTS = "methods", "pairs", "tasks", "task_pairs"


def _as_json(comparison: Comparison) -> str:
    """JSON has no infinity, so null stands for it."""
    parts = {
        part: [
            {name: None if each == math.inf else each for name, each in _flat(row).items()}
            for row in getattr(comparison, part)
        ]
        for part in _PARTS
    }
    return json.dumps(vars(comparison) | parts, allow_nan=False) + "\n"


def _as_csv(comparison: Comparison) -> str:
    rows = [
        {"table": part, "metric": comparison.metric} | _flat(row)
        for part in _PARTS
        for row in getattr(comparison, part)
    ]
    names, text = [*dict.fromkeys(name for row in rows for name in row)], io.StringIO()
    cells = ([as_text(row.get(name)) for name in names] for row in rows)
    csv.writer(text).writerows([names, *cells])
    return text.getvalue()


def _as_markdown(comparison: Comparison) -> str:
    def safe(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", text)

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    blocks = []
    for title, headings, rows, names in tables_of(comparison):
        rule = ["---"] * names + ["---:"] * (len(headings) - names)
        body = (line([*map(safe, row[:names]), *row[names:]]) for row in rows)
        blocks.append(f"**{title}**\n\n{line(headings)}{line(rule)}{''.join(body)}")
    notes = "".join(f"- {safe(each)}\n" for each in remarks(comparison))
    return "\n".join([*blocks, f"{key(comparison)}\n", *filter(None, [notes])])


def _as_latex(comparison: Comparison) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    lines = [r"% These tables need \usepackage{booktabs}."]
    for place, (title, headings, rows, names) in enumerate(tables_of(comparison)):
        caption = " ".join([f"{title}.", *([] if place else [key(comparison), *comparison.notes])])
        lines += [
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{_printable(caption).translate(_LATEX)}}}",
            rf"\begin{{tabular}}{{{'l' * names}{'r' * (len(headings) - names)}}}",
            *[r"\toprule", line(headings), r"\midrule", *map(line, rows), r"\bottomrule"],
            r"\end{tabular}",
            r"\end{table}",
        ]
    lines += [f"% {each}" for each in remarks(comparison)[len(comparison.notes) :]]
    return "\n".join(lines) + "\n"


def as_html(comparison: Comparison) -> str:
    parts = [
        f"<h4>{escape(title)}</h4>"
        + display.table([dict(zip(headings, row, strict=True)) for row in rows])
        for title, headings, rows, _ in tables_of(comparison)
    ]
    return "".join(parts + [f"<p>{escape(e)}</p>" for e in (key(comparison), *remarks(comparison))])


_WRITERS = {
    "table": _as_table,
    "json": _as_json,
    "csv": _as_csv,
    "markdown": _as_markdown,
    "latex": _as_latex,
}
