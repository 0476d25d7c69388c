"""Skirmish's squares, pieces and cards, at any size."""

from functools import lru_cache

import pygame
from pygame import Color, Surface, Vector2

from .brush import BLACK, OVERSIZE, WHITE, Brush
from .style import DARK

SIDE_COLOURS = (DARK["positive"], DARK["negative"])
MENDING_COLOUR, HEX_COLOUR = "#7be3a4", "#c792ff"
_GRASS, _GOLD, _STEEL = Color("#2d4441"), Color(DARK["lit"]), Color("#d9dcea")


@lru_cache(512)
def icon(name: str, side: int, colour: str = DARK["muted"]) -> Surface:
    """The picture of a ground or a kind. `colour` is that of a unit, a crystal or a gate."""
    brush = _Brush(side * OVERSIZE, Color(colour))
    getattr(brush, name.rpartition(" ")[2])()
    return pygame.transform.smoothscale(brush.image, (side, side))


class _Brush(Brush):
    def grass(self) -> None:
        self._box(_GRASS, (-0.97, -0.97), (1.94, 1.94), 0.14)

    def rock(self) -> None:
        stone = Color("#6d6b80")
        self._polygon(stone, (-0.85, 0.7), (-0.7, -0.2), (-0.2, -0.75), (0.5, -0.55), (0.88, 0.7))
        self._polygon(stone.lerp(BLACK, 0.35), (0.5, -0.55), (0.88, 0.7), (0, 0.7), (0.15, -0.05))

    def beacon(self) -> None:
        self._box(_GOLD, (-0.97, -0.97), (1.94, 1.94), 0.14)
        self._box(_GOLD.lerp(BLACK, 0.7), (-0.88, -0.88), (1.76, 1.76), 0.1)
        rays = (Vector2(0.7 - 0.42 * (n % 2), 0).rotate(22.5 * n) for n in range(16))
        self._polygon(_GOLD, *rays)

    def ridge(self) -> None:
        earth = Color("#7a6248")
        self._box(earth, (-0.97, -0.97), (1.94, 1.94), 0.14)
        for x, top in (0.45, -0.35), (-0.3, -0.7):
            self._polygon(
                earth.lerp(WHITE, 0.1 - top / 3), (x - 0.6, 0.8), (x, top), (x + 0.5, 0.8)
            )

    def thicket(self) -> None:
        leaves = Color("#3f8a55")
        self._box(leaves.lerp(BLACK, 0.45), (-0.97, -0.97), (1.94, 1.94), 0.14)
        for centre in (-0.58, -0.58), (0.58, -0.58), (-0.58, 0.58), (0.58, 0.58), (0, 0):
            self._disc(leaves, centre, 0.34)

    def gate(self) -> None:
        self._box(self.colour.lerp(BLACK, 0.65), (-0.97, -0.97), (1.94, 1.94), 0.14)
        for colour, half in (self.dark, 0.62), (BLACK, 0.42):
            self._disc(colour, (0, -0.1), half)
            self._box(colour, (-half, -0.1), (2 * half, 0.85))

    def _token(self) -> None:
        self._disc(BLACK, (0, 0), 0.86)
        self._disc(self.colour, (0, 0), 0.79)

    def ram(self) -> None:
        self._token()
        for x in -0.34, 0.34:
            self._disc(BLACK, (x, -0.16), 0.29)
            self._disc(self.colour, (1.1 * x, -0.13), 0.13)
        self._polygon(BLACK, (-0.24, -0.36), (0.24, -0.36), (0.13, 0.5), (-0.13, 0.5))

    def slinger(self) -> None:
        self._token()
        self._line(
            BLACK, 0.18, (-0.36, -0.46), (-0.3, -0.12), (0, 0.1), (0.3, -0.12), (0.36, -0.46)
        )
        self._line(BLACK, 0.2, (0, 0.05), (0, 0.55))
        self._disc(WHITE, (0, -0.33), 0.15)

    def mender(self) -> None:
        self._token()
        self._box(BLACK, (-0.15, -0.5), (0.3, 1), 0.08)
        self._box(BLACK, (-0.5, -0.15), (1, 0.3), 0.08)

    def hexer(self) -> None:
        self._token()
        self._polygon(BLACK, (-0.3, 0.25), (-0.08, -0.45), (0.34, -0.6), (0.16, -0.3), (0.3, 0.25))
        self._box(BLACK, (-0.55, 0.2), (1.1, 0.2), 0.1)

    def prowler(self) -> None:
        self._token()
        self._box(BLACK, (-0.3, 0), (0.6, 0.46), 0.23)
        for toe in (-0.45, -0.08), (-0.17, -0.34), (0.17, -0.34), (0.45, -0.08):
            self._disc(BLACK, toe, 0.15)

    def crystal(self) -> None:
        self._polygon(BLACK, (0, -0.98), (0.66, -0.25), (0, 0.95), (-0.66, -0.25))
        self._polygon(self.light, (0, -0.87), (0, 0.8), (-0.56, -0.24))
        self._polygon(self.colour, (0, -0.87), (0, 0.8), (0.56, -0.24))
        self._polygon(self.dark, (0, -0.05), (0, 0.8), (0.56, -0.24))

    def blade(self) -> None:
        self._disc(BLACK, (0, 0), 0.95)
        self._polygon(_STEEL, (0.6, -0.6), (0.52, -0.22), (-0.1, 0.38), (-0.38, 0.1), (0.22, -0.52))
        self._line(_GOLD, 0.22, (-0.52, 0), (0, 0.52))
        self._line(_GOLD, 0.24, (-0.25, 0.25), (-0.56, 0.56))

    def shield(self) -> None:
        self._disc(BLACK, (0, 0), 0.95)
        for x, colour in (-0.55, _STEEL), (0.55, _STEEL.lerp(BLACK, 0.3)):
            self._polygon(colour, (0, -0.68), (x, -0.48), (0.9 * x, 0.25), (0, 0.74))

    def tonic(self) -> None:
        self._disc(BLACK, (0, 0), 0.95)
        self._box(_STEEL, (-0.17, -0.7), (0.34, 0.7), 0.08)
        self._disc(_STEEL, (0, 0.22), 0.52)
        self._disc(Color(MENDING_COLOUR), (0, 0.22), 0.43)

    def blast(self) -> None:
        self._disc(BLACK, (0, 0), 0.95)
        for colour, reach in (Color(DARK["player"]), 0.85), (_GOLD, 0.48):
            rays = (Vector2(reach * (1 - n % 2 / 2), 0).rotate(30 * n) for n in range(12))
            self._polygon(colour, *rays)

    def hex(self) -> None:
        self._disc(BLACK, (0, 0), 0.95)
        self._polygon(Color(HEX_COLOUR), *(Vector2(0.75, 0).rotate(60 * n) for n in range(6)))
        self._disc(BLACK, (0, 0), 0.28)
