"""Episodes, one moment at a time, for whatever shows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .game import Game
from .memory import Array
from .state import State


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


def replay(game: Game, actions: Iterable[int], seed: int = 0) -> Iterator[Moment]:
    """Play recorded actions again."""
    state = game.start(seed)
    yield Moment(state)
    for action in actions:
        state.step(action)
        yield Moment(state, action)
