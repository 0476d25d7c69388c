"""`inspect` for the agents that play by rules: their scripts, domains, rules and cases."""

from collections.abc import Iterator
from contextlib import suppress

from .. import viz
from ..evo.matches import Agent
from ..evo.planners import planner_class
from ..evo.rivals.rival import Rival, Sketch
from ..games import InputError
from ..games.files import read_json, user_path
from .agents import find_planner, is_planner

_SMALL_FILE = 1_000_000  # Characters. No rule base has more.


def sketch_for(name: str) -> viz.Outline | None:
    """Of such an agent, of a case base or of a rule base. Anything else has none."""
    if is_planner(name):
        return _of(find_planner(name, None, None))
    path = user_path(name)
    if path.suffix == ".npz":
        return _of(Agent(label=name, planner="case-based", options={"cases": name}))
    saved = None
    with suppress(InputError):  # It may be a champion, whose reader has its own complaints.
        saved = read_json(path, _SMALL_FILE)
    if isinstance(saved, dict) and saved.get("format") == "evoplay-rules":
        return _of(Agent(label=name, planner="dynamic-scripting", options={"rules": name}))
    return None


def _of(agent: Agent) -> viz.Outline | None:
    kind = planner_class(agent.planner)
    return (
        _drawn(kind.sketch(kind.Options.parse(agent.options))) if issubclass(kind, Rival) else None
    )


def _drawn(sketch: Sketch) -> viz.Outline:
    return viz.Outline(sketch.label, [*map(_drawn, sketch.children)], sketch.colour)


def as_text(tree: viz.Outline) -> str:
    def lines(node: viz.Outline, depth: int) -> Iterator[str]:
        yield "  " * depth + node.label
        for child in node.children:
            yield from lines(child, depth + 1)

    return "\n".join(lines(tree, 0))
