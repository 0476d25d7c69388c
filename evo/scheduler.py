"""Running many separate jobs, on all cores or on a cluster."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Protocol

from .deputies import WorkerDied
from .pool import Crew, Pool

log = logging.getLogger(__name__)

_SECONDS_ALONE = 0.3  # Work that ends sooner is over before a worker could help.
_PATIENCE = 0.5  # Seconds between two looks at a crew that has finished nothing.
_MOST_POOLS = 3  # After this many have broken, the rest is done without one.


class Work[J, R](Protocol):
    """What every process is given once. It must be picklable."""

    def warm_up(self) -> None: ...

    def do(self, job: J, check: Callable[[], None] = ...) -> R:
        """Do one job, and call `check` now and then."""
        ...


def finished[J, R](work: Work[J, R], jobs: Iterable[J], workers: int) -> Generator[tuple[J, R]]:
    """Each job with its result, as it ends. `workers` is the process count, or 0 for all cores.

    This process works until the pool is ready, and then only hands out jobs. Close the iterator to
    abandon the rest.
    """
    work.warm_up()  # Compile here first, and workers will find the kernels in the cache.
    team = _Team(work, deque(jobs), workers or os.process_cpu_count() or 1)
    try:
        while team.waiting or team.busy:
            team.hand_out()
            if team.busy:
                yield from team.collect()
            elif team.waiting:
                job = team.waiting.popleft()
                yield job, work.do(job, lambda: team.hand_out(working_too=True))
    finally:
        team.disband()


def delegated[J, R](
    crew: Crew, do: Callable[..., R], jobs: Iterable[J]
) -> Generator[tuple[J, R | WorkerDied]]:
    """Like `finished`, for jobs that must not harm each other, so this process does none.

    `crew` replaces its own dead, and its workers call `do(context, job)`. It is closed at the end.
    """
    waiting, busy = deque(jobs), dict[Future[R], J]()
    try:
        while waiting or busy:
            _supply(crew, do, waiting, busy, 2 * crew.size or 1)
            for future in wait(busy, _PATIENCE, FIRST_COMPLETED).done:
                error = future.exception()
                yield busy.pop(future), error if isinstance(error, WorkerDied) else future.result()
    finally:
        crew.close(abandon=bool(busy or waiting))


def _supply[J, R](
    crew: Crew, do: Callable[..., R], waiting: deque[J], busy: dict[Future[R], J], room: int
) -> None:
    """Hand out waiting jobs until `room` are under way."""
    room -= sum(not future.done() for future in busy)
    for _ in range(min(room, len(waiting))):
        future = crew.submit(do, waiting[0])
        busy[future] = waiting.popleft()


class _Team[J, R]:
    def __init__(self, work: Work[J, R], waiting: deque[J], size: int) -> None:
        self.work, self.waiting, self.size = work, waiting, size
        self.busy: dict[Future[R], J] = {}
        self._pool: Pool | None = None
        self._pools_left = _MOST_POOLS if size > 1 else 0
        self._due = time.monotonic() + _SECONDS_ALONE

    def hand_out(self, working_too: bool = False) -> None:
        """Start the pool once it is due, and keep its workers supplied."""
        if (
            self._pool is None
            and self._pools_left
            and self.waiting
            and time.monotonic() > self._due
        ):
            self._pool = Pool(min(self.size, len(self.waiting)), self.work)
            self._pools_left -= 1
        if self._pool is None or not self._pool.ready:
            return
        room = self.size - 1 if working_too else 2 * self.size  # One in hand and one waiting.
        try:
            _supply(self._pool, type(self.work).do, self.waiting, self.busy, room)
        except BrokenExecutor:
            self._lose_pool()

    def collect(self) -> Iterator[tuple[J, R]]:
        done = wait(self.busy, _PATIENCE, FIRST_COMPLETED).done
        if not done and self._pool and self._pool.has_lost_a_worker:
            self._lose_pool()
        for future in done:
            if future.cancelled() or isinstance(future.exception(), BrokenExecutor):
                self._lose_pool()
                return
            yield self.busy.pop(future), future.result()

    def _lose_pool(self) -> None:
        log.warning("A worker died. Its jobs are done again, and the results stand.")
        self.waiting.extendleft(reversed(self.busy.values()))
        self.disband()

    def disband(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.close(abandon=bool(self.busy or self.waiting))
        self.busy.clear()
