"""Whole turns as DEAP individuals, and the operators that OEP and EMCTS share."""

import random
from array import array
from collections.abc import Sequence
from math import inf, isnan
from typing import Any

import numpy as np
from deap import base, tools

from ...games.memory import Address, Array
from .model import Model
from .turn_kernels import ANY, GREEDY, answer, repair

_MANY = 1 << 20  # Far more than the moves of any step.


class Turn(array):  # pyright: ignore[reportMissingTypeArgument]
    """An individual. `turn_kernels` says what its genes mean."""

    __slots__ = ("choices", "value")
    choices: Array  # How many moves there were at each gene.
    value: float


class TurnToolbox:
    """The operators in `toolbox`, and what they remember in one decision.

    `seen` is a `Tally` of states, and `greedy` says whether repairs are greedy or random.
    """

    first_try: list[Turn]
    """The first turn, as far as it was repaired. A tiny budget gives nothing better."""

    def __init__(
        self, model: Model, seen: Address, greedy: bool, regrow: float, caution: float
    ) -> None:
        self._model, self._seen, self._greedy = model, seen, greedy
        self._regrow, self._caution = regrow * greedy, float(caution)
        self.toolbox: Any = base.Toolbox()
        self.toolbox.register("clone", Turn, "i")
        self.toolbox.register("individual", self._individual)
        self.toolbox.register("mutate", self._mutate)
        self.toolbox.register("repair", self._repair)
        self.toolbox.register("evaluate", self._evaluate)
        self.toolbox.register("survive", tools.selBest, fit_attr="value")
        self.reset()

    def reset(self) -> None:
        self.first_try, self._replies = [], np.full((1, self._model.horizon), GREEDY, np.int32)

    def load_kernels(self) -> None:
        self._model.run(answer, self._replies, 0.0, 0.0, self._replies[:0], np.zeros(0))

    def expect(self, reply: Turn) -> None:
        """From now on, value each turn against this reply as well."""
        # The newest comes first, as it is the likeliest to refute a turn.
        genes = self._individual(self._model.horizon, reply)
        self._replies = np.array([genes, *self._replies], np.int32)

    def _individual(self, length: int, start: Sequence[int] = (), random_genes: int = 0) -> Turn:
        """`start`, then some random genes, and then greedy ones."""
        genes = [*start, *(ANY - int(random.random() * _MANY) for _ in range(random_genes))]
        return self.toolbox.clone([*genes, *[GREEDY] * length][:length])

    def _mutate(self, turn: Turn, place: int | None = None, move: int | None = None) -> tuple[Turn]:
        """Change the gene at `place` to the move of this number. Either may be left to chance."""
        place = int(random.random() * len(turn)) if place is None else place
        turn[place] = ANY - (int(random.random() * _MANY) if move is None else move)
        if random.random() < self._regrow:
            turn[place + 1 :] = array("i", (GREEDY,)) * (len(turn) - place - 1)
        return (turn,)

    def _repair(self, turns: Sequence[Turn], paired: bool = False) -> list[Turn]:
        """Legal versions of the turns that the budget pays for, less those that are not new."""
        genes = _rows(turns)
        choices, values = np.zeros_like(genes), np.empty(len(turns))
        terms = self._seen, self._greedy, paired, genes, choices, values
        paid, repaired = self._model.run(repair, *terms), list[Turn]()
        for row, value in enumerate(values[:paid].tolist()):
            if not isnan(value):
                repaired.append(turn := self.toolbox.clone(genes[row].tobytes()))
                turn.choices, turn.value = choices[row], value
        self.first_try = self.first_try or [self.toolbox.clone(genes[0].tobytes())]
        return repaired

    def _evaluate(self, turns: list[Turn], floor: float = -inf) -> list[Turn]:
        """Value repaired turns at the horizon, and return those that the budget pays for.

        Of a turn that is worth less than `floor`, only that is found out.
        """
        if not (self._model.horizon and turns):
            return turns
        values = np.array([turn.value for turn in turns])
        paid = self._model.run(answer, self._replies, self._caution, floor, _rows(turns), values)
        for turn, value in zip(turns, values.tolist(), strict=True):
            turn.value = value
        return turns[:paid]


def _rows(turns: Sequence[Turn]) -> Array:
    return np.frombuffer(bytearray().join(turns), np.int32).reshape(len(turns), -1)
