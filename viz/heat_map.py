"""A tournament's win rates, as a table of coloured cells."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..games import InputError
from ..games.memory import Array
from .output import Destination, save_plot
from .style import LIGHT, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CELL_WIDTH, _CELL_HEIGHT = 0.62, 0.27  # In inches.
_LONGEST_NAME, _LONGEST_UPRIGHT = 48, 7  # Longer column names are slanted.
_LONG_TABLE = 30  # With more rows than this, the columns are named at both ends.
_SHADES = (LIGHT["cell"], "#8fc3ec", "#1a6fb8", "#12305e")


def save_heat_map(
    rows: Sequence[str],
    columns: Sequence[str],
    shares: ArrayLike,
    path: Destination,
    title: str = "",
) -> None:
    """Write `shares`, [rows, columns] from 0 to 1, as a .png, .svg or .pdf. NaN leaves a blank.

    Raises `InputError` for any other suffix, or a path that cannot be written.
    """
    shares = np.asarray(shares, float)
    if shares.shape != (len(rows), len(columns)) or not shares.size:
        raise InputError(
            f"a heat map needs a share for each of its {len(rows)} rows and {len(columns)} "
            f"columns, and at least one. These have the shape {shares.shape}."
        )
    if ((shares < 0) | (shares > 1)).any():
        raise InputError("a heat map's shares must lie between 0 and 1.")
    save_plot(_figure(rows, columns, shares, title), path)


def _figure(rows: Sequence[str], columns: Sequence[str], shares: Array, title: str) -> Figure:
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.figure import Figure

    # The cells fill the figure, so their size is fixed. Saving widens it to hold the names.
    size = _CELL_WIDTH * len(columns), _CELL_HEIGHT * len(rows)
    figure = Figure(size, facecolor=LIGHT["paper"])
    axes = figure.add_axes((0, 0, 1, 1), frame_on=False)
    shades = LinearSegmentedColormap.from_list("shares", _SHADES)
    axes.pcolormesh(shares, cmap=shades, vmin=0, vmax=1, edgecolors=LIGHT["paper"], linewidth=1)
    axes.set(xticks=[], yticks=[], ylim=(len(rows), 0))

    write = partial(axes.annotate, color=LIGHT["ink"], size=9, parse_math=False, usetex=False)
    label = partial(write, textcoords="offset points", annotation_clip=False)
    for (row, column), share in np.ndenumerate(shares):
        ink = LIGHT["paper" if share > 0.55 else "ink"]
        text = "–" if np.isnan(share) else f"{share:.0%}"
        write(text, (column + 0.5, row + 0.5), color=ink, ha="center", va="center", in_layout=False)
    for row, name in enumerate(rows):
        label(_clipped(name), (0, row + 0.5), (-6, 0), ha="right", va="center")

    slanted = max(map(len, columns)) > _LONGEST_UPRIGHT
    head = partial(label, ha="left" if slanted else "center", rotation_mode="anchor")
    headings = []
    for column, name in enumerate(map(_clipped, columns)):
        headings.append(head(name, (column + 0.5, 0), (0, 6), rotation=40 * slanted))
        if len(rows) > _LONG_TABLE:
            head(name, (column + 0.5, len(rows)), (0, -12), rotation=-40 * slanted)
    above = max(each.get_window_extent().y1 for each in headings) / figure.dpi - size[1]
    label(_clipped(title, 100), (0, 0), (0, 72 * above + 12), size=12, weight="bold")
    return figure


def _clipped(name: str, longest: int = _LONGEST_NAME) -> str:
    """Paths and agents' settings often differ only at their ends, so the middle goes."""
    name = printable(name)
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[-longest // 2 :]}"
