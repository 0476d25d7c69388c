"""When to start afresh: a search that took a wrong turn early rarely undoes it."""

import logging
from collections.abc import Mapping

import numpy as np

from ..games.contract import WIN
from ..games.memory import Array
from ..genomes.episodes import mean_fitness

log = logging.getLogger(__name__)

_GROWTH = 1.25
_MOST_RESTARTS = 1000  # No run lives to see this many, since each waits longer.


class Stalling:
    """Counts the generations with no record. `patience` is for each level, and 0 is endless."""

    def __init__(self, patience: int) -> None:
        self._patience = patience
        self._record, self._stalled, self.restarts = -np.inf, 0, 0

    def gives_up(self, endings: Array) -> bool:
        best = mean_fitness(endings).max()
        self._stalled = 0 if best > self._record else self._stalled + 1
        self._record = max(self._record, best)
        patience = self._patience * endings.shape[1] * _GROWTH**self.restarts
        if not 0 < patience <= self._stalled or (endings["outcome"] == WIN).all(axis=(1, 2)).any():
            return False
        log.info("No progress for %d generations. Starting afresh.", self._stalled)
        self._record, self._stalled, self.restarts = -np.inf, 0, self.restarts + 1
        return True

    def save(self) -> dict[str, Array]:
        return {
            "record": np.array(self._record),
            "stalls": np.array([self._stalled, self.restarts]),
        }

    def restore(self, saved: Mapping[str, Array]) -> None:
        self._record = float(saved["record"])
        self._stalled, self.restarts = saved["stalls"].astype(np.int64).tolist()
        if not 0 <= self.restarts <= _MOST_RESTARTS:
            raise ValueError("the count of restarts is impossible")
