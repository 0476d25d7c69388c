"""Drawing icons from plain shapes, which are given in a square from -1 to 1, with y downward."""

import pygame
from pygame import Color, Rect, Surface, Vector2

from .style import DARK, Point

OVERSIZE = 4  # Icons are drawn large and shrunk, for smooth edges.
BLACK, WHITE = Color(DARK["paper"]), Color("white")


class Brush:
    """A subclass has a method for each icon. `image` is `side` pixels wide, and at first clear."""

    def __init__(self, side: int, colour: Color, scale: float = 1) -> None:
        self.colour = colour
        self.dark, self.light = colour.lerp(BLACK, 0.45), colour.lerp(WHITE, 0.5)
        self.image = Surface((side, side), pygame.SRCALPHA)
        self.image.fill((*BLACK[:3], 0))
        self._middle, self._unit = Vector2(side / 2), side / 2 * scale

    def _at(self, point: Point | Vector2) -> Vector2:
        return self._middle + self._unit * Vector2(point)

    def _disc(self, colour: Color, centre: Point | Vector2, radius: float) -> None:
        pygame.draw.circle(self.image, colour, self._at(centre), self._unit * radius)

    def _box(self, colour: Color, corner: Point, size: Point, rounding: float = 0) -> None:
        area = Rect(self._at(corner), self._unit * Vector2(size))
        pygame.draw.rect(self.image, colour, area, border_radius=int(self._unit * rounding))

    def _polygon(self, colour: Color, *corners: Point | Vector2) -> None:
        pygame.draw.polygon(self.image, colour, [self._at(corner) for corner in corners])

    def _line(self, colour: Color, width: float, *points: Point) -> None:
        pixels = [self._at(point) for point in points]
        pygame.draw.lines(self.image, colour, False, pixels, max(1, int(self._unit * width)))
