"""A comparison as text, for a terminal, a program, a spreadsheet or a paper."""

import csv
import dataclasses
import io
import json
import math
import re
from collections.abc import Sequence
from html import escape
from itertools import batched
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table as RichTable

from ...games import InputError, display
from ...games.errors import suggest
from ..standings import as_text
from ..statistics import Estimate
from .tables import NONE, Table, key, printable, remarks, tables_of

if TYPE_CHECKING:
    from .comparison import Comparison, Pair, Summary

SUFFIXES = {".txt": "table", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}

_LATEX_ROWS = 36  # A table cannot break, and more would run off the page.
_LATEX = str.maketrans(
    {each: f"\\{each}" for each in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "*": "{*}"}
    | {"[": "{[}", "]": "{]}", NONE: "--", "∞": r"$\infty$"}
)


def written(comparison: Comparison, form: str) -> str:
    require_form(form)
    return _WRITERS[form](comparison)


def require_form(form: str) -> None:
    if form not in _WRITERS:
        raise InputError(f"unknown format '{form}'. {suggest(form, _WRITERS)}")


def print_table(table: Table, console: Console) -> None:
    grid = RichTable(box=None, pad_edge=False)
    for place, heading in enumerate(table.headings):
        side = "left" if place < table.names else "right"
        grid.add_column(heading, justify=side, overflow="fold")
    for row in table.rows:
        grid.add_row(*row)
    console.print(table.title, style="bold")
    console.print(grid, "")


def print_tables(comparison: Comparison, console: Console) -> None:
    for table in tables_of(comparison):
        print_table(table, console)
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

    lines = [r"% These tables need \usepackage{booktabs, graphicx}."]
    for place, (title, headings, rows, names) in enumerate(tables_of(comparison)):
        caption = " ".join([f"{title}.", *([] if place else [key(comparison), *comparison.notes])])
        for part in batched(rows, _LATEX_ROWS, strict=False):
            lines += [
                r"\begin{table}",
                r"\centering\small",
                rf"\caption{{{printable(caption).translate(_LATEX)}}}\smallskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{'l' * names}{'r' * (len(headings) - names)}}}",
                *[r"\toprule", line(headings), r"\midrule", *map(line, part), r"\bottomrule"],
                r"\end{tabular}}",
                r"\end{table}",
            ]
            caption = f"{title}, continued."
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
