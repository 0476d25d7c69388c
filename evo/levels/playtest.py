"""Whether a level can be won, with a proof or a reason, and what it is like."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from ... import games
from ...games import Game, Outcome
from ...games.contract import WIN
from ...games.review import Review, headers, review
from ..planners import Planner
from .solver import Allowance, Finding, Solver

_LOOK_STEPS = 300_000  # For a level that cannot be won, to show where a player gets stuck.
_ROUTE_STEPS = 300_000


@dataclass(frozen=True)
class Playtest:
    playable: bool | None
    """None if the search gave up."""
    actions: list[int]
    """One for each tick: those that win, or else those that got furthest."""
    seed: int
    reason: str
    """Why it is not proven."""
    score: float
    place: tuple[float, float]
    """The column and row at which `actions` leave the player."""
    measures: dict[str, float]
    steps: int
    seconds: float
    """Of the search alone."""


def playtest(
    game: Game,
    seed: int = 0,
    *,
    steps: float = math.inf,
    seconds: float = math.inf,
    refuting: bool = True,
    check: Callable[[], None] = lambda: None,
) -> Playtest:
    """Search for a win within both limits. Unless it is `refuting`, it never seeks a no."""
    Planner.require_fit(game, Planner.Options())
    critic = review(game)
    reason = critic.obstacle() if refuting else None
    began = time.perf_counter()
    allowance = Allowance(min(steps, _LOOK_STEPS) if reason else steps, began + seconds, check)
    solver = Solver(game, seed, allowance)
    found = solver.any_win(persistent=not critic.is_still)
    while found.exhausted and game.stochastic and allowance:  # Another seed may be kinder.
        seed += 1
        found = Solver(game, seed, allowance).any_win()
    if found.exhausted and critic.is_still and refuting and not reason:
        whole = solver.every_state()
        found = whole if whole.won else found
        reason = "every state that play can reach was tried" if whole.exhausted else None
    spent, taken = allowance.spent, time.perf_counter() - began

    route: dict[str, float] = {}
    if found.won and (shortest := _shortest(critic, seed, min(steps, _ROUTE_STEPS), check)):
        calm, way, more = shortest
        spent += more
        if way.won and calm.game is game:
            found = way
        elif way.won:
            route = {"moves": calm.deeds(calm.trace(way.actions, seed))["moves"]}
    states = critic.trace(found.actions, seed)
    last = headers(states)[-1]
    playable = True if last["outcome"] == WIN else False if reason else None
    if playable is None:
        reason = "the search gave up" + ", with nothing more to try" * found.exhausted
    return Playtest(
        playable=playable,
        actions=found.actions.tolist(),
        seed=seed,
        reason="" if playable else reason or "",
        score=float(last["score"]),
        place=(float(last["x"]), float(last["y"])),
        measures=critic.shape() | critic.deeds(states) | route,
        steps=spent,
        seconds=taken,
    )


def _shortest(
    critic: Review, seed: int, steps: float, check: Callable[[], None]
) -> tuple[Review, Finding, int] | None:
    """The level without its enemies, the shortest way through that, and the steps that it took."""
    game = critic.game
    if (level := critic.calmed()) is None:
        return None
    calm = critic if level == game.level else review(games.build(game.spec, level))
    allowance = Allowance(steps, check=check)
    solver = Solver(calm.game, seed, allowance)
    found = solver.shortest(steps, calm.detours)
    return calm, solver.shortest(steps) if found.exhausted else found, allowance.spent


def warm_up(game: Game) -> None:
    """Compile or load the kernels, so that no search's clock counts that."""
    if game.start().outcome == Outcome.NONE:
        playtest(game, steps=100)
        review(game).reflexes()
