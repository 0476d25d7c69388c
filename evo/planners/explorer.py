"""How `astar` and `general` spend their ticks.

Where doing nothing is harmless, they *ponder*: one search goes on from tick to tick while the player
waits. Otherwise each tick has a search of its own, which starts from the last one's plan.
"""

from typing import Any, ClassVar, override

import numpy as np
from pydantic import Field

from ...games.contract import NONE, WIN
from ...games.memory import Array, Pinned
from ...games.settings import Settings
from . import exploration, probes
from .budget import UNLIMITED
from .exploration import Quest
from .frontier import SearchMemory
from .planner import Planner, Thought
from .sight import Eyes
from .tally import tally_over

NO_PLAN = np.empty(0, np.int32)
_LONGEST_WAIT = 2500  # Ticks that the game is watched for, to see how long doing nothing is safe.
_CALM = 300  # It must be safe for this long.
_FIRST_LEAD = 8


class FrontierOptions(Settings):
    nodes: int = Field(default=2_000_000, ge=1000, le=50_000_000)
    """The most nodes in one search, which then ends. Each takes about 90 bytes."""


class Explorer(Planner):
    """A subclass gives the terms of its `Quest`, and may say more about which moves to avoid."""

    TERMS: ClassVar[dict[str, Any]]
    PONDERING_TERMS: ClassVar[dict[str, Any]]
    """What differs while it ponders."""

    uncertain = False
    """Whether chance has been seen."""

    @override
    def prepare(self) -> None:
        game, model = self.game, self.model
        self.eyes, self.memory = Eyes(game), SearchMemory(game, self.options.nodes)
        self.allowed, self._visits = (
            np.ones(len(game.actions), np.int32),
            np.zeros(1 << 15, np.int64),
        )
        self._quest = Pinned(
            Quest,
            frontier=self.memory.address,
            sight=self.eyes.address,
            pace=game.outlook.pace,
            travelling=game.outlook.goal is not None,
            allowed=self.allowed,
            visits=tally_over(self._visits),
        )
        self.quest = self._quest.fields
        self.plan, self.winning = NO_PLAN, False
        self._committed = False  # To play the plan out, with no more search.
        self._pondering = False
        self._lead = 0
        self._expected_calls = min(self.budget.most_calls, 20_000)
        model.allow(0.1)
        self.stride = game.outlook.stride or model.run(probes.measure_stride)
        self.memory.fields["stride"] = max(self.stride, 1)
        model.allow(0.3)
        self.look_for_chance(trials=5)
        self._watch(0.7)
        self._next_ponder = 0
        model.allow(1.0)
        if not self.uncertain and self._start_pondering(0):
            self._ponder()

    def terms(self) -> dict[str, Any]:
        return self.TERMS

    def look_for_chance(self, trials: int) -> None:
        """Hook: set `uncertain` if the game turns out to have chance."""

    def restrict(self) -> None:
        """Hook: clear `allowed` for the moves that are too risky."""

    def _watch(self, share: float) -> None:
        """See what happens if the player does nothing."""
        self.model.allow(share)
        life, self.quest["restless"], fell = self.model.run(
            probes.wait, self.eyes.address, _LONGEST_WAIT
        )
        self._idle_life = 0 if fell else life
        self.model.allow(1.0)

    def _set_terms(self, terms: dict[str, Any]) -> None:
        for name, value in terms.items():
            self.quest[name] = value

    def _start_pondering(self, lead: int) -> bool:
        """Begin a search from `lead` idle ticks ahead. If nothing moves, waiting changes nothing."""
        tick, still = self.model.state.tick, not self.quest["restless"]
        if self._idle_life < _CALM and lead:
            return False
        self._set_terms(self.terms() | self.PONDERING_TERMS | ({} if still else {"walking": 1.0}))
        self.allowed[:] = 1
        patience = int(0.6 * self._idle_life) if still and self._idle_life >= _CALM else lead
        self._lead, self._ponder_until = (0 if still else lead), tick + patience
        self._pondering = self.model.run(
            exploration.begin, self._quest.address, self._lead, NO_PLAN, UNLIMITED
        )
        return self._pondering

    def _ponder(self) -> None:
        unfinished = self.model.run(exploration.explore, self._quest.address)
        tick, quest = self.model.state.tick, self.quest
        if quest["won"]:
            waiting = self._ponder_until - tick if quest["restless"] else 0
            idle = np.full(waiting, self.model.moves[0], np.int32)
            self.plan, self.winning = (
                np.concatenate([idle, self.memory.plan_to(quest["won"])]),
                True,
            )
            self._pondering = False
        elif not unfinished or tick >= self._ponder_until:
            self._pondering = False
            self._give_up(unfinished)

    def _give_up(self, unfinished: bool) -> None:
        """Ponder again for longer, or else make what progress the search has found."""
        tick, best = self.model.state.tick, int(self.quest["best"])
        self._next_lead = max(_FIRST_LEAD, 4 * self._lead)
        if self.quest["restless"] and unfinished and self._next_lead <= 0.3 * self._idle_life:
            self._next_ponder = tick + 1
            return
        self._next_lead, self._next_ponder = 64, tick + 200
        if tick >= self._ponder_until or not self.quest["restless"]:
            self.plan = self.memory.plan_to(best)
            if self.memory.nodes[best]["peak"] > 0 and self._idle_life >= _CALM:
                self._committed, self._next_ponder = True, tick + len(self.plan)

    @override
    def choose(self) -> int:
        model = self.model
        visits = model.run(exploration.note_visit, self._quest.address)
        self.stale = 0 if visits == 0 else getattr(self, "stale", 0) + 1
        if self.winning and not self.uncertain:
            outcome, whole = model.run(probes.try_plan, self.plan)
            self.winning = len(self.plan) > 0 and (outcome == WIN or not whole)
        elif self._committed:
            self._committed = (
                len(self.plan) > 0 and model.run(probes.try_plan, self.plan[:20])[0] == NONE
            )
        if not self.uncertain and not self._pondering:
            model.allow(0.2)
            self.look_for_chance(trials=1)
            model.allow(1.0)
        settled = (self.winning or self._committed) and not self.uncertain
        if (
            not (settled or self._pondering or self.uncertain)
            and model.state.tick >= self._next_ponder
        ):
            self._next_ponder = model.state.tick + 200
            self._watch(0.6)
            self._start_pondering(getattr(self, "_next_lead", 8))
        if self._pondering:
            self.plan = NO_PLAN
            self._ponder()
        elif not settled:
            self._search_afresh()
        action, self._shown = (int(self.plan[0]) if len(self.plan) else self.fallback()), self.plan
        self.plan = self.plan[1:]
        return action

    def fallback(self) -> int:
        return next((each for each in self.model.moves if self.allowed[each]), self.model.moves[0])

    def _search_afresh(self) -> None:
        model, quest = self.model, self.quest
        self._set_terms(self.terms())
        if not self.stride:
            model.allow(0.2)
            self.stride = model.run(probes.measure_stride)
            self.memory.fields["stride"] = max(self.stride, 1)
        if model.state.tick % 16 == 0:
            model.allow(0.3)
            quest["restless"] |= model.run(probes.wait, self.eyes.address, 40)[1]
        self.allowed[:] = 1
        self.restrict()
        model.allow(1.0)
        model.run(exploration.begin, self._quest.address, 0, self.plan, 4 * self._expected_calls)
        model.run(exploration.explore, self._quest.address)
        self._expected_calls = max(model.calls, self._expected_calls // 2)
        self.winning, self._committed = bool(quest["won"]), False
        self.plan = self.memory.plan_to(quest["won"] or quest["best"])

    @override
    def thoughts(self) -> list[Thought]:
        return [Thought(self._shown.tolist(), 1.0)]
