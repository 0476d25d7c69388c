"""The planners by name."""

from inspect import isabstract
from pkgutil import resolve_name

from ...games.errors import InputError, suggest
from ...games.user import import_file
from .planner import Planner

# Each planner's name, and its class. A class is imported only when it is used.
PLANNERS = {
    "random": "baselines:RandomPlay",
    "one-step": "baselines:OneStep",
    "flat-mc": "mcts:FlatMonteCarlo",
    "random-search": "baselines:RandomSearch",
    "rhea": "rhea:Rhea",
    "mcts": "mcts:Mcts",
    "olets": "olets:Olets",
    "fast-evo-mcts": "fast_evo:FastEvoMcts",
    "astar": "astar:AStar",
    "lrta": "lrta:Lrta",
    "general": "general:General",
}


def planner_class(name: str) -> type[Planner]:
    """The class of a built-in planner, or the one at `file.py:name`. The latter runs the file."""
    file, _, attribute = name.partition(":")
    if file.endswith(".py"):
        defined = vars(import_file(file)).items()
        own = {key: each for key, each in defined if _is_planner(each)}
        if attribute not in own:
            hint = suggest(attribute, own)
            raise InputError(f"{name}: write file.py:name, where name is a `Planner` there. {hint}")
        return own[attribute]
    if name not in PLANNERS:
        raise InputError(f"unknown agent '{name}'. {suggest(name, PLANNERS)}")
    return resolve_name(f"{__package__}.{PLANNERS[name]}")


def _is_planner(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Planner) and not isabstract(value)
