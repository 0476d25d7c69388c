"""The sky and hills behind the platformer. They are flat colours, which keeps a GIF small."""

import math
from functools import cache

import pygame
from pygame import Color, Surface

from .art import Theme
from .style import DARK, canvas

WIDTH, HEIGHT = 640, 256  # Each layer repeats after this width.
_BANDS, _BAND_HEIGHT = 10, 18
_CLEAR = "#ff00ff"


def paint_backdrop(
    surface: Surface, theme: Theme, left: int, horizon: int, parallax: bool = True
) -> None:
    """Fill `surface` for a view that starts at `left`. `horizon` is where the hills' feet are."""
    top = horizon - HEIGHT
    surface.fill(theme.sky[0])
    for band in range(1, _BANDS):
        colour = Color(theme.sky[0]).lerp(theme.sky[1], band / (_BANDS - 1))
        surface.fill(colour, (0, top + band * _BAND_HEIGHT, surface.width, _BAND_HEIGHT))
    if theme.sun and parallax:
        pygame.draw.circle(surface, theme.sun, (252, top + 46), 15)
    for layer, pace in _layers(theme):
        shift = int(left * (pace if parallax else 1)) % WIDTH
        surface.fblits([(layer, (x, top)) for x in range(-shift, surface.width, WIDTH)])


@cache
def _layers(theme: Theme) -> list[tuple[Surface, float]]:
    """Each layer from the back, and how fast it passes compared with the level."""
    clouds, peaks, hills, woods = layers = [canvas((WIDTH, HEIGHT), _CLEAR) for _ in range(4)]
    if theme.cloud:
        for x, y, size in ((40, 52, 9), (190, 84, 6), (330, 38, 7), (480, 72, 10)):
            _cloud(clouds, theme.cloud, x, y, size)
    far, middle, near = theme.ranges
    _fill_below(
        peaks, far, [172 - 44 * _ridge(x, 3) - 22 * _ridge(x + 50, 7) for x in range(WIDTH)]
    )
    _fill_below(hills, middle, [178 + 13 * _wave(x, 3) + 7 * _wave(x, 5) for x in range(WIDTH)])
    ground = [208 + 7 * _wave(x, 2) + 4 * _wave(x + 30, 5) for x in range(WIDTH)]
    _fill_below(woods, near, ground)
    for x, height in ((50, 34), (68, 24), (210, 28), (350, 24), (368, 38), (388, 27), (540, 31)):
        _fir(woods, near, x, int(ground[x]) + 2, height)
    for step in range(1, 5):  # Gloom, which shows through gaps in the ground.
        woods.fill(Color(near).lerp(DARK["paper"], 0.13 * step), (0, 221 + 7 * step, WIDTH, 7))
    for layer in layers:
        layer.set_colorkey(_CLEAR, pygame.RLEACCEL)
    return list(zip(layers, (0.06, 0.12, 0.25, 0.5), strict=True))


def _wave(x: int, repeats: int) -> float:
    return math.sin(math.tau * repeats * x / WIDTH)


def _ridge(x: int, repeats: int) -> float:
    return abs(2 * (repeats * x / WIDTH % 1) - 1)


def _fill_below(layer: Surface, colour: str, heights: list[float]) -> None:
    for x, y in enumerate(heights):
        layer.fill(colour, (x, int(y), 1, HEIGHT))


def _cloud(layer: Surface, colour: str, x: int, y: int, size: int) -> None:
    for along, radius in ((0, 0.9), (1.5, 1.6), (3.2, 1.2), (4.6, 0.7)):
        centre = (x + along * size, y)
        pygame.draw.circle(layer, colour, centre, radius * size, 0, True, True)


def _fir(layer: Surface, colour: str, x: int, foot: int, height: int) -> None:
    for tier in range(3):
        base, half = foot - tier * height // 4, height * (4 - tier) // 13
        corners = [(x - half, base), (x + half, base), (x, base - height // 2)]
        pygame.draw.polygon(layer, colour, corners)
