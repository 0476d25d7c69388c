"""A player for games that it has never met.

It plans in one sampled future. That is exact in a game without chance. Otherwise the plan trusts to
luck, so its first move is vetted in many other futures before it is played.
"""

import math
from typing import override

import numpy as np

from . import probes
from .explorer import Explorer
from .rhea import Rhea
from .safety import vet
from .search import FrontierOptions

TERMS = {
    "broad": True,
    "staleness": 1e5,
    "walking": 1.0,
    "greed": 5.0,
    "discount": 0.97,
    "thrift": 1.0,
    "hoarding": 0.5,
    "curiosity": 0.3,
    "survival": 2.0,
    "horizon": 50,
    "fear": 0.3,
}
SEARCH_SHARE, VETTING_SHARE = 0.55, 0.9  # Of a tick's budget, when each stage ends.
TOLERANCE = 0.002  # The extra risk that the favourite move may have.
IMPATIENCE, BOREDOM = 1e-4, 1e-5  # More for each stale tick, if its plan gains and if it does not.
THRIFT_HALF_LIFE = 40  # Ticks without a new best score. Some games are won by spending points.


class General(Explorer):
    """The strongest player for unknown games: novelty search, with a check on each move's risk."""

    Options = FrontierOptions  # pyright: ignore[reportAssignmentType]

    bears_opponent = False

    PONDERING_TERMS = {
        "walking": 0.0,
        "greed": 1.0,
        "discount": 0.9995,
        "curiosity": 0.0,
        "survival": 0.0,
        "fear": 0.0,
    }

    @override
    def prepare(self) -> None:
        self.terms, self._record, self._record_tick = TERMS, -math.inf, 0
        super().prepare()
        # Novelty needs something to tell states apart by. Without it, evolving plans does better.
        self._evolver = None
        if not (self.game.outlook.types or self.stride) and self.search.quest["restless"]:
            self._evolver = Rhea(self.game, seed=int(self.random.integers(2**63)))
            self._evolver.model = self.model
            self._evolver.prepare()

    @override
    def load_kernels(self) -> None:
        self.uncertain = True
        super().load_kernels()

    @override
    def look_for_chance(self, trials: int) -> None:
        eyes = self.search.eyes.address
        for _ in range(trials):
            if not self.uncertain:
                self.uncertain = self.model.run(probes.has_chance, eyes, self.plan, 40)

    @override
    def replan(self) -> None:
        model, search, old = self.model, self.search, self.plan
        if self._evolver:
            self._evolver.think()
            self.plan = np.array([self._evolver.choose()], np.int32)
            return
        head = model.state.header
        if head.progress > self._record:
            self._record, self._record_tick = head.progress, head.tick
        thrift = 0.5 ** ((head.tick - self._record_tick) / THRIFT_HALF_LIFE)
        self.terms = TERMS | {"thrift": thrift, "fear": TERMS["fear"] * self.uncertain}
        if not self.uncertain:
            self.search_from(old)
            return
        search.eyes.fields["appetite"] = 1.0
        model.allow(SEARCH_SHARE)
        self.search_from(old)
        model.allow(VETTING_SHARE)
        safest = self._safest_move()
        model.allow(1.0)
        if self.plan[:1].tolist() != [safest]:
            self.search_from(old, opening=safest)
            self.plan = self.plan if len(self.plan) else np.array([safest], np.int32)
        elif not search.won:
            search.explore()
            self.plan = better if (better := search.plan())[0] == safest else self.plan

    def _safest_move(self) -> int:
        """The move of the best plan, unless another is clearly safer."""
        search, favourite = self.search, self.plan[0] if len(self.plan) else -1
        moves = sorted(self.model.moves, key=lambda one: (one != favourite, -search.prospects[one]))
        tolerance = TOLERANCE + self.stale * (IMPATIENCE if search.won or search.gains else BOREDOM)
        handicaps = tolerance * np.sqrt(np.arange(len(moves)))
        return moves[self.model.run(vet, np.array(moves), handicaps, max(self.stride, 1))]
