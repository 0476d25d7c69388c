"""The reproduction class that is plugged into `neat.Population`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from neat.reporting import ReporterSet
from neat.stagnation import DefaultStagnation

from ...games.memory import Array
from .brood import Brood, Plan
from .settings import NeatSettings
from .species import SpeciesSet


@dataclass
class Lineage:
    """What the algorithm shares with reproduction and speciation, through the config."""

    settings: NeatSettings
    seed: int
    founder: Brood
    brood: Brood
    merit: Array = field(init=False)  # What selection goes by, for each genome.
    failures: list[tuple[int, Array]] = field(default_factory=list)  # Genomes, and their tapes.
    restarting: bool = False

    def population(self, generation: int) -> dict[int, Any]:
        genomes = self.brood.genomes(first_key=generation * self.settings.population)
        return {genome.key: genome for genome in genomes}


class Reproduction:
    """Chooses parents as MarI/O does, and has the brood make all their children at once."""

    def __init__(
        self, lineage: Lineage, reporters: ReporterSet, stagnation: DefaultStagnation
    ) -> None:
        self.lineage = lineage
        self.reporters = reporters
        self.stagnation = stagnation

    def create_new(self, genome_type: Any, genome_config: Any, count: int) -> dict[int, Any]:
        return self._found(count, generation=0)

    def reproduce(
        self, config: Any, species_set: SpeciesSet, count: int, generation: int
    ) -> dict[int, Any]:
        lineage = self.lineage
        if lineage.restarting:
            species_set.ids = np.zeros(count, np.int64)
            return self._found(count, generation + 1)
        random = self._random(generation + 1)
        plan = self._select(species_set, count, generation, random)
        if lineage.failures:
            self._assign_mending(plan, random)
        species_set.ids = species_set.ids[plan.mothers]
        lineage.brood = lineage.brood.breed(plan)
        return lineage.population(generation + 1)

    def _random(self, generation: int) -> np.random.Generator:
        # Each generation has its own generator, so a checkpoint needs no random state.
        return np.random.default_rng([self.lineage.seed, generation])

    def _found(self, count: int, generation: int) -> dict[int, Any]:
        """The founder and its mutants."""
        seed, founder = int(self._random(generation).integers(2**63)), np.zeros(count, np.int64)
        plan = Plan(seed, founder, founder, mutates=np.arange(count) > 0)
        self.lineage.brood = self.lineage.founder.breed(plan)
        return self.lineage.population(generation)

    def _select(
        self, species_set: SpeciesSet, count: int, generation: int, random: np.random.Generator
    ) -> Plan:
        settings = self.lineage.settings
        # Ties go to the later genome. A child thus replaces its equal parent, and can drift.
        best_first = np.argsort(self.lineage.merit, kind="stable")[::-1]
        rank = np.empty(count)
        rank[best_first] = np.arange(count, 0, -1)

        groups, ids = [], species_set.ids[best_first]
        for key in self._survivors(species_set, generation, best=ids[0]):
            members = best_first[ids == key]
            groups.append(members[: int(np.ceil(settings.survival * len(members)))])
        shares = _apportion(np.array([rank[group].mean() for group in groups]), count)

        # Each species' children stand together, and the first is its champion, unchanged.
        parents, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
        offsets = np.repeat(np.cumsum(sizes) - sizes, shares)
        picks = random.integers(np.repeat(sizes, shares), size=(2, count))
        mothers, fathers = picks.min(axis=0), picks.max(axis=0)
        single = random.random(count) >= settings.crossover
        mothers[single] = fathers[single] = picks[0, single]
        champions = np.cumsum(shares) - shares
        mothers[champions] = fathers[champions] = 0
        mutates = np.ones(count, bool)
        mutates[champions] = False

        seed = int(random.integers(2**63))
        return Plan(seed, parents[offsets + mothers], parents[offsets + fathers], mutates)

    def _assign_mending(self, plan: Plan, random: np.random.Generator) -> None:
        """Give a share of the mutants' places to mended copies of the recorded failures."""
        genomes, tapes = zip(*self.lineage.failures, strict=True)
        drawn = random.random(len(plan.mutates)) < self.lineage.settings.mending
        children = np.flatnonzero(plan.mutates & drawn)
        picks = random.integers(len(genomes), size=len(children))
        bounds = np.cumsum([0, *map(len, tapes)])
        plan.mothers[children] = plan.fathers[children] = np.array(genomes)[picks]
        plan.spans[children] = np.column_stack([bounds[picks], bounds[picks + 1]])
        plan.tapes = np.concatenate(tapes)

    def _survivors(self, species_set: SpeciesSet, generation: int, best: int) -> list[int]:
        survivors = []
        for key, species, stagnant in self.stagnation.update(species_set, generation):
            species.fitness_history[:] = [max(species.fitness_history)]  # It would grow for ever.
            if stagnant and key != best:
                self.reporters.species_stagnant(key, species)
            else:
                survivors.append(key)
        return survivors


def _apportion(weights: Array, total: int) -> Array:
    """Whole shares of at least 1 that follow `weights` and add up to exactly `total`."""
    bounds = np.round(np.cumsum(weights) / weights.sum() * (total - len(weights)))
    return 1 + np.diff(bounds, prepend=0).astype(np.int64)
