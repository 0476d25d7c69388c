"""Which levels each generation plays, and on which the champion is chosen."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from pydantic import Field

from .. import games
from ..games import GameSpec, Level
from ..games.settings import Settings

WINDOW = 200  # The most made levels that are in use at once.
_USUAL_BATCH = 8
_FIRST_SEED = 2**32  # The seeds that people type stay unseen.
_FIXING, _MAKING, _DRAWING = range(3)


class TrainingSettings(Settings):
    """How a champion is made to win on levels that it has not met."""

    batch: int | None = Field(default=None, ge=1, le=10_000)
    """How many levels each generation plays, drawn afresh. Default: all, or 8 made ones."""
    generate: bool = False
    """Unless levels are named, train on an endless supply from the game's generator."""
    difficulty: float = Field(default=1.0, ge=0, le=1)
    """The most that a generated level has."""
    vary: float = Field(default=0.0, ge=0, le=1)
    """Train on endless variants of the named levels, with this share of each changed."""
    reuse: int = Field(default=1, ge=1, le=10**6)
    """How many generations play each generated or varied level, since making one takes time."""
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

    @property
    def makes_levels(self) -> bool:
        return self.generate or self.vary > 0

    def changes_levels(self, count: int) -> bool:
        return self.makes_levels or bool(self.curriculum) or (self.batch or count) < count


class Syllabus:
    """A level is the number of one of the run's own `levels`, or else a `Level`."""

    def __init__(
        self, settings: TrainingSettings, spec: GameSpec, levels: Sequence[Level], seed: int
    ) -> None:
        self._settings, self._spec, self._levels, self._seed = settings, spec, levels, seed
        self._made = lru_cache(2 * WINDOW)(self._make)

    def retested(self) -> list[int]:
        """The levels on which the champion is chosen, evenly spread."""
        settings, count = self._settings, len(self._levels)
        kept = min(settings.retest_levels, count) if settings.changes_levels(count) else count
        return [place * count // kept for place in range(kept)]

    def fixed_levels(self) -> list[Level]:
        """Generated levels to choose the champion on."""
        return [self._make(number, 1, _FIXING) for number in range(self._settings.retest_levels)]

    def draw(self, generation: int, stage: int) -> Sequence[int | Level]:
        """A generation's levels, after `stage` steps of the curriculum."""
        settings, dice = self._settings, self._dice(_DRAWING, generation)
        share = min(stage / settings.curriculum, 1) if settings.curriculum else 1
        if not settings.makes_levels:
            return sorted(dice.permutation(self._reached(share))[: settings.batch].tolist())
        batch = settings.batch or _USUAL_BATCH
        window = max(min(batch * settings.reuse, WINDOW), batch)
        numbers = generation * batch // settings.reuse + dice.permutation(window)[:batch]
        return [self._made(number, share) for number in numbers.tolist()]

    def _dice(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(0, *purpose)))

    def _reached(self, share: float) -> int:
        return max(math.ceil(share * len(self._levels)), 1)

    def _make(self, number: int, share: float, purpose: int = _MAKING) -> Level:
        settings, dice = self._settings, self._dice(purpose, number)
        seed = int(dice.integers(_FIRST_SEED, 2**53))
        if settings.generate:
            # Easy levels stay in the mixture, but they soon have little to teach.
            difficulty = share * settings.difficulty * math.sqrt(dice.random())
            return games.generate_level(self._spec, seed, difficulty)
        source = self._levels[int(dice.integers(self._reached(share)))]
        text = games.game_class(self._spec).vary(self._spec, source, seed, settings.vary)
        return Level(name=f"a variant of {source.name}", text=text)
