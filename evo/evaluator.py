"""Playing batches of players, in this process and on a pool or a cluster."""

import logging
import math
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from typing import NamedTuple, Self

import numpy as np

from ..games import Level
from ..games.memory import Array
from ..genomes.controllers import Controllers
from .pool import Crew, Hire, Pool
from .task import Job, Task
from .threads import Threads

log = logging.getLogger(__name__)

_SECONDS_ALONE = 0.2  # A job that ends sooner is over before a worker could help.
_SECONDS_WITH_THREADS = 1.0  # The same if threads help meanwhile, which a starting worker slows.
_SECONDS_TO_START = 0.7  # Roughly what a worker needs before it can help.
_SMALLEST_CHUNK_SECONDS = 0.001  # Less work than this is not worth sending.
_SMALLEST_HIRED_SECONDS = 0.01  # The same for a cluster.
_LEVEL_SECONDS = 0.0002  # What each level adds to the least that is worth sending.
_LARGEST_CHUNK_SECONDS = 0.2  # A slow game still stops on time.
_MOST_POOLS = 3  # After this many have broken, the run goes on without one.


class _Batch(NamedTuple):
    """It is divided by its players, or by its levels if they are more."""

    players: Job
    seeds: Array
    levels: Sequence[int | Level]

    def span(self, axis: int, first: int, end: int) -> _Batch:
        if axis == 0:
            return self._replace(players=self.players.span(first, end))
        return _Batch(self.players, self.seeds[first:end], self.levels[first:end])


class Evaluator:
    """Plays a task, with the same results for any number of `workers`.

    This process counts as one of them, and 0 means one for each core. Set `hire` before the
    first batch, and its crew helps in their place. Until a pool is ready, threads help with
    whatever is played wholly in our own kernels.
    """

    def __init__(self, task: Task, workers: int = 1) -> None:
        self.task = task
        self.seconds_left = math.inf
        """How much longer the job can take, if its owner knows. A short one gets no pool."""
        self._helpers = (workers or os.process_cpu_count() or 1) - 1
        self.hire: Hire | None = None
        self._pool: Crew | None = None
        self._threads: Crew | None = None
        self._pools_lost = 0
        self._seconds_played = 0.0
        self._seconds_an_episode: dict[type, float] = {}
        self._in_flight: dict[int, tuple[_Batch, Future[Array]]] = {}

    def __enter__(self) -> Self:
        self.task.warm_up()  # Compile here first, and workers will find the kernels in the cache.
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_pool()

    def play(
        self,
        players: Job,
        seeds: Array,
        levels: Sequence[int | Level] = (),
        check: Callable[[], None] = lambda: None,
    ) -> Array:
        """`Task.play`, shared out. `check` is called often, and may raise to abandon the batch."""
        try:
            return self._play(_Batch(players, seeds, levels or range(len(seeds))), check)
        except BaseException:
            if not all(future.done() for _, future in self._in_flight.values()):
                self._close_pool(abandon=True)
            raise
        finally:
            self._in_flight.clear()

    def _play(self, batch: _Batch, check: Callable[[], None]) -> Array:
        parts: dict[int, Array] = {}
        first, axis = 0, int(len(batch.levels) > len(batch.players))
        count = len(batch.levels if axis else batch.players)
        while first < count:
            self._start_pool_when_due(batch)
            end = first + self._chunk_size(batch, count - first, count)
            chunk = batch.span(axis, first, end)
            if end == count or not self._send(first, chunk):
                parts[first] = self._play_here(chunk, check)
            first = end
        for first, (chunk, future) in self._in_flight.items():
            while not (future.cancelled() or wait([future], timeout=0.05).done):
                check()
                if self._pool and self._pool.has_lost_a_worker:
                    self._lose_pool()
            if future.cancelled() or isinstance(
                future.exception(), BrokenExecutor | CancelledError
            ):
                self._lose_pool()
                parts[first] = self._play_here(chunk, check)
            else:
                parts[first] = future.result()
        return np.concatenate([parts[first] for first in sorted(parts)], axis, dtype=parts[0].dtype)

    def _chunk_size(self, batch: _Batch, remaining: int, count: int) -> int:
        """Chunks shrink towards the end, so that all processes finish together."""
        seconds_an_episode = self._seconds_an_episode.get(type(batch.players), math.inf)
        seconds_each = seconds_an_episode * batch.seeds.size * len(batch.players) / count
        share = remaining / (2 * (self._helpers + 1)) if self._helpers else remaining
        levels = len(batch.levels) if count == len(batch.players) else 1
        smallest = _SMALLEST_HIRED_SECONDS if self.hire else _SMALLEST_CHUNK_SECONDS
        least = (smallest + _LEVEL_SECONDS * levels) / seconds_each
        most = _LARGEST_CHUNK_SECONDS / seconds_each
        return min(remaining, math.ceil(max(1, min(max(least, share), most))))

    def _send(self, first: int, chunk: _Batch) -> bool:
        """Give a chunk to the pool, unless each worker has one in hand and one waiting."""
        busy = sum(not future.done() for _, future in self._in_flight.values())
        crew = self._pool if self._pool and self._pool.ready else None
        if crew is None and self._suits_threads(chunk):
            crew = self._threads = self._threads or Threads(self._helpers, self.task)
        if crew is None or busy >= 2 * self._helpers:
            return False
        try:
            self._in_flight[first] = chunk, crew.submit(Task.play, *chunk)
        except BrokenExecutor:
            self._lose_pool()
            return False
        return True

    def _suits_threads(self, batch: _Batch) -> bool:
        is_ours = self.task.spec.kind not in ("python", "gym")
        return (
            is_ours
            and isinstance(batch.players, Controllers)
            and self._helpers > 0
            and not self.hire
        )

    def _play_here(self, chunk: _Batch, check: Callable[[], None]) -> Array:
        began = time.perf_counter()
        endings = self.task.play(*chunk, check)
        seconds = time.perf_counter() - began
        self._seconds_played += seconds
        self._seconds_an_episode[type(chunk.players)] = seconds / endings.size
        return endings

    def _start_pool_when_due(self, batch: _Batch) -> None:
        if self.hire:
            if self._pool is None and self._pools_lost < _MOST_POOLS:
                self._pool = self.hire(self.task)
            self._helpers = self._pool.size if self._pool else 0  # A cluster grows and shrinks.
            return
        alone = _SECONDS_WITH_THREADS if self._suits_threads(batch) else _SECONDS_ALONE
        worthwhile = self._seconds_played > alone and self.seconds_left > _SECONDS_TO_START
        due = self._helpers and worthwhile and not self._in_flight
        if due and self._pool is None and self._pools_lost < _MOST_POOLS:
            self._pool = Pool(self._helpers, self.task)

    def _lose_pool(self) -> None:
        if self._pool is not None:
            log.warning("A worker died. Its episodes are played again, and the results stand.")
            self._pools_lost += 1
            self._close_pool(abandon=True)

    def _close_pool(self, abandon: bool = False) -> None:
        crews, self._pool, self._threads = (self._pool, self._threads), None, None
        for crew in filter(None, crews):
            crew.close(abandon)
