"""What all these opponents can sense. Each reading is there for a person to see too."""

import numpy as np

from ...games.compiling import kernel
from ...games.memory import rows
from ...games.skirmish.layout import CRYSTAL, count_of
from .field import Field, listed, piece_at, steps_to_crystal, survey, world_of
from .tactics import ATTACK, RUSH, strike

_USUAL_RANGES = {
    "turn": (1, 30),
    "crystal lead": (-24, 24),
    "own crystal health": (0, 48),
    "enemy crystal health": (0, 48),
    "health lead": (-30, 30),
    "own units": (0, 6),
    "enemy units": (0, 6),
    "own reserves": (0, 10),
    "enemy reserves": (0, 10),
    "beacon lead": (-1, 1),
    "own distance": (1, 8),
    "enemy distance": (1, 8),
    "fallen friends": (0, 2),
    "own gear": (0, 4),
    "enemy gear": (0, 4),
    "actions to fell an enemy": (1, 10),
    "actions to break a crystal": (1, 16),
    "enemy actions to fell a unit": (1, 10),
    "enemy actions to break a crystal": (1, 16),
    "race lead": (-15, 15),
    "army lead": (-30, 30),
}
SENSORS, RANGES = tuple(_USUAL_RANGES), np.array([*_USUAL_RANGES.values()])
SENSOR_COUNT = len(SENSORS)
_FAR, _LONG = 8, 30  # The most steps, and the most actions, that a sensor tells apart.
_SECOND_CRYSTAL, _USUAL_HEALTH = 9, 9


@kernel
def sense(field: Field) -> None:
    """Fill `field.readings` from a surveyed field, in the order of `SENSORS`."""
    world, side = world_of(field), field.side
    own, enemy = count_of(world, side), count_of(world, 1 - side)
    own_distance = enemy_distance = _FAR  # From a side's foremost unit to a crystal of the other.
    for place in range(field.own_count):
        steps = steps_to_crystal(field, listed(field.own, place), 1 - side)
        own_distance = min(own_distance, steps)
    for place in range(field.foe_count):
        square = listed(field.foes, place)
        if piece_at(field, square).kind != CRYSTAL:
            enemy_distance = min(enemy_distance, steps_to_crystal(field, square, side))
    out = rows(field.readings)
    out[0] = world.turn // 2 + 1
    out[1] = own.crystal_health - enemy.crystal_health
    out[2], out[3] = own.crystal_health, enemy.crystal_health
    out[4] = own.health - enemy.health
    out[5], out[6] = field.own_count, field.foe_count - enemy.crystals
    out[7], out[8] = own.reserves, enemy.reserves
    out[9] = own.beacons - enemy.beacons
    out[10], out[11] = own_distance, enemy_distance
    out[12] = own.fallen
    out[13], out[14] = own.gear, enemy.gear
    for place in 15, 17:
        out[place] = min(strike(field, ATTACK, _FAR)[1], _LONG)
        out[place + 1] = min(strike(field, RUSH, _FAR)[1], _LONG)
        survey(field, field.state, 1 - field.side)  # The second time, this turns it back.
    # About how many actions sooner it would break the last crystal than the enemy would.
    out[19] = out[18] - out[16] + _SECOND_CRYSTAL * (own.crystals - enemy.crystals)
    out[20] = out[4] + _USUAL_HEALTH * (own.reserves - enemy.reserves)
