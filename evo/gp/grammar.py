"""The programs that may grow, as DEAP's nodes. Nothing here is ever compiled as Python."""

import random
from collections.abc import Iterable
from typing import override

import numpy as np
from deap import gp

from ...games import Game, InputError
from ...games.memory import Array
from ...genomes.program import MAX_OUTPUTS, SIGNATURES, TERMS, Step
from ..planners import Model

UCB1 = [
    *(Step("add"), Step("input", 0), Step("multiply"), Step("constant", 0, 1.414)),
    *(Step("sqrt"), Step("divide"), Step("log"), Step("input", 4), Step("input", 3)),
]
_ARITHMETIC = [op for op, (gives, takes) in SIGNATURES.items() if gives == "number" and takes]


class _Steady(type):
    """DEAP's crossover draws from a set of types, whose order would follow their addresses."""

    @override
    def __hash__(cls) -> int:
        return sum(cls.__name__.encode())


TYPES = {kind: _Steady(kind, (), {}) for kind in ("behaviour", "condition", "number")}
_PRIMITIVES = {
    op: gp.Primitive(op, [TYPES[kind] for kind in takes], TYPES[gives])
    for op, (gives, takes) in SIGNATURES.items()
    if takes
}
_STEPS = {op: Step(op) for op in _PRIMITIVES}


class Tree(gp.PrimitiveTree):
    merit: float
    by_level: Array  # Its fitness on each.

    @classmethod
    def of(cls, steps: Iterable[Step]) -> Tree:
        return cls(
            _PRIMITIVES.get(step.op) or gp.Terminal(step, False, TYPES[SIGNATURES[step.op][0]])
            for step in steps
        )

    def steps(self) -> list[Step]:
        return [_STEPS.get(node.name) or node.value for node in self]


class Formulas:
    """Makes random parts of selection formulas."""

    outputs = 1

    def first(self) -> list[Step]:
        return UCB1

    def least(self) -> list[Step]:
        return UCB1

    def grow(self, kind: str, depth: int = 2) -> list[Step]:
        if depth and random.random() < 0.6:
            op = random.choice(_ARITHMETIC)
            parts = [self.grow(kind, depth - 1) for _ in SIGNATURES[op][1]]
            return [Step(op), *(step for part in parts for step in part)]
        if random.random() < 0.7:
            return [Step("input", random.randrange(len(TERMS)))]
        return [Step("constant", 0, _rounded(random.lognormvariate(-0.5, 1)))]

    def nudge(self, leaf: Step) -> Step:
        if leaf.op == "input":
            return self.grow("number", 0)[0]
        return leaf._replace(value=min(_rounded(leaf.value * random.lognormvariate(0, 0.5)), 1e6))

    def extend(self, steps: list[Step]) -> list[Step]:
        return [Step(random.choice(("add", "multiply"))), *self.grow("number"), *steps]


class Behaviours:
    """Makes random parts of behaviour trees for `game`."""

    def __init__(self, game: Game) -> None:
        self.outputs, self._inputs = len(game.outputs), game.inputs
        if self.outputs > MAX_OUTPUTS:
            raise InputError(
                f"{game.spec.name} has {self.outputs} outputs, and a program can have "
                f"{MAX_OUTPUTS}. Try `cma` or `neat`."
            )
        self._presses = _presses(game)
        weights = game.inputs.appeal(0.6)
        cells, extras = np.split(weights, [game.inputs.cells])
        extras *= max(cells.sum(), 1) / max(len(extras), 1) * min(len(extras) / 12, 2)
        self._appeal = np.cumsum(weights).tolist()

    def first(self) -> list[Step]:
        steps = self.grow("behaviour")
        for _ in range(random.randint(1, 4)):
            steps = self.extend(steps)
        return steps

    def least(self) -> list[Step]:
        return [Step("press", random.choice(self._presses))]

    def grow(self, kind: str) -> list[Step]:
        if kind == "condition":
            return [self._condition()]
        steps = self.least()
        while random.random() < 0.5:
            steps = [Step("sequence"), self._condition(), *steps]
        return steps

    def _condition(self) -> Step:
        [number] = random.choices(range(len(self._appeal)), cum_weights=self._appeal)
        op = random.choice(("above", "below"))
        if number < self._inputs.cells:  # Mostly: is something there, or is nothing?
            return Step(op, number, random.choice((0, 0 if op == "above" else 0.5)))
        return Step(op, number, random.choice((0, round(random.uniform(-1, 1), 2))))

    def nudge(self, leaf: Step) -> Step:
        if leaf.op == "press":
            return self.least()[0]
        if leaf.number >= self._inputs.cells and random.random() < 0.7:
            return leaf._replace(value=round(leaf.value + random.gauss(0, 0.2), 2))
        return self._condition()

    def extend(self, steps: list[Step]) -> list[Step]:
        """Put a new rule before `steps`, or else a condition."""
        guard = [Step("sequence"), self._condition()]
        if random.random() < 0.25:
            return [*guard, *steps]
        return [Step("selector"), *guard, *self.grow("behaviour"), *steps]


def _presses(game: Game) -> list[int]:
    """The masks of outputs that a leaf may press: those of the game's useful moves, if it says."""
    if game.outlook.steady and game.copyable:
        names = [game.actions[move] for move in Model(game, 0).moves_in(game.start())]
        bits = {name: 1 << place for place, name in enumerate(game.outputs)}
        return sorted({sum(bits.get(part, 0) for part in name.split("+")) for name in names})
    # Where each output is an action, pressing none would only be the first in disguise.
    singles = [1 << place for place in range(len(game.outputs))]
    return singles if len(game.actions) == len(game.outputs) > 1 else [0, *singles]


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
