"""What planners need from the platformer: its `moves` and its `glance`."""

import numpy as np

from ..glance import Glance, mix
from ..memory import Address, array_at, at, rows
from .layout import JUMP, LEFT, RIGHT, RUN, SHELL, Rules, World, body

# Of the 32 masks, most repeat these or only slow a search down.
MOVES = (
    *(0, RIGHT | RUN, RIGHT | RUN | JUMP, RIGHT, RIGHT | JUMP),
    *(JUMP, LEFT | RUN, LEFT | RUN | JUMP),
)
TOP_SPEED = 9.7  # Pixels a frame.


def moves(rules_address: Address, state: Address, out: Address) -> int:
    actions = array_at(np.int32, out, len(MOVES))
    for place in range(len(MOVES)):
        actions[place] = MOVES[place]
    return len(MOVES)


def glance(rules_address: Address, state: Address, out: Address) -> int:
    """All enemies are one type. The stance is coarse, so that near states count as one."""
    rules, world, sight = at(Rules, rules_address), at(World, state), at(Glance, out)
    player, enemies = world.player, rows(sight.types)[0]
    footing = player.grounded + 2 * world.jump_ready + 4 * (world.boost > 0) + 8 * (player.vy > 0)
    sight.form, sight.stance = world.mode, mix(round(world.vx / 4), footing + 16 * world.freeze)
    enemies.places, enemies.count, enemies.distance = 0, 0, np.inf
    for index in range(world.roster):
        sprite = body(rules, world, index)
        if sprite.kind <= SHELL:
            enemies.places += mix(int(sprite.x), int(sprite.y))
            enemies.count += 1
            away = (abs(sprite.x - player.x) + abs(sprite.y - player.y)) / 16
            enemies.distance = min(enemies.distance, away)
    return 0
