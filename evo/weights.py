"""Tuning the weights of a network whose shape is fixed."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, override

import numpy as np
from pydantic import Field

from ..games.memory import Array
from ..genomes import Network
from ..genomes.controllers import Controllers
from ..genomes.template import ShapeOptions, Template
from .algorithm import Algorithm
from .merit import Merit
from .optimisers import Cma, CmaOptions, Es, EsOptions, Ga, GaOptions, Optimiser
from .stalling import Stalling
from .task import Contenders, Players, Task


class WeightOptions(ShapeOptions):
    objective: Literal["fitness", "novelty"] = "fitness"
    """What selection goes by. Novelty is ending where few episodes have ended."""
    exploration: float = Field(default=0.03, ge=0, le=1e6)
    """How strongly selection avoids episodes that fail where many have failed before."""
    restart: int = Field(default=60, ge=0)
    """Start afresh after this many generations with no record, and wait longer each time."""


class _WeightSearch(Algorithm):
    """Exploration and restarts need results that repeat, and are off in any other task."""

    kind: ClassVar[type[Optimiser]]

    def __init__(self, options: Any, task: Task, seed: int, start: Network | None = None) -> None:
        self.template = Template.of(options, task.inputs, len(task.outputs), start)
        self.optimiser = self.kind(options, self.template.weights, seed)
        self._merit = Merit(options.objective, 0 if task.varies else options.exploration)
        steady = options.objective == "fitness" and not task.varies
        self._stalling = Stalling(options.restart * steady)

    @override
    def ask(self) -> Controllers:
        return self.template.fill(self.optimiser.ask())

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        self.optimiser.tell(self._merit.of(endings, np.zeros(len(endings))))
        if self._stalling.gives_up(endings):
            self.optimiser.restart()
            self._merit.forget()
        return {"restarts": self._stalling.restarts}

    @override
    def finalists(self, players: Players, fitness: Array) -> Contenders:
        if self.kind is Ga:
            return super().finalists(players, fitness)
        return self.template.fill(self.optimiser.centre[None])

    @override
    def save(self) -> dict[str, Array]:
        return self.optimiser.save() | self._merit.save() | self._stalling.save()

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        for part in self.optimiser, self._merit, self._stalling:
            part.restore(saved)


class CmaWeights(_WeightSearch):
    """CMA-ES on the weights of a linear, dense or recurrent network, or of a champion."""

    kind = Cma

    class Options(WeightOptions, CmaOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        pass


class GaWeights(_WeightSearch):
    """A genetic algorithm on the weights of such a network."""

    kind = Ga

    class Options(WeightOptions, GaOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        pass


class EsWeights(_WeightSearch):
    """An evolution strategy on such weights. It is the best when levels or seeds keep changing."""

    kind = Es

    class Options(WeightOptions, EsOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        pass
