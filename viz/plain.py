"""The painter for a game that has none of its own: a coloured disc for each sprite."""

import random
import zlib
from typing import override

import numpy as np
import pygame
from pygame import Color, Surface

from ..games import Game, Moment, Outcome, Sprite, State
from ..games.memory import Array
from .painter import Painter
from .style import DARK, shortened, write
from .trails import draw_trails

_MARGIN, _KEY_WIDTH = 36, 120
_TRIALS, _TRIAL_TICKS = 12, 20


class PlainPainter(Painter):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        # The game does not say how large it is, so the view grows to hold all that it has shown.
        self._low, self._high = np.full(2, np.inf), np.full(2, -np.inf)
        self._survey()

    def _survey(self) -> None:
        """A little random play finds most of the field, so that the view starts steady."""
        choose = random.Random(0).choice
        for seed in range(_TRIALS):
            state = self.game.start(seed)
            if not self._take_in(state):
                return
            while state.tick < _TRIAL_TICKS and state.outcome == Outcome.NONE:
                state.step(choose(state.legal_actions()))
                self._take_in(state)

    def _take_in(self, state: State) -> list[Sprite]:
        """Widen the view to hold the sprites that can be drawn, and return them."""
        sprites = [each for each in state.sprites() if np.isfinite(each[1:]).all()]
        places = [sprite[1:] for sprite in sprites]
        self._low = np.min([self._low, *places], axis=0)
        self._high = np.max([self._high, *places], axis=0)
        return sprites

    @override
    def paint(self, surface: Surface, moment: Moment) -> None:
        surface.fill(DARK["cell"])
        sprites = self._take_in(moment.state)
        if not sprites:
            score = f"score {moment.state.score:g}"
            write(surface, score, surface.get_rect().center, 36, DARK["ink"], "middle")
            return
        room = np.array([surface.width - _KEY_WIDTH, surface.height])
        scale = float(((room - 2 * _MARGIN) / np.maximum(self._high - self._low, 1)).min())

        def pixels(points: Array) -> Array:
            return (points - (self._low + self._high) / 2) * scale + room / 2

        # A game that does not say where its player is leaves every point at 0.
        if any(np.any(trail.points) for trail in moment.trails):
            draw_trails(surface, moment.trails, pixels, spread=6)
        radius = min(max(0.35 * scale, 8), 20)
        for sprite in sprites:
            place = pixels(np.array(sprite[1:], float)).tolist()
            pygame.draw.aacircle(surface, _colour(sprite.kind), place, radius)
        for line, kind in enumerate(sorted({sprite.kind for sprite in sprites})):
            x, y = surface.width - _KEY_WIDTH + 10, _MARGIN + 22 * line
            pygame.draw.aacircle(surface, _colour(kind), (x, y), 6)
            write(surface, shortened(kind, 13, _KEY_WIDTH - 30), (x + 14, y), 13, DARK["ink"])


def _colour(kind: str) -> Color:
    return Color.from_hsva(zlib.crc32(kind.encode()) % 360, 58, 98, 100)
