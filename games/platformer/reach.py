"""Every cell that the player could possibly get to. It may say too many, but never too few.

A mover that leaves a support can rise only so far, and must fall at some rate once it has flown for
long enough. The flood spreads those two bounds through the cells that are not solid for good.
Enemies are flooded first, since the player can bounce off them wherever they go.
"""

from typing import NamedTuple

import numpy as np

from ..compiling import entry
from ..memory import Array, i64
from .layout import GREEN_TURTLE, RED_TURTLE, WALKER
from .level import Terrain
from .tiles import BREAKS, DOWNWARD, GIVES_POWER, PLAIN, TRAITS, UPWARD, Tile

FASTEST = 1.2 / (1 - 0.89)  # Pixels a frame: the push of running, against friction.

_SKY, _PIT = 12, 4  # Rows that are added above and below the level.
_WAKING = 18  # Enemies wake at most this many columns ahead of the player.
_MOST_VISITS = 2_000_000
_BOUNCE = 6  # Rows that the player can rise from an enemy's.


class _Flight(NamedTuple):
    """Each figure is the physics' own, rounded up with a cell or more to spare."""

    rise: int  # Rows.
    glide: int  # Columns that it can cross without losing height. Each further one costs a row.


_PLAYER, _WALKER = _Flight(5, 13), _Flight(0, 3)
_SHELL, _WINGED = _Flight(3, 16), _Flight(7, 30)


def reach(terrain: Terrain, can_grow: bool) -> Array:
    """Whether the player's feet may ever be in each cell [row, column]."""
    awake = terrain.start[0] + 2 * _WAKING
    while True:
        cells = _reach(terrain, can_grow, awake)
        furthest = np.flatnonzero(cells.any(axis=0))[-1]
        if furthest + _WAKING <= awake:  # So the enemies that were left out never wake.
            return cells[_SKY:-_PIT]
        awake = max(furthest + _WAKING, awake + awake // 4)


def _reach(terrain: Terrain, can_grow: bool, awake: int) -> Array:
    def padded(cells: Array) -> Array:
        return np.pad(cells, ((_SKY, _PIT), (0, 0)))

    traits = padded(TRAITS[terrain.tiles])
    kinds, winged = padded(terrain.enemies + 1) - 1, padded(terrain.winged)
    kinds[:, awake:] = -1
    walkers, turtles = kinds == WALKER, (kinds == RED_TURTLE) | (kinds == GREEN_TURTLE)
    can_grow |= bool((traits & GIVES_POWER).any())
    solid = traits & PLAIN != 0
    if can_grow or turtles.any():  # A large player breaks bricks, and so does a shell.
        solid &= traits & BREAKS == 0
    solid[_SKY] = False  # Rounding lets a sprite sink into the top row from above.
    # Whoever is tall and has its head inside a thin slab can jump through it.
    thick = solid & (np.roll(solid, 1, axis=0) | np.roll(solid, -1, axis=0))
    floors = _widened(np.roll(traits & (DOWNWARD | UPWARD) != 0, -1, axis=0) & ~thick)

    def flood(sources: Array, walls: Array, flight: _Flight, springs: Array) -> Array:
        lifts = np.maximum(np.where(floors, flight.rise, -1), np.where(springs, _BOUNCE, -1))
        lifts[sources] = np.maximum(lifts[sources], flight.rise)
        return _flood(sources, walls, lifts.astype(np.int8), flight.glide)

    none = np.zeros_like(solid)
    springs = flood(walkers, solid, _WALKER, none) | flood(turtles, thick, _SHELL, none)
    springs |= flood(winged & (walkers | turtles), thick, _WINGED, none)
    springs[padded(terrain.tiles == Tile.MUZZLE)[:, :awake].any(axis=1)] = True
    start = none.copy()
    start[terrain.start[1] + _SKY, terrain.start[0]] = True
    return flood(start, thick if can_grow else solid, _PLAYER, _widened(springs))


def _widened(cells: Array) -> Array:
    """Sprites are wider than the points that stand for them."""
    beside = np.pad(cells, ((0, 0), (1, 1)))
    return cells | beside[:, :-2] | beside[:, 2:]


@entry
def _flood(sources: Array, walls: Array, lifts: Array, glide: int) -> Array:
    """`lifts` says how far a mover can rise from each cell, or is -1 where nothing supports it."""
    height, width = walls.shape
    # For each cell, the highest row that a mover there can get to, by each of the two bounds.
    apex = np.full(walls.shape, height, np.int32)
    line = apex.copy()
    waiting = [(0, 0, 0, 0)][:0]
    for row, column in zip(*np.nonzero(sources)):  # noqa: B905 (kernels have no `strict`)
        waiting.append((row, column, row, row))
    patience = _MOST_VISITS
    while waiting:
        wave, waiting = waiting, waiting[:0]
        patience -= len(wave)
        if patience < 0:  # A vast level. Too many cells is always a safe answer.
            return np.ones(walls.shape, np.bool_)
        for row, column, top, slope in wave:
            if lifts[row, column] >= 0:
                top = min(top, row - lifts[row, column])
                slope = min(slope, row - glide - max(lifts[row, column] - 4, 0))
            if top >= apex[row, column] and slope >= line[row, column]:
                continue
            top = apex[row, column] = min(top, apex[row, column])
            slope = line[row, column] = min(slope, line[row, column])
            for down, right in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                y, x, lower = row + down, column + right, slope + abs(right)
                if max(top, lower, 0) <= y < height and 0 <= x < width and not walls[y, x]:
                    waiting.append((y, x, i64(top), i64(lower)))
    return apex < height
