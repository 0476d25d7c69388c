"""An agent of your own: keep one plan, and try random changes to it.

evoplay eval examples/hill_climber.py:HillClimber:length=30 --level orchard --ms 2
"""

import numpy as np

from evoplay.evo.planners import Planner, Thought
from evoplay.games.settings import Settings


class HillClimber(Planner):
    """Keeps one plan, and tries random changes to it."""

    class Options(Settings):
        length: int = 20
        """The actions in the plan."""

    def prepare(self) -> None:
        self.plan = self.random.choice(self.model.moves, self.options.length)

    def choose(self) -> int:
        self.plan = np.roll(self.plan, -1)  # Its first action has been played.
        while not self.model.spent:
            plans = np.tile(self.plan, (16, 1))
            changed = self.random.random(plans.shape) < 0.2
            changed[0] = False  # The plan itself competes with its mutants.
            plans[changed] = self.random.choice(self.model.moves, changed.sum())
            values = self.model.evaluate(plans, fitness="discounted")
            if len(values):  # There are fewer than 16 once the budget runs out.
                self.plan = plans[values.argmax()]
        return self.plan[0] if self.plan[0] in self.model.moves else self.model.moves[0]

    def thoughts(self) -> list[Thought]:
        """Optional: what `watch` draws."""
        return [Thought(self.plan.tolist(), 1.0)]
