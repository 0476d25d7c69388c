"""Evolutionary MCTS, with bridge burning and a flexible horizon.

Past its own turn, it first expects greedy play. In each round a second tree then searches for the
opponent's best reply to the favourite, and from there on every turn must face that reply too.
"""

from typing import override

from pydantic import Field

from ...games import Outcome
from .turn_toolbox import EvolvingOptions, Turn, TurnEvolution
from .turn_tree import Evaluate, TurnTree, TurnTreeOptions

_ROUNDS_SHARE = 0.98  # The rest of the budget lets the favourites face the last reply.


class Emcts(TurnEvolution):
    """Evolutionary MCTS: searches a tree of whole turns, in which each edge is a mutation."""

    class Options(TurnTreeOptions, EvolvingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        phases: int = Field(default=16, ge=1, le=10_000)
        """Bridge burning: after each such part of the budget, the best child becomes the root."""
        replies: int = Field(default=4, ge=0, le=1000)
        """With a horizon, how many times it searches for the opponent's best reply."""
        reply_share: float = Field(default=0.3, gt=0, lt=1)
        """The share of the budget for those searches."""

    @override
    def evolve(self, length: int) -> list[Turn]:
        options, evaluate = self.options, self.toolbox.evaluate
        last_plan = self.turns[0][1:] if self.turns and not self.game.sides else ()
        root = self.new_turn(length, 0, last_plan)
        if not (self.model.horizon and options.replies):
            return self._search(root, evaluate, 1.0)
        favourites, share = list[Turn](), _ROUNDS_SHARE / options.replies
        for number in range(1, options.replies + 1):
            found = self._search(root, evaluate, (number - options.reply_share) * share)
            if not found:
                break
            self._search_reply(found[0], number * share)
            if found[0] not in favourites:
                favourites.append(found[0])
            evaluate(favourites)
            root = self.toolbox.survive(favourites, 1)[0]
        return self.toolbox.survive(favourites, len(favourites))

    def _search(self, root: Turn, evaluate: Evaluate, until: float) -> list[Turn]:
        """Grow a tree until this share of the budget is used. Gives its best turns."""
        model, phases = self.model, self.options.phases
        tree = TurnTree(self.toolbox, evaluate, self.options, self.random)
        self.forget_states()
        tree.plant(root)
        phase = int(model.used * phases)
        while not model.spent and (used := model.used) < until:
            if int(used * phases) > phase:
                phase = int(used * phases)
                tree.burn_bridges()
            if not tree.grow():
                tree.plant(self.new_turn(len(root), (len(root) + 1) // 2))
        return tree.records

    def _search_reply(self, turn: Turn, until: float) -> None:
        state = self.model.state.copy()
        state.on_steps = None  # The budget has paid for these steps.
        for action in turn:
            if state.outcome == Outcome.NONE:
                state.step(action)
        if state.outcome == Outcome.NONE:
            first = self.new_turn(min(state.actions_left, self.model.horizon), 0)
            with self.model.standing_at(state):
                for reply in self._search(first, lambda turns, _: turns, until)[:1]:
                    self.expect(reply)
