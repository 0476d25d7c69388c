"""How well a run's champion, or an agent that needs no training, plays episodes new to it."""

import math
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import Field

from ...evo.matches import Agent, Programme, Venue
from ...evo.syllabus import Syllabus
from ...evo.task import EVALUATION, Task
from ...games import GameSpec, InputError, Level, Outcome
from ...games.contract import WIN
from ...games.settings import Record
from ...genomes import Champion, EpisodeSettings, Strategy
from ..duels import pairings
from ..experiment import Experiment, code_files

ASSESSMENT_FILE, TRYOUT_FILE = "assessment.json", "tryout.json"
EPISODES = 10

_UNSEEN = 2**63  # No run has this seed, so none has met the levels that it generates.


class Assessment(Record):
    """Means over fresh episodes."""

    format: Literal[1] = 1
    episodes: int = Field(ge=1)
    """How many were asked for, on each level. With no chance in the game, one stands for all."""
    score: float
    win_rate: float = Field(ge=0, le=1)
    fitness: float | None = None
    champion: str = ""
    """A hash of the champion's file."""


class Tryout(Record):
    """What a sweep has in place of a run, for an agent that is only evaluated."""

    format: Literal[1] = 1
    versions: dict[str, str] = {}
    seed: int = Field(ge=0, lt=2**63)
    agent: Agent
    opponent: Agent | None
    game: GameSpec
    levels: list[Level] = Field(min_length=1)
    max_ticks: int

    @property
    def programme(self) -> Programme:
        agents = [self.agent, *filter(None, [self.opponent])]
        return Programme(agents, [Venue(self.game, each, self.max_ticks) for each in self.levels])

    @property
    def code(self) -> list[str]:
        return code_files(self.game.name, *(each.planner for each in self.programme.agents))


def file_digest(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()[:24] if file.is_file() else ""


def assess_agent(tryout: Tryout, episodes: int, check: Callable[[], None]) -> Assessment:
    """On the seeds that a champion of the same run seed would get."""
    programme, endings = tryout.programme, []
    task = Task(tryout.game, tuple(tryout.levels), EpisodeSettings())
    for venue, seeds in enumerate(task.seeds(episodes, tryout.seed, EVALUATION).tolist()):
        for match in pairings(tryout.game, venue, len(programme.agents), seeds):
            ending = programme.do(match, check)
            endings.append(ending.for_opponent() if match.agent else ending)
    return Assessment(
        episodes=episodes,
        score=fmean(each.score for each in endings),
        win_rate=fmean(each.outcome == Outcome.WIN for each in endings),
    )


def assess_champion(
    experiment: Experiment, file: Path, episodes: int, check: Callable[[], None]
) -> Assessment:
    """It plays the experiment's game and agent, so no code that its file names is run."""
    genome, task = Champion.load(file).genome, assessed_task(experiment)
    if not task.fits(genome) or (isinstance(genome, Strategy) and not task.episode.agent):
        raise InputError(f"{file}: this champion does not fit its run's game.")
    named = code_files(genome.agent, genome.opponent) if isinstance(genome, Strategy) else []
    if set(named) - set(experiment.code):
        raise InputError(f"{file}: this champion names code that its run does not.")
    count = 2 * math.ceil(episodes / 2) if task.games[0].sides else episodes
    seeds = task.seeds(count if task.stochastic else 1, experiment.seed, EVALUATION)
    endings = task.play(task.players_for([genome]), seeds, check=check)
    return Assessment(
        episodes=episodes,
        score=float(endings["score"].mean()),
        win_rate=float((endings["outcome"] == WIN).mean()),
        fitness=float(endings["fitness"].mean()),
    )


def assessed_levels(experiment: Experiment) -> list[Level]:
    """The test levels, or else its own. After generated ones, others that all runs share."""
    if experiment.test_levels or not experiment.training.generate:
        return experiment.test_levels or experiment.levels
    return _unseen_levels(_Terms(experiment, "game", "training"))


def assessed_task(experiment: Experiment) -> Task:
    levels = assessed_levels(experiment)
    return _task(_Terms(experiment.model_copy(update={"levels": levels}), *_PLAYED))


_PLAYED = "game", "episode", "levels"


class _Terms:
    """An experiment as a key of a cache, by some of its fields."""

    def __init__(self, experiment: Experiment, *fields: str) -> None:
        self.experiment, self._text = experiment, experiment.model_dump_json(include={*fields})

    def __hash__(self) -> int:
        return hash(self._text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Terms) and self._text == other._text


@lru_cache(4)
def _unseen_levels(terms: _Terms) -> list[Level]:
    return Syllabus(terms.experiment.training, terms.experiment.game, (), _UNSEEN).fixed_levels()


def _new_task(terms: _Terms) -> Task:
    return Task(terms.experiment.game, tuple(terms.experiment.levels), terms.experiment.episode)


_kept_task = lru_cache(64)(_new_task)


def _task(terms: _Terms) -> Task:
    """Building a game costs more than playing it once. But a user's file may have been edited."""
    return _new_task(terms) if terms.experiment.code else _kept_task(terms)
