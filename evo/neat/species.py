"""The species set that is plugged into `neat.Population`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from neat.reporting import ReporterSet
from neat.species import Species

from ...games.memory import Array
from .settings import NeatSettings

_THRESHOLD_RANGE = 1e-3, 1e3


class SpeciesSet:
    """Sorts genomes into a bounded number of species, each represented by its first member."""

    def __init__(self, settings: NeatSettings, reporters: ReporterSet) -> None:
        self.settings = settings
        self.reporters = reporters
        self.species: dict[int, Species] = {}
        self.threshold = settings.threshold
        self.next_id = 1
        self.ids: Array = np.zeros(settings.population, np.int64)  # Each genome's species, or 0.
        self._first_key = 0

    def speciate(self, config: Any, population: dict[int, Any], generation: int) -> None:
        """Place each genome. `ids` comes in as the mothers' species, where most children stay."""
        brood, ids = config.lineage.brood, self.ids
        kept, firsts = np.unique(ids, return_index=True)
        nearest = brood.distances(np.arange(len(ids)), firsts[np.searchsorted(kept, ids)])
        strays = np.flatnonzero((nearest >= self.threshold) | (ids == 0))
        nearest[ids == 0] = np.inf
        leaders = [first for first in firsts.tolist() if ids[first]]
        most = min(self.settings.max_species, max(len(ids) // 2, 1))
        tried = 0
        while len(strays) and tried < most:
            if tried == len(leaders):
                leaders.append(strays[0])
                ids[strays[0]], nearest[strays[0]] = self.next_id, 0
                self.next_id += 1
            leader = leaders[tried]
            distances = brood.distances(strays, np.full(len(strays), leader))
            closer = distances < nearest[strays]
            ids[strays[closer]], nearest[strays[closer]] = ids[leader], distances[closer]
            strays = strays[nearest[strays] >= self.threshold]
            tried += 1
        self.gather(population, generation)

        if target := self.settings.species:
            step = (len(self.species) / target) ** 0.2
            self.threshold = float(np.clip(self.threshold * step, *_THRESHOLD_RANGE))

    def gather(self, population: dict[int, Any], generation: int) -> None:
        """Fill the `Species` objects from `ids`."""
        members: dict[int, dict[int, Any]] = {each: {} for each in np.unique(self.ids).tolist()}
        for each, (key, genome) in zip(self.ids.tolist(), population.items(), strict=True):
            members[each][key] = genome
        self.species = {
            each: self.species.get(each) or Species(each, generation) for each in members
        }
        for each, genomes in members.items():
            self.species[each].update(next(iter(genomes.values())), genomes)
        self._first_key = next(iter(population))

    def get_species_id(self, key: int) -> int:
        return int(self.ids[key - self._first_key])

    def get_species(self, key: int) -> Species:
        return self.species[self.get_species_id(key)]

    def save(self) -> dict[str, Array]:
        histories = [
            (each.created, each.last_improved, max(each.fitness_history, default=-np.inf))
            for each in self.species.values()
        ]
        return {
            "species": self.ids.copy(),
            "histories": np.array(histories),
            "steering": np.array([self.threshold, self.next_id]),
        }

    def restore(self, saved: Mapping[str, Array], population: dict[int, Any]) -> None:
        self.ids = saved["species"].astype(np.int64).reshape(self.settings.population)
        threshold, next_id = saved["steering"].tolist()
        if not (threshold > 0 and 0 < self.ids.min() <= self.ids.max() < next_id < 2**62):
            raise ValueError("the species are impossible")
        if not np.isfinite(saved["histories"][:, :2]).all():
            raise ValueError("the species' ages are impossible")
        self.threshold, self.next_id = float(threshold), int(next_id)
        self.gather(population, generation=0)
        histories = saved["histories"].tolist()
        for each, (created, improved, best) in zip(self.species.values(), histories, strict=True):
            each.created, each.last_improved = int(created), int(improved)
            each.fitness_history = [best]
