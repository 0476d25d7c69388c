"""Plots of a run: its figures over the generations, and its front of fitness against size."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .output import Destination, save_plot
from .style import LIGHT, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type Curve = Sequence[tuple[float, float]]

_COLOURS = [LIGHT[name] for name in ("positive", "negative", "player", "lit", "muted")]


def save_curves(
    panels: Mapping[str, Mapping[str, Curve]], across: str, path: Destination, title: str = ""
) -> None:
    """Write a .png, .svg or .pdf with a panel for each quantity, and a line for each curve.

    A quantity whose name ends in % runs from 0 to 100. Few points are each marked.
    """
    save_plot(_figure(panels, across, title), path)


def _figure(panels: Mapping[str, Mapping[str, Curve]], across: str, title: str) -> Figure:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure((7, 0.8 + 2.8 * len(panels)), facecolor=LIGHT["paper"], layout="constrained")
    figure.suptitle(printable(title), x=0.01, ha="left", weight="bold", parse_math=False)
    rows: Any = figure.subplots(len(panels), sharex=True, squeeze=False)
    for [axes], (quantity, curves) in zip(rows, panels.items(), strict=True):
        axes.set_prop_cycle(color=_COLOURS)
        for points in curves.values():
            axes.plot(*zip(*points, strict=True), marker="o" * (len(points) <= 40), markersize=4)
        if len(curves) > 1:
            legend = axes.legend(axes.lines, map(printable, curves), frameon=False, fontsize=9)
            for text in legend.get_texts():
                text.set_parse_math(False)
        axes.set(ylabel=quantity, facecolor=LIGHT["paper"])
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color=LIGHT["cell"])
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        if quantity.endswith("%"):
            axes.set_ylim(-2, 102)
    rows[-1][0].set_xlabel(across)
    return figure
