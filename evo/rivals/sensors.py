"""What all these opponents can sense. Each reading is there for a person to see too."""

from ...games.compiling import kernel
from ...games.memory import rows
from ...games.skirmish.layout import CRYSTAL, count_of
from .field import Field, listed, piece_at, steps_to_crystal, world_of

SENSORS = (
    "turn",
    "crystal lead",
    "own crystal health",
    "enemy crystal health",
    "health lead",
    "own units",
    "enemy units",
    "own reserves",
    "enemy reserves",
    "beacon lead",
    "own distance",
    "enemy distance",
    "fallen friends",
    "own gear",
    "enemy gear",
)
SENSOR_COUNT = len(SENSORS)
_FAR = 8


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
