"""The platformer's finer senses, which measure in pixels: `observe` for `view = "survey"`.

All of them describe the present. None plays ahead.
"""

import numpy as np

from ..compiling import inlined, kernel
from ..memory import Address, Array, array_at, at, clear_bytes, f32, u64
from .layout import PLANT, SHELL, SPIKY, Rules, World, body, traits_at
from .senses import EXTRAS as MOTION
from .senses import feel
from .tiles import DOWNWARD, PLAIN

LAYERS = ("ground", "danger")
ROWS, COLUMNS, ABOVE, BEHIND = 9, 10, 5, 2
AREA = ROWS * COLUMNS
PITS = 12  # Columns that are sounded, from `BEHIND` on.
_THREAT = ("near", "right", "down", "coming", "prickly")
EXTRAS = (
    *MOTION,
    "lift",
    *(f"pit {column:+}" for column in range(-BEHIND, PITS - BEHIND)),
    *("floor near", "edge near", "wall near"),
    *(f"enemy {what}" for what in _THREAT),
)
INPUTS, _FEELINGS = 2 * AREA + len(EXTRAS), len(MOTION)
_DEPTH = 16  # A floor that is further down than this is not seen.


def observe(
    rules_address: Address, state: Address, wanted_address: Address, count: int, out: Address
) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    values = array_at(np.float32, out, count)
    if count == INPUTS:
        _survey(rules, world, values, out)
    elif count:
        every = np.empty(INPUTS, np.float32)
        _survey(rules, world, every, every.ctypes.data)
        for place, index in enumerate(array_at(np.int32, wanted_address, count)):
            values[place] = every[index]
    return 0


@kernel
def _survey(rules: Rules, world: World, values: Array, out: Address) -> None:
    """The grid slides with the player, so each of its cells blends two columns of the level."""
    player = world.player
    left, row = int(player.x + f32(8)) // 16 - 1, int(np.floor(player.y)) >> 4
    blend = (player.x - f32(16 * left + 8)) / f32(16)
    for down in range(ROWS):
        before = _ground(rules, world, left - BEHIND, row - ABOVE + down)
        for right in range(COLUMNS):
            after = _ground(rules, world, left - BEHIND + right + 1, row - ABOVE + down)
            values[u64(down * COLUMNS + right)] = before + blend * (after - before)
            before = after
    clear_bytes(out + 4 * AREA, 4 * (INPUTS - AREA))

    extras = values[2 * AREA :]
    for number in range(_FEELINGS):
        extras[number] = feel(world, number)
    extras[_FEELINGS] = world.boost / 7
    pits = extras[_FEELINGS + 1 :]
    before = f32(_floor(rules, world, left - BEHIND, row) < 0)
    for right in range(PITS):
        after = f32(_floor(rules, world, left - BEHIND + right + 1, row) < 0)
        pits[right], before = before + blend * (after - before), after
    _feel_ahead(rules, world, row, pits[PITS:])
    _see_danger(rules, world, values[AREA:], pits[PITS + 3 :])


@inlined
def _ground(rules: Rules, world: World, column: int, row: int) -> float:
    """1 for a solid cell, and a half for a platform that can be jumped through."""
    traits = traits_at(rules, world, column, row)
    return f32(0.5) * f32((traits & DOWNWARD != 0) + (traits & PLAIN != 0))


@inlined
def _floor(rules: Rules, world: World, column: int, row: int) -> int:
    """The first row below `row` that can be stood on, or -1."""
    for below in range(max(row + 1, 0), min(row + 1 + _DEPTH, rules.height)):
        if traits_at(rules, world, column, below) & DOWNWARD:
            return below
    return -1


@inlined
def _nearness(pixels: float, reach: float) -> float:
    return max(1 - abs(pixels) / reach, 0.0)


@inlined
def _feel_ahead(rules: Rules, world: World, row: int, values: Array) -> None:
    """How near are the floor below, the place where that floor ends, and a wall."""
    player, column = world.player, int(world.player.x) >> 4
    floor = _floor(rules, world, column, row)
    if floor >= 0:
        values[0] = _nearness(16 * floor - player.y, 96)
    for ahead in range(column + 4, column, -1):
        nearness = _nearness(16 * ahead - player.x, 64)
        if floor >= 0 and not traits_at(rules, world, ahead, floor) & DOWNWARD:
            values[1] = nearness
        if traits_at(rules, world, ahead, row) & PLAIN:
            values[2] = nearness


@inlined
def _see_danger(rules: Rules, world: World, grid: Array, threat: Array) -> None:
    """Each enemy is shared among the four cells round it. The nearest is also described."""
    player, nearest = world.player, 0.0
    for number in range(world.roster):
        enemy = body(rules, world, number)
        right, down = (enemy.x - player.x) / 16, (enemy.y - player.y) / 16
        x, y = right + BEHIND, down + ABOVE
        if enemy.kind > SHELL or not (-1 < x < COLUMNS and -1 < y < ROWS):
            continue
        for row in range(max(int(y), 0), min(int(y) + 2, ROWS)):
            for column in range(max(int(x), 0), min(int(x) + 2, COLUMNS)):
                cell = row * COLUMNS + column
                grid[cell] = max(grid[cell], _nearness(x - column, 1) * _nearness(y - row, 1))
        near = _nearness(((right - 0.5) ** 2 + down**2) ** 0.5, 5)
        if near > nearest:
            nearest = near
            threat[0], threat[1], threat[2] = near, near * right / 2, near * down / 2
            threat[3] = -near * enemy.facing
            threat[4] = near * (enemy.kind == SPIKY or enemy.kind == PLANT)
