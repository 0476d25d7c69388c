"""A champion in one picture or in words, for `inspect`, reports and notebooks."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from .. import viz
from ..evo.planners import labels
from ..genomes import Champion, Network, Strategy
from ..genomes.genome import as_shown
from . import sketching
from .naming import place_name


def title_of(champion: Champion, level: str) -> str:
    return f"{place_name(champion.game.name, level)}, generation {champion.generation:,}"


def save_portrait(champion: Champion, path: Path, title: str = "") -> None:
    """The diagram of its network or program, or the tree of its planner's settings."""
    if not title:
        first, *others = champion.levels
        title = title_of(champion, champion.game.name if others else first.name)
    if champion.strategy:
        viz.save_tree(_settings_tree(champion.strategy), path, title, describe(champion))
    else:
        viz.save_diagram(as_shown(champion.genome), champion.inputs, champion.outputs, path, title)


def describe(champion: Champion) -> str:
    if champion.strategy:
        text = sketching.as_text(_settings_tree(champion.strategy))
        return f"{text}\n\nAs one word: {champion.strategy.agent}"
    if isinstance(controller := as_shown(champion.genome), Network):
        return viz.describe(controller, champion.inputs, champion.outputs)
    return viz.describe_program(controller, champion.inputs, champion.outputs)


def _settings_tree(strategy: Strategy) -> viz.Outline:
    if not labels.runs_code(strategy.agent) and (tree := sketching.sketch_for(strategy.agent)):
        return tree
    name, written = labels.split(strategy.agent)
    return viz.Outline(
        name, [viz.Outline(f"{k} = {v}", (), "positive") for k, v in written.items()]
    )


def content_of(save: Callable[[Path], None], kind: str) -> bytes:
    """What `save` writes into a file with the suffix `kind`."""
    with tempfile.TemporaryDirectory() as folder:
        save(path := Path(folder, f"picture.{kind}"))
        return path.read_bytes()
