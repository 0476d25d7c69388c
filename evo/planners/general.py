"""A player for games that it has never met."""

from typing import override

import numpy as np

from . import probes
from .explorer import Explorer
from .safety import sample_risks
from .search import FrontierOptions

RISK_SHARE = 0.3  # Of each tick's budget.
RISK_DEPTH, RISK_TRIALS = 8, 3
TOLERANCE, IMPATIENCE = 0.002, 1e-4  # The extra risk that it takes, and more for each stale tick.


class General(Explorer):
    """The strongest player for unknown games: novelty search, with a check on each move's risk."""

    Options = FrontierOptions  # pyright: ignore[reportAssignmentType]

    terms = {
        "broad": True,
        "staleness": 1e5,
        "walking": 1.0,
        "greed": 5.0,
        "discount": 0.97,
        "thrift": 1.0,
        "hoarding": 0.5,
        "curiosity": 0.3,
        "survival": 1.0,
        "horizon": 20,
    }
    PONDERING_TERMS = {
        "walking": 0.0,
        "greed": 1.0,
        "discount": 0.9995,
        "curiosity": 0.0,
        "survival": 0.0,
    }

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
    def restrict(self) -> None:
        if not self.uncertain:
            return
        model = self.model
        moves = np.array(model.moves, np.int32)
        risks = np.zeros(len(moves))
        model.allow(RISK_SHARE)
        model.run(sample_risks, moves, max(self.stride, 1), RISK_DEPTH, RISK_TRIALS, risks)
        self.search.allowed[moves] = risks <= risks.min() + TOLERANCE + IMPATIENCE * self.stale
