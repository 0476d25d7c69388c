"""Searching one episode for a win, from its start and in its own future.

It is the search of `astar` and `general`. They may not know what chance will bring, but a proof
holds for one seed, so here the search plays that seed's real draws.
"""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...games import Game, Outcome
from ...games.memory import Array
from ..planners import astar, general, probes
from ..planners.budget import UNLIMITED, Budget
from ..planners.model import Model
from ..planners.search import NO_PLAN, Search

_SLICE = 20_000  # Steps between two looks at the clock and at Ctrl-C.
_WATCHING = 60  # Ticks of doing nothing, which show what moves by itself.
_MOST_NODES = 4_000_000
_FIRST_STEPS = 30_000

# One search follows another in the same memory, so each sets every term.
_PLAIN: dict[str, float] = {
    **dict.fromkeys([*general.TERMS, "striding", "shunned"], 0),
    **{"discount": 1, "horizon": 1, "foresees": True},
}
_BREADTH = _PLAIN | {"walking": 1.0}
_NOVELTY = {**_PLAIN, **general.TERMS, **general.General.PONDERING_TERMS}
_ONWARD = _PLAIN | astar.TERMS | {"discount": 1.0, "survival": 0.0, "staleness": 1e3}


@dataclass
class Allowance:
    """What is left for the searches of one level."""

    steps: float = math.inf
    deadline: float = math.inf
    """On the clock of `time.perf_counter`."""
    check: Callable[[], None] = lambda: None
    spent: int = 0

    def __bool__(self) -> bool:
        self.check()
        return self.spent < self.steps and time.perf_counter() < self.deadline


class Finding(NamedTuple):
    """The winning actions, or else those that got furthest."""

    actions: Array
    won: bool
    exhausted: bool = False
    """Whether the search ran out of new states."""
    full: bool = False
    """Whether it ran out of memory instead."""
    merit: float = -math.inf


class Solver:
    def __init__(self, game: Game, seed: int, allowance: Allowance) -> None:
        self.game, self.allowance = game, allowance
        self._start, self._model = game.start(seed), Model(game, seed)
        self._search = Search(self._model, int(min(max(allowance.steps, 1000), _MOST_NODES)))
        self._stride, self._restless = game.outlook.stride or 1, False
        if self._start.outcome == Outcome.NONE:
            self._open(_SLICE)
            self._stride = game.outlook.stride or self._model.run(probes.measure_stride) or 1
            self._restless = self._model.run(probes.wait, self._search.eyes.address, _WATCHING)[1]

    def any_win(self, persistent: bool = True) -> Finding:
        """Try several kinds of search in turn, each time for longer.

        If it is not `persistent`, it ends as soon as one of them runs out of new states.
        """
        best = Finding(NO_PLAN, self._start.outcome == Outcome.WIN)
        kinds = [*self._kinds()] if self._start.outcome == Outcome.NONE else []
        steps, full = _FIRST_STEPS + 30 * (self.game.outlook.goal or 0), False
        while kinds and self.allowance:
            for kind in kinds.copy():
                if not kinds:
                    break
                found = self._run(*kind, steps)
                if found.won:
                    return found
                full |= found.full
                if found.exhausted or found.full:
                    kinds = [each for each in kinds if persistent and each is not kind]
                best = max(best, found, key=lambda each: each.merit)
            steps *= 4
        return best._replace(exhausted=not (kinds or full))

    def _kinds(self) -> Iterator[tuple[Mapping[str, float], int]]:
        """Terms and strides. The quick ones come first, and the fine ones after."""
        stride = self._stride
        if self.game.outlook.goal is not None:
            yield _ONWARD | {"greed": 2.0, "restless": False, "broad": True}, stride + 1
            yield _ONWARD | {"greed": 1.3, "restless": True}, max(stride - 1, 1)
            yield _ONWARD | {"greed": 1.3, "restless": False, "broad": True}, 1
        else:
            yield _NOVELTY | {"walking": float(self._restless)}, stride
            yield _NOVELTY | {"walking": 1.0, "greed": 20.0, "staleness": 3.0}, stride

    def shortest(self, steps: float, shunned: int = 0) -> Finding:
        """The win that crosses the fewest cells, in a game where only the player moves."""
        terms = _PLAIN | {"walking": 1 / 1024, "striding": 1.0, "shunned": shunned}
        return Finding(NO_PLAN, False) if self._restless else self._run(terms, self._stride, steps)

    def every_state(self) -> Finding:
        """Try each action in each state, the earliest states first."""
        self._search.eyes.glance.fields["thorough"] = True
        return self._run(_BREADTH, 1, math.inf)

    def _open(self, steps: float) -> None:
        self._model.begin(self._start, Budget(calls=int(min(steps, _SLICE))))
        self._model.state.header.random = self._start.header.random

    def _run(self, terms: Mapping[str, float], stride: int, steps: float) -> Finding:
        search, allowance = self._search, self.allowance
        end = min(allowance.spent + steps, allowance.steps)
        search.memory.fields["stride"] = stride
        self._open(_SLICE)
        keys = int(min(end - allowance.spent, UNLIMITED))
        more = search.begin({"restless": self._restless, **terms}, keys, NO_PLAN)
        while more and not search.won and allowance.spent < end and allowance:
            self._open(end - allowance.spent)
            more = search.explore()
            allowance.spent += self._model.calls
        full = bool(search.memory.fields["used"] == len(search.memory.nodes))
        merit = float(search.quest["best_utility"])
        return Finding(np.array(search.plan()), search.won, not (more or full), full, merit)
