"""The levels that a search has kept, and how it has fared. A generation makes a new one."""

from typing import NamedTuple

from pydantic import Field, NonNegativeInt, field_validator

from ...games.settings import Settings
from .proof import Action, Seed

RANGE_BINS = 20


class Axis(NamedTuple):
    """A measure, and the range that a grid gives it."""

    name: str
    low: float
    high: float

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low or 1)

    def bin(self, value: float, bins: int) -> int:
        """Values beyond the range count in the end cells."""
        return min(max(int(self.share(value) * bins), 0), bins - 1)


class Entry(Settings):
    number: NonNegativeInt
    """How many levels were tried before it."""
    text: str
    measures: dict[str, float]
    merit: float
    """Its fitness, or if it fails a constraint, less its violation."""
    seed: Seed = 0
    actions: list[Action] = []
    score: float = 0

    @field_validator("text")
    @classmethod
    def _is_rectangular(cls, text: str) -> str:
        *rows, rest = text.split("\n")
        if rest or len({len(row) for row in rows}) != 1 or not rows[0]:
            raise ValueError("its rows must be of one length")
        return text

    @property
    def name(self) -> str:
        return f"level-{self.number}"


class Archive(Settings):
    generations: NonNegativeInt = 0
    proven: list[Entry] = []
    """Those that meet every constraint."""
    failed: list[Entry] = []
    """Those that do not, and are bred in the hope that their children will."""
    trials: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = {}
    """For each constraint, how many levels failed it, and how many were tried for it."""
    spread: list[NonNegativeInt] = Field(
        default=[0] * RANGE_BINS**2, min_length=RANGE_BINS**2, max_length=RANGE_BINS**2
    )
    """Where all levels that met the constraints lay, on a square grid over two measures."""

    @property
    def best(self) -> Entry | None:
        return max(self.proven, key=lambda each: each.merit, default=None)
