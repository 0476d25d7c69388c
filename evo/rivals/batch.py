"""Many games against scripts, played side by side and a turn at a time."""

from collections.abc import Iterator

import numpy as np

from ...games import contract
from ...games.compiling import entry, kernel
from ...games.contract import NONE, Engine, Header
from ...games.memory import Address, Array, address, array_at, at, copy_bytes
from ...games.skirmish import Skirmish
from .field import Field, new_field
from .observing import Scout
from .scripts import NO_LIMIT, play_turn, score_of


class Batch:
    """Game number n has the script `opponents[n]`, and is played from `sides[n]`."""

    def __init__(self, game: Skirmish, opponents: Array, sides: Array, seeds: Array) -> None:
        self._field, self._opponents, self.sides = new_field(game), opponents, sides
        self._states = np.tile(game.start().buffer, (len(seeds), 1))
        _start(game.engine, self._states, seeds)
        self.scout = Scout(sides, self._states)

    def turns(self) -> Iterator[tuple[Array, Array]]:
        """Before each of its own turns, the games that go on and their states."""
        field, states, opening = self._field.address, self._states, 1 - self.sides
        while True:
            moved = play_turns(field, states, opening, self._opponents)
            self.scout.come_back(states, moved)
            going = np.flatnonzero(headers(states)["outcome"] == NONE)
            if not going.size:
                return
            yield going, states[going]

    def play(self, games: Array, scripts: Array) -> None:
        """Play its own turn in these games, each by its own script."""
        states = self._states[games]
        play_turns(self._field.address, states, self.sides[games], scripts)
        self._states[games] = states
        self.scout.leave(self._states)

    def scores(self) -> Array:
        return scores_of(self._states, self.sides)


def headers(states: Array) -> Array:
    return states[:, : Header.size].view(Header.dtype)[:, 0]


@entry
def _start(engine: Address, states: Array, seeds: Array) -> None:
    for game in range(len(states)):
        contract.start(at(Engine, engine), address(states[game]), seeds[game])


@entry
def play_turns(field: Address, states: Array, sides: Array, scripts: Array) -> Array:
    """Play a turn in each game in which its side is to move. Says which those were."""
    moved = np.zeros(len(states), np.bool_)
    for game in range(len(states)):
        state = address(states[game])
        if contract.playing(state) and at(Header, state).player == sides[game]:
            moved[game] = True
            play_turn(at(Field, field), state, address(scripts[game]), NO_LIMIT)
    return moved


@entry
def try_turns(field: Address, states: Array, scripts: Array) -> tuple[Array, Array, Array]:
    """Play a turn by each script on copies of the states. Many scripts play the same turn.

    Gives the distinct ends, the game of each, and the number of the end [game, script].
    """
    ends = np.empty((len(states) * len(scripts), states.shape[1]), np.uint8)
    games, places = np.empty(len(ends), np.int64), np.empty((len(states), len(scripts)), np.int64)
    count = 0
    for game in range(len(states)):
        first, head = count, at(Header, address(states[game]))
        for number in range(len(scripts)):
            end, place = address(ends[count]), first
            copy_bytes(end, address(head), head.used)
            contract.reseed(end, head.tick)  # The order of the decks is a secret.
            play_turn(at(Field, field), end, address(scripts[number]), NO_LIMIT)
            while not _are_equal(address(ends[place]), end, head.used // 8):
                place += 1
            games[count], places[game, number] = game, place
            count += place == count
    return ends[:count], games[:count], places


@kernel
def _are_equal(first: Address, second: Address, words: int) -> bool:
    one, other = array_at(np.int64, first, words), array_at(np.int64, second, words)
    word = 0
    while word < words and one[word] == other[word]:
        word += 1
    return word == words


@entry
def scores_of(states: Array, sides: Array) -> Array:
    return np.array([score_of(address(states[n]), sides[n]) for n in range(len(states))])
