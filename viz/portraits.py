"""One picture of a whole level."""

from typing import NamedTuple

import pygame
from PIL import Image

from ..games import Game
from .painters import painter_for
from .style import canvas

_MOST_PIXELS = 30_000_000


class LevelPicture(NamedTuple):
    image: Image.Image
    cell: int
    """The pixels to a unit of an ending's `x` and `y`."""
    offset: tuple[float, float]
    """From there to the middle of the player."""


def level_picture(game: Game) -> LevelPicture | None:
    """The level as it begins, unless its game has no such picture or it is too large."""
    try:
        size, background, stamps, cell, offset = painter_for(game).collage()
    except NotImplementedError:
        return None
    if size[0] * size[1] > _MOST_PIXELS:
        return None
    (surface := canvas(size, background)).blits(stamps)
    image = Image.frombytes("RGB", size, pygame.image.tobytes(surface, "RGB"))
    return LevelPicture(image, cell, offset)
