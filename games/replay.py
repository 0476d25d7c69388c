"""Episodes, one moment at a time, for whatever shows them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from .game import Game
from .memory import Array
from .state import Outcome, State


@dataclass(frozen=True)
class Trail:
    """A future that a planner is considering."""

    points: Array
    """Where the player would be, tick by tick from now: [n, 2], as the header's `x` and `y`."""
    weight: float
    """How much the planner favours it, from 0 to 1."""
    outcome: Outcome
    """How the game stands at its end."""


class Played(NamedTuple):
    """An action, and a copy of the state that it was played in."""

    state: State
    action: int


@dataclass(frozen=True)
class Moment:
    """A state and how it came about. An episode steps one `State` throughout, so keep copies."""

    state: State
    action: int | None = None
    """The action that led here. The first moment has none."""
    activity: Array | None = None
    """If a network chose the action, its values, in the order of `Network.slots`."""
    seen: Array | None = None
    """If a network chose the action, all of the game's inputs at that decision."""
    trails: Sequence[Trail] = ()
    """If a planner is playing, what it is considering from this state, its favourite first."""
    turn: tuple[Played, ...] = ()
    """With two players, the actions so far of the turn that `action` belongs to."""

    def after(self, action: int) -> Moment:
        """Step the state, and give the next moment."""
        state, turn = self.state, self.turn
        if state.game.sides:
            earlier = turn if turn and turn[0].state.player == state.player else ()
            turn = (*earlier, Played(state.copy(), action))
        state.step(action)
        return Moment(state, action, turn=turn)


def replay(game: Game, actions: Iterable[int], seed: int = 0) -> Iterator[Moment]:
    """Play recorded actions again."""
    yield (moment := Moment(game.start(seed)))
    for action in actions:
        yield (moment := moment.after(action))


class Recording:
    """An episode that is played once, as far as anyone has looked, and can then be seen again.

    A planner on a time budget would never play the same way twice.
    """

    def __init__(self, game: Game, seed: int, live: Iterator[Moment]) -> None:
        self._game, self._seed, self._live = game, seed, live
        self._kept: list[tuple[int | None, Sequence[Trail]]] = []

    def moments(self) -> Iterator[Moment]:
        now = Moment(self._game.start(self._seed))
        for number in count():
            if number == len(self._kept):
                if (moment := next(self._live, None)) is None:
                    return
                self._kept.append((moment.action, moment.trails))
            action, trails = self._kept[number]
            if action is not None:
                now = now.after(action)
            yield replace(now, trails=trails)
