"""The painter for a game that has none of its own: a coloured disc for each sprite."""

import zlib
from typing import override

import numpy as np
import pygame
from pygame import Color, Surface

from ..games import Game, Moment
from ..games.memory import Array
from .painter import Painter
from .style import DARK, shortened, write
from .trails import draw_trails

_MARGIN, _KEY_WIDTH = 36, 120


class PlainPainter(Painter):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        # The game does not say how large it is, so the view grows to hold all that it has shown.
        self._low, self._high = np.full(2, np.inf), np.full(2, -np.inf)

    @override
    def paint(self, surface: Surface, moment: Moment) -> None:
        surface.fill(DARK["cell"])
        sprites = [each for each in moment.state.sprites() if np.isfinite(each[1:]).all()]
        if not sprites:
            score = f"score {moment.state.score:g}"
            write(surface, score, surface.get_rect().center, 36, DARK["ink"], "middle")
            return
        places = np.array([sprite[1:] for sprite in sprites], float)
        self._low = np.minimum(self._low, places.min(axis=0))
        self._high = np.maximum(self._high, places.max(axis=0))
        room = np.array([surface.width - _KEY_WIDTH, surface.height])
        scale = ((room - 2 * _MARGIN) / np.maximum(self._high - self._low, 1)).min()

        def pixels(points: Array) -> Array:
            return (points - (self._low + self._high) / 2) * scale + room / 2

        for sprite, place in zip(sprites, pixels(places).tolist(), strict=True):
            pygame.draw.aacircle(surface, _colour(sprite.kind), place, 8)
        # A game that does not say where its player is leaves every point at 0.
        if any(np.any(trail.points) for trail in moment.trails):
            draw_trails(surface, moment.trails, pixels, spread=4)
        for line, kind in enumerate(sorted({sprite.kind for sprite in sprites})):
            x, y = surface.width - _KEY_WIDTH, _MARGIN + 22 * line
            pygame.draw.aacircle(surface, _colour(kind), (x, y), 6)
            write(surface, shortened(kind, 13, _KEY_WIDTH - 20), (x + 14, y), 13, DARK["ink"])


def _colour(kind: str) -> Color:
    return Color.from_hsva(zlib.crc32(kind.encode()) % 360, 58, 98, 100)
