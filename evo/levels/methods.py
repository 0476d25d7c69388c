"""Which levels breed and which survive: constrained MAP-Elites, and FI-2Pop."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import override

from deap import tools

from ...genomes.levels.archive import Archive, Entry
from .brief import Brief, LevelOptions

_FAILED_A_CELL = 4
_ELITE_SHARE = 0.8  # How often a cell that has both sorts gives its proven level.


class Method(ABC):
    """`near(text, entries)` gives those that are too like a level to be kept beside it."""

    def __init__(
        self,
        options: LevelOptions,
        brief: Brief,
        near: Callable[[str, Iterable[Entry]], list[Entry]],
    ) -> None:
        self.options, self.brief, self.near = options, brief, near

    def cell(self, entry: Entry) -> tuple[int, ...]:
        """A level that failed early lacks some measures, and counts as low in them."""
        return tuple(
            axis.bin(entry.measures.get(axis.name, axis.low), self.options.bins)
            for axis in self.brief.descriptors
        )

    @abstractmethod
    def parents(self, archive: Archive, count: int) -> list[Entry]:
        """Neighbours in the list may be mated."""

    @abstractmethod
    def admits(self, proven: Sequence[Entry], new: Entry) -> list[Entry] | None:
        """The proven levels with `new` among them, or None if it is not good enough."""

    @abstractmethod
    def hopefuls(self, failed: Sequence[Entry]) -> list[Entry]:
        """The failed levels that are worth keeping."""


class MapElites(Method):
    """Each cell has its best proven level, and a few that failed."""

    def _by_cell(self, entries: Iterable[Entry]) -> dict[tuple[int, ...], list[Entry]]:
        cells = defaultdict(list)
        for entry in entries:
            cells[self.cell(entry)].append(entry)
        return cells

    @override
    def parents(self, archive: Archive, count: int) -> list[Entry]:
        proven, failed = self._by_cell(archive.proven), self._by_cell(archive.failed)
        # A cell with only failures counts for less, or a strict constraint would starve the rest.
        cells = sorted(proven.keys() | failed.keys())
        weights = [1 if cell in proven else 1 - _ELITE_SHARE for cell in cells]
        return [
            proven[cell][0]
            if cell in proven and (cell not in failed or random.random() < _ELITE_SHARE)
            else tools.selTournament(failed[cell], 1, 2, "merit")[0]
            for cell in random.choices(cells, weights, k=count)
        ]

    @override
    def admits(self, proven: Sequence[Entry], new: Entry) -> list[Entry] | None:
        cell = self.cell(new)
        others = [each for each in proven if each.merit >= new.merit or self.cell(each) != cell]
        taken = any(each.merit >= new.merit and self.cell(each) == cell for each in others)
        return None if taken or self.near(new.text, others) else [*others, new]

    @override
    def hopefuls(self, failed: Sequence[Entry]) -> list[Entry]:
        cells = self._by_cell(reversed(failed)).values()  # Among equals, the newest stay.
        return [each for cell in cells for each in tools.selBest(cell, _FAILED_A_CELL, "merit")]


class TwoPopulations(Method):
    """The proven and the failed breed apart, for fitness and for less violation."""

    @override
    def parents(self, archive: Archive, count: int) -> list[Entry]:
        proven, failed = archive.proven, archive.failed
        share = round(count * len(proven) / (len(proven) + len(failed)) / 2) * 2
        share = min(max(share, count // 2 * bool(proven)), count) if failed else count
        return [
            *tools.selTournament(proven, share, 2, "merit"),
            *tools.selTournament(failed, count - share, 2, "merit"),
        ]

    @override
    def admits(self, proven: Sequence[Entry], new: Entry) -> list[Entry] | None:
        rivals = self.near(new.text, proven)
        if len(rivals) > 1 or any(each.merit >= new.merit for each in rivals):
            return None
        others = [each for each in proven if each not in rivals]
        kept = tools.selBest([*others, new], self.options.population, "merit")
        return kept if any(each is new for each in kept) else None

    @override
    def hopefuls(self, failed: Sequence[Entry]) -> list[Entry]:
        return tools.selBest(failed[::-1], self.options.population, "merit")


METHODS: dict[str, type[Method]] = {"map-elites": MapElites, "fi-2pop": TwoPopulations}
