"""`evoplay play`: a person plays, alone or against an agent."""

import random
from collections.abc import Callable, Mapping
from itertools import count, repeat
from typing import Any

from .. import games, viz
from ..evo import matches
from ..evo.matches import Agent
from ..evo.planners import Planner
from ..games import Game, InputError, State
from ..games.errors import suggest
from . import terminal
from .agents import game_with
from .duels import find_opponents, sides_of


def play(
    game: str,
    level: str | None,
    seed: int | None,
    settings: Mapping[str, Any],
    opponent: str | None = None,
    side: str | None = None,
    calls: int | None = None,
    ms: float | None = None,
) -> None:
    spec = game_with(game, settings)
    others, sides = find_opponents(spec, opponent, calls, ms), sides_of(spec)
    if side is not None and side not in sides:
        hint = suggest(side, sides) or "It has one player."
        raise InputError(f"{spec.name} has no side '{side}'. {hint}")
    own = sides.index(side) if side else 0
    with terminal.working():
        built = games.build(spec, games.find_levels(spec, level or ())[0])
        state = _face(others[0], built, own, seed) if others else viz.play(built, seed or 0)
    if others:
        outcome = state.outcome.for_opponent() if own else state.outcome
        ending = "unfinished" if outcome == "none" else f"a {outcome} for you"
        print(f"The game against {others[0].label} is {ending}.")
    else:
        print(f"Outcome: {state.outcome}. Score {state.score:.4g} after {state.tick:,} ticks.")


def _face(opponent: Agent, game: Game, side: int, seed: int | None) -> State:
    """With no seed the decks are shuffled anew, or a person would soon know them."""
    opponent.require_fit(game)
    opponent.new_planner(game, 0).rehearse(game.start())
    seeds = count(random.getrandbits(31)) if seed is None else repeat(seed)
    series, planners = matches.Series(), list[Planner]()

    def new_game() -> tuple[State, Callable[[State], int]]:
        chosen = next(seeds)
        planners[:] = [series.planner(opponent, side, game, chosen)]
        return game.start(chosen), planners[0].act

    return viz.duel(new_game, side, opponent.label, lambda state: planners[0].conclude(state))
