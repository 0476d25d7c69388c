"""What selection goes by: fitness, novelty, or fitness against size."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from deap import base, tools

from ..games.contract import WIN
from ..games.memory import Array
from ..genomes.episodes import mean_fitness

type Objective = Literal["fitness", "novelty", "pareto"]

_PLACES = 1 << 14  # The size of the table that counts where episodes end.
_NEIGHBOURS, _ARCHIVE, _ARCHIVED_AT_ONCE = 15, 2000, 6
_MOST_ON_FRONT = 30


class Merit:
    """It remembers where episodes have ended.

    `exploration` is what it costs to fail where many have, as a share of the range of fitness.
    """

    def __init__(self, objective: Objective, exploration: float) -> None:
        self._objective, self._exploration = objective, exploration
        self.forget()

    def forget(self) -> None:
        self._visits, self._archive = np.zeros(_PLACES, np.int64), np.empty((0, 0))

    def of(self, endings: Array, sizes: Array, parsimony: float = 0) -> Array:
        """Each genome's merit. `parsimony` is a charge for each unit of its size."""
        if self._objective == "novelty":
            return self._novelty(endings)
        fitness = mean_fitness(endings)
        merit = fitness - np.ptp(fitness) * (parsimony * sizes)
        if self._exploration:
            ended = places(endings[:, :, 0])
            self._visits = self._visits + np.bincount(ended.ravel(), minlength=_PLACES)
            failed = endings["outcome"][..., 0] != WIN
            crowding = np.sqrt(self._visits[ended] / len(fitness)) * failed
            merit -= np.ptp(fitness) * self._exploration * crowding.mean(axis=1)
        return _pareto_ranks(merit, sizes) if self._objective == "pareto" else merit

    def _novelty(self, endings: Array) -> Array:
        """The mean distance to the nearest others, past and present, by where episodes end."""
        axes = ("x", "y") if endings["x"].any() or endings["y"].any() else ("steps", "score")
        ends = np.hstack([endings[axis].mean(axis=2, dtype=float) for axis in axes])
        if self._archive.shape[1] != ends.shape[1]:  # A curriculum has added levels.
            self._archive = ends[:0]
        others = np.vstack([ends, self._archive])
        squares, novelty = (others**2).sum(axis=1), np.empty(len(ends))
        nearest = min(_NEIGHBOURS, len(others) - 1)
        for row, end in enumerate(ends):
            apart = np.partition(squares + squares[row] - 2 * (others @ end), nearest)
            novelty[row] = np.sqrt(apart[: nearest + 1].clip(0)).sum() / nearest
        strangest = np.argsort(-novelty, kind="stable")[:_ARCHIVED_AT_ONCE]
        self._archive = np.vstack([self._archive, ends[strangest]])[-_ARCHIVE:]
        return novelty

    def save(self) -> dict[str, Array]:
        return {"visits": self._visits, "endpoints": self._archive}

    def restore(self, saved: Mapping[str, Array]) -> None:
        self._visits = saved["visits"].astype(np.int64).reshape(_PLACES)
        self._archive = saved["endpoints"].astype(float, casting="safe")
        if self._archive.ndim != 2:
            raise ValueError("the archive of novelty has a wrong shape")


def places(endings: Array) -> Array:
    """For endings [genome, level], where the cell and level of each are counted."""
    columns, rows = endings["x"].astype(np.int64), endings["y"].astype(np.int64)
    return (columns * 37 + rows + np.arange(endings.shape[1]) * 7919) % _PLACES


class _Aims(base.Fitness):
    weights = (1.0, -1.0)


class _Point:
    def __init__(self, index: int, aims: tuple[float, float]) -> None:
        self.index = index
        self.fitness: Any = _Aims(aims)


def _points(fitness: Array, sizes: Array) -> list[_Point]:
    """The first genome for each pair of aims. Copies would crowd out the rest of a front."""
    aims = list(zip(fitness.tolist(), sizes.tolist(), strict=True))
    firsts = {each: index for index, each in reversed([*enumerate(aims)])}
    return [_Point(index, each) for each, index in firsts.items()]


def _pareto_ranks(fitness: Array, sizes: Array) -> Array:
    """NSGA-II's order: by front, and within one by how much room a genome has to itself."""
    points, merit = _points(fitness[::-1], sizes[::-1]), np.full(len(fitness), -float(len(fitness)))
    for depth, front in enumerate(tools.sortLogNondominated(points, len(points))):
        tools.emo.assignCrowdingDist(front)
        for point in front:
            merit[point.index] = min(point.fitness.crowding_dist, 1) / 2 - depth
    return merit[::-1]  # Ties went to the later genome, so that a child can replace its parent.


def undominated(fitness: Array, sizes: Array, most: int = _MOST_ON_FRONT) -> list[int]:
    """Those that no other beats in both aims, the smallest first, thinned out to `most`."""
    front = tools.sortLogNondominated(_points(fitness, sizes), 1, first_front_only=True)
    kept = tools.selNSGA2(front, min(most, len(front)), nd="log")
    return sorted((point.index for point in kept), key=lambda index: sizes[index])
