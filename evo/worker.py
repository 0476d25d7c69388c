"""What runs inside a worker process."""

import atexit
import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from logging.handlers import QueueHandler
from typing import Any

_context: Any = None


def begin(pickled_context: bytes, log_queue: Any, log_levels: dict[str, int]) -> None:
    """Set the process up. The context arrives as bytes so that the parent need not wait for it."""
    global _context
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C means.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    logging.getLogger().addHandler(QueueHandler(log_queue))
    for name, level in log_levels.items():
        logging.getLogger(name).setLevel(level)
    atexit.register(_leave_quickly, log_queue)
    _context = pickle.loads(pickled_context)
    _context.warm_up()
    logging.getLogger(__name__).info("Worker %d is ready.", os.getpid())


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(_context, *arguments)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _leave_quickly(log_queue: Any) -> None:
    """Deliver the last log records, and spare the parent the wait while Numba unloads."""
    log_queue.close()
    log_queue.join_thread()
    os._exit(0)
