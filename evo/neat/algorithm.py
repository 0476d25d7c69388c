"""NEAT's generation: from episodes to merit, and from merit to `neat.Population`'s next brood."""

import logging
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, override

import neat
import numpy as np
from neat.reporting import BaseReporter

from ...games.contract import WIN
from ...games.memory import Array
from ...genomes.controllers import Controllers
from ...genomes.episodes import mean_fitness, record
from ...genomes.network import Network
from ..algorithm import Algorithm
from ..merit import Merit, places
from ..stalling import Stalling
from ..task import Task
from .arrays import ArrayBrood, ArrayGenome
from .reproduction import Lineage, Reproduction
from .settings import NeatSettings
from .species import SpeciesSet
from .stock import StockBrood

log = logging.getLogger(__name__)

_FAILURES = 4  # How many episodes a generation are recorded for mending.
_LONGEST_TAPE = 1 << 24  # In values. A longer episode is not mended.


class Neat(Algorithm):
    """Evolves the topology and the weights of a network."""

    Options = NeatSettings

    def __init__(
        self, options: NeatSettings, task: Task, seed: int, start: Network | None = None
    ) -> None:
        self.settings, self.task = options, task
        kind = ArrayBrood if options.genome == "array" else StockBrood
        founder = kind.founder(options, task.inputs, len(task.outputs), start)
        self.lineage = Lineage(options, seed, founder, founder)
        self.population: Any = neat.Population(_config(self.lineage))
        self.population.add_reporter(_Logger())
        self.keeps_front = options.objective == "pareto"
        self.merit = Merit(options.objective, 0 if task.varies else options.exploration)
        self.stalling = Stalling(0 if options.objective == "novelty" else options.restart)

    @override
    def ask(self) -> Controllers:
        self._controllers = self.lineage.brood.controllers()
        return self._controllers

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        settings, lineage = self.settings, self.lineage
        fitness, sizes = mean_fitness(endings), lineage.brood.sizes()
        figures = {"species": len(self.population.species.species), "links": float(sizes.mean())}
        counted = self._controllers.sizes() if self.keeps_front else sizes
        lineage.merit = self.merit.of(endings, counted, settings.parsimony)
        # If results vary, one episode says too little about where and why a genome fails.
        if not self.task.varies:
            lineage.restarting = self.stalling.gives_up(endings)
            if lineage.restarting:
                self.merit.forget()
            if settings.mending and settings.genome == "array":
                lineage.failures = self._failures(endings[:, :, 0], places(endings[:, :, 0]))

        def assign(genomes: list[tuple[int, Any]], config: Any) -> None:
            for (_, genome), value in zip(genomes, fitness.tolist(), strict=True):
                genome.fitness = value

        self.population.run(assign, 1)
        return figures

    def _failures(self, endings: Array, ended: Array) -> list[tuple[int, Array]]:
        """Record the best genomes that fail, each in another place."""
        task, generation = self.task, self.population.generation
        mendable = (endings["outcome"] != WIN) & (endings["steps"] > 0)
        mendable &= endings["steps"] / task.episode.repeat * len(task.inputs) < _LONGEST_TAPE
        failures: dict[int, tuple[int, Array]] = {}
        for genome in np.argsort(self.lineage.merit, kind="stable")[::-1].tolist():
            if not (levels := mendable[genome].nonzero()[0]).size:
                continue
            level = levels[(generation + len(failures)) % len(levels)]
            if (place := int(ended[genome, level])) not in failures:
                player = self._controllers.span(genome, genome + 1)
                steps = int(endings["steps"][genome, level])
                failures[place] = genome, record(task.games[level], player, 0, task.episode, steps)
                if len(failures) == _FAILURES:
                    break
        return list(failures.values())

    @override
    def save(self) -> dict[str, Array]:
        return {
            "generation": np.array(self.population.generation),
            **self.merit.save(),
            **self.stalling.save(),
            **self.population.species.save(),
            **self.lineage.brood.save(),
        }

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        if (generation := int(saved["generation"])) < 0:
            raise ValueError("the count of generations is impossible")
        self.merit.restore(saved)
        self.stalling.restore(saved)
        self.lineage.brood = self.lineage.founder.restored(saved)
        self.population.generation = generation
        self.population.population = self.lineage.population(generation)
        self.population.species.restore(saved, self.population.population)


def _config(lineage: Lineage) -> SimpleNamespace:
    """What `neat.Population` would read from an INI file."""
    settings = lineage.settings
    return SimpleNamespace(
        lineage=lineage,
        pop_size=settings.population,
        fitness_criterion="max",
        fitness_threshold=np.inf,  # The caller decides when to stop.
        no_fitness_termination=False,
        reset_on_extinction=False,
        genome_type=ArrayGenome if settings.genome == "array" else neat.DefaultGenome,
        genome_config=None,
        reproduction_type=Reproduction,
        reproduction_config=lineage,
        species_set_type=SpeciesSet,
        species_set_config=settings,
        stagnation_type=neat.DefaultStagnation,
        stagnation_config=SimpleNamespace(
            species_fitness_func="max", max_stagnation=settings.stagnation, species_elitism=1
        ),
    )


class _Logger(BaseReporter):
    @override
    def species_stagnant(self, sid: int, species: Any) -> None:
        log.debug("Species %d has stagnated, with %d members.", sid, len(species.members))
