"""The panel beside a game: what a network sees, what lights up in it, and what it presses."""

import math
from itertools import pairwise

import numpy as np
import pygame
from pygame import Color, Rect, Surface, Vector2

from ..games import Game, Moment
from ..games.memory import Array
from ..genomes.network import Network
from . import parts
from .layout import Layout
from .painter import SCENE_SIZE
from .shapes import Label, Pen, rasterise
from .style import DARK, sign
from .summary import sizes

PANEL_WIDTH = 480
_SIZE, ORIGIN = (PANEL_WIDTH, SCENE_SIZE[1]), (20, 40)
_MOST_LIT = 24  # More links than this would be a blur, so only the strongest signals show.
_MOST_DRAWN = 400  # Of a dense network, only the strongest links are drawn at all.
_SHADES = 3  # Few shades mean that little changes between frames, which keeps a GIF small.


class Overlay:
    def __init__(self, network: Network, game: Game) -> None:
        self._game = game
        room = (_SIZE[0] - 2 * ORIGIN[0], _SIZE[1] - 2 * ORIGIN[1])
        self.layout = layout = Layout(network, game.inputs, game.outputs, room)
        links = parts.weighed_links(layout, _MOST_DRAWN)
        self._sparse = len(links) <= 2 * _MOST_LIT
        faint = 0.45 if self._sparse else 0.25
        arrows = [parts.link_arrow(layout, link, 1, faint) for link, _ in links]
        shapes = [
            Label(sizes(layout.network), (0, -18), 12, "muted"),
            *parts.input_shapes(layout),
            *arrows,
            *parts.extra_labels(layout),
            *parts.link_key(0, layout.height + 20),
        ]
        self._resting = rasterise(shapes, _SIZE, ORIGIN, DARK)
        self._buttons = [self._button_sheet("cell", "muted"), self._button_sheet("lit", "paper")]
        self._panel = self._resting.copy()
        self._pen = pen = Pen(self._panel, DARK, 1, ORIGIN)

        # The moments' values belong to the whole network, dead parts included.
        self._slots = network.slots
        self._sources = np.array([network.slots[link.source] for link, _ in links], int)
        self._weights = np.array([size * np.sign(link.weight) for link, size in links])
        self._lines = [
            [pair for stroke in arrow.strokes() for pair in pairwise(map(pen.at, stroke))]
            for arrow in arrows
        ]
        self._shown: object = None

    def _button_sheet(self, fill: str, ink: str) -> Surface:
        outputs = range(len(self._game.outputs))
        shapes = [shape for each in outputs for shape in parts.button(self.layout, each, fill, ink)]
        return rasterise(shapes, _SIZE, ORIGIN, DARK)

    def draw(self, moment: Moment) -> Surface:
        """The panel for `moment`. The next call reuses it."""
        activity = _bounded(moment.activity, len(self._slots))
        seen = _bounded(moment.seen, len(self._game.inputs))
        shown = (moment.action, activity.tobytes(), seen.tobytes())
        if shown != self._shown:  # A decision often lasts several frames.
            self._shown = shown
            self._panel.blit(self._resting)
            self._draw_cells(seen)
            self._draw_signals(activity)
            self._draw_buttons(moment.action)
            self._draw_nodes(activity, seen)
        return self._panel

    def _draw_cells(self, seen: Array) -> None:
        layout, inputs = self.layout, self._game.inputs
        grids = seen[: inputs.cells].reshape(len(inputs.layers), inputs.rows, inputs.columns)
        side = max(1, layout.cell - (layout.cell >= 5))
        for grid in layout.grids:
            values, corner = grids[grid.layer], self._pen.at((grid.x, grid.y))
            for row, column in np.argwhere(values).tolist():
                value = float(values[row, column])
                colour = _shade("muted" if value > 0 else "negative", value)
                place = (corner.x + layout.cell * column, corner.y + layout.cell * row)
                self._panel.fill(colour, (*place, side, side))
        for mark in parts.player_marks(layout):
            mark.draw(self._pen)

    def _draw_signals(self, activity: Array) -> None:
        strengths = np.sqrt(np.abs(activity[self._sources] * self._weights))
        # Soft edges cost a GIF dearly, so a crowd of links goes without.
        line = pygame.draw.aaline if self._sparse else pygame.draw.line
        for link in np.argsort(strengths, kind="stable")[-_MOST_LIT:].tolist():
            if (strength := float(strengths[link])) > 0.1:
                colour = _shade(sign(self._weights.item(link)), 0.6 + 0.4 * strength)
                for start, end in self._lines[link]:
                    line(
                        self._panel,
                        colour,
                        start,
                        end,
                        1 + (strength > (0.4 if self._sparse else 0.8)),
                    )

    def _draw_buttons(self, action: int | None) -> None:
        layout = self.layout
        pressed = [] if action is None else self._game.actions[action].split("+")
        radius = layout.output_radius
        for output, name in enumerate(layout.outputs):
            corner = self._pen.at(layout.places[output]) - Vector2(0, radius + 1)
            area = Rect(corner, (layout.button_width + 1, 2 * radius + 3))
            self._panel.blit(self._buttons[name in pressed], area, area)

    def _draw_nodes(self, activity: Array, seen: Array) -> None:
        layout = self.layout
        for node, place in layout.places.items():
            value = float(seen[-1 - node] if node < 0 else activity[self._slots[node]])
            centre, radius = round(self._pen.at(place)), layout.radius_of(node)
            pygame.draw.aacircle(self._panel, _shade(sign(value), value), centre, radius)
            pygame.draw.aacircle(self._panel, DARK["ink" if value else "muted"], centre, radius, 1)


def _bounded(values: Array | None, count: int) -> Array:
    """Values from -1 to 1. The first moment has none, and is all at rest."""
    return np.zeros(count) if values is None else np.nan_to_num(values).clip(-1, 1)


def _shade(colour: str, value: float) -> Color:
    return Color(DARK["cell"]).lerp(DARK[colour], math.ceil(abs(value) * _SHADES - 0.05) / _SHADES)
