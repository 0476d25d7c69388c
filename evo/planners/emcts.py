"""Evolutionary MCTS, with bridge burning."""

from typing import override

from pydantic import Field

from .turn_evolution import Evaluate, EvolvingOptions, TurnEvolution
from .turn_toolbox import Turn
from .turn_tree import TurnTree, TurnTreeOptions


class Emcts(TurnEvolution):
    """Evolutionary MCTS: searches a tree of whole turns, in which each edge is a mutation."""

    class Options(TurnTreeOptions, EvolvingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        phases: int = Field(default=24, ge=1, le=10_000)
        """Bridge burning: after each such part of the budget, the best child becomes the root."""

    @override
    def inherited(self) -> list[list[int]]:
        return [] if self.game.sides else [list(turn[1:]) for turn in self.turns[:1]]

    @override
    def evolve(
        self, length: int, starts: list[Turn], evaluate: Evaluate, until: float
    ) -> list[Turn]:
        model, phases = self.model, self.options.phases
        tree = TurnTree(self.toolbox, evaluate, self.options, self.random)
        tree.plant(starts[0] if starts else self.toolbox.individual(length))
        phase = int(model.used * phases)
        while not model.spent and (used := model.used) < until:
            if int(used * phases) > phase:
                phase = int(used * phases)
                tree.burn_bridges()
            if not tree.grow():
                tree.plant(self.toolbox.individual(length, random_genes=(length + 1) // 2))
        return tree.records
