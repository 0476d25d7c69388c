"""The platformer's tiles, each drawn to fit its neighbours."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pygame
from pygame import Surface

from ..games.platformer.layout import NO_HOME
from ..games.platformer.level import Terrain
from ..games.platformer.tiles import Tile
from . import art
from .art import Theme
from .painter import Stamp

CELL = 16

# The pixel map and frame of each tile that always looks the same. Hidden blocks have none.
_LOOKS = {
    Tile.STAIR: ("stair", 0),
    Tile.USED: ("used", 0),
    Tile.BRICK: ("brick", 0),
    Tile.COIN_BRICK: ("brick", 0),
    Tile.POWER_BRICK: ("brick", 0),
    Tile.LIFE_BRICK: ("brick", 0),
    Tile.BACKDROP: ("backdrop", 0),
    Tile.MUZZLE: ("muzzle", 0),
    Tile.CANNON_BASE: ("cannon_base", 0),
    Tile.PIPE_TOP_LEFT: ("pipe_top", 0),
    Tile.PIPE_TOP_RIGHT: ("pipe_top", 1),
    Tile.NARROW_TOP: ("pipe_top", 2),
    Tile.PIPE_LEFT: ("pipe", 0),
    Tile.PIPE_RIGHT: ("pipe", 1),
    Tile.NARROW_PIPE: ("pipe", 2),
    Tile.GHOST_PIPE: ("pipe", 2),
    Tile.POLE_TIP: ("pole_tip", 0),
    Tile.POLE: ("pole", 0),
}
_ABOVE, _BELOW, _LEFT, _RIGHT = 1, 2, 4, 8


class Scenery:
    """The tiles of one level."""

    def __init__(self, terrain: Terrain, theme: Theme) -> None:
        tiles = terrain.tiles.copy()
        # An enemy's home is an empty cell, which would leave a hole in a stem.
        homes = (terrain.enemies != NO_HOME) & (tiles == Tile.EMPTY)
        tiles[1:][homes[1:] & (tiles[:-1] == Tile.BACKDROP)] = Tile.BACKDROP
        self._tiles, self._theme = tiles, theme
        around = np.pad(tiles, 1, "edge")
        neighbours = (around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:])
        self._open_sides = np.zeros_like(tiles)
        for side, neighbour in zip((_ABOVE, _BELOW, _LEFT, _RIGHT), neighbours, strict=True):
            self._open_sides[neighbour != tiles] |= side

    def paint(
        self,
        surface: Surface,
        left: int,
        top: int,
        tick: int,
        changed: Mapping[tuple[int, int], Tile],
    ) -> None:
        """Draw the part of the level whose corner is (`left`, `top`)."""
        surface.fblits(self.stamps(surface.size, left, top, tick, changed))

    def stamps(
        self,
        size: tuple[int, int],
        left: int,
        top: int,
        tick: int,
        changed: Mapping[tuple[int, int], Tile],
    ) -> list[Stamp]:
        # A pennant reaches in from two cells to the left, and a tuft from one cell below.
        first_column, first_row = max(left // CELL - 2, 0), max(top // CELL, 0)
        view = np.s_[
            first_row : (top + size[1]) // CELL + 2,
            first_column : (left + size[0]) // CELL + 1,
        ]
        rows, columns = np.nonzero(self._tiles[view])
        cells = zip(
            (columns + first_column).tolist(),
            (rows + first_row).tolist(),
            self._tiles[view][rows, columns].tolist(),
            self._open_sides[view][rows, columns].tolist(),
            strict=True,
        )
        theme, blits = self._theme, []
        for column, row, original, sides in cells:
            tile = changed.get((column, row), original)
            x, y = CELL * column - left, CELL * row - top
            if tile in _LOOKS:
                blits.append((_repeated(*_LOOKS[tile], theme), (x, y)))
                if tile == Tile.POLE_TIP:
                    blits.append((art.sprite(("pennant", tick // 6 % 2)), (x + 9, y + 9)))
            elif tile == Tile.GROUND:
                luck = hash((column, row)) % 11  # Scatters pebbles and tufts, the same each time.
                blits.append((_ground(sides, luck if luck < 3 else 0, theme), (x, y)))
                if sides & _ABOVE and luck > 7 and not self._tiles[row - 1, column]:
                    blits.append((art.tile("tuft", luck, theme), (x + 4, y - 6)))
            elif tile == Tile.PLATFORM:
                if Tile.BACKDROP in self._tiles[row + 1 : row + 2, column]:
                    blits.append((_repeated("backdrop", 0, theme), (x, y)))
                blits.append((_platform(sides, theme), (x, y)))
            elif tile == Tile.COIN:
                blits.append((art.sprite(("coin", (tick // 5 + column) % 4)), (x + 2, y + 2)))
            elif tile in (Tile.COIN_PRIZE, Tile.POWER_PRIZE):
                blits.append((art.tile("prize", tick // 12 % 2, theme), (x, y)))
        return blits


@cache
def _repeated(name: str, frame: int, theme: Theme) -> Surface:
    """A map repeated down a whole cell."""
    part, image = art.tile(name, frame, theme), Surface((CELL, CELL), pygame.SRCALPHA)
    image.fblits([(part, (0, y)) for y in range(0, CELL, part.height)])
    return image


@cache
def _ground(open_sides: int, variant: int, theme: Theme) -> Surface:
    image, edge = art.tile("ground", variant, theme).copy(), _repeated("ground_side", 0, theme)
    if open_sides & _LEFT:
        image.blit(edge)
    if open_sides & _RIGHT:
        image.blit(pygame.transform.flip(edge, True, False))
    if open_sides & _BELOW:
        image.blit(art.tile("ground_bottom", 0, theme), (0, CELL - 2))
    if open_sides & _ABOVE:
        image.blit(art.tile("ground_top", 0, theme))
        for side, x in ((_LEFT, 0), (_RIGHT, CELL - 1)):
            if open_sides & side:
                image.set_at((x, 0), (0, 0, 0, 0))
    return image


@cache
def _platform(open_sides: int, theme: Theme) -> Surface:
    """Each half of a treetop's cell is an end or a middle."""
    left, right = (art.tile("platform", bool(open_sides & side), theme) for side in (_LEFT, _RIGHT))
    image, half = Surface((CELL, CELL), pygame.SRCALPHA), CELL // 2
    image.blit(left, (0, 0), (0, 0, half, CELL))
    image.blit(pygame.transform.flip(right, True, False), (half, 0), (half, 0, half, CELL))
    return image
