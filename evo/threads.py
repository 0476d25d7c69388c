"""Threads, which can help at once. They gain only where the work is in kernels."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any


class Threads:
    """A `Crew` whose functions take a `check` as their last argument, so that they can be ended."""

    ready, has_lost_a_worker = True, False

    def __init__(self, size: int, context: object) -> None:
        self.size, self._context, self._closed = size, context, False
        self._executor = ThreadPoolExecutor(size, "evoplay")

    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._executor.submit(function, self._context, *arguments, self._check)

    def _check(self) -> None:
        if self._closed:
            raise CancelledError

    def close(self, abandon: bool) -> None:
        self._closed = True
        self._executor.shutdown(cancel_futures=True)
