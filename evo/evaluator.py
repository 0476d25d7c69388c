"""Playing batches of controllers, in this process and on a pool."""

import logging
import math
import os
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from typing import Self

import numpy as np

from ..games.memory import Array
from ..genomes.controllers import Controllers
from ..genomes.episodes import Ending
from .pool import Pool
from .task import Task

log = logging.getLogger(__name__)

_SECONDS_ALONE = 0.2  # A job that ends sooner is over before a worker could help.
_SECONDS_TO_START = 0.7  # Roughly what a worker needs before it can help.
_SMALLEST_CHUNK_SECONDS = 0.001  # Less work than this is not worth sending.
_LEVEL_SECONDS = (
    0.0002  # Each level adds to the cost of a chunk, and so to the least worth sending.
)
_LARGEST_CHUNK_SECONDS = 0.2  # A slow game still stops on time.
_MOST_POOLS = 3  # After this many have broken, the run goes on without one.


class Evaluator:
    """Plays controllers on a task, with the same results for any number of `workers`.

    This process counts as one of them, and 0 means one for each core.
    """

    def __init__(self, task: Task, workers: int = 1) -> None:
        self.task = task
        self.seconds_left = math.inf
        """How much longer the job can take, if its owner knows. A short one gets no pool."""
        self._helpers = (workers or os.process_cpu_count() or 1) - 1
        self._pool: Pool | None = None
        self._pools_lost = 0
        self._seconds_played = 0.0
        self._seconds_an_episode = math.inf
        self._in_flight: dict[int, tuple[Controllers, Future[Array]]] = {}

    def __enter__(self) -> Self:
        self.task.warm_up()  # Compile here first, and workers will find the kernels in the cache.
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_pool()

    def play(
        self, controllers: Controllers, seeds: Array, check: Callable[[], None] = lambda: None
    ) -> Array:
        """Play each controller on `seeds` [level, episode].

        Returns `Ending` records [controller, level, episode]. `check` is called often, and may
        raise to abandon the batch.
        """
        try:
            return self._play(controllers, seeds, check)
        except BaseException:
            if not all(future.done() for _, future in self._in_flight.values()):
                self._close_pool(abandon=True)
            raise
        finally:
            self._in_flight.clear()

    def _play(self, controllers: Controllers, seeds: Array, check: Callable[[], None]) -> Array:
        parts: dict[int, Array] = {}
        first, count = 0, len(controllers)
        while first < count:
            self._start_pool_when_due()
            chunk = controllers.span(first, first + self._chunk_size(count - first, seeds.size))
            last = first + len(chunk) == count
            if last or not self._send(first, chunk, seeds):
                parts[first] = self._play_here(chunk, seeds, check)
            first += len(chunk)
        for first, (chunk, future) in self._in_flight.items():
            while not wait([future], timeout=0.05).done:
                check()
            if future.cancelled() or isinstance(future.exception(), BrokenExecutor):
                self._lose_pool()
                parts[first] = self._play_here(chunk, seeds, check)
            else:
                parts[first] = future.result()
        return np.concatenate([parts[first] for first in sorted(parts)], dtype=Ending.dtype)

    def _chunk_size(self, remaining: int, episodes: int) -> int:
        """Chunks shrink towards the end, so that all processes finish together."""
        seconds_each = self._seconds_an_episode * episodes
        share = remaining / (3 * (self._helpers + 1)) if self._helpers else remaining
        least = (_SMALLEST_CHUNK_SECONDS + _LEVEL_SECONDS * len(self.task.levels)) / seconds_each
        most = _LARGEST_CHUNK_SECONDS / seconds_each
        return min(remaining, math.ceil(max(1, min(max(least, share), most))))

    def _send(self, first: int, chunk: Controllers, seeds: Array) -> bool:
        """Give a chunk to the pool, unless each worker has one in hand and one waiting."""
        busy = sum(not future.done() for _, future in self._in_flight.values())
        if self._pool is None or not self._pool.ready or busy >= 2 * self._helpers:
            return False
        try:
            self._in_flight[first] = chunk, self._pool.submit(Task.play, chunk, seeds)
        except BrokenExecutor:
            self._lose_pool()
            return False
        return True

    def _play_here(self, chunk: Controllers, seeds: Array, check: Callable[[], None]) -> Array:
        began = time.perf_counter()
        endings = self.task.play(chunk, seeds, check)
        seconds = time.perf_counter() - began
        self._seconds_played += seconds
        self._seconds_an_episode = seconds / endings.size
        return endings

    def _start_pool_when_due(self) -> None:
        worthwhile = self._seconds_played > _SECONDS_ALONE and self.seconds_left > _SECONDS_TO_START
        due = self._helpers and worthwhile and not self._in_flight
        if due and self._pool is None and self._pools_lost < _MOST_POOLS:
            self._pool = Pool(self._helpers, self.task)

    def _lose_pool(self) -> None:
        if self._pool is not None:
            log.warning("A worker died. Its episodes are played again, and the results stand.")
            self._pools_lost += 1
            self._close_pool(abandon=True)

    def _close_pool(self, abandon: bool = False) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.close(abandon)
