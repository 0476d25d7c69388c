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
from ..task import Task
from .arrays import ArrayBrood, ArrayGenome
from .reproduction import Lineage, Reproduction
from .settings import NeatSettings
from .species import SpeciesSet
from .stock import StockBrood

log = logging.getLogger(__name__)

_PLACES = 1 << 14  # The size of the table that counts where episodes end.
_FAILURES = 4  # How many episodes a generation are recorded for mending.
_LONGEST_TAPE = 1 << 24  # In values. A longer episode is not mended.
_RESTART_GROWTH = 1.25
_MOST_RESTARTS = 1000  # No run lives to see this many, since each waits longer.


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
        self.visits = np.zeros(_PLACES, np.int64)
        self.record, self.stalled, self.restarts = -np.inf, 0, 0

    @override
    def ask(self) -> Controllers:
        self._controllers = self.lineage.brood.controllers()
        return self._controllers

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        settings, lineage = self.settings, self.lineage
        fitness, sizes = mean_fitness(endings), lineage.brood.sizes()
        figures = {"species": len(self.population.species.species), "links": float(sizes.mean())}
        charge = settings.parsimony * sizes
        lineage.merit = fitness - np.ptp(fitness) * charge
        # With chance, one episode says too little about where and why a genome fails.
        if not self.task.stochastic:
            places = _places(endings[:, :, 0])
            self.visits = self.visits + np.bincount(places.ravel(), minlength=_PLACES)
            crowding = np.sqrt(self.visits[places] / len(fitness)) * (
                endings["outcome"][..., 0] != WIN
            )
            lineage.merit -= np.ptp(fitness) * settings.exploration * crowding.mean(axis=1)
            lineage.restarting = self._gives_up(fitness.max(), endings)
            if settings.mending and settings.genome == "array":
                lineage.failures = self._failures(endings[:, :, 0], places)

        def assign(genomes: list[tuple[int, Any]], config: Any) -> None:
            for (_, genome), value in zip(genomes, fitness.tolist(), strict=True):
                genome.fitness = value

        self.population.run(assign, 1)
        return figures

    def _gives_up(self, best: float, endings: Array) -> bool:
        """Whether to restart: a population that took a wrong turn early rarely undoes it."""
        self.stalled = 0 if best > self.record else self.stalled + 1
        self.record = max(self.record, best)
        patience = self.settings.restart * len(self.task.levels) * _RESTART_GROWTH**self.restarts
        if not 0 < patience <= self.stalled or (endings["outcome"] == WIN).all(axis=(1, 2)).any():
            return False
        log.info("No progress for %d generations. Starting afresh.", self.stalled)
        self.record, self.stalled, self.restarts = -np.inf, 0, self.restarts + 1
        self.visits = np.zeros_like(self.visits)
        return True

    def _failures(self, endings: Array, places: Array) -> list[tuple[int, Array]]:
        """Record the best genomes that fail, each in another place."""
        task, generation = self.task, self.population.generation
        mendable = (endings["outcome"] != WIN) & (endings["steps"] > 0)
        mendable &= endings["steps"] / task.episode.repeat * len(task.inputs) < _LONGEST_TAPE
        failures: dict[int, tuple[int, Array]] = {}
        for genome in np.argsort(self.lineage.merit, kind="stable")[::-1].tolist():
            if not (levels := mendable[genome].nonzero()[0]).size:
                continue
            level = levels[(generation + len(failures)) % len(levels)]
            if (place := int(places[genome, level])) not in failures:
                player = self._controllers.span(genome, genome + 1)
                steps = int(endings["steps"][genome, level])
                failures[place] = genome, record(task.games[level], player, 0, task.episode, steps)
                if len(failures) == _FAILURES:
                    break
        return list(failures.values())

    @override
    def save(self) -> dict[str, Array]:
        counts = self.population.generation, self.stalled, self.restarts
        return {
            "counts": np.array(counts),
            "record": np.array(self.record),
            "visits": self.visits,
            **self.population.species.save(),
            **self.lineage.brood.save(),
        }

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        generation, self.stalled, self.restarts = saved["counts"].astype(np.int64).tolist()
        if not 0 <= self.restarts <= min(generation, _MOST_RESTARTS):
            raise ValueError("the counts of generations and restarts are impossible")
        self.record = float(saved["record"])
        self.visits = saved["visits"].astype(np.int64).reshape(_PLACES)
        self.lineage.brood = self.lineage.founder.restored(saved)
        self.population.generation = generation
        self.population.population = self.lineage.population(generation)
        self.population.species.restore(saved, self.population.population)


def _places(endings: Array) -> Array:
    """For endings [genome, level], where the cell and level of each are counted."""
    columns, rows = endings["x"].astype(np.int64), endings["y"].astype(np.int64)
    return (columns * 37 + rows + np.arange(endings.shape[1]) * 7919) % _PLACES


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
