"""Testing new levels against the constraints, and measuring them. This is the workers' part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from ... import games
from ...games import Game, InputError, Level, Outcome
from ...games.memory import Array
from ...games.review import review
from ...genomes import EpisodeSettings
from ..matches import Agent, Match, Programme, Venue
from .brief import Constraint
from .playtest import playtest

PLAYABLE = "a win must be found within algorithm.steps"
SOUND = "the game must be able to run the level"


@dataclass
class Appraisal:
    """A level meets its constraints if every one of `violations` is 0."""

    violations: dict[str, float] = field(default_factory=dict)
    """Of the constraints that it was tried for, each from 0 to 1."""
    stages_left: int = 0
    """The cheap tests come first, and one that fails spares the others."""
    measures: dict[str, float] = field(default_factory=dict)
    actions: list[int] = field(default_factory=list)
    seed: int = 0
    score: float = 0
    steps: int = 0

    @property
    def violation(self) -> float:
        """Less for a level that failed later, or by less."""
        misses = sum(self.violations.values())
        return self.stages_left + misses / (1 + misses)


@dataclass(frozen=True)
class Candidates:
    """Levels that an `Evaluator` shares out as it does players. Each gives an `Appraisal`."""

    dtype: ClassVar[np.dtype[np.object_]] = np.dtype(object)

    texts: Sequence[tuple[str, float]]
    """Each with its likeness."""
    constraints: Sequence[Constraint]
    steps: int
    agents: Sequence[Agent]
    """None, the one whose results are measured, or that and a weak one."""

    def __len__(self) -> int:
        return len(self.texts)

    def span(self, first: int, end: int) -> Self:
        return replace(self, texts=self.texts[first:end])

    def play(
        self, game: Game, seeds: Array, episode: EpisodeSettings, check: Callable[[], None]
    ) -> Array:
        """The proof is sought on the first seed, and the agents play on all."""
        results = np.empty((len(self), len(seeds)), object)
        for row, (text, likeness) in enumerate(self.texts):
            results[row, 0] = appraisal = Appraisal(measures={"likeness": likeness})
            venue = Venue(game.spec, Level(name="a new level", text=text), episode.max_ticks)
            try:
                self._appraise(appraisal, venue, seeds.tolist(), check)
                appraisal.violations[SOUND] = 0
            except InputError:  # Such as sprites that multiply without end.
                appraisal.violations[SOUND] = 1
        return results

    def _appraise(
        self, result: Appraisal, venue: Venue, seeds: list[int], check: Callable[[], None]
    ) -> None:
        result.stages_left = 3
        critic = review(game := games.build(venue.spec, venue.level))
        result.measures |= critic.shape()
        if not self._passes(result):
            return
        result.measures |= critic.reflexes()
        if not self._passes(result):
            return
        result.stages_left = 2
        test = playtest(game, seeds[0], steps=self.steps, refuting=False, check=check)
        result.measures |= test.measures
        result.actions, result.seed = test.actions, test.seed
        result.score, result.steps = test.score, test.steps
        # More score is the only sign that a level came nearer to being won.
        result.violations[PLAYABLE] = 0 if test.playable else 1 / (1 + max(test.score, 0))
        if not test.playable:
            return
        result.stages_left = 1
        if self._passes(result):
            result.stages_left = 0
            if self.agents:
                self._let_agents_play(result, venue, seeds, check)
                self._passes(result)

    def _passes(self, result: Appraisal) -> bool:
        for each in self.constraints:
            if each.axis.name in result.measures:
                result.violations[str(each)] = each.violation(result.measures[each.axis.name])
        return not any(result.violations.values())

    def _let_agents_play(
        self, result: Appraisal, venue: Venue, seeds: list[int], check: Callable[[], None]
    ) -> None:
        programme, wins = Programme([*self.agents], [venue]), []
        for agent in range(len(self.agents)):
            endings = [programme.do(Match(agent, 0, seed), check) for seed in seeds]
            wins.append(float(np.mean([each.outcome == Outcome.WIN for each in endings])))
            result.measures.setdefault("agent_score", float(np.mean([e.score for e in endings])))
            result.steps += sum(each.ticks for each in endings)
        result.measures["win_rate"] = wins[0]
        if len(wins) > 1:
            result.measures["gap"] = wins[0] - wins[1]
