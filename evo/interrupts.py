"""Ctrl-C while kernels call back into a game that is written in Python."""

import signal
import threading
from collections.abc import Callable, Generator
from contextlib import contextmanager
from types import FrameType

from ..games import Game, interpreted


@contextmanager
def keeping_ctrl_c(game: Game, check: Callable[[], None]) -> Generator[Callable[[], None]]:
    """Give a `check` that also raises any Ctrl-C that had to wait.

    A signal that arrives in a kernel is raised on the first line of the next callback. No `try`
    covers that line, so ctypes would drop it, and the kernel would go on with a made-up result.
    """
    is_main = threading.current_thread() is threading.main_thread()
    is_usual = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not (is_usual and isinstance(game, interpreted.InterpretedGame)):
        yield check
        return
    waiting = False

    def hear(number: int, frame: FrameType | None) -> None:
        nonlocal waiting
        waiting = True
        if frame is None or frame.f_globals is not vars(interpreted):
            raise KeyboardInterrupt

    def check_both() -> None:
        if waiting:
            raise KeyboardInterrupt
        check()

    signal.signal(signal.SIGINT, hear)
    try:
        yield check_both
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if waiting:
        raise KeyboardInterrupt
