"""Pieces of HTML, with which things show themselves in a notebook."""

from collections.abc import Mapping, Sequence
from functools import singledispatch
from html import escape
from itertools import groupby

_BLANKS = " -."
_MOST_ROWS, _MOST_COLUMNS = 100, 500


@singledispatch
def picture(thing: object) -> str:
    """A drawing of `thing`. This layer cannot draw, so higher ones register what they can."""
    return ""


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """The keys of the first row are the headings."""
    head = "".join(f"<th>{escape(key)}</th>" for key in rows[0])
    cells = ("".join(f"<td>{escape(str(each))}</td>" for each in row.values()) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def tiles(name: str, text: str) -> str:
    """A level's text in square cells, with a colour for each kind of tile."""
    rows = text.splitlines()
    is_cut = len(rows) > _MOST_ROWS or any(len(row) > _MOST_COLUMNS for row in rows)
    lines = "\n".join(
        "".join(_stretch(tile, len([*same])) for tile, same in groupby(row[:_MOST_COLUMNS]))
        for row in rows[:_MOST_ROWS]
    )
    style = "font:10px/1.2 monospace;letter-spacing:.6em;white-space:pre;overflow-x:auto"
    return f'<b>{escape(name)}</b>{" (its first part)" * is_cut}<pre style="{style}">{lines}</pre>'


def _stretch(tile: str, length: int) -> str:
    if tile in _BLANKS:
        return f'<span style="opacity:.3">{tile * length}</span>'
    style = f"background:hsl({ord(tile) * 137 % 360} 60% 70%);color:#000"
    return f'<span style="{style}">{escape(tile * length)}</span>'
