"""A best-first search by novelty, from Python."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from ...games.memory import Array, Pinned
from ...games.settings import Settings
from . import exploration
from .exploration import Quest
from .frontier import SearchMemory
from .model import Model
from .sight import Eyes
from .tally import tally_over

NO_PLAN = np.empty(0, np.int32)


class FrontierOptions(Settings):
    nodes: int = Field(default=2_000_000, ge=1000, le=50_000_000)
    """The most nodes in one search, which then ends. Each takes about 90 bytes."""


class Search:
    """One `Quest` after another, in the same memory."""

    def __init__(self, model: Model, nodes: int) -> None:
        game, self._model = model.game, model
        self.eyes, self.memory = Eyes(game), SearchMemory(game, nodes)
        self.prospects = np.zeros(len(game.actions))
        """For each action, the utility of the best plan that starts with it."""
        self._visits = np.zeros(1 << 15, np.int64)
        self._pinned = Pinned(
            Quest,
            frontier=self.memory.address,
            sight=self.eyes.address,
            pace=game.outlook.pace,
            travelling=game.outlook.goal is not None,
            prospects=self.prospects,
            visits=tally_over(self._visits),
        )
        self.quest = self._pinned.fields

    def begin(
        self, terms: Mapping[str, float], keys: int, plan: Array, lead: int = 0, opening: int = -1
    ) -> bool:
        """Start from `lead` idle ticks ahead, with `plan` as a first branch. False if it cannot.

        If `opening` is an action, every plan starts with it.
        """
        for name, value in {**terms, "opening": opening}.items():
            self.quest[name] = value
        return self._model.run(exploration.begin, self._pinned.address, lead, plan, keys)

    def explore(self) -> bool:
        """Search on until a win or the budget's end. Gives whether anything is left to try."""
        return self._model.run(exploration.explore, self._pinned.address)

    def note_visit(self) -> int:
        """Count the real game's visit to where it is now. Gives the earlier ones."""
        return self._model.run(exploration.note_visit, self._pinned.address)

    @property
    def won(self) -> bool:
        return bool(self.quest["won"])

    @property
    def gains(self) -> bool:
        """Whether the best plan makes any progress."""
        return bool(self.memory.nodes[self.quest["best"]]["peak"] > 0)

    def plan(self) -> Array:
        """The way to the win, or else to the best node."""
        return self.memory.plan_to(self.quest["won"] or self.quest["best"])

    def branches(self, count: int) -> list[Sequence[int]]:
        """The plans of some nodes from all stages of the search."""
        nodes = np.unique(np.linspace(0, self.memory.fields["used"] - 1, count, dtype=int))
        return [self.memory.plan_to(node).tolist() for node in nodes[1:]]
