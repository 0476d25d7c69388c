"""The N-tuple bandit evolutionary algorithm, after Lucas, Liu and Perez-Liebana, 2018."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, product

import numpy as np

from ...games.memory import Array

_NEIGHBOURS, _EXPLORATION = 50, 1.0
_MOST_POINTS = 1 << 16


class Ntbea:
    """Seeks the best combination of choices under noise. Choice i has `counts[i]` options.

    It keeps the mean merit of every option, pair of options and whole combination that it has met.
    """

    def __init__(self, counts: Sequence[int], start: Sequence[int]) -> None:
        self._counts, self._point = np.array(counts, np.int64), np.array(start, np.int64)
        every = range(len(counts))
        tuples = [*combinations(every, 1), *combinations(every, 2)]
        if len(counts) > 2 and math.prod(counts) <= _MOST_POINTS:
            tuples.append(tuple(every))
        # A point's cells in the tables are `point @ strides + offsets`, one for each tuple.
        self._strides = np.zeros((len(counts), len(tuples)), np.int64)
        sizes = np.ones(len(tuples), np.int64)
        for column, members in enumerate(tuples):
            for member in members:
                self._strides[member, column] = sizes[column]
                sizes[column] *= counts[member]
        self._offsets = np.cumsum(sizes) - sizes
        self._visits, self._totals = np.zeros((2, sizes.sum()))

    def _cells(self, points: Array) -> Array:
        return points @ self._strides + self._offsets

    def _means(self, cells: Array) -> Array:
        return self._totals[cells] / self._visits[cells].clip(1)

    def propose(self, count: int, dice: np.random.Generator) -> Array:
        """Points to try. Each is the last one's most promising neighbour."""
        points, visits, size = [self._point], self._visits.copy(), len(self._counts)
        while len(points) <= count:
            changed = dice.random((_NEIGHBOURS, size)) * size < 1
            near = np.where(changed, dice.integers(self._counts, size=changed.shape), points[-1])
            cells = self._cells(near)
            doubt = np.sqrt(np.log(2 + visits.sum()) / (visits[cells] + 0.01))
            best = (self._means(cells) + _EXPLORATION * doubt).sum(axis=1).argmax()
            visits[cells[best]] += 1  # As if it had been tried, so that the next one differs.
            points.append(near[best])
        return np.array(points[1:])

    def tell(self, points: Array, merit: Array) -> None:
        """Merit is judged within its own batch, whose points met the same luck."""
        cells, scores = self._cells(points), (merit - merit.mean()) / (merit.std() or 1)
        self._visits, self._totals = self._visits.copy(), self._totals.copy()
        np.add.at(self._visits, cells, 1)
        np.add.at(self._totals, cells, scores[:, None])
        self._point = points[-1]

    def recommend(self) -> Array:
        """The point whose tuples have the best means, which is not that of the best sample."""
        point, size = self._point, len(self._counts)
        for _, place in product(range(3), range(size)):
            options = np.tile(point, (self._counts[place], 1))
            options[:, place] = range(len(options))
            cells = self._cells(options)
            # A mean of a few samples is mostly luck, so each is drawn towards 0.
            point = options[(self._totals[cells] / (self._visits[cells] + 10)).sum(axis=1).argmax()]
        return point

    def save(self) -> dict[str, Array]:
        return {"tuples": np.array([self._visits, self._totals]), "point": self._point}

    def restore(self, saved: Mapping[str, Array]) -> None:
        self._visits, self._totals = saved["tuples"].astype(float).reshape(2, len(self._visits))
        self._point = saved["point"].astype(np.int64).reshape(len(self._counts)) % self._counts
