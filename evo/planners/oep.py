"""Online Evolutionary Planning: a population of whole turns, bred by DEAP."""

import random
from itertools import batched
from typing import Literal, override

from deap import tools
from pydantic import Field

from .turn_toolbox import EvolvingOptions, Turn, TurnEvolution

_FIRST_BATCH = 4


class Oep(TurnEvolution):
    """Online Evolutionary Planning: evolves whole turns, and plays the best."""

    class Options(EvolvingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        form: Literal["plain", "greedy", "continual"] = "greedy"
        """Seed and repair at random, or greedily, or greedily and evolve on after each action."""
        population: int = Field(default=80, ge=4, le=10_000)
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
        super().prepare()
        self.greedy = self.options.form != "plain"
        self.toolbox.register("select", tools.selRandom)
        self.toolbox.register("mate", tools.cxUniform, indpb=0.5)

    @override
    def evolve(self, length: int) -> list[Turn]:
        toolbox, first = self.toolbox, self._first_population(length)
        survivors = self.options.population // 2
        # A small budget must not all go on repairs, and leave nothing to value them with.
        population = [
            turn
            for batch in (first[:1], *map(list, batched(first[1:], _FIRST_BATCH, strict=False)))
            for turn in toolbox.evaluate(toolbox.repair(batch))
        ]
        while population and not self.model.spent:
            population = toolbox.survive(population, survivors)
            population += toolbox.evaluate(toolbox.repair(self._breed(population), paired=True))
        return toolbox.survive(population, survivors)

    def _first_population(self, length: int) -> list[Turn]:
        turns = self._carried_over(length) if self.replans else []
        seeds = self.greedy * round(self.options.seeding * self.options.population)
        # One is greedy throughout, and the other seeds take over from a random start.
        starts = [number and random.randint(1, (length + 1) // 2) for number in range(seeds)]
        starts += [length] * self.options.population
        turns += [self.new_turn(length, random_genes) for random_genes in starts]
        return turns[: self.options.population]

    def _carried_over(self, length: int) -> list[Turn]:
        """The last population, less the action that has been played."""
        rests = [list(turn) for turn in self.turns]
        for rest in rests:
            rest.remove(self.turns[0][0] if self.turns[0][0] in rest else rest[0])
        return [self.new_turn(length, 0, rest) for rest in rests if rest]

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
