"""Drawing a `Look` at any size."""

from functools import lru_cache

import pygame
from pygame import Color, Surface, Vector2

from .brush import BLACK, OVERSIZE, WHITE, Brush
from .grid_looks import FILLS_CELL, Look, Shape
from .style import DARK, Point

_TURNS = (Shape.BELT, Shape.DART)  # These are drawn facing right, and then turned.


@lru_cache(2048)
def icon(look: Look, side: int, facing: Point = (0, 0)) -> Surface:
    """A square picture that is clear round the shape."""
    gaze = Vector2(facing).normalize() if any(facing) else Vector2()
    brush = _Brush(look, side * OVERSIZE, gaze)
    getattr(brush, look.shape.name.lower())()
    image = brush.image
    if look.shape in _TURNS and gaze:
        turned = pygame.transform.rotate(image, gaze.angle_to((1, 0)))
        image = turned.subsurface(image.get_rect(center=turned.get_rect().center))
    return pygame.transform.smoothscale(image, (side, side))


class _Brush(Brush):
    """It has one method for each `Shape`, of the same name."""

    def __init__(self, look: Look, side: int, gaze: Vector2) -> None:
        super().__init__(side, look.paint(), 1 if look.shape in FILLS_CELL else look.scale)
        self.look, self.gaze = look, gaze

    def _eyes(self, y: float = -0.1, size: float = 0.24) -> None:
        for x in -0.3, 0.3:
            eye = Vector2(x, y) + 0.16 * self.gaze
            self._disc(self.dark, eye, size + 0.04)
            self._disc(WHITE, eye, size)
            self._disc(BLACK, eye + 0.1 * self.gaze, 0.55 * size)

    def ground(self) -> None:
        self.image.fill(self.colour.lerp(BLACK, 0.78))
        self._box(self.colour.lerp(BLACK, 0.73), (-0.95, -0.95), (1.9, 1.9), 0.1)

    def wall(self) -> None:
        self.image.fill(self.colour.lerp(BLACK, 0.55))
        for x, y in (-0.95, -0.95), (-1.95, 0.05), (0.05, 0.05):
            self._box(self.colour.lerp(BLACK, 0.05), (x, y), (1.9, 0.9), 0.14)
            self._box(self.colour.lerp(BLACK, 0.2), (x, y + 0.14), (1.9, 0.76), 0.14)

    def tile(self) -> None:
        """Blue ripples, green sprouts, brown is gritty, and any other colour is a panel."""
        self.image.fill(self.colour.lerp(BLACK, 0.25))
        name, ink = self.look.colour, self.colour
        if "BLUE" in name:
            for x, y in (-0.75, -0.4), (-0.15, 0.5):
                self._line(ink, 0.14, *((x + 0.22 * n, y - 0.14 * (n % 2)) for n in range(5)))
        elif "GREEN" in name:
            for x, y in (-0.4, -0.15), (0.4, 0.65):
                self._line(ink, 0.14, (x - 0.25, y - 0.4), (x, y), (x + 0.25, y - 0.4))
        elif name == "BROWN":
            for speck in (-0.55, -0.5), (0.35, -0.65), (0.65, 0.2), (-0.2, 0.55):
                self._disc(ink, speck, 0.12)
        else:
            self._box(self.dark, (-0.7, -0.7), (1.4, 1.4), 0.2)
            self._box(ink, (-0.58, -0.58), (1.16, 1.16), 0.14)

    def belt(self) -> None:
        self.image.fill(self.colour.lerp(BLACK, 0.65))
        for x in -0.65, 0.15:
            self._line(self.colour, 0.24, (x, -0.55), (x + 0.5, 0), (x, 0.55))

    def door(self) -> None:
        for colour, half in (self.dark, 0.88), (self.colour, 0.8), (BLACK, 0.5):
            self._disc(colour, (0, -0.08), half)
            self._box(colour, (-half, -0.08), (2 * half, 1))
        self._box(self.light, (-0.88, 0.76), (1.76, 0.2))

    def portal(self) -> None:
        for number, colour in enumerate((self.colour, BLACK, self.light, BLACK, WHITE)):
            self._disc(colour, (0, 0), 0.92 - 0.19 * number)

    def nest(self) -> None:
        for angle in range(0, 360, 45):
            self._disc(self.colour, Vector2(0.66, 0).rotate(angle), 0.3)
        self._disc(self.dark, (0, 0), 0.66)
        self._disc(BLACK, (0, 0), 0.48)

    def bead(self) -> None:
        self._disc(self.dark, (0, 0), 0.92)
        self._disc(self.colour, (0, -0.03), 0.8)
        self._disc(self.light, (-0.28, -0.32), 0.24)

    def gem(self) -> None:
        self._polygon(
            BLACK, (-0.52, -0.72), (0.52, -0.72), (0.95, -0.16), (0, 0.92), (-0.95, -0.16)
        )
        self._polygon(self.light, (-0.45, -0.6), (0.45, -0.6), (0.8, -0.17), (-0.8, -0.17))
        self._polygon(self.colour, (-0.8, -0.17), (0.8, -0.17), (0, 0.76))
        self._polygon(self.colour.lerp(BLACK, 0.2), (0.3, -0.17), (0.8, -0.17), (0, 0.76))

    def crate(self) -> None:
        self._box(self.dark, (-0.88, -0.88), (1.76, 1.76), 0.22)
        self._box(self.colour, (-0.8, -0.8), (1.6, 1.6), 0.16)
        self._box(self.dark, (-0.55, -0.55), (1.1, 1.1))
        for x in -0.6, 0.6:
            self._line(self.colour, 0.28, (x, -0.6), (-x, 0.6))

    def dart(self) -> None:
        if not self.gaze:  # It waits to be set going, and points nowhere.
            self._box(self.dark, (-0.8, -0.8), (1.6, 1.6), 0.55)
            self._box(self.colour, (-0.7, -0.7), (1.4, 1.4), 0.48)
            self._disc(self.dark, (0, 0), 0.25)
            return
        for colour, half in (self.dark, 0.6), (self.colour, 0.5):
            self._box(colour, (-0.38 - half, -half), (0.9 + half, 2 * half), 0.2)
            self._disc(colour, (0.38, 0), half)
        self._polygon(self.dark, (0, -0.34), (0.55, 0), (0, 0.34), (0.14, 0))

    def roamer(self) -> None:
        for x in -0.55, 0, 0.55:
            self._disc(self.dark, (x, 0.66), 0.24)
        self._box(self.dark, (-0.9, -0.72), (1.8, 1.44), 0.7)
        self._box(self.colour, (-0.82, -0.64), (1.64, 1.26), 0.62)
        self._eyes(size=0.2)

    def hunter(self) -> None:
        for x in -1, 1:
            self._polygon(self.colour, (0.85 * x, -0.95), (0.8 * x, 0), (0.1 * x, -0.55))
        self._polygon(self.colour, (-0.92, 0.15), (0, 0.95), (0.92, 0.15), (0, -0.6))
        self._disc(self.colour, (0, 0.05), 0.72)
        self._eyes(0.05, 0.2)
        self._line(BLACK, 0.14, (-0.58, -0.34), (0, -0.06), (0.58, -0.34))

    def runaway(self) -> None:
        for x in -1, 1:
            self._polygon(self.dark, (0.98 * x, -0.15), (0.5 * x, 0.7), (0.3 * x, 0))
        self._disc(self.colour, (0, 0.25), 0.66)
        self._disc(self.colour, (0, -0.25), 0.58)
        self._eyes(-0.25, 0.19)
        self._polygon(Color(DARK["negative"]), (-0.2, 0.05), (0.2, 0.05), (0, 0.4))

    def cloud(self) -> None:
        for colour, more in (self.dark, 0.07), (self.colour, 0):
            for x, y, radius in (
                (-0.52, 0.2, 0.4),
                (0.52, 0.2, 0.4),
                (0, -0.12, 0.58),
                (0, 0.2, 0.4),
            ):
                self._disc(colour, (x, y), radius + more)
        self._eyes(0.1, 0.16)

    def avatar(self) -> None:
        if self.gaze:
            side = 0.5 * self.gaze.rotate(90)
            self._polygon(WHITE, self.gaze, 0.45 * self.gaze + side, 0.45 * self.gaze - side)
        self._disc(WHITE, (0, 0), 0.78 if self.gaze else 0.9)
        self._disc(self.colour, (0, 0), 0.66 if self.gaze else 0.76)
        self._eyes(-0.05, 0.22)

    def burst(self) -> None:
        for colour, reach in (self.colour, 0.98), (self.light, 0.5):
            rays = (Vector2(reach * (1 - n % 2 / 2), 0).rotate(22.5 * n) for n in range(16))
            self._polygon(colour, *rays)

    def heart(self) -> None:
        for x in -0.42, 0.42:
            self._disc(self.colour, (x, -0.3), 0.48)
        self._polygon(self.colour, (-0.82, -0.02), (0, -0.3), (0.82, -0.02), (0, 0.85))
