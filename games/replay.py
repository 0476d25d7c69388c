"""An episode that can be played again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .game import Game
from .state import State


@dataclass(frozen=True)
class Replay:
    """A game, a seed and one action a tick, which together decide everything."""

    game: Game
    seed: int
    actions: Sequence[int]

    def states(self) -> Iterator[State]:
        """The first state and each later one. It is one object throughout: copy it to keep it."""
        state = self.game.start(self.seed)
        yield state
        for action in self.actions:
            state.step(action)
            yield state
