"""Episodes, one moment at a time, for whatever shows them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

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


def replay(game: Game, actions: Iterable[int], seed: int = 0) -> Iterator[Moment]:
    """Play recorded actions again."""
    state = game.start(seed)
    yield Moment(state)
    for action in actions:
        state.step(action)
        yield Moment(state, action)
