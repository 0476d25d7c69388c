"""The simplest planners, which any other should beat."""

from typing import override

import numpy as np
from pydantic import Field

from .model import among
from .planner import Planner, Thought, WeighingOptions, ranked

_BATCH = 64


class RandomPlay(Planner):
    """Plays any legal action."""

    looks_ahead = False

    @override
    def choose(self) -> int:
        state, game = self.model.state, self.game
        if len(game.actions) == 1:  # Continuous controls take their values from the outputs.
            return state.decide(self.random.uniform(-1, 1, len(game.outputs)))
        actions = state.legal_actions()
        return actions[self.random.integers(len(actions))]


class OneStep(Planner):
    """Tries each action once, and plays the one that leads to the best state."""

    Options = WeighingOptions  # pyright: ignore[reportAssignmentType]

    @override
    def choose(self) -> int:
        moves = self.random.permutation(self.model.moves)  # Ties go to chance.
        values = self.model.evaluate(moves[:, None])
        self._best = moves[np.argsort(-values, kind="stable")] if len(values) else moves
        return int(self._best[0])

    @override
    def thoughts(self) -> list[Thought]:
        return ranked(self._best[:, None].tolist())


class RandomSearch(Planner):
    """Tries random plans, and plays the first action of the best."""

    class Options(WeighingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        length: int = Field(default=20, ge=1, le=10_000)
        """The actions in a plan."""

    @override
    def choose(self) -> int:
        moves, best = np.array(self.model.repertoire, np.int32), -np.inf
        self._records = [[self.model.moves[0]]]
        while not self.model.spent:
            plans = moves[self.random.integers(len(moves), size=(_BATCH, self.options.length))]
            values = self.model.evaluate(plans)
            if len(values) and values.max() > best:
                best = values.max()
                self._records.insert(0, plans[values.argmax()].tolist())
        return among(self.model.moves, self._records[0][0])

    @override
    def thoughts(self) -> list[Thought]:
        return ranked(self._records)
