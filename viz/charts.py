"""Figures for a paper: curves with bands, estimates with intervals, and where episodes end.

Each is as wide as one column of a page, or two. Colours stay apart for colour-blind readers, and
dashes keep the lines apart in grey.
"""

import io
import math
import warnings
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from PIL import Image

from ..games.memory import Array
from .portraits import LevelPicture
from .style import DARK, LIGHT, printable

COLUMN, PAGE = 3.4, 7.0  # Inches.

# Each colour on paper, and what takes its place on a dark page.
_HUES = {
    "#0072b2": "#56b4e9",
    "#d55e00": "#ff8a54",
    "#009e73": "#3fd6a7",
    "#b2569a": "#f09bd0",
    "#b8860b": "#ffd45c",
    "#5d55c4": "#aaa3ff",
    "#7f5539": "#d2a679",
    "#5c7080": "#b3c4d1",
}
NIGHT = _HUES | {LIGHT[name]: DARK[name] for name in ("ink", "muted", "cell", "line")}
_DASHES = ("-", (0, (4, 1.3)), (0, (1.2, 1)), (0, (5, 1.2, 1.2, 1.2)), (0, (8, 2)))
_TITLE_SIZE = 9.5  # Not bold, since embedding a second font in a PDF takes as long as drawing it.
_STYLE: Any = {
    "font.size": 8,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "text.color": LIGHT["ink"],
    "axes.labelcolor": LIGHT["ink"],
    "axes.edgecolor": LIGHT["muted"],
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": _TITLE_SIZE,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": LIGHT["cell"],
    "grid.linewidth": 0.6,
    "xtick.color": LIGHT["muted"],
    "ytick.color": LIGHT["muted"],
    "xtick.labelcolor": LIGHT["ink"],
    "ytick.labelcolor": LIGHT["ink"],
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "savefig.transparent": True,
    "svg.fonttype": "none",  # Words stay text, which can be searched and edited.
    "svg.hashsalt": "evoplay",
    "pdf.fonttype": 42,  # Publishers refuse Type 3.
}


class Series(NamedTuple):
    label: str
    look: int
    """Series with the same number look the same in every chart."""
    x: Array
    y: Array
    band: tuple[Array, Array] | None = None


@dataclass(frozen=True)
class Chart:
    name: str
    """For its files."""
    title: str
    caption: str


@dataclass(frozen=True)
class Curves(Chart):
    across: str
    up: str
    """If it ends in %, it runs from 0 to 100."""
    series: Sequence[Series]
    is_logarithmic: bool = False
    has_steps: bool = False
    names_series: bool = False
    """Whether even a lone series has a legend."""


class Interval(NamedTuple):
    names: Sequence[str]
    """One, or two of which the first is to beat the second."""
    look: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Intervals(Chart):
    across: str
    rows: Sequence[Interval]
    mark: float | None = None
    """A value that stands for no difference."""


@dataclass(frozen=True)
class Endings(Chart):
    level: LevelPicture
    failures: dict[str, tuple[Array, int]]
    """For each population, where [episode, x and y] those ended that did not win, of how many."""


def rendered(chart: Chart, kinds: Sequence[str] = ("svg", "pdf")) -> dict[str, bytes]:
    """The content of a file of each kind."""
    files = {}
    with _styled():
        figure = _draw(chart)
        for kind in kinds:
            undated = {"Date" if kind == "svg" else "CreationDate": None}
            figure.savefig(file := io.BytesIO(), format=kind, dpi=260, metadata=undated)
            figure.set_layout_engine("none")  # Laying out takes as long as drawing.
            files[kind] = file.getvalue()
    return files


@contextmanager
def _styled() -> Generator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A browser has more fonts.
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        yield


def _short(text: str, most: int = 44) -> str:
    """The end of a long name is often what tells it from the others."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def _hue(look: int) -> str:
    return [*_HUES][look % len(_HUES)]


def _number(value: float, place: object = None) -> str:
    is_large = abs(value) >= 100_000
    return EngFormatter(sep="")(value) if is_large else f"{value:,g}".replace("-", "−")


@singledispatch
def _draw(chart: Chart) -> Figure:
    raise NotImplementedError


@_draw.register
def _(chart: Curves) -> Figure:
    labels = [_short(each.label) for each in chart.series]
    columns = max(min(53 // (max(map(len, labels)) + 7), len(labels)), 1)
    rows = math.ceil(len(labels) / columns) * (len(labels) > 1 or chart.names_series)
    figure = Figure((COLUMN, 2.2 + 0.17 * rows), layout="constrained")
    axes, lines = figure.subplots(), []
    for _, look, x, y, band in chart.series:
        dashes = _DASHES[look % len(_DASHES)]
        shape = "steps-post" if chart.has_steps else "default"
        terms: Any = {"color": _hue(look), "linestyle": dashes, "drawstyle": shape}
        lines += axes.plot(x, y, linewidth=1.3, marker="o" * (len(x) == 1), **terms)
        if band:
            step = "post" if chart.has_steps else None
            axes.fill_between(x, *band, color=_hue(look), alpha=0.16, linewidth=0, step=step)
    axes.set(xlabel=chart.across, ylabel=chart.up, title=_short(chart.title, 36))
    axes.grid(True)
    axes.margins(x=0.01)
    every = np.concatenate([each.x for each in chart.series])
    if chart.is_logarithmic and 0 < 20 * every.min() < every.max():
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
        if every.max() < 200 * every.min():
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    else:
        axes.xaxis.set_major_locator(
            MaxNLocator(5, steps=[1, 2, 5, 10], integer=chart.across != "seconds")
        )
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(FuncFormatter(_number))
    if chart.up.endswith("%"):
        axes.set_ylim(-2, 102)
    if rows:
        figure.legend(lines, labels, loc="outside lower center", ncols=columns, columnspacing=1.2)
    return figure


@_draw.register
def _(chart: Intervals) -> Figure:
    labels = [" > ".join(_short(e, 52 // len(row.names)) for e in row.names) for row in chart.rows]
    figure = Figure((COLUMN, 0.75 + 0.3 * len(labels)), layout="constrained")
    axes = figure.subplots()
    for place, (_, look, value, low, high) in enumerate(chart.rows):
        # Above its row, so that a long name leaves the intervals the whole width.
        where = axes.get_yaxis_transform()
        axes.text(0, place - 0.26, labels[place], transform=where, size=7, in_layout=False)
        axes.plot([low, high], [place, place], color=_hue(look), linewidth=2)
        axes.plot(value, place, "o", color=_hue(look), markersize=5.5, clip_on=False)
    if chart.mark is not None:
        places = np.arange(len(labels))
        dashed: Any = {"color": LIGHT["muted"], "linewidth": 0.8, "linestyle": (0, (2, 1))}
        marks = np.full(len(labels), chart.mark)
        axes.vlines(marks, places - 0.15, places + 0.4, **dashed)  # Between the names.
    axes.set(xlabel=chart.across, yticks=[], ylim=(len(labels) - 0.6, -0.7), title=chart.title)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(_number))
    axes.spines["left"].set_visible(False)
    axes.grid(True, axis="x")
    return figure


@_draw.register
def _(chart: Endings) -> Figure:
    image, cell, offset = chart.level
    aspect, count = image.height / image.width, len(chart.failures)
    columns = 1 if aspect < 0.3 else min(count, 3)
    rows, width = math.ceil(count / columns), PAGE if aspect < 0.3 or count > 1 else COLUMN
    height = min(width / columns * aspect, 4)
    figure = Figure((width, rows * (height + 0.22) + 0.25), layout="constrained")
    figure.suptitle(_short(chart.title), x=0.006, ha="left", size=_TITLE_SIZE)
    panels: Any = figure.subplots(rows, columns, squeeze=False)
    for axes in panels.flat:
        axes.set_axis_off()
    # The level is paled, so that the marks stand out on any of its colours.
    small = Image.blend(image, Image.new("RGB", image.size, "white"), 0.35)
    small.thumbnail((1800, 1800))
    pixels = np.asarray(small.quantize(64).convert("RGB"))
    for axes, (label, (places, total)) in zip(panels.flat, chart.failures.items(), strict=False):
        axes.imshow(pixels, extent=(0, image.width, image.height, 0), interpolation="none")
        cells, counts = np.unique(
            np.floor(places + np.divide(offset, cell)), axis=0, return_counts=True
        )
        x, y = np.clip((cells + 0.5) * cell, cell / 2, np.subtract(image.size, cell / 2)).T
        area = 3 + 260 * counts / total
        axes.scatter(
            x, y, area, "#c4123c", alpha=0.8, edgecolors="w", linewidths=0.4, clip_on=False
        )
        share = f"{len(places) / total:.0%} of {total:,} episodes fail"
        most = round(width / columns * 13) - len(share) if columns == 1 else 14
        axes.set_title(f"{_short(label, max(most, 14))}: {share}", size=7, pad=3)
    return figure
