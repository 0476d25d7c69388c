"""Generations of planners, which play their episodes tick by tick."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ..games import OUTCOMES, Game
from ..games.memory import Array
from ..genomes import EpisodeSettings, Genome, Strategy
from ..genomes.episodes import Ending, conclude
from . import matches
from .matches import Agent


class Entrant(NamedTuple):
    agent: Agent
    opponents: Sequence[Agent] = ()
    """With two players, it meets each in turn, and plays each seed from both sides."""


@dataclass(frozen=True)
class Lineup:
    """It can be divided and played as `Controllers` can."""

    entrants: Sequence[Entrant]

    def __len__(self) -> int:
        return len(self.entrants)

    def span(self, first: int, end: int) -> Self:
        return type(self)(self.entrants[first:end])

    def take(self, indices: Sequence[int]) -> Self:
        return type(self)([self.entrants[index] for index in indices])

    def genome(self, index: int, inputs: int) -> Genome:
        agent, opponents = self.entrants[index]
        return Strategy(agent=agent.label, opponent=opponents[0].label if opponents else "")

    def sizes(self) -> Array:
        return np.zeros(len(self), np.int64)

    def play(
        self, game: Game, seeds: Array, settings: EpisodeSettings, check: Callable[[], None]
    ) -> Array:
        """`Ending` records [entrant, seed]. With two players, fitness is 1, a half or 0."""
        endings: Any = np.recarray((len(self), len(seeds)), Ending.dtype)
        series = defaultdict[tuple[int, int], matches.Series](matches.Series)
        for row, column in np.ndindex(endings.shape):
            (agent, opponents), ending = self.entrants[row], endings[row, column]
            if not game.sides:
                state = matches.finish([agent], game, int(seeds[column]), settings.max_ticks, check)
                conclude(ending, state.header, settings)
                continue
            pair, side = divmod(column, 2)
            rival, order = pair % len(opponents), (side, 1 - side)
            seated = [(agent, opponents[rival])[each] for each in order]
            terms = int(seeds[pair]), settings.max_ticks, check, series[row, rival], order
            state = matches.finish(seated, game, *terms)
            own = matches.Ending.of(state).for_opponent() if side else matches.Ending.of(state)
            endings[row, column] = (
                own.score,
                own.score,
                0,
                0,
                own.ticks,
                OUTCOMES.index(own.outcome),
            )
        return endings
