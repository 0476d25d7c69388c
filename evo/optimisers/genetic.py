"""A genetic algorithm for vectors, on DEAP."""

import random
from array import array
from collections.abc import Mapping
from typing import Any, override

import numpy as np
from deap import base, tools
from pydantic import Field

from ...games.memory import Array
from ...games.settings import Settings
from ..lending import seeded
from .optimiser import Optimiser


class GaOptions(Settings):
    population: int = Field(default=128, ge=4, le=100_000)
    """How many vectors each generation has."""
    sigma: float = Field(default=0.3, ge=1e-9, le=1e6)
    """The usual size of a mutation's changes."""
    elite: float = Field(default=0.05, ge=0, le=0.5)
    """The share that survives unchanged."""
    tournament: int = Field(default=8, ge=1, le=1000)
    """A parent is the best of this many."""
    crossover: float = Field(default=0.3, ge=0, le=1)
    """The chance that two children swap a stretch of genes."""


class _Individual(array):  # pyright: ignore[reportMissingTypeArgument]
    """Not an ndarray, whose slices are views that DEAP's crossover would corrupt."""

    __slots__ = ("merit",)
    merit: float


class Ga(Optimiser):
    Options = GaOptions

    def __init__(self, options: GaOptions, start: Array, seed: int | list[int]) -> None:
        super().__init__(options, start, seed)
        self.toolbox: Any = base.Toolbox()
        self.toolbox.register("clone", _Individual, "f")
        self.toolbox.register(
            "select", tools.selTournament, tournsize=options.tournament, fit_attr="merit"
        )
        self.toolbox.register("mate", tools.cxTwoPoint)
        self.toolbox.register("mutate", self._mutate)
        self.reset()

    @override
    def reset(self) -> None:
        self._parents, self._merit = self.start[None].astype(np.float32), np.zeros(1)

    @property
    @override
    def centre(self) -> Array:
        return self._parents[self._merit.argmax()]

    @override
    def sample(self, dice: np.random.Generator) -> Array:
        toolbox, options = self.toolbox, self.options
        parents = [toolbox.clone(row.tobytes()) for row in self._parents]
        for parent, merit in zip(parents, self._merit.tolist(), strict=True):
            parent.merit = merit
        # Ties go to the later one. A child thus replaces its equal parent, and can drift.
        elite = tools.selBest(parents[::-1], round(options.elite * options.population), "merit")
        with seeded(int(dice.integers(2**63))):
            chosen = toolbox.select(parents, options.population - len(elite))
            children = [*map(toolbox.clone, chosen)]
            for pair in zip(children[::2], children[1::2], strict=False):
                if random.random() < options.crossover and len(self.start) > 1:
                    toolbox.mate(*pair)
            for child in children:
                toolbox.mutate(child, dice)
        return np.frombuffer(b"".join(elite + children), np.float32).reshape(-1, len(self.start))

    def _mutate(self, child: _Individual, dice: np.random.Generator) -> tuple[_Individual]:
        """Change anything from one gene to all. The fewer, the further each moves."""
        genes = np.frombuffer(child, np.float32)
        count = round(len(genes) ** random.random())
        size = self.options.sigma * 4 ** (2 * random.random() - 1) * (len(genes) / count) ** 0.25
        genes[dice.integers(len(genes), size=count)] += dice.normal(0, size, count)
        return (child,)

    @override
    def learn(self, vectors: Array, merit: Array) -> None:
        self._parents, self._merit = vectors, merit

    @override
    def state(self) -> dict[str, Array]:
        return {"parents": self._parents, "merit": self._merit}

    @override
    def set_state(self, saved: Mapping[str, Array]) -> None:
        self._parents = saved["parents"].astype(np.float32).reshape(-1, len(self.start))
        self._merit = saved["merit"].astype(float).reshape(len(self._parents))
