"""The kinds of tile, and what each does."""

from enum import IntEnum, auto

import numpy as np


class Tile(IntEnum):
    EMPTY = 0
    GROUND = auto()
    STAIR = auto()
    USED = auto()
    BRICK = auto()
    COIN_BRICK = auto()
    POWER_BRICK = auto()
    LIFE_BRICK = auto()
    COIN_PRIZE = auto()
    POWER_PRIZE = auto()
    HIDDEN_COIN = auto()
    HIDDEN_LIFE = auto()
    COIN = auto()
    PLATFORM = auto()
    BACKDROP = auto()
    MUZZLE = auto()
    CANNON_BASE = auto()
    PIPE_TOP_LEFT = auto()
    PIPE_TOP_RIGHT = auto()
    PIPE_LEFT = auto()
    PIPE_RIGHT = auto()
    NARROW_TOP = auto()
    NARROW_PIPE = auto()
    GHOST_PIPE = auto()  # A narrow pipe's body beside a `<` or `[`. It stops nothing.
    POLE_TIP = auto()
    POLE = auto()


# A tile's traits. The first three are also the kinds of probe that it blocks.
PLAIN, DOWNWARD, UPWARD = 1, 2, 4
SOLID = PLAIN | DOWNWARD | UPWARD
COLLECTED = 8
BREAKS, GIVES_COIN, GIVES_POWER, GIVES_LIFE = 16, 32, 64, 128
GIVES = GIVES_COIN | GIVES_POWER | GIVES_LIFE
CHANGES = COLLECTED | BREAKS | GIVES  # Such a tile changes once: to a used block if it gives.

_NOT_PLAINLY_SOLID = {
    Tile.EMPTY: 0,
    Tile.BRICK: SOLID | BREAKS,
    Tile.COIN_BRICK: SOLID | GIVES_COIN,
    Tile.POWER_BRICK: SOLID | GIVES_POWER,
    Tile.LIFE_BRICK: SOLID | GIVES_LIFE,
    Tile.COIN_PRIZE: SOLID | GIVES_COIN,
    Tile.POWER_PRIZE: SOLID | GIVES_POWER,
    Tile.HIDDEN_COIN: UPWARD | GIVES_COIN,
    Tile.HIDDEN_LIFE: UPWARD | GIVES_LIFE,
    Tile.COIN: COLLECTED,
    Tile.PLATFORM: DOWNWARD,
    Tile.BACKDROP: 0,
    Tile.GHOST_PIPE: 0,
    Tile.POLE_TIP: 0,
    Tile.POLE: 0,
}
TRAITS = np.array([_NOT_PLAINLY_SOLID.get(tile, SOLID) for tile in Tile], np.uint8)
