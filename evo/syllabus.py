"""Which levels each generation plays, and on which the champion is chosen."""

import math

import numpy as np
from pydantic import Field

from .. import games
from ..games import GameSpec, Level
from ..games.settings import Settings

type Levels = list[int | Level]
"""Each is the number of one of a task's own levels, or another level."""

_USUAL_BATCH = 8
_FIRST_SEED = 2**32  # The seeds that people type stay unseen.


class TrainingSettings(Settings):
    """How a champion is made to win on levels that it has not met."""

    batch: int | None = Field(default=None, ge=1, le=10_000)
    """How many levels each generation plays, drawn afresh. Default: all, or 8 generated ones."""
    generate: bool = False
    """Unless levels are named, train on an endless supply from the game's generator."""
    difficulty: float = Field(default=1.0, ge=0, le=1)
    """The most that a generated level has."""
    curriculum: int = Field(default=0, ge=0, le=10**6)
    """Begin with the first or easiest levels, and reach the rest in this many steps. A step is
    taken when some genome wins half its episodes."""
    retest_levels: int = Field(default=100, ge=1, le=10_000)
    """If the levels change, on how many fixed ones the champion is chosen."""
    retest_share: float = Field(default=0.1, gt=0, le=1000)
    """Retests skip generations as needed to play no more than this many episodes for each other."""
    rehearsal: int = Field(default=0, ge=0, le=10**9)
    """With `episode.agent`, the first generations, in which rollout policies play by themselves.
    That is a hundred times quicker."""

    def changes_levels(self, count: int) -> bool:
        return self.generate or bool(self.curriculum) or (self.batch or count) < count

    def retested(self, count: int) -> list[int]:
        """Of a task's `count` levels, those on which the champion is chosen, evenly spread."""
        kept = min(self.retest_levels, count) if self.changes_levels(count) else count
        return [place * count // kept for place in range(kept)]

    def fixed_levels(self, spec: GameSpec, seed: int) -> list[Level]:
        """Generated levels to choose the champion on."""
        return self._generated(spec, self.retest_levels, 1, np.random.default_rng(seed))

    def draw(self, spec: GameSpec, count: int, stage: int, dice: np.random.Generator) -> Levels:
        """A generation's levels, after `stage` steps of the curriculum."""
        share = min(stage / self.curriculum, 1) if self.curriculum else 1
        if self.generate:
            return [*self._generated(spec, self.batch or _USUAL_BATCH, share, dice)]
        reached = max(math.ceil(share * count), 1)
        return sorted(dice.permutation(reached)[: self.batch].tolist())

    def _generated(
        self, spec: GameSpec, count: int, share: float, dice: np.random.Generator
    ) -> list[Level]:
        seeds = dice.integers(_FIRST_SEED, 2**53, count).tolist()
        # Easy levels stay in the mixture, but they soon have little to teach.
        difficulties = (share * self.difficulty * np.sqrt(dice.random(count))).tolist()
        return [games.generate_level(spec, *each) for each in zip(seeds, difficulties, strict=True)]
