"""The base of OEP and EMCTS: evolving a turn against the replies that it may meet.

Past its own turn, a planner first expects greedy play. In each round it then evolves the opponent's
best reply to its favourite, and from there on every turn must face that reply too.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import override

from pydantic import Field

from ...games import Outcome
from ..lending import seeded
from .turn_planner import TurnOptions, TurnPlanner
from .turn_toolbox import Turn, TurnToolbox

type Evaluate = Callable[[list[Turn], float], list[Turn]]

_ROUNDS_SHARE = 0.98  # The rest of the budget lets the favourites face the last reply.


class EvolvingOptions(TurnOptions):
    regrow: float = Field(default=0.6, ge=0, le=1)
    """The chance that a mutation has the rest of the turn chosen anew, greedily."""
    horizon: int | None = Field(default=None, ge=0, le=100)
    """With two players, how many actions past its own turn it looks. By default, one turn."""
    caution: float = Field(default=0.65, ge=0, le=1)
    """How much of what is won or lost in those actions counts."""
    replies: int = Field(default=4, ge=0, le=1000)
    """With a horizon, how many times it searches for the opponent's best reply."""
    reply_share: float = Field(default=0.3, gt=0, lt=1)
    """The share of the budget for those searches."""


class TurnEvolution(TurnPlanner):
    """A subclass writes `evolve`, with the operators of `toolbox`."""

    greedy = True
    """Whether repairs are greedy, or random."""

    @abstractmethod
    def evolve(
        self, length: int, starts: list[Turn], evaluate: Evaluate, until: float
    ) -> list[Turn]:
        """Search on from `starts` until this share of the budget is used. Gives the best first."""

    @abstractmethod
    def inherited(self) -> list[list[int]]:
        """The beginnings of turns that are worth keeping from the last decision."""

    @override
    def prepare(self) -> None:
        super().prepare()
        self.model.look_past_turn(self.options.horizon)
        terms = self.greedy, self.options.regrow, self.options.caution
        self._operators = TurnToolbox(self.model, self.seen.address, *terms)
        self.toolbox = self._operators.toolbox

    @override
    def load_kernels(self) -> None:
        self._operators.load_kernels()

    @override
    def plan(self, length: int) -> Sequence[Sequence[int]]:
        self._operators.reset()
        with seeded(int(self.random.integers(2**63))):  # DEAP draws from the global generator.
            starts = [self.toolbox.individual(length, start) for start in self.inherited()]
            if self.model.horizon and self.options.replies:
                turns = self._in_rounds(length, starts)
            else:
                turns = self.evolve(length, starts, self.toolbox.evaluate, 1.0)
        return turns or self._operators.first_try

    def _in_rounds(self, length: int, starts: list[Turn]) -> list[Turn]:
        options, toolbox = self.options, self.toolbox
        favourites, share = list[Turn](), _ROUNDS_SHARE / options.replies
        for number in range(1, options.replies + 1):
            self.forget_states()  # A new reply may change what any of them is worth.
            until = (number - options.reply_share) * share
            if not (found := self.evolve(length, starts, toolbox.evaluate, until)):
                break
            self._search_reply(found[0], number * share)
            if found[0] not in favourites:
                favourites.append(found[0])
            toolbox.evaluate(favourites)
            favourites = toolbox.survive(favourites, len(favourites))
            starts = favourites + found[1:]
        return starts if favourites else []

    def _search_reply(self, turn: Turn, until: float) -> None:
        state = self.model.state.copy()
        state.on_steps = None  # The budget has paid for these steps.
        for action in turn:
            if state.outcome == Outcome.NONE:
                state.step(action)
        if state.outcome == Outcome.NONE:
            length = min(state.actions_left, self.model.horizon)
            with self.model.standing_at(state):
                for reply in self.evolve(length, [], lambda turns, _: turns, until)[:1]:
                    self._operators.expect(reply)
