"""What self-play evolves in an agent: the weights of the game's features, or else its numbers."""

from abc import ABC, abstractmethod
from typing import override

import numpy as np

from ..games import InputError
from ..games.memory import Array
from .knobs import knobs_of
from .matches import Agent
from .planners import labels, planner_class
from .task import Task

_USUAL_WEIGHT = 5  # Only the proportions of weights matter, so they are written at this size.
_TURN = 0.6  # How far one unit of a vector turns a dial.


class Heredity(ABC):
    """Maps vectors, whose numbers are about 1 in size, to agents."""

    size: int

    def __init__(self, task: Task) -> None:
        self._task = task

    @staticmethod
    def of(task: Task) -> Heredity:
        kind = planner_class(task.agent(task.episode.agent).planner)
        return _Weights(task) if "weights" in kind.Options.model_fields else _Dials(task)

    def agent(self, vector: Array) -> Agent:
        return self._task.agent(labels.changed(self._task.episode.agent, self.settings(vector)))

    @abstractmethod
    def settings(self, vector: Array) -> dict[str, float]: ...

    @abstractmethod
    def vector(self, agent: Agent) -> Array: ...

    def first(self, dice: np.random.Generator) -> Array:
        return dice.standard_normal(self.size)

    def plain(self, vector: Array) -> Array:
        """Of the vectors that play alike, the one to keep."""
        return vector


class _Weights(Heredity):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._features = task.games[0].features
        self.size = len(self._features)

    @override
    def settings(self, vector: Array) -> dict[str, float]:
        names = (f"weights.{name}" for name in self._features)
        return dict(zip(names, _scaled(vector, _USUAL_WEIGHT).tolist(), strict=True))

    @override
    def vector(self, agent: Agent) -> Array:
        given = agent.options.get("weights", {})
        return self.plain(np.array([given.get(n, f.weight) for n, f in self._features.items()]))

    @override
    def plain(self, vector: Array) -> Array:
        return _scaled(vector, 1)


class _Dials(Heredity):
    """The numbers that `tune` would turn. The vector of zeros is the agent as it was given."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._dials, _ = knobs_of(task.agent(task.episode.agent), task.games[0], ())
        self.size = len(self._dials)
        if not self.size:
            raise InputError(f"{task.episode.agent} has no weights or numbers to evolve.")

    @override
    def settings(self, vector: Array) -> dict[str, float]:
        pairs = zip(self._dials, vector.tolist(), strict=True)
        return {dial.key: dial.turned(_TURN * by) for dial, by in pairs}

    @override
    def vector(self, agent: Agent) -> Array:
        given = {dial.key: dial.value for dial in knobs_of(agent, self._task.games[0], ())[0]}
        return np.array([d.turn_to(given.get(d.key, d.value)) / _TURN for d in self._dials])

    @override
    def first(self, dice: np.random.Generator) -> Array:
        return np.zeros(self.size)


def _scaled(weights: Array, size: float) -> Array:
    return weights * size / (np.sqrt(np.mean(weights**2)) or 1)
