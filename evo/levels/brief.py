"""What a user asks of evolved levels: the settings, and what their terms come to."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from ...games import InputError
from ...games.errors import suggest
from ...games.review import Measure
from ...games.settings import Settings, words
from ...genomes.levels.archive import Axis

type Terms = Annotated[list[str], BeforeValidator(words)]

MAX_CELLS = 10_000
STYLE = {"likeness": Measure("1 / (1 + the tile-pattern divergence from the examples).", 0, 1)}
PLAY = {
    "win_rate": Measure("The share of episodes that --agent wins.", 0, 1),
    "agent_score": Measure("The mean score of --agent. On the platformer, how far it gets.", 0, 1),
    "gap": Measure("The win rate of --agent, less that of the `weak` agent.", 0, 1),
}
_NUMBER = r"\s*(-?\d{1,9}(?:\.\d+)?|-?\.\d+)\s*"


class LevelOptions(Settings):
    method: Literal["map-elites", "fi-2pop"] = "map-elites"
    """Fill a grid with the best level of each kind, or keep the best levels of any kind."""
    descriptors: Terms = Field(default=[], max_length=4)
    """The measures that the grid spreads over, as `jumps` or `jumps:0..40`. Default: the game's."""
    objectives: Terms = Field(default=["likeness"], min_length=1, max_length=20)
    """The measures to raise (`jumps`), to lower (`-enemies`) or to aim at (`win_rate=0.6`)."""
    constraints: Terms = Field(default=[], max_length=20)
    """What every level must meet besides being proven, as `enemies>=5` or `jumps<=30`."""
    bins: int = Field(default=16, ge=1, le=100)
    """The cells of the grid along each descriptor."""
    population: int = Field(default=100, ge=2, le=10_000)
    """The levels tried in each generation. FI-2Pop keeps as many of each sort."""
    crossover: float = Field(default=0.4, ge=0, le=1)
    """The chance that a pair of parents is crossed. All other children are mutated."""
    width: int | None = Field(default=None, ge=3, le=2000)
    """In cells. Default: 150 or a little more on the platformer, and else the examples' own."""
    height: int | None = Field(default=None, ge=3, le=120)
    """For a grid game. Default: the examples' own."""
    spacing: float | None = Field(default=None, ge=0, le=1)
    """The share by which levels differ, also from the examples. Default: 0.2, or 0.05 in a grid."""
    window: int = Field(default=3, ge=2, le=8)
    """The side of the patterns that `likeness` counts."""
    steps: int = Field(default=150_000, ge=1000, le=10**8)
    """The most steps of the search for one level's proof."""
    episodes: int = Field(default=10, ge=1, le=1000)
    """How often an agent plays each level, if a measure needs that."""
    weak: str = "random"
    """The weak planner for `gap`."""
    patience: int = Field(default=20, ge=1)
    """Give up after this many generations without one level that meets every constraint."""


class Objective(NamedTuple):
    axis: Axis
    lowered: bool
    target: float | None

    def merit(self, value: float) -> float:
        """From 0 to 1 within the measure's usual range."""
        if self.target is not None:
            return 1 - abs(self.axis.share(value) - self.axis.share(self.target))
        return 1 - self.axis.share(value) if self.lowered else self.axis.share(value)


class Constraint(NamedTuple):
    axis: Axis
    relation: str
    limit: float

    def violation(self, value: float) -> float:
        """0 if it holds, and up to 1."""
        over = self.axis.share(value) - self.axis.share(self.limit)
        miss = {">=": -over, "<=": over, "=": abs(over)}[self.relation]
        return max(miss, 0) / (1 + abs(miss))

    def __str__(self) -> str:
        return f"{self.axis.name}{self.relation}{self.limit:g}"


@dataclass(frozen=True)
class Brief:
    descriptors: list[Axis]
    objectives: list[Objective]
    constraints: list[Constraint]
    shown: list[Axis]
    """The two measures that pictures spread over."""

    @classmethod
    def read(
        cls,
        options: LevelOptions,
        scales: Mapping[str, Measure],
        descriptors: Iterable[str],
        constraints: Iterable[str],
    ) -> Brief:
        """The last two are the game's own, which the user's replace."""
        reader = _Reader({**scales, **STYLE, **PLAY})
        usual = [*map(reader.descriptor, descriptors)]
        chosen = [*map(reader.descriptor, options.descriptors)] or usual
        if options.bins ** len(chosen) > MAX_CELLS:
            raise InputError(f"the grid may have {MAX_CELLS:,} cells. Lower algorithm.bins.")
        own = [*map(reader.constraint, options.constraints)]
        bound = {each.axis.name for each in own}
        own += [each for each in map(reader.constraint, constraints) if each.axis.name not in bound]
        shown = [*chosen, *(each for each in usual if each.name != chosen[0].name)][:2]
        return cls(chosen, [*map(reader.objective, options.objectives)], own, shown)

    @property
    def measures(self) -> set[str]:
        terms = [*self.objectives, *self.constraints]
        return {axis.name for axis in (*self.descriptors, *(each.axis for each in terms))}

    def fitness(self, measures: Mapping[str, float]) -> float:
        merits = [each.merit(measures[each.axis.name]) for each in self.objectives]
        return sum(merits) / len(merits)


class _Reader:
    def __init__(self, scales: Mapping[str, Measure]) -> None:
        self._scales = scales

    def _parts(self, key: str, term: str, form: str, examples: str) -> re.Match[str]:
        if not (parts := re.fullmatch(form, term.strip())):
            raise InputError(f"algorithm.{key}: cannot read '{term}'. Write it as {examples}.")
        if parts["name"] not in self._scales:
            hint = suggest(parts["name"], self._scales)
            raise InputError(f"algorithm.{key}: there is no measure '{parts['name']}'. {hint}")
        return parts

    def _axis(self, name: str) -> Axis:
        return Axis(name, self._scales[name].low, self._scales[name].high)

    def descriptor(self, term: str) -> Axis:
        form = rf"(?P<name>\w+)(?::{_NUMBER}\.\.{_NUMBER})?"
        name, low, high = self._parts("descriptors", term, form, "jumps or jumps:0..40").groups()
        if low and float(low) >= float(high):
            raise InputError(f"algorithm.descriptors: the range of '{term}' must rise.")
        return Axis(name, float(low), float(high)) if low else self._axis(name)

    def objective(self, term: str) -> Objective:
        form, examples = rf"(-)?(?P<name>\w+)(?:\s*={_NUMBER})?", "jumps, -enemies or win_rate=0.6"
        minus, name, target = self._parts("objectives", term, form, examples).groups()
        return Objective(self._axis(name), bool(minus), float(target) if target else None)

    def constraint(self, term: str) -> Constraint:
        form, examples = rf"(?P<name>\w+)\s*(>=|<=|=){_NUMBER}", "enemies>=5, jumps<=30 or key=1"
        name, relation, limit = self._parts("constraints", term, form, examples).groups()
        return Constraint(self._axis(name), relation, float(limit))
