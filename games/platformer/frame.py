"""The order of a frame: the platformer's `start`, `step` and `legal`."""

import numpy as np

from ..compiling import inlined, kernel
from ..contract import HEADER_SIZE, TIMEOUT
from ..memory import Address, address, array_at, at, clear_bytes, copy_bytes, f32
from .contacts import attack, meet_player, touches_player
from .layout import BODY_SIZE, FIREBALL, PLAYER, Rules, World, body
from .player import move_player
from .spawning import camera, despawn, spawn
from .sprites import move

FRAME_MILLISECONDS = 30
ACTIONS = 32


def start(rules_address: Address, state: Address, seed: int) -> int:
    """Place the player. The game's `start` then plays one frame with no buttons."""
    rules, world = at(Rules, rules_address), at(World, state)
    clear_bytes(state + HEADER_SIZE, rules.roster_offset - HEADER_SIZE)
    player = world.player
    player.kind, player.x, player.y, player.facing = PLAYER, rules.start_x, rules.start_y, 1
    world.mode, world.clock = rules.mode, rules.clock
    world.window.left, world.window.right = 0, -1  # No cell is in it.
    return step(rules_address, state, 0)


@kernel
def step(rules_address: Address, state: Address, buttons: int) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    if world.freeze > 0:
        world.freeze -= 1
    elif 0 < world.clock <= FRAME_MILLISECONDS:
        world.clock, world.head.outcome = 0, TIMEOUT
    else:
        world.clock = max(world.clock - FRAME_MILLISECONDS, 0)
        world.ticks += 1
        _play(rules, world, buttons)
        _report(rules, world)
    return 0


def legal(rules_address: Address, state: Address, out: Address) -> int:
    actions = array_at(np.int32, out, ACTIONS)
    for buttons in range(ACTIONS):
        actions[buttons] = buttons
    return ACTIONS


@inlined
def _play(rules: Rules, world: World, buttons: int) -> None:
    player = world.player
    camera_x = camera(player.x, rules.width)
    fireballs = despawn(rules, world, camera_x)
    spawn(rules, world, camera_x, camera(player.y, rules.height))

    for index in range(world.roster):
        sprite = body(rules, world, index)
        if not sprite.removed:
            move(rules, world, sprite)
    if not player.removed:
        move_player(rules, world, buttons, fireballs)

    for index in range(world.roster):
        sprite = body(rules, world, index)
        if not sprite.removed and touches_player(world, sprite):
            meet_player(rules, world, sprite)
    for index in range(world.roster):
        if body(rules, world, index).armed:
            attack(rules, world, index)
    for index in range(world.bodies):  # A fireball can hit in the frame in which it is thrown.
        if body(rules, world, index).kind == FIREBALL:
            attack(rules, world, index)
    _update_roster(rules, world)


@inlined
def _update_roster(rules: Rules, world: World) -> None:
    """Put this frame's new sprites at the front, in their order, and drop the removed ones."""
    first = address(world) + rules.roster_offset
    free = first + world.bodies * BODY_SIZE
    for _ in range(world.bodies - world.roster):
        # Shift all by one, into the place that is always free, and bring the last one round.
        copy_bytes(first + BODY_SIZE, first, free - first)
        copy_bytes(first, free, BODY_SIZE)
    kept = 0
    for index in range(world.bodies):
        if not body(rules, world, index).removed:
            if kept != index:
                copy_bytes(first + kept * BODY_SIZE, first + index * BODY_SIZE, BODY_SIZE)
            kept += 1
    world.roster = world.bodies = kept


@inlined
def _report(rules: Rules, world: World) -> None:
    head, player = world.head, world.player
    head.score = player.x / rules.goal_x if rules.goal_x > 0 else 1.0
    head.progress = max(head.progress, player.x)
    head.x, head.y = player.x / f32(16), player.y / f32(16)
    head.used = rules.roster_offset + world.bodies * BODY_SIZE
