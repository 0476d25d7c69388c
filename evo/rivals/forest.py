"""The index of a case base: decision trees that sort similar observations into the same case.

A tree asks about whatever best tells the outcomes apart, so it learns what "similar" should mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

import numpy as np

from ...games.compiling import entry
from ...games.memory import Array

LEAF = 255  # In place of a feature.
_FEWEST = 24  # Observations in a case.
_ROWS, _FEATURES = 0.5, 0.3  # The shares that each tree, and each question, may draw on.


class Forest:
    """`questions` has a row of features and a row of thresholds, with the nodes breadth first.

    `cases` has a row for each leaf: the mean outcomes of its observations, in percent.
    Raises `ValueError` unless every search ends at a case, and reads only `width` features.
    """

    def __init__(self, questions: Array, cases: Array, width: int) -> None:
        if any(each.dtype != np.uint8 or each.ndim != 2 for each in (questions, cases)):
            raise ValueError("its index does not hold tables of bytes")
        self.questions, self.cases = np.ascontiguousarray(questions), np.ascontiguousarray(cases)
        features, _ = questions
        asks = features != LEAF
        self._trees = len(asks) - 2 * int(asks.sum())
        # A question leads to this node, or above its threshold to the next. A leaf leads to a case.
        self._next = np.where(asks, self._trees + 2 * np.cumsum(asks) - 2, np.cumsum(~asks) - 1)
        is_whole = self._trees > 0 and len(cases) == (~asks).sum() and cases.max() <= 100
        leads_on = self._next[asks] > np.flatnonzero(asks)
        if not (is_whole and leads_on.all() and (features[asks] < width).all()):
            raise ValueError("its index is broken")

    def retrieve(self, observations: Array) -> Array:
        """For each row of bytes, the mean outcomes of the cases that it finds, from 0 to 1."""
        return _retrieve(self._trees, self.questions, self._next, self.cases, observations)


@dataclass
class _Node:
    rows: Array
    question: tuple[int, int] = (LEAF, 0)
    children: Sequence[_Node] = ()


def grow(
    observations: Array, outcomes: Array, trees: int, leaves: int, dice: np.random.Generator
) -> Forest:
    """`outcomes` run from 0 to 1. Each tree splits where that gains most, until it has `leaves`."""
    observations = np.ascontiguousarray(observations, np.uint8)
    targets = np.ascontiguousarray(outcomes, np.float32)
    nodes = [_tree(observations, targets, leaves, dice) for _ in range(trees)]
    for node in nodes:
        nodes.extend(node.children)
    cases = [100 * targets[node.rows].mean(axis=0) for node in nodes if not node.children]
    questions = np.array([node.question for node in nodes], np.uint8).T
    return Forest(questions, np.rint(cases).astype(np.uint8), observations.shape[1])


def _tree(observations: Array, targets: Array, leaves: int, dice: np.random.Generator) -> _Node:
    frontier: list[tuple[float, int, tuple[int, int], _Node]] = []
    ties = count()

    def opened(rows: Array) -> _Node:
        features = np.flatnonzero(dice.random(observations.shape[1]) < _FEATURES)
        gain, feature, threshold = _best_split(observations, targets, rows, features)
        heappush(frontier, (-gain, next(ties), (feature, threshold), node := _Node(rows)))
        return node

    root = opened(np.sort(dice.permutation(len(targets))[: 1 + int(_ROWS * len(targets))]))
    while len(frontier) < leaves and frontier[0][0] < 0:
        _, _, (feature, threshold), node = heappop(frontier)
        above = observations[node.rows, feature] > threshold
        node.children = opened(node.rows[~above]), opened(node.rows[above])
        node.question, node.rows = (feature, threshold), np.empty(0)
    return root


@entry
def _best_split(
    observations: Array, targets: Array, rows: Array, features: Array
) -> tuple[float, int, int]:
    """The most squared error that one question removes, with its feature and threshold."""
    width = targets.shape[1]
    sums = np.zeros((len(features), 256, width), np.float32)
    counts, total = np.zeros((len(features), 256), np.int64), np.zeros(width)
    for row in rows:
        for column in range(width):
            total[column] += targets[row, column]
        for place in range(len(features)):
            value = observations[row, features[place]]
            counts[place, value] += 1
            for column in range(width):
                sums[place, value, column] += targets[row, column]
    best, below = (0.0, 0, 0), np.zeros(width)
    for place in range(len(features)):
        below[:], taken = 0, 0
        for value in range(256):
            if counts[place, value] == 0:
                continue
            taken, spread = taken + counts[place, value], 0.0
            for column in range(width):
                below[column] += sums[place, value, column]
                spread += (below[column] - total[column] * taken / len(rows)) ** 2
            if _FEWEST <= taken <= len(rows) - _FEWEST:
                gain = spread * len(rows) / (taken * (len(rows) - taken))
                if gain > max(best[0], 1e-3):
                    best = gain, features[place], value
    return best


@entry
def _retrieve(
    trees: int, questions: Array, following: Array, cases: Array, observations: Array
) -> Array:
    means = np.zeros((len(observations), cases.shape[1]))
    for tree in range(trees):
        for row in range(len(observations)):
            node = tree
            while questions[0, node] != LEAF:
                is_above = observations[row, questions[0, node]] > questions[1, node]
                node = following[node] + is_above
            for column in range(cases.shape[1]):
                means[row, column] += cases[following[node], column]
    return means / (100 * trees)
