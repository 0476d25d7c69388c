"""Pictures of evolved levels: a page to browse them on, a heat map and their expressive range."""

import base64
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pygame
from pygame import Surface

from ..games import Game
from ..games.memory import Array
from ..games.review import Review
from ..genomes.levels.archive import Axis
from ..genomes.levels.proof import Proof
from .output import Destination, filled_page, save, save_plot
from .painters import painter_for
from .style import LIGHT, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Exhibition:
    title: str
    levels: Sequence[tuple[Game, Proof]]
    """Each proof has the measure `fitness`."""
    across: Axis
    up: Axis
    bins: int
    meanings: Mapping[str, str]

    def ranked(self) -> list[tuple[Game, Proof]]:
        return sorted(self.levels, key=lambda each: -each[1].measures["fitness"])

    def cell(self, proof: Proof) -> tuple[int, int]:
        x, y = (axis.bin(proof.measures[axis.name], self.bins) for axis in (self.across, self.up))
        return x, y


def save_gallery(exhibition: Exhibition, path: Destination) -> None:
    """Write a page that needs no network. A click on a cell shows its level and the solution."""
    save(exhibition, path, {".html": _write_page})


def _write_page(exhibition: Exhibition, path: Path) -> None:
    stamps: dict[str, int] = {}

    @cache
    def number(image: Surface) -> int:
        return stamps.setdefault(_as_address(image), len(stamps))

    levels = [
        _exhibit(game, proof, number) | {"cell": exhibition.cell(proof)}
        for game, proof in exhibition.ranked()
    ]
    path.write_bytes(filled_page("gallery", exhibition=exhibition, levels=levels, stamps=[*stamps]))


def _exhibit(game: Game, proof: Proof, number: Callable[[Surface], int]) -> dict[str, Any]:
    collage = painter_for(game).collage()
    states = Review(game).trace(proof.actions, proof.seed)
    path = np.column_stack([states["x"], states["y"]]) * collage.cell + collage.offset
    return {
        "name": proof.level.name,
        "measures": {name: float(f"{value:.3g}") for name, value in proof.measures.items()},
        "fitness": proof.measures["fitness"],
        "size": collage.size,
        "background": collage.background,
        "pace": game.ticks_per_second,
        "leap": 3 * collage.cell,
        "stamps": [int(each) for image, (x, y) in collage.stamps for each in (number(image), x, y)],
        "path": path.round().astype(int).ravel().tolist(),
    }


def _as_address(image: Surface) -> str:
    pygame.image.save(image, file := io.BytesIO(), "stamp.png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def save_archive_plot(exhibition: Exhibition, path: Destination) -> None:
    """The fitness of the best level in each cell."""
    cells = np.full((exhibition.bins, exhibition.bins), np.nan)
    for _, proof in reversed(exhibition.ranked()):
        cells[exhibition.cell(proof)[::-1]] = proof.measures["fitness"]
    save_plot(_grid_figure(exhibition, cells, exhibition.title, "fitness", "viridis"), path)


def save_range_plot(exhibition: Exhibition, counts: Array, path: Destination) -> None:
    """Where all the levels that met the constraints lay. `counts` is [up, across]."""
    title = f"The expressive range of {counts.sum():,} proven levels"
    save_plot(
        _grid_figure(exhibition, np.where(counts, counts, np.nan), title, "levels", "magma_r"), path
    )


def _grid_figure(
    exhibition: Exhibition, cells: Array, title: str, unit: str, colours: str
) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure((6.6, 5.4), facecolor=LIGHT["paper"], layout="constrained")
    axes, across, up = figure.subplots(), exhibition.across, exhibition.up
    extent = (across.low, across.high, up.low, up.high)
    image = axes.imshow(cells, colours, origin="lower", extent=extent, aspect="auto")
    figure.colorbar(image, label=unit).outline.set_visible(False)  # pyright: ignore
    axes.set(xlabel=across.name, ylabel=up.name, facecolor=LIGHT["cell"])
    axes.set_title(printable(title), loc="left", weight="bold", parse_math=False)
    axes.spines[:].set_visible(False)
    return figure
