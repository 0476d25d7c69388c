"""Experiments, run folders and the command line.

`run` evolves a champion, `resume` goes on with a run, and `evaluate` measures a champion.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evaluation import Evaluation, evaluate
    from .running import Result, resume, run

__all__ = ["Evaluation", "Result", "evaluate", "resume", "run"]


def __getattr__(name: str) -> Any:
    # The command line lives in this package too, and its help must not wait for Numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".evaluation" if name in ("Evaluation", "evaluate") else ".running"
    return getattr(import_module(module, __name__), name)
