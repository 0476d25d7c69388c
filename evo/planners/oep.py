"""Online Evolutionary Planning: a population of whole turns, bred by DEAP."""

import random
from itertools import batched
from math import inf
from typing import Literal, override

from deap import tools
from pydantic import Field

from .turn_evolution import Evaluate, EvolvingOptions, TurnEvolution
from .turn_toolbox import Turn

_FIRST_BATCH = 4


class Oep(TurnEvolution):
    """Online Evolutionary Planning: evolves whole turns, and plays the best."""

    class Options(EvolvingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        form: Literal["plain", "greedy", "continual"] = "greedy"
        """Seed and repair at random, or greedily, or greedily and evolve on after each action."""
        population: int = Field(default=32, ge=4, le=10_000)
        """The better half survives each generation, and its children replace the rest."""
        crossover: float = Field(default=0.7, ge=0, le=1)
        """The chance that two parents are mixed, gene by gene."""
        mutation: float = Field(default=0.7, ge=0, le=1)
        """The chance that a child of mixed parents mutates. Any other child does."""
        seeding: float = Field(default=0.5, ge=0, le=1)
        """The share of the first turns that end greedily. The plain form has none."""

    @property
    @override
    def replans(self) -> bool:
        return self.options.form == "continual"

    @override
    def prepare(self) -> None:
        self.greedy = self.options.form != "plain"
        super().prepare()
        self.toolbox.register("select", tools.selRandom)
        self.toolbox.register("mate", tools.cxUniform, indpb=0.5)

    @override
    def inherited(self) -> list[list[int]]:
        """The last population, less the action that has been played."""
        rests = [list(turn) for turn in self.turns if self.replans]
        for rest in rests:
            rest.remove(self.turns[0][0] if self.turns[0][0] in rest else rest[0])
        return [rest for rest in rests if rest]

    @override
    def evolve(
        self, length: int, starts: list[Turn], evaluate: Evaluate, until: float
    ) -> list[Turn]:
        toolbox, model, survivors = self.toolbox, self.model, self.options.population // 2
        first, population = starts or self._first_population(length), list[Turn]()
        # In small batches, or a small budget would all go on repairs.
        for batch in first[:1], *batched(first[1:], _FIRST_BATCH, strict=False):
            if not population or model.used < until:
                population += evaluate(toolbox.repair(batch), -inf)
        while population and not model.spent and model.used < until:
            population = toolbox.survive(population, survivors)
            floor = population[-1].value if len(population) == survivors else -inf
            population += evaluate(toolbox.repair(self._breed(population), paired=True), floor)
        return toolbox.survive(population, survivors)

    def _first_population(self, length: int) -> list[Turn]:
        size = self.options.population
        seeds = self.greedy * round(self.options.seeding * size)
        # One is greedy throughout, and the other seeds take over from a random start.
        counts = [number and random.randint(1, (length + 1) // 2) for number in range(seeds)]
        counts += [length] * (size - seeds)
        return [self.toolbox.individual(length, random_genes=count) for count in counts]

    def _breed(self, parents: list[Turn]) -> list[Turn]:
        toolbox, options = self.toolbox, self.options
        children = [*map(toolbox.clone, toolbox.select(parents, options.population // 4 * 2))]
        for pair in zip(children[::2], children[1::2], strict=True):
            if mixed := random.random() < options.crossover:
                toolbox.mate(*pair)
            for child in pair:
                if not mixed or random.random() < options.mutation:
                    toolbox.mutate(child)
        return children
