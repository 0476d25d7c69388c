"""Advantage actor-critic. It is no evolution: it is the gradient method to compare that with."""

from collections.abc import Mapping
from typing import Any, override

import numpy as np
from pydantic import Field

from ..games import InputError
from ..games.memory import Array
from ..games.settings import Settings
from ..genomes import Network
from ..genomes.lessons import Pupil
from ..genomes.template import Template
from .algorithm import Algorithm
from .task import Contenders, Players, Task

_PARTS = ("weights", "average", "velocity", "squares")
_MOST_VALUES = 50_000_000  # In the gradients of a generation.


class ActorCritic(Algorithm):
    """Trains a dense network by gradient, and not by evolution. It learns most from many levels."""

    explores = True

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        hidden: int = Field(default=64, ge=1, le=10_000)
        """The hidden nodes."""
        episodes: int = Field(default=12, ge=1, le=1000)
        """How many it plays on each level of a generation."""
        rate: float = Field(default=0.004, gt=0, le=1)
        """The size of Adam's steps."""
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
        reads, outputs = [*range(len(task.inputs))], len(task.outputs)
        self._pupil, self._player = (
            Template.dense(reads, options.hidden, count, False, ("relu", "identity"))
            for count in (outputs + 1, outputs)
        )
        weights, self._second = self._pupil.weights.copy(), (len(reads) + 1) * options.hidden
        if len(weights) * (task.training.batch or len(task.levels)) > _MOST_VALUES:
            raise InputError(
                "the gradients of so many levels would fill memory. Set training.batch."
            )
        first = len(reads) * options.hidden
        weights[:first] = np.random.default_rng(seed).normal(0, 0.15, first)
        first_state = weights, weights, 0 * weights, 0 * weights
        self._state: dict[str, Array] = dict(zip(_PARTS, first_state, strict=True))

    @override
    def ask(self) -> Pupil:
        options, weights = self.options, self._state["weights"]
        aims = {name: getattr(options, name) for name in ("discount", "penalty", "curiosity")}
        network = self._pupil.fill(weights[None])
        return Pupil(network, len(weights), options.hidden, options.episodes, aims)

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        options, old = self.options, self._state
        self._generation = count = self._generation + 1
        gradient = np.nan_to_num(endings["gradient"].sum(axis=(0, 1, 2)), posinf=0, neginf=0)
        velocity = 0.9 * old["velocity"] + 0.1 * gradient
        squares = 0.99 * old["squares"] + 0.01 * gradient**2
        step = velocity / (np.sqrt(squares / (1 - 0.99**count)) + 1e-6)
        rate = options.rate / (1 + count / options.half_life)
        weights = old["weights"] + rate * (step - options.decay * old["weights"])
        # The mean over the last twentieth of the run is free of the latest steps' noise.
        average = old["average"] + min(20 / count, 1) * (weights - old["average"])
        self._state = dict(zip(_PARTS, (weights, average, velocity, squares), strict=True))
        return {}

    @override
    def finalists(self, players: Players, fitness: Array) -> Contenders:
        """The average, without the output that guesses."""
        first, second = np.split(self._state["average"], [self._second])
        buttons = second.reshape(self.options.hidden + 1, -1)[:, :-1]
        return self._player.fill(np.append(first, buttons)[None])

    @override
    def save(self) -> dict[str, Array]:
        return {"generation": np.array(self._generation), **self._state}

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        size, self._generation = len(self._state["weights"]), int(saved["generation"])
        self._state = {name: saved[name].astype(np.float32).reshape(size) for name in _PARTS}
        if self._generation < 0 or not np.isfinite([*self._state.values()]).all():
            raise ValueError("its numbers are impossible")
