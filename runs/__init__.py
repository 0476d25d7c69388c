"""Experiments, run folders and the command line.

`run` evolves a champion, and `resume` goes on with a run. `evaluate` measures one agent, and
`tournament` compares several. `planner` makes one to step through a game yourself. `evolve` runs a
neat-python config file on a plain fitness function. `sweep` does many runs, `compare` and `report`
sum them up, and `load` and `history` give their records. `check` playtests levels, and `adjust`
fits them to an agent. `gather_cases` and `evolve_rules` prepare adaptive opponents.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .adjustment import adjust
    from .agents import planner
    from .checking import check
    from .evaluation import Evaluation, evaluate
    from .functions import evolve
    from .rivals import evolve_rules, gather_cases
    from .running import Result, resume, run
    from .studies.comparison import Comparison, compare
    from .studies.records import history, load
    from .studies.reporting import report
    from .studies.sweeping import Sweep, sweep
    from .tournaments import Tournament, tournament

__all__ = [
    "Comparison",
    "Evaluation",
    "Result",
    "Sweep",
    "Tournament",
    "adjust",
    "check",
    "compare",
    "evaluate",
    "evolve",
    "evolve_rules",
    "gather_cases",
    "history",
    "load",
    "planner",
    "report",
    "resume",
    "run",
    "sweep",
    "tournament",
]

_HOMES = {
    "adjustment": ("adjust",),
    "checking": ("check",),
    "agents": ("planner",),
    "evaluation": ("Evaluation", "evaluate"),
    "functions": ("evolve",),
    "rivals": ("evolve_rules", "gather_cases"),
    "running": ("Result", "resume", "run"),
    "studies.comparison": ("Comparison", "compare"),
    "studies.records": ("history", "load"),
    "studies.reporting": ("report",),
    "studies.sweeping": ("Sweep", "sweep"),
    "tournaments": ("Tournament", "tournament"),
}


def __getattr__(name: str) -> Any:
    # The command line lives in this package too, and its help must not wait for Numba.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
