"""Which levels each generation plays, and on which the champion is chosen."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from pydantic import Field

from .. import games
from ..games import GameSpec, Level
from ..games.contract import WIN
from ..games.memory import Array
from ..games.settings import Settings

WINDOW = 200  # The most made levels that are in use at once.
_USUAL_BATCH = 8
_FIRST_SEED = 2**32  # The seeds that people type stay unseen.
_FIRST_LOSSES = 1.0  # The share of episodes that count as lost on a level that is not yet played.
_LEAST_LOSSES = 0.03  # Added to each level's share, so that none is forgotten.
_LATEST_SHARE = 0.1  # How much of that share comes from the last time that the level was played.
_FIXING, _MAKING, _DRAWING, _SOURCING = range(4)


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
    focus: bool = False
    """With `batch` or `vary`, draw those named levels more often that were lately lost."""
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
        self._focuses = settings.focus and not settings.generate
        self._losses = np.full(len(levels), _FIRST_LOSSES)  # Of each named level, lately.
        self._sources: dict[int, int] = {}  # With `focus`, the named level behind each variant.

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
        numbers, share = self._numbers(generation, stage), self._share(stage)
        if not self._settings.makes_levels:
            return numbers
        if self._focuses:  # A variant keeps the source that it was first given.
            known, window = self._sources, self._window(generation)
            self._sources = {
                number: known[number]
                if number in known
                else self._pick(1, share, _SOURCING, number)[0]
                for number in window
            }
        return [self._made(number, share, source=self._sources.get(number)) for number in numbers]

    def learn(self, generation: int, stage: int, endings: Array) -> None:
        """Note how the levels of that `draw` went."""
        if not self._focuses:
            return
        shares = (endings["outcome"] != WIN).mean(axis=(0, 2))
        numbers, self._losses = self._numbers(generation, stage), self._losses.copy()
        for number, lost in zip(numbers, shares.tolist(), strict=True):
            level = self._sources.get(number, number)
            self._losses[level] += _LATEST_SHARE * (lost - self._losses[level])

    def save(self) -> dict[str, Array]:
        sources = np.array([*self._sources.items()], np.int64)
        return {"losses": self._losses, "sources": sources} if self._focuses else {}

    def restore(self, saved: Mapping[str, Array]) -> None:
        if not self._focuses:
            return
        self._losses = losses = saved["losses"].astype(np.float64).reshape(len(self._levels))
        numbers, sources = saved["sources"].astype(np.int64).reshape(-1, 2).T.tolist()
        self._sources = dict(zip(numbers, sources, strict=True))
        are_levels = all(0 <= source < len(losses) for source in self._sources.values())
        if not (are_levels and ((losses >= 0) & (losses <= 1)).all()):
            raise ValueError("what it remembers of the levels is impossible")

    def _numbers(self, generation: int, stage: int) -> list[int]:
        """Of the named levels to play, or else of the made ones."""
        settings = self._settings
        if not settings.makes_levels:
            return sorted(self._pick(settings.batch, self._share(stage), _DRAWING, generation))
        window = self._dice(_DRAWING, generation).permutation(self._window(generation))
        return window[: settings.batch or _USUAL_BATCH].tolist()

    def _window(self, generation: int) -> range:
        batch, reuse = self._settings.batch or _USUAL_BATCH, self._settings.reuse
        first = generation * batch // reuse
        return range(first, first + max(min(batch * reuse, WINDOW), batch))

    def _pick(self, count: int | None, share: float, *purpose: int) -> list[int]:
        """Different named levels, of those that the curriculum has reached."""
        dice, losses = self._dice(*purpose), self._losses[: self._reached(share)]
        if not self._focuses:
            return dice.permutation(len(losses))[:count].tolist()
        # A race of exponential clocks draws by weight, without replacement.
        return np.argsort(dice.exponential(1 / (losses + _LEAST_LOSSES)))[:count].tolist()

    def _share(self, stage: int) -> float:
        """How much of the curriculum is done."""
        return min(stage / self._settings.curriculum, 1) if self._settings.curriculum else 1

    def _dice(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(0, *purpose)))

    def _reached(self, share: float) -> int:
        return max(math.ceil(share * len(self._levels)), 1)

    def _make(
        self, number: int, share: float, purpose: int = _MAKING, source: int | None = None
    ) -> Level:
        settings, dice = self._settings, self._dice(purpose, number)
        seed = int(dice.integers(_FIRST_SEED, 2**53))
        if settings.generate:
            # Easy levels stay in the mixture, but they soon have little to teach.
            difficulty = share * settings.difficulty * math.sqrt(dice.random())
            return games.generate_level(self._spec, seed, difficulty)
        level = self._levels[int(dice.integers(self._reached(share))) if source is None else source]
        text = games.game_class(self._spec).vary(self._spec, level, seed, settings.vary)
        return Level(name=f"a variant of {level.name}", text=text)
