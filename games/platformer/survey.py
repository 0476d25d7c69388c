"""The platformer's finer senses, which measure in pixels: `observe` for `view = "survey"`.

All of them describe the present. None plays ahead. Distances here are in cells, with fractions.
"""

import numpy as np

from ..compiling import inlined, kernel
from ..memory import Address, Array, address, array_at, at, clear_bytes, copy_bytes, f32, rows, u64
from .layout import PLANT, SHELL, SPIKY, Ledge, Rules, World, body, traits_at
from .senses import EXTRAS as MOTION
from .senses import feel
from .tiles import DOWNWARD, PLAIN

LAYERS = ("ground", "danger")
ROWS, COLUMNS, ABOVE, BEHIND = 9, 10, 5, 2
AREA = ROWS * COLUMNS
_PITS = 12  # Columns that are sounded, from `BEHIND` on.
_ENEMY = ("near", "right", "down", "coming", "falling", "prickly")
_LEDGE = ("seen", "near", "end", "rise")
EXTRAS = (
    *MOTION,
    "lift",
    *(f"pit {column:+}" for column in range(-BEHIND, _PITS - BEHIND)),
    *("floor seen", "floor near", "floor end", "edge near"),
    *("wall near", "wall height", "roof near"),
    *(f"ledge {number} {what}" for number in (1, 2) for what in _LEDGE),
    *(f"enemy {number} {what}" for number in (1, 2) for what in _ENEMY),
)
INPUTS, _LEDGE_SIZE, _ENEMY_SIZE = 2 * AREA + len(EXTRAS), len(_LEDGE), len(_ENEMY)
_LIFT, _PIT, _FLOOR, _WALL, _LEDGES, _ENEMIES = (
    EXTRAS.index(name)
    for name in ("lift", "pit -2", "floor seen", "wall near", "ledge 1 seen", "enemy 1 near")
)
_SIGHT = 16  # A floor or a ledge that is further off than this is not seen.


def find_ledges(traits: Array) -> Array:
    """The `Ledge`s of a level whose cells [row, column] have these traits."""
    tops = traits & DOWNWARD != 0
    tops[1:] &= traits[:-1] & PLAIN == 0
    row, column = np.nonzero(np.diff(tops, prepend=False, append=False))
    ledges = np.rec.fromarrays([column[::2], column[1::2], row[::2]], Ledge.dtype)
    return ledges[np.argsort(ledges["left"], kind="stable")]


def observe(
    rules_address: Address, state: Address, wanted_address: Address, count: int, out: Address
) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    values = array_at(np.float32, out, count)
    if count == INPUTS:
        _survey(rules, world, values)
    elif count:
        every = np.empty(INPUTS, np.float32)
        _survey(rules, world, every)
        for place, index in enumerate(array_at(np.int32, wanted_address, count)):
            values[place] = every[index]
    return 0


@kernel
def _survey(rules: Rules, world: World, values: Array) -> None:
    """The grid slides with the player, so each of its cells blends two columns of the level."""
    player, extras = world.player, values[2 * AREA :]
    column, row = int(player.x) >> 4, int(np.floor(player.y)) >> 4
    left = int(player.x + f32(8)) // 16 - 1
    blend = (player.x - f32(16 * left + 8)) / f32(16)
    clear_bytes(address(values), 4 * INPUTS)
    for down in range(ROWS):
        before = _ground(rules, world, left - BEHIND, row - ABOVE + down)
        for right in range(COLUMNS):
            after = _ground(rules, world, left - BEHIND + right + 1, row - ABOVE + down)
            values[u64(down * COLUMNS + right)], before = before + blend * (after - before), after
    before = f32(_floor(rules, world, left - BEHIND, row) < 0)
    for right in range(_PITS):
        after = f32(_floor(rules, world, left - BEHIND + right + 1, row) < 0)
        extras[_PIT + right], before = before + blend * (after - before), after

    for number in range(_LIFT):
        extras[number] = feel(world, number)
    extras[_LIFT] = world.boost / 7
    _see_floor(rules, world, column, row, extras[_FLOOR:])
    _see_walls(rules, world, column, row, extras[_WALL:])
    _see_ledges(rules, world, column, extras[_LEDGES:])
    _see_danger(rules, world, values[AREA:], extras[_ENEMIES:])


@inlined
def _ground(rules: Rules, world: World, column: int, row: int) -> float:
    """1 for a solid cell, and a half for a platform that can be jumped through."""
    traits = traits_at(rules, world, column, row)
    return f32(0.5) * f32((traits & DOWNWARD != 0) + (traits & PLAIN != 0))


@inlined
def _floor(rules: Rules, world: World, column: int, row: int) -> int:
    """The first row below `row` that can be stood on, or -1."""
    for below in range(max(row + 1, 0), min(row + 1 + _SIGHT, rules.height)):
        if traits_at(rules, world, column, below) & DOWNWARD:
            return below
    return -1


@inlined
def _nearness(distance: float, reach: float) -> float:
    return max(1 - abs(distance) / reach, 0.0)


@inlined
def _see_floor(rules: Rules, world: World, column: int, row: int, values: Array) -> None:
    floor, end = _floor(rules, world, column, row), column + 1
    if floor >= 0:
        while end <= column + 10 and traits_at(rules, world, end, floor) & DOWNWARD:
            end += 1
        left = end - world.player.x / 16
        values[0], values[1] = 1, _nearness(floor - world.player.y / 16, 6)
        values[2], values[3] = _nearness(left, 10), _nearness(left, 3)


@inlined
def _see_walls(rules: Rules, world: World, column: int, row: int, values: Array) -> None:
    for ahead in range(column + 1, column + 7):
        height = 0
        while height < 6 and traits_at(rules, world, ahead, row - height) & PLAIN:
            height += 1
        if height:
            values[0], values[1] = _nearness(ahead - world.player.x / 16, 5), height / 4
            break
    for up in range(4, 0, -1):
        over = traits_at(rules, world, column, row - up)
        if (over | traits_at(rules, world, column + 2, row - up)) & PLAIN:
            values[2] = 1.25 - up / 4


@inlined
def _see_ledges(rules: Rules, world: World, column: int, values: Array) -> None:
    """The first two that begin ahead, and are not too high."""
    player, place = world.player, 0
    x, y = player.x / 16, player.y / 16
    highest = 4.2 if player.grounded else 0.6 * world.boost + 0.5
    for number in range(rows(rules.first_ledge)[min(column, rules.width - 1)], rules.ledges.length):
        ledge = rows(rules.ledges)[number]
        if ledge.left > x + _SIGHT or place == 2 * _LEDGE_SIZE:
            break
        if -_SIGHT < y - ledge.row < highest:
            values[place], values[place + 1] = 1, 1 - (ledge.left - x) / 8
            values[place + 2] = max(1 - (ledge.right - x) / 10, -1)
            values[place + 3] = (y - ledge.row) / 4
            place += _LEDGE_SIZE


@inlined
def _see_danger(rules: Rules, world: World, grid: Array, enemies: Array) -> None:
    """Each enemy is shared among the four cells round it. The nearest two are also described."""
    player = world.player
    for number in range(world.roster):
        enemy = body(rules, world, number)
        right, down = (enemy.x - player.x) / 16, (enemy.y - player.y) / 16
        x, y = right + BEHIND, down + ABOVE
        if enemy.kind > SHELL:
            continue
        for row in range(max(int(y), 0), min(int(y) + 2, ROWS)):
            for column in range(max(int(x), 0), min(int(x) + 2, COLUMNS)):
                cell = row * COLUMNS + column
                grid[cell] = max(grid[cell], _nearness(x - column, 1) * _nearness(y - row, 1))
        near = _nearness(np.sqrt((right - 1) ** 2 + down**2), 7)
        if near > enemies[_ENEMY_SIZE]:
            own = enemies[_ENEMY_SIZE:]
            if near > enemies[0]:
                copy_bytes(address(own), address(enemies), 4 * _ENEMY_SIZE)
                own = enemies[:]
            own[0], own[1], own[2] = near, near * right / 2, near * down / 2
            own[3], own[4] = -near * enemy.facing, near * enemy.vy / 8 * (not enemy.grounded)
            own[5] = near * (enemy.kind == SPIKY or enemy.kind == PLANT)
