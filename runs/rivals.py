"""Preparing the adaptive opponents: a case base, or a rule base."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..evo.rivals import breeding, gathering, strategies
from ..evo.rivals.casebase import MOST_CLUSTERS, CaseBase
from ..evo.rivals.rulebase import SHIPPED, Rulebase
from ..games import InputError
from ..games.catalogue import Name, names
from ..games.files import replacing, require_folders, user_path
from ..games.skirmish import Skirmish
from .agents import find_planner, new_task
from .evaluation import Progress


def gather_cases(
    out: Name,
    *,
    level: Name | None = None,
    games: int = gathering.USUAL_GAMES,
    clusters: int = gathering.USUAL_CLUSTERS,
    compact: bool = False,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> CaseBase:
    """Play Skirmish on one map, and write the case base of its `games` to the new file `out`."""
    path = _new_file(out, ".npz")
    maps = _maps(names(level or ()), settings)
    if len(maps) > 1:
        raise InputError(f"a case base is for one map, and {level} names {len(maps)}.")
    _require_within("games", games, gathering.FEWEST_GAMES, gathering.MOST_GAMES)
    _require_within("clusters", clusters, 1, MOST_CLUSTERS)
    _require_within("seed", seed, 0, 2**63 - 1)
    progress = progress or (lambda *_: None)
    # The file is opened first, so that a place that cannot be written costs no games.
    with replacing(path) as temporary, temporary.open("wb") as file:
        base, record = gathering.gather(maps[0], games, clusters, seed, progress)
        np.savez_compressed(
            file, allow_pickle=False, **({} if compact else record), **base.arrays()
        )
    return base


def evolve_rules(
    out: Name,
    *,
    level: Name | Sequence[Name] = (),
    opponents: Sequence[str] = (),
    generations: int = 60,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    report: Callable[[int, float], None] | None = None,
) -> Rulebase:
    """Evolve the shipped rule base against scripted `opponents`, by default the rivalling styles.

    The new file `out` holds the best so far. `report` is told each generation, and that score.
    """
    path, maps = _new_file(out, ".json"), _maps(names(level), settings)
    _require_within("generations", generations, 1, 1_000_000)
    _require_within("seed", seed, 0, 2**63 - 1)
    rivals = [partial(strategies.chosen, _script_options(label)) for label in opponents]

    def keep(base: Rulebase, generation: int, score: float) -> None:
        base.save(path)
        if report:
            report(generation, score)

    breeding.evolve_rules(Rulebase.load(SHIPPED), maps, rivals, generations, seed, keep)
    return Rulebase.load(path)


def _script_options(label: str) -> Any:
    if (agent := find_planner(label, None, None)).planner != "scripted":
        raise InputError(f"{label}: rules evolve against scripts, such as scripted:style=rush.")
    return strategies.StrategyOptions.parse(agent.options)


def _maps(levels: Sequence[Name], settings: Mapping[str, Any] | None) -> list[Skirmish]:
    for key in settings or {}:
        if not key.startswith("game."):
            raise InputError(f"'{key}' cannot be set here. Use a key such as game.actions.")
    built = new_task("skirmish", levels, settings).games
    return [game for game in built if isinstance(game, Skirmish)]


def _new_file(out: Name, suffix: str) -> Path:
    path = user_path(out)
    if path.exists():
        raise InputError(f"{path} exists. Delete it, or choose another --out.")
    if path.suffix != suffix:
        raise InputError(f"{path}: give the file a name that ends in {suffix}.")
    require_folders(path)
    return path


def _require_within(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} = {value}: use {least:,} to {most:,}.")
