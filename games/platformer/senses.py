"""What a controller sees and does: the platformer's `observe` and `decide`."""

import numpy as np

from ..compiling import inlined
from ..memory import Address, array_at, at, f32, rows
from .layout import JUMP, LEFT, RIGHT, SHELL, Body, Rules, World, body, traits_at
from .tiles import DOWNWARD

EXTRAS = ("on ground", "can jump", "speed x", "speed y")


def observe(
    rules_address: Address, state: Address, wanted_address: Address, count: int, out: Address
) -> int:
    """A cell is 1 if it can be stood on, -1 if it holds something harmful, and otherwise 0."""
    rules, world = at(Rules, rules_address), at(World, state)
    wanted, values = array_at(np.int32, wanted_address, count), array_at(np.float32, out, count)
    offsets, radius = rows(rules.offsets), rules.view_radius
    side = 2 * radius + 1
    column, row = _cell_of(world.player)
    for place in range(count):
        index = wanted[place]
        if index < side * side:
            right, down = offsets[2 * index], offsets[2 * index + 1]
            traits = traits_at(rules, world, column + right, row + down)
            values[place] = traits & DOWNWARD != 0
        else:
            values[place] = feel(world, index - side * side)

    for number in range(world.roster):
        sprite = body(rules, world, number)
        its_column, its_row = _cell_of(sprite)
        right, down = its_column - column, its_row - row
        if sprite.kind <= SHELL and abs(right) <= radius and abs(down) <= radius:
            index = (down + radius) * side + right + radius
            for place in range(count):
                if wanted[place] == index:
                    values[place] = -1
    return 0


@inlined
def _cell_of(sprite: Body) -> tuple[int, int]:
    """The cell that holds the middle of a small sprite."""
    return int(sprite.x) >> 4, int(sprite.y - f32(6)) >> 4


@inlined
def feel(world: World, number: int) -> float:
    """The value of one of `EXTRAS`."""
    player = world.player
    if number == 0:
        return f32(player.grounded)
    if number == 1:
        return f32(player.grounded and world.jump_ready)
    if number == 2:
        return world.vx / f32(10)
    return f32(0) if player.grounded else player.vy / f32(20)


def decide(rules_address: Address, state: Address, outputs: Address) -> int:
    """A button is pressed when its output is above 0. Left and right cancel."""
    rules, world = at(Rules, rules_address), at(World, state)
    values = array_at(np.float32, outputs, 5)
    buttons = 0
    for button in range(5):
        buttons |= (values[button] > 0) << button
    if buttons & LEFT and buttons & RIGHT:
        buttons -= LEFT + RIGHT
    if rules.releases_jump and world.boost == 0 and not world.jump_ready:
        buttons &= ~JUMP
    return buttons
