"""The planners by name."""

from pkgutil import resolve_name

from ...games.errors import InputError, suggest
from ...games.settings import Settings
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
    "greedy-action": "greedy_action:GreedyAction",
    "greedy-turn": "greedy_turn:GreedyTurn",
    "oep": "oep:Oep",
    "emcts": "emcts:Emcts",
}
# The agents of `rivals`, which play only Skirmish, and by rules instead of a search.
RIVALS = {
    "scripted": "scripted:Scripted",
    "case-based": "case_based:CaseBased",
    "dynamic-scripting": "dynamic_scripting:DynamicScripting",
    "htn": "htn_player:HtnPlayer",
    "goap": "goap_player:GoapPlayer",
}
AGENTS = (*PLANNERS, *RIVALS)


def planner_class(name: str) -> type[Planner]:
    """The class of a built-in planner, or the one at `file.py:name`. The latter runs the file."""
    file, _, attribute = name.partition(":")
    if not file.endswith(".py"):
        if name not in AGENTS:
            raise InputError(f"unknown agent '{name}'. {suggest(name, AGENTS)}")
        if name in RIVALS:
            return resolve_name(f"evoplay.evo.rivals.{RIVALS[name]}")
        return resolve_name(f"{__package__}.{PLANNERS[name]}")
    own = planners_in(file)
    if attribute not in own:
        hint = suggest(attribute, own)
        raise InputError(f"{name}: write file.py:name, where name is a `Planner` there. {hint}")
    if missing := sorted(own[attribute].__abstractmethods__):
        raise InputError(f"{name}: the class needs the method `{missing[0]}`.")
    if Settings not in own[attribute].Options.__mro__:
        raise InputError(f"{name}: `Options` must subclass `evoplay.games.settings.Settings`.")
    return own[attribute]


def planners_in(file: str) -> dict[str, type[Planner]]:
    """The planner classes that a user's file holds. This runs the file."""
    return {
        name: value
        for name, value in vars(import_file(file)).items()
        if isinstance(value, type) and issubclass(value, Planner) and value is not Planner
    }
