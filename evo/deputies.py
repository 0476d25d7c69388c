"""Worker processes that each do one job at a time, so that a crash harms no other job."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from .pool import Context, Pool

log = logging.getLogger(__name__)

_ATTEMPTS = 3


class WorkerDied(BrokenExecutor):
    """Every process that was given this job has died."""


class Deputies:
    """A `Crew` that replaces its dead. Each deputy is a pool of one, and a thread waits on it."""

    ready, has_lost_a_worker = True, False

    def __init__(self, size: int, context: Context) -> None:
        self.size, self._context = size, context
        self._threads = ThreadPoolExecutor(size)
        self._idle: list[Pool] = []
        self._lock = threading.Lock()
        self._dismissed = False
        self.busy: set[Pool] = set()

    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._threads.submit(self.call, function, *arguments)

    def call[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Wait for `function(context, *arguments)`. Any number of threads may call at once."""
        for _ in range(_ATTEMPTS):
            if self._dismissed:
                break
            with self._lock:
                pool = self._idle.pop() if self._idle else None
            pool = pool or Pool(1, self._context)
            self.busy.add(pool)
            future = self._attempt(pool, function, arguments)
            self.busy.remove(pool)
            if future:
                self._release(pool)
                return future.result()
            pool.close(abandon=True)
            if not self._dismissed:
                log.warning("A worker died.")
        raise WorkerDied(f"its process died {_ATTEMPTS} times, by a crash or for lack of memory")

    def _attempt[T](
        self, pool: Pool, function: Callable[..., T], arguments: tuple[Any, ...]
    ) -> Future[T] | None:
        with suppress(BrokenExecutor):
            future = pool.submit(function, *arguments)
            while not wait([future], 0.1).done:
                if self._dismissed or pool.has_lost_a_worker:
                    return None
            if not isinstance(future.exception(), BrokenExecutor):
                return future
        return None

    def _release(self, pool: Pool) -> None:
        with self._lock:
            if not self._dismissed:
                self._idle.append(pool)
                return
        pool.close(abandon=False)

    def close(self, abandon: bool) -> None:
        """Jobs that are still under way end with `WorkerDied`."""
        with self._lock:
            self._dismissed, idle, self._idle = True, self._idle, []
        for pool in idle:
            self._threads.submit(pool.close, False)
        self._threads.shutdown()
