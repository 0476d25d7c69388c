"""Whole turns as DEAP individuals, and the operators that OEP and EMCTS share."""

import random
from abc import abstractmethod
from array import array
from collections.abc import Sequence
from math import inf, isnan
from typing import Any, override

import numpy as np
from deap import base, tools
from pydantic import Field

from ...games.memory import Array
from ..lending import seeded
from .turn_kernels import ANY, GREEDY, answer, repair
from .turn_planner import TurnOptions, TurnPlanner

_MANY = 1 << 20  # Far more than the moves of any step.


class Turn(array):  # pyright: ignore[reportMissingTypeArgument]
    """An individual. `turn_kernels` says what its genes mean."""

    __slots__ = ("choices", "value")
    choices: Array  # How many moves there were at each gene.
    value: float


class EvolvingOptions(TurnOptions):
    horizon: int | None = Field(default=None, ge=0, le=100)
    """With two players, how many actions past its own turn it looks. By default, one turn."""
    caution: float = Field(default=0.55, ge=0, le=1)
    """How much of what is won or lost in those actions counts."""
    regrow: float = Field(default=0.6, ge=0, le=1)
    """The chance that a mutation has the rest of the turn chosen anew, greedily."""


class TurnEvolution(TurnPlanner):
    """A subclass writes `evolve`, with the operators of `toolbox`."""

    greedy = True
    """Whether repairs are greedy, or random."""

    @abstractmethod
    def evolve(self, length: int) -> list[Turn]:
        """Turns of `length` actions, the best first."""

    @override
    def prepare(self) -> None:
        super().prepare()
        horizon = self.options.horizon
        if self.game.sides:
            self.model.horizon = self.game.outlook.turn if horizon is None else horizon
        self._replies = np.full((1, self.model.horizon), GREEDY, np.int32)
        self.toolbox: Any = base.Toolbox()
        self.toolbox.register("clone", Turn, "i")
        self.toolbox.register("mutate", self._mutate)
        self.toolbox.register("repair", self._repair)
        self.toolbox.register("evaluate", self._evaluate)
        self.toolbox.register("survive", tools.selBest, fit_attr="value")

    @override
    def load_kernels(self) -> None:
        self.model.run(answer, self._replies, 0.0, 0.0, self._replies[:0], np.zeros(0))

    @override
    def plan(self, length: int) -> Sequence[Sequence[int]]:
        self._unfinished: list[Turn] = []
        self._replies = self._replies[-1:]
        with seeded(int(self.random.integers(2**63))):  # DEAP draws from the global generator.
            return self.evolve(length) or self._unfinished

    def new_turn(self, length: int, random_genes: int, start: Sequence[int] = ()) -> Turn:
        """`start`, then some random genes, and then greedy ones."""
        genes = [*start, *(ANY - random.randrange(_MANY) for _ in range(random_genes))]
        return self.toolbox.clone([*genes, *[GREEDY] * length][:length])

    def expect(self, reply: Turn) -> None:
        """For the rest of this search, value each turn against this reply as well."""
        # The newest comes first, as it is the likeliest to refute a turn.
        genes = self.new_turn(self.model.horizon, 0, reply)
        self._replies = np.array([genes, *self._replies], np.int32)

    def _mutate(self, turn: Turn, place: int | None = None, move: int | None = None) -> tuple[Turn]:
        """Change the gene at `place` to the move of this number. Either may be left to chance."""
        place = int(random.random() * len(turn)) if place is None else place
        turn[place] = ANY - (int(random.random() * _MANY) if move is None else move)
        if self.greedy and random.random() < self.options.regrow:
            turn[place + 1 :] = array("i", (GREEDY,)) * (len(turn) - place - 1)
        return (turn,)

    def _repair(self, turns: list[Turn], paired: bool = False) -> list[Turn]:
        """Legal versions of the turns that the budget pays for, less those that are not new."""
        genes = _rows(turns)
        choices, values = np.zeros_like(genes), np.empty(len(turns))
        terms = self.seen.address, self.greedy, paired, genes, choices, values
        paid, repaired = self.model.run(repair, *terms), list[Turn]()
        for row, value in enumerate(values[:paid].tolist()):
            if not isnan(value):
                repaired.append(turn := self.toolbox.clone(genes[row].tobytes()))
                turn.choices, turn.value = choices[row], value
        self._unfinished = self._unfinished or [self.toolbox.clone(genes[0].tobytes())]
        return repaired

    def _evaluate(self, turns: list[Turn], floor: float = -inf) -> list[Turn]:
        """Value repaired turns at the horizon, and return those that the budget pays for.

        Of a turn that is worth less than `floor`, only that is found out.
        """
        if not (self.model.horizon and turns):
            return turns
        values = np.array([turn.value for turn in turns])
        terms = self._replies, float(self.options.caution), floor, _rows(turns), values
        paid = self.model.run(answer, *terms)
        for turn, value in zip(turns, values.tolist(), strict=True):
            turn.value = value
        return turns[:paid]


def _rows(turns: list[Turn]) -> Array:
    return np.frombuffer(bytearray().join(turns), np.int32).reshape(len(turns), -1)
