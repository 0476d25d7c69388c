"""neat-python as it stands, from its own config file: its genome, species and reproduction."""

import json
import logging
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import count
from typing import Any, override

import neat
import numpy as np
from neat.species import Species

from ...games import InputError
from ...games.memory import Array
from ...games.settings import Settings
from ...genomes import Network, wiring
from ...genomes.controllers import Controllers
from ...genomes.episodes import mean_fitness
from ...genomes.stock import to_network
from ..algorithm import Algorithm
from ..lending import seeded
from ..task import Task
from .config import parse_config
from .stock import genes_of, genome_from

log = logging.getLogger(__name__)

_CRITERIA = {"max": np.max, "min": np.min, "mean": np.mean}
_SPECIES_FIELDS = ("created", "last_improved", "fitness_history")


class Stock:
    """A `neat.Population`, one generation at a time, with its own randomness."""

    def __init__(self, config: Any, seed: int) -> None:
        self.config, self._seed, self.finished = config, seed, False
        # The loop must neither reseed nor stop halfway, so these rules are applied here.
        own = copy(config)
        own.seed, own.no_fitness_termination, own.reset_on_extinction = None, True, True
        with seeded(seed):
            self.population: Any = neat.Population(own)

    @property
    def genomes(self) -> list[Any]:
        return list(self.population.population.values())

    def tell(self, fitness: Sequence[float]) -> None:
        config, population = self.config, self.population

        def assign(genomes: list[tuple[int, Any]], _: Any) -> None:
            for (_, genome), value in zip(genomes, fitness, strict=True):
                genome.fitness = value

        try:
            with seeded((population.generation + 1) << 63 | self._seed):
                population.run(assign, 1)
        except RuntimeError as error:
            raise InputError(f"{error} Raise compatibility_threshold or pop_size.") from None
        extinct = not any(each.fitness_history for each in population.species.species.values())
        population.reproduction.ancestors.clear()  # It would grow for ever.
        if extinct:
            log.warning("All species have stagnated and died out.")
        reached = _CRITERIA[config.fitness_criterion](fitness) >= config.fitness_threshold
        self.finished = bool(reached and not config.no_fitness_termination) or (
            extinct and not config.reset_on_extinction
        )

    def _counters(self) -> list[tuple[Any, str]]:
        population = self.population
        return [
            (population.reproduction, "genome_indexer"),
            (population.species, "indexer"),
            (self.config.genome_config, "node_indexer"),
        ]

    def save(self) -> str:
        population, counts = self.population, []
        for owner, name in self._counters():  # A counter can be read only by advancing it.
            counter = getattr(owner, name)
            counts.append(counter and next(counter))
            setattr(owner, name, counter and count(counts[-1]))
        species = [
            (
                key,
                each.representative.key,
                [*each.members],
                [getattr(each, f) for f in _SPECIES_FIELDS],
            )
            for key, each in population.species.species.items()
        ]
        genomes = [(each.key, genes_of(each)) for each in self.genomes]
        innovations = population.reproduction.innovation_tracker.global_counter
        return json.dumps([population.generation, innovations, counts, genomes, species])

    def restore(self, text: str) -> None:
        population = self.population
        generation, innovations, counts, genomes, species = json.loads(text)
        population.generation = int(generation)
        population.reproduction.innovation_tracker.global_counter = int(innovations)
        for (owner, name), value in zip(self._counters(), counts, strict=True):
            setattr(owner, name, None if value is None else count(int(value)))
        population.population = {key: genome_from(*genes, key=key) for key, genes in genomes}
        population.species.species = {}
        for key, representative, members, values in species:
            each = population.species.species[key] = Species(key, generation)
            vars(each).update(zip(_SPECIES_FIELDS, values, strict=True))
            own = {member: population.population[member] for member in members}
            each.update(own[representative], own)


class OriginalNeat(Algorithm):
    """neat-python's own algorithm. Give its config file in place of an experiment file."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        config: str = ""
        """The text of the config file."""

    def __init__(self, options: Any, task: Task, seed: int, start: Network | None = None) -> None:
        if not options.config:
            raise InputError("name a neat-python config file, as in: evoplay run my.cfg")
        if start:
            raise InputError("a config file cannot start from a champion. Use `neat` for that.")
        config = parse_config(options.config)
        shape = config.genome_config.num_inputs, config.genome_config.num_outputs
        if shape != (len(task.inputs), len(task.outputs)):
            raise InputError(
                f"the config has num_inputs = {shape[0]} and num_outputs = {shape[1]}, but "
                f"{task.spec.name} has {len(task.inputs)} and {len(task.outputs)}."
            )
        self._stock = Stock(config, seed)

    @override
    def ask(self) -> Controllers:
        config = self._stock.config.genome_config
        return wiring.pack([to_network(genome, config) for genome in self._stock.genomes])

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        species = len(self._stock.population.species.species)
        self._stock.tell(mean_fitness(endings).tolist())
        self.finished = self._stock.finished
        return {"species": species}

    @override
    def save(self) -> dict[str, Array]:
        return {"stock": np.array(self._stock.save().encode())}

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        self._stock.restore(saved["stock"].item())
        self.ask()  # Checks every genome.
