"""Observations: what a player can see of the board, and of how its opponent has played."""

import numpy as np

from ...games.compiling import entry, kernel
from ...games.memory import Address, Array, address, array_at, at, rows
from ...games.skirmish.layout import CARDS, FEATURE_COUNT, RAM, Count, World, count_of, pile_of
from .field import Field, survey, world_of
from .sensors import SENSOR_COUNT, sense

TRAITS = {  # Each is a mean over the opponent's turns, with the size of one step in its byte.
    "damage to crystals": 0.1,
    "damage to units": 0.1,
    "units fielded": 0.02,
    "items played": 0.02,
    "steps forward": 0.1,
    "advance": 0.1,
    "beacons held": 0.01,
    "ridges held": 0.01,
}
WIDTH = 1 + SENSOR_COUNT + 2 * FEATURE_COUNT + CARDS - RAM
"""The bytes of an observation: the side, the sensors, both sides' counts and the enemy's hand."""
ZERO = 64  # The byte that stands for 0, since leads and steps can be negative.

_COUNTS_AT = World.dtype.fields["blue"][1]  # pyright: ignore[reportOptionalSubscript]
_STEPS = np.array([*TRAITS.values()])


class Scout:
    """Follows the opponents of some games. It is given their states as rows of bytes."""

    def __init__(self, sides: Array, states: Array) -> None:
        self._seats = np.arange(len(sides))[:, None], np.stack([sides, 1 - sides], axis=1)
        self._totals, self.turns = np.zeros((len(sides), len(TRAITS))), np.zeros(len(sides))
        self.leave(states)

    def _counts(self, states: Array) -> Array:
        """`Count` records [own or enemy, game]."""
        counts = states[:, _COUNTS_AT : _COUNTS_AT + 2 * Count.size].view(Count.dtype)
        return counts[self._seats].T

    def leave(self, states: Array) -> None:
        """Note how things stand as the opponent's turn begins."""
        self._left = self._counts(states)

    def come_back(self, states: Array, moved: Array) -> None:
        """Note what the opponent has done since, in the games where it has `moved`."""
        (own, enemy), (own_then, enemy_then) = self._counts(states), self._left
        deeds = (
            own_then["crystal_health"] - own["crystal_health"],
            own_then["health"] - own["health"],
            enemy_then["reserves"] - enemy["reserves"],
            enemy_then["items"] - enemy["items"],
            enemy["advance"] - enemy_then["advance"],
            enemy["advance"],
            enemy["beacons"],
            enemy["ridges"],
        )
        self._totals += (np.array(deeds) * moved).T
        self.turns += moved

    def traits(self) -> Array:
        return self._totals / np.maximum(self.turns, 1)[:, None]

    def trait_bytes(self) -> Array:
        return np.clip(np.rint(self.traits() / _STEPS) + ZERO, 0, 255).astype(np.uint8)


@kernel
def _observe(field: Field, state: Address, side: int, target: Address) -> None:
    survey(field, state, side)
    sense(field)
    out, world = array_at(np.uint8, target, WIDTH), world_of(field)
    out[0], place = ZERO + side, 1 + SENSOR_COUNT
    for sensor in range(SENSOR_COUNT):
        out[1 + sensor] = _byte(int(rows(field.readings)[sensor]))
    for owner in side, 1 - side:
        for value in array_at(np.int16, address(count_of(world, owner)), FEATURE_COUNT):
            out[place], place = _byte(value), place + 1
    for card in range(RAM, CARDS):
        out[place + card - RAM] = ZERO + pile_of(world, 1 - side, card).held


@kernel
def _byte(value: int) -> int:
    return min(max(value + ZERO, 0), 255)


@entry
def observe(field: Address, states: Array, sides: Array) -> Array:
    """An observation of each state, for its side."""
    seen = np.empty((len(states), WIDTH), np.uint8)
    for game in range(len(states)):
        _observe(at(Field, field), address(states[game]), sides[game], address(seen[game]))
    return seen
