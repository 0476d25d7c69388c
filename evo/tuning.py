"""Tuning a planner's settings."""

from collections.abc import Mapping
from typing import Annotated, Any, override

import numpy as np
from pydantic import BeforeValidator, Field

from ..games import InputError
from ..games.memory import Array
from ..games.settings import Settings, words
from ..genomes import Strategy
from ..genomes.episodes import mean_fitness
from .algorithm import Algorithm
from .knobs import knobs_of
from .lineups import Entrant, Lineup
from .matches import built_in
from .optimisers import Cma, CmaOptions
from .optimisers.ntbea import Ntbea
from .planners import labels
from .task import Players, Task


class Tune(Algorithm):
    """Tunes the settings of `episode.agent`: CMA-ES for numbers, and NTBEA for choices."""

    evolves = Strategy
    defaults = {"episode.agent": "rhea", "training.retest_share": 0.2, "stop.solved": False}

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        settings: Annotated[list[str], BeforeValidator(words)] = []
        """The keys to tune. By default all, but a game's weights only if there are no others."""
        population: int = Field(default=16, ge=4, le=10_000)
        """How many agents each generation tries."""
        sigma: float = Field(default=0.7, gt=0, le=10)
        """The first size of the steps. 0.7 doubles or halves a number."""
        opponent: str = ""
        """With two players, the agent to beat. By default, the one that is tuned, as it began."""

    def __init__(self, options: Any, task: Task, seed: int, start: Strategy | None = None) -> None:
        self._task, game = task, task.games[0]
        if options.opponent and not game.sides:
            raise InputError(f"{task.spec.name} has one player, so it takes no opponent.")
        self._first = task.agent(built_in(start.agent) if start else task.episode.agent)
        opponent = task.agent(built_in(options.opponent)) if options.opponent else self._first
        for agent in self._first, opponent:
            agent.require_fit(game)
        self._opponents = [opponent] if game.sides else []
        self._dials, self._choices = knobs_of(self._first, game, options.settings)
        steps = CmaOptions(population=options.population, sigma=options.sigma)
        self._numbers = Cma(steps, np.zeros(max(len(self._dials), 1)), seed)
        self._bandits = Ntbea(
            [len(each.options) for each in self._choices], [each.start for each in self._choices]
        )

    def _entrant(self, turns: Array, picks: Array) -> Entrant:
        settings: dict[str, Any] = {
            dial.key: dial.turned(by) for dial, by in zip(self._dials, turns.tolist(), strict=False)
        }
        for choice, pick in zip(self._choices, picks, strict=True):
            settings[choice.key] = choice.options[pick]
        return Entrant(
            self._task.agent(labels.changed(self._first.label, settings)), self._opponents
        )

    @override
    def ask(self) -> Lineup:
        turns = self._numbers.ask()
        self._picks = self._bandits.propose(len(turns), self._numbers.dice().spawn(1)[0])
        return Lineup([*map(self._entrant, turns, self._picks, strict=True)])

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        fitness = mean_fitness(endings)
        self._numbers.tell(fitness)
        self._bandits.tell(self._picks, fitness)
        return {}

    @override
    def finalists(self, players: Players, fitness: Array) -> Lineup:
        """The agent as it was given is the first champion, so that tuning must beat it."""
        if self._numbers.generation == 1:
            return Lineup([Entrant(self._first, self._opponents)])
        return Lineup([self._entrant(self._numbers.centre, self._bandits.recommend())])

    @override
    def save(self) -> dict[str, Array]:
        return self._numbers.save() | self._bandits.save()

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        self._numbers.restore(saved)
        self._bandits.restore(saved)
