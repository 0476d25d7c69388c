"""The painter for a Gymnasium environment, which shows the environment's own drawing."""

import logging
from typing import TYPE_CHECKING, override

import numpy as np
import pygame
from pygame import Surface

from ..games import Moment
from .painter import Painter
from .plain import PlainPainter
from .style import DARK

if TYPE_CHECKING:  # Gymnasium is an extra.
    from ..games.from_gym import GymGame

_log = logging.getLogger(__name__)


def gym_painter(game: GymGame) -> Painter:
    """Call this before the episode starts, as an environment is made either to draw or not."""
    return GymPainter(game) if game.draw_from_now_on() else PlainPainter(game)


class GymPainter(PlainPainter):
    def __init__(self, game: GymGame) -> None:
        super().__init__(game)
        self._gym = game
        self._draws = True

    @override
    def paint(self, surface: Surface, moment: Moment) -> None:
        picture = self._picture(moment) if self._draws else None
        if picture is None:
            super().paint(surface, moment)
            return
        area = picture.get_rect().fit(surface.get_rect())
        # A small picture is pixel art, which smoothing would blur.
        sharp = area.width >= 2 * picture.width
        resize = pygame.transform.scale if sharp else pygame.transform.smoothscale
        surface.fill(DARK["paper"])
        surface.blit(resize(picture, area.size), area)

    def _picture(self, moment: Moment) -> Surface | None:
        from gymnasium.error import DependencyNotInstalled

        try:
            pixels = self._gym.picture(moment.state)
        except (DependencyNotInstalled, ImportError) as error:
            _log.warning("%s cannot draw itself: %s", self.game.spec.name, error)
            pixels = None
        if np.ndim(pixels) != 3:  # pyright: ignore[reportArgumentType]
            self._draws = False
            return None
        return pygame.surfarray.make_surface(np.asarray(pixels, np.uint8)[..., :3].swapaxes(0, 1))
