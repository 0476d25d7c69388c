"""The tree of Evolutionary MCTS. A node is a whole turn, and an edge is one mutation."""

import math
from operator import attrgetter
from typing import Any, Literal, cast

import numpy as np
from pydantic import Field

from ...games.settings import Settings
from .turn_evolution import Evaluate
from .turn_toolbox import Turn

_value = attrgetter("value")


class TurnTreeOptions(Settings):
    exploration: float = Field(default=0.0, ge=0, le=1000)
    """UCB1's constant, in the units of the weights."""
    backup: Literal["max", "mean"] = "max"
    """Whether a node is worth the best of the turns below it, or their mean."""
    batch: int = Field(default=16, ge=1, le=10_000)
    """How many mutations each descent tries."""


class _Node:
    __slots__ = ("children", "turn", "untried", "value", "visits")

    def __init__(self, turn: Turn) -> None:
        self.turn, self.value, self.visits = turn, turn.value, 1
        self.children: list[_Node] = []
        self.untried: list[int] | None = None  # Each is move * length + place. Listed when needed.


class TurnTree:
    """Grows by the operators of `toolbox`. `evaluate` values repaired turns."""

    def __init__(
        self, toolbox: Any, evaluate: Evaluate, options: TurnTreeOptions, dice: np.random.Generator
    ) -> None:
        self._toolbox, self._evaluate, self._options, self._dice = toolbox, evaluate, options, dice
        self._root: _Node | None = None
        self.records: list[Turn] = []
        """Each turn that was once the best, the latest first. The root may have moved on."""

    def plant(self, turn: Turn) -> None:
        """Start again from this turn."""
        self._root = next(iter(self._nodes([turn], -math.inf)), None)

    def burn_bridges(self) -> None:
        """Make the best child the root, even if it is worse, and drop its siblings."""
        if self._root and self._root.children:
            self._root = max(self._root.children, key=_value)

    def grow(self) -> bool:
        """Descend to a node with untried mutations, and try some. False if there is none."""
        path = [self._root] if self._root else []
        while path and not self._untried(path[-1]):
            if path[-1].children:
                path.append(self._select(path[-1]))
            elif (dead := path.pop()) is not self._root:  # Its mutants were all met elsewhere.
                path[-1].children.remove(dead)
        if not path:
            return False
        node, toolbox, mutants = path[-1], self._toolbox, list[Turn]()
        untried = self._untried(node)
        for _ in range(min(self._options.batch, len(untried))):
            move, place = divmod(untried.pop(), len(node.turn))
            mutants += toolbox.mutate(toolbox.clone(node.turn), place, move)
        # Without exploration, nothing but the best child matters.
        picky = self._options.backup == "max" and not self._options.exploration
        floor = max(map(_value, node.children), default=-math.inf) if picky else -math.inf
        if children := self._nodes(mutants, floor):
            node.children += children
            self._back_up(path, [*map(_value, children)])
        return True

    def _nodes(self, turns: list[Turn], floor: float) -> list[_Node]:
        turns = self._evaluate(self._toolbox.repair(turns), floor)
        for turn in turns:
            if not self.records or turn.value > self.records[0].value:
                self.records.insert(0, turn)
        return [*map(_Node, turns)]

    def _untried(self, node: _Node) -> list[int]:
        if (untried := node.untried) is None:
            choices = node.turn.choices
            mutations = np.flatnonzero(np.arange(choices.max())[:, None] < choices)
            untried = node.untried = mutations[self._dice.permutation(len(mutations))].tolist()
        return cast(list[int], untried)

    def _select(self, node: _Node) -> _Node:
        bonus = self._options.exploration * math.sqrt(math.log(node.visits))
        return max(node.children, key=lambda child: child.value + bonus / math.sqrt(child.visits))

    def _back_up(self, path: list[_Node], values: list[float]) -> None:
        for node in path:
            node.visits += len(values)
            if self._options.backup == "max":
                node.value = max(node.value, *values)
            else:
                node.value += (sum(values) - len(values) * node.value) / node.visits
