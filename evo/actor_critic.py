"""Advantage actor-critic. It is no evolution: it is the gradient method to compare that with."""

from collections.abc import Mapping
from typing import Any, override

import numpy as np
from pydantic import Field

from ..games import InputError
from ..games.memory import Array
from ..games.settings import Settings
from ..genomes import Network
from ..genomes.dense import Shape
from ..genomes.lessons import Pupil
from ..genomes.template import Template
from .algorithm import Algorithm
from .soap import Soap
from .task import Contenders, Players, Task

_MOST_VALUES = 50_000_000  # In the gradients of a generation.


class ActorCritic(Algorithm):
    """Trains a dense network by gradient, and not by evolution. It learns most from many levels."""

    explores = True

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        hidden: int = Field(default=64, ge=1, le=10_000)
        """The nodes in each hidden layer."""
        layers: int = Field(default=1, ge=1, le=16)
        """The hidden layers."""
        episodes: int = Field(default=12, ge=1, le=1000)
        """How many it plays on each level of a generation."""
        rate: float = Field(default=0.004, gt=0, le=1)
        """The size of its steps."""
        half_life: int = Field(default=5000, ge=1)
        """The rate is a half after this many generations, a third after twice as many, etc."""
        decay: float = Field(default=0.04, ge=0, le=1)
        """How much of each weight is lost in a generation, at a rate of 1."""
        discount: float = Field(default=0.97, ge=0, lt=1)
        """What the next decision's prospects are worth now."""
        penalty: float = Field(default=0.3, ge=0, le=1000)
        """The cost of losing or giving up. A win, or endless progress at full pace, is worth 1."""
        curiosity: float = Field(default=0.004, ge=0, le=1000)
        """The reward for keeping its choices open."""

    def __init__(self, options: Any, task: Task, seed: int, start: Network | None = None) -> None:
        if start or task.episode.agent:
            raise InputError("a2c takes no champion to start from, and no agent. Try `es`.")
        self.options, self._generation = options, 0
        reads, outputs = range(len(task.inputs)), len(task.outputs)
        self._shape = shape = Shape(len(reads), options.hidden, outputs + 1, options.layers)
        self._pupil, self._player = (
            Template.dense(reads, each, ("relu", "identity"))
            for each in (shape, shape._replace(outputs=outputs))
        )
        if shape.weights * (task.training.batch or len(task.levels)) > _MOST_VALUES:
            raise InputError(
                "the gradients of so many levels would fill memory. Set training.batch."
            )
        self._weights = self._average = np.zeros(shape.weights, np.float32)
        dice = np.random.default_rng(seed)
        for layer, matrix in enumerate(shape.split(self._weights)[:-1]):
            spread = options.hidden**-0.5 if layer else 0.15  # Few inputs are not 0.
            matrix[:-1] = dice.normal(0, spread, matrix[:-1].shape)
        self._soap = Soap(shape)

    @override
    def ask(self) -> Pupil:
        options = self.options
        aims = {name: getattr(options, name) for name in ("discount", "penalty", "curiosity")}
        return Pupil(self._pupil.fill(self._weights[None]), self._shape, options.episodes, aims)

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        options = self.options
        self._generation = count = self._generation + 1
        step = self._soap.step(endings["gradient"].sum(axis=(0, 1, 2)), count)
        rate = options.rate / (1 + count / options.half_life)
        self._weights = self._weights + rate * (step - options.decay * self._weights)
        # The mean over the last twentieth of the run is free of the latest steps' noise.
        self._average = self._average + min(20 / count, 1) * (self._weights - self._average)
        return {}

    @override
    def finalists(self, players: Players, fitness: Array) -> Contenders:
        """The average, without the output that guesses."""
        *hidden, last = self._shape.split(self._average)
        return self._player.fill(np.concatenate([*hidden, last[:, :-1]], axis=None)[None])

    @override
    def save(self) -> dict[str, Array]:
        own = {"weights": self._weights, "average": self._average}
        return {"generation": np.array(self._generation), **own, **self._soap.state}

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        self._generation = int(saved["generation"])
        self._weights, self._average = (
            saved[name].astype(np.float32).reshape(self._shape.weights)
            for name in ("weights", "average")
        )
        if self._generation < 0 or not np.isfinite([self._weights, self._average]).all():
            raise ValueError("its numbers are impossible")
        self._soap.restore(saved)
