"""Worker processes that live for a whole run, and whose log records reach this process."""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any, Protocol, override

from multiprocessing_logging import MultiProcessingHandler

from . import worker


class Context(Protocol):
    """What each worker is given once. It must be picklable."""

    def warm_up(self) -> None: ...


class Pool:
    """`size` workers. They start in the background, so check `ready` before relying on them."""

    def __init__(self, size: int, context: Context) -> None:
        self._logs = _LogReceiver("evoplay-worker-logs", _Dispatcher())
        levels = {name: logging.getLogger(name).level for name in ("", "evoplay")}
        self._executor = ProcessPoolExecutor(
            size,
            multiprocessing.get_context("spawn"),
            initializer=worker.begin,
            initargs=(pickle.dumps(context), self._logs.queue, levels),
        )
        with _spawning():
            self._greetings = [self._executor.submit(os.getpid) for _ in range(size)]

    @property
    def ready(self) -> bool:
        return any(greeting.done() for greeting in self._greetings)

    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Have a worker call `function(context, *arguments)`."""
        return self._executor.submit(worker.call, function, *arguments)

    def close(self, abandon: bool) -> None:
        """Stop the workers: at once if their work is abandoned, or they never began any."""
        if abandon or not self.ready:
            self._executor.kill_workers()
        else:
            self._executor.shutdown()
        self._logs.close()


@contextmanager
def _spawning() -> Generator[None]:
    """Start workers that neither run the user's script again nor hear an early Ctrl-C."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Dispatcher(logging.Handler):
    """Hands a worker's record to the logger of the same name here."""

    @override
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


class _LogReceiver(MultiProcessingHandler):
    """Stops on a sentinel. The original polls `Queue.qsize`, which some systems lack."""

    @override
    def _receive(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while (record := self.queue.get()) is not None:
                self.sub_handler.emit(record)

    @override
    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self.queue.put(None)
        # A worker that was killed while it wrote keeps the queue's lock, so wait for nothing long.
        self._receive_thread.join(0.3)
        self.queue.cancel_join_thread()
        self.queue.close()
        logging.Handler.close(self)
