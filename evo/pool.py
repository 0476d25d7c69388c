"""Worker processes that live for a whole run, and whose log records reach this process."""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import connection
from types import ModuleType
from typing import Any, Protocol, override

from multiprocessing_logging import MultiProcessingHandler

from . import worker

_SPAWN = multiprocessing.get_context("spawn")
_ONE_AT_A_TIME = threading.Lock()


class Context(Protocol):
    """What each worker is given once. It must be picklable."""

    def warm_up(self) -> None: ...


class Crew(Protocol):
    """Processes that hold a context: a `Pool`, `Deputies` or a cluster's workers."""

    @property
    def size(self) -> int: ...
    @property
    def ready(self) -> bool: ...
    @property
    def has_lost_a_worker(self) -> bool: ...
    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]: ...
    def close(self, abandon: bool) -> None: ...


type Hire = Callable[[Context], Crew]


class Pool:
    """`size` workers. They start in the background, so check `ready` before relying on them."""

    def __init__(self, size: int, context: Context) -> None:
        self.size = size
        self._logs = _LogReceiver("evoplay-worker-logs", _Dispatcher())
        levels = {name: logging.getLogger(name).level for name in ("", "evoplay")}
        self._executor = ProcessPoolExecutor(
            size,
            _SPAWN,
            initializer=worker.begin,
            initargs=(pickle.dumps(context), self._logs.queue, levels),
        )
        with _spawning():
            others = multiprocessing.active_children()
            self._greetings = [self._executor.submit(os.getpid) for _ in range(size)]
            self._workers = [*set(multiprocessing.active_children()).difference(others)]
        # If a worker dies halfway through sending a large result, the executor waits for the rest
        # for ever. So the pool watches its workers itself, and closes their pipe, for which the
        # executor has no public way.
        inside: Any = self._executor
        self._results = inside._result_queue._writer

    @property
    def has_lost_a_worker(self) -> bool:
        return bool(connection.wait([each.sentinel for each in self._workers], timeout=0))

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
            self._results.close()
            # A worker that is killed while it writes keeps the queue's lock for ever.
            self._logs.close(patience=0.3)
        else:
            self._executor.shutdown()
            self._logs.close(patience=10)


@contextmanager
def _spawning() -> Generator[None]:
    """Start workers that neither run the user's script again nor hear an early Ctrl-C."""
    with _ONE_AT_A_TIME:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # A daemon, such as a Dask worker, may have no children. Ours leave when their parent does.
        own = multiprocessing.current_process()
        is_daemon, own.daemon = own.daemon, False
        try:
            yield
        finally:
            sys.modules["__main__"], own.daemon = main, is_daemon
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Dispatcher(logging.Handler):
    """Hands a worker's record to the logger of the same name here."""

    @override
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


class _LogReceiver(MultiProcessingHandler):
    """Stops on a sentinel. The original polls `Queue.qsize`, which some systems lack."""

    @override
    def __setattr__(self, name: str, value: Any) -> None:
        # The original's queue follows the program's start method, and ours must suit `spawn`.
        super().__setattr__(name, _SPAWN.Queue() if name == "queue" else value)

    @override
    def _receive(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while (record := self.queue.get()) is not None:
                self.sub_handler.emit(record)

    @override
    def close(self, patience: float = 0) -> None:
        """Wait up to `patience` seconds for the records that are on their way."""
        if self._is_closed:
            return
        self._is_closed = True
        self.queue.put(None)
        self._receive_thread.join(patience)
        self.queue.cancel_join_thread()
        self.queue.close()
        logging.Handler.close(self)
