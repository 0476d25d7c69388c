"""How `astar` and `general` spend their ticks.

Where doing nothing is harmless, they *ponder*: one search goes on from tick to tick while the
player waits. Otherwise each tick has a search of its own, which starts from the last one's plan.
"""

from collections.abc import Mapping
from typing import ClassVar, override

import numpy as np

from ...games.contract import NONE, WIN
from ...games.memory import Array
from . import probes
from .budget import UNLIMITED
from .planner import Planner, Thought
from .search import NO_PLAN, Search

_LONGEST_WAIT = 2500  # Ticks that the game is watched for, to see how long doing nothing is safe.
_CALM = 300  # It must be safe for this long.
_PATIENCE = 0.6  # The share of that time that one search may take, if nothing moves meanwhile.
_FIRST_LEAD, _LATER_LEAD = 8, 64  # If things move: how many ticks a search gets at first.
_PAUSE = 200  # Ticks between two attempts to ponder.
_BRANCHES, _LONGEST_SHOWN = 24, 150


class Explorer(Planner):
    """A subclass gives the terms of its `Quest`, and may say more about which moves to avoid."""

    terms: Mapping[str, float]
    PONDERING_TERMS: ClassVar[Mapping[str, float]] = {}
    """What differs while it ponders."""

    uncertain = False
    """Whether chance has been seen."""
    stale = 0
    """For how many ticks the player has been nowhere new."""

    @override
    def prepare(self) -> None:
        model = self.model
        self.search = Search(model, self.options.nodes)
        self.plan = self._shown = NO_PLAN
        self._winning = self._pondering = self._searched = False
        self._committed = False  # To play the plan out, with no more search.
        self._next_ponder, self._lead = 0, _FIRST_LEAD
        self._expected_calls = min(self.budget.most_calls, 20_000)
        self._measure_stride(0.1)
        model.allow(0.3)
        self.look_for_chance(trials=5)
        self._watch(0.7)
        if not self.uncertain:
            self._start_pondering(0)
            if self._pondering:
                self._ponder()

    @override
    def load_kernels(self) -> None:
        self.model.run(probes.try_plan, NO_PLAN)
        self._search_afresh()

    def look_for_chance(self, trials: int) -> None:
        """Hook: set `uncertain` if the game turns out to have chance."""

    def replan(self) -> None:
        """Spend the rest of the tick on a new `plan`."""
        self.search_from(self.plan)

    def search_from(self, plan: Array, opening: int = -1) -> None:
        """Search afresh for as long as the model allows."""
        search = self.search
        search.begin(self.terms, 4 * self._expected_calls, plan, opening=opening)
        search.explore()
        self._winning, self.plan = search.won, search.plan()

    @override
    def choose(self) -> int:
        model = self.model
        self.stale = self.stale + 1 if self.search.note_visit() else 0
        settled = self._plan_holds()
        if not (self.uncertain or self._pondering):
            model.allow(0.2)
            self.look_for_chance(trials=1)
            model.allow(1.0)
        if self.uncertain:
            settled = False
        elif not (settled or self._pondering) and model.state.tick >= self._next_ponder:
            self._next_ponder = model.state.tick + _PAUSE
            self._watch(0.6)
            if self._idle_life >= _CALM:
                self._start_pondering(self._lead)
        self._searched = self._pondering or not settled
        if self._pondering:
            self._ponder()
        elif not settled:
            self._search_afresh()
        self._shown, self.plan = self.plan, self.plan[1:]
        return int(self._shown[0]) if len(self._shown) else model.moves[0]

    def _plan_holds(self) -> bool:
        """Whether a plan that needs no more search still does what it did."""
        if self.uncertain or not len(self.plan):
            self._winning = self._committed = False
        elif self._winning:
            outcome, whole = self.model.run(probes.try_plan, self.plan)
            self._winning = outcome == WIN or not whole
        elif self._committed:
            self._committed = self.model.run(probes.try_plan, self.plan[:20])[0] == NONE
        return self._winning or self._committed

    def _measure_stride(self, share: float) -> None:
        self.model.allow(share)
        self.stride = self.game.outlook.stride or self.model.run(probes.measure_stride)
        self.search.memory.fields["stride"] = max(self.stride, 1)

    def _watch(self, share: float) -> None:
        """See what happens if the player does nothing."""
        self.model.allow(share)
        life, restless, fell = self.model.run(probes.wait, self.search.eyes.address, _LONGEST_WAIT)
        self.search.quest["restless"] = restless
        self._idle_life = 0 if fell else min(life, self.last_tick - self.model.state.tick)
        self.model.allow(1.0)

    def _start_pondering(self, lead: int) -> None:
        """Search from `lead` idle ticks ahead, or from here if waiting changes nothing."""
        terms, patience = {**self.terms, **self.PONDERING_TERMS}, lead
        if self.search.quest["restless"]:
            terms["walking"] = 1.0
        elif self._idle_life >= _CALM:
            lead, patience = 0, int(_PATIENCE * self._idle_life)
        self._lead, self._ponder_until = lead, self.model.state.tick + patience
        self.plan = NO_PLAN
        self._pondering = self.search.begin(terms, UNLIMITED, NO_PLAN, lead)

    def _ticks_to_origin(self) -> int:
        """How long the player must still wait for the state that it ponders from."""
        return self._ponder_until - self.model.state.tick if self._lead else 0

    def _ponder(self) -> None:
        search, tick = self.search, self.model.state.tick
        unfinished = search.explore()
        if unfinished and tick < self._ponder_until and not search.won:
            return
        self._pondering, self._winning = False, search.won
        waiting, longer = self._ticks_to_origin(), max(_FIRST_LEAD, 4 * self._lead)
        self._lead, self._next_ponder = _LATER_LEAD, tick + _PAUSE
        if search.won:
            idle = np.full(waiting, self.model.moves[0], np.int32)
            self.plan = np.concatenate([idle, search.plan()])
        elif search.quest["restless"] and unfinished and longer <= _PATIENCE / 2 * self._idle_life:
            self._lead, self._next_ponder = longer, tick + 1
        elif not waiting:  # Make what progress the search has found, and ponder again from there.
            self.plan = search.plan()
            if search.gains and self._idle_life >= _CALM:
                self._committed, self._next_ponder = True, tick + len(self.plan)

    def _search_afresh(self) -> None:
        model, search = self.model, self.search
        if not self.stride and model.state.tick % 8 == 0:  # The player may have been hemmed in.
            self._measure_stride(0.2)
        if model.state.tick % 16 == 0:
            model.allow(0.3)
            search.quest["restless"] |= model.run(probes.wait, search.eyes.address, 40)[1]
        model.allow(1.0)
        self._winning = self._committed = False
        self.replan()
        self._expected_calls = max(model.calls, self._expected_calls // 2)

    @override
    def thoughts(self) -> list[Thought]:
        idle = [self.model.moves[0]] * (self._ticks_to_origin() if self._pondering else 0)
        branches = self.search.branches(_BRANCHES) if self._searched else []
        return [Thought(self._shown[:_LONGEST_SHOWN].tolist(), 1.0)] + [
            Thought([*idle, *branch[:_LONGEST_SHOWN]], 0.1) for branch in branches
        ]
