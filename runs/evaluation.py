"""Measuring an agent."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

import numpy as np

from ..evo.evaluator import Evaluator
from ..evo.matches import Ending, Match, Programme, venues_of
from ..evo.scheduler import finished
from ..evo.task import EVALUATION, Task
from ..games import OUTCOMES, InputError, Outcome
from ..games.catalogue import Name, names
from ..games.memory import Array
from ..genomes import Champion
from ..genomes.episodes import mean_fitness
from ..genomes.wiring import pack
from .agents import champion_task, find_champion, find_planner, is_planner, new_task
from .statistics import wilson

MAX_EPISODES = 1_000_000

type Progress = Callable[[int, int], None]
"""Is told how many episodes have been played, and how many there are."""


@dataclass(frozen=True)
class Tally:
    """The results of some episodes."""

    episodes: int
    wins: int
    draws: int
    win_rate: float
    interval: tuple[float, float]
    """The 95% Wilson interval of the win rate."""
    mean_score: float
    mean_steps: float
    fitness: float | None
    """Only a champion has one."""

    @classmethod
    def of(cls, endings: Sequence[Ending], fitness: float | None = None, **more: Any) -> Self:
        outcomes, scores, ticks = zip(*endings, strict=True)
        count, wins, draws = len(endings), outcomes.count(Outcome.WIN), outcomes.count(Outcome.DRAW)
        rate, means = (wins / count, wilson(wins, count)), (fmean(scores), fmean(ticks))
        return cls(count, wins, draws, *rate, *means, fitness, **more)


@dataclass(frozen=True)
class Evaluation(Tally):
    """The results of all episodes, and those of each level."""

    levels: dict[str, Tally]
    chosen_on_these: bool = False
    """Whether these are the very episodes of a game of chance that made it the champion."""


def evaluate(
    agent: Name,
    *,
    game: Name | None = None,
    level: Name | Sequence[Name] = (),
    episodes: int | None = None,
    seed: int | None = None,
    calls: int | None = None,
    ms: float | None = None,
    workers: int = 0,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Play a planner, or a champion: by default on its recorded levels and seeds.

    `episodes` counts for each level. Giving it or `seed` draws fresh seeds. `calls` and `ms` are a
    planner's budget for each decision.
    """
    require_workers(workers)
    if not is_planner(agent):
        return _evaluate_champion(agent, game, names(level), episodes, seed, workers, settings)
    task = new_task(game, names(level), settings)
    player = find_planner(str(agent), calls, ms)
    programme = Programme([player], venues_of(task))
    programme.check()
    seeds = fresh_seeds(task, 1 if episodes is None else episodes, seed).tolist()
    matches = [Match(0, venue, each) for venue, row in enumerate(seeds) for each in row]
    endings: list[list[Ending]] = [[] for _ in task.levels]
    with closing(finished(programme, matches, workers)) as results:
        for done, (match, ending) in enumerate(results, 1):
            endings[match.venue].append(ending)
            if progress:
                progress(done, len(matches))
    levels = {each.name: Tally.of(row) for each, row in zip(task.levels, endings, strict=True)}
    return Evaluation.of([each for row in endings for each in row], levels=levels)


def _evaluate_champion(
    agent: Name,
    game: Name | None,
    levels: list[str],
    episodes: int | None,
    seed: int | None,
    workers: int,
    settings: Mapping[str, Any] | None,
) -> Evaluation:
    champion = find_champion(agent)
    task = champion_task(agent, champion, game, levels, settings)
    seeds = episode_seeds(champion, task, episodes, seed)
    with Evaluator(task, workers) as evaluator:
        records = evaluator.play(pack([champion.network]), seeds)
    each = {level.name: Tally.of(*_read(records[:, row])) for row, level in enumerate(task.levels)}
    same = task.stochastic and seeds.tolist() == champion.seeds
    return Evaluation.of(*_read(records), levels=each, chosen_on_these=same)


def _read(records: Array) -> tuple[list[Ending], float]:
    rows = records[["outcome", "score", "steps"]].ravel().tolist()
    endings = [Ending(OUTCOMES[outcome], score, steps) for outcome, score, steps in rows]
    return endings, float(mean_fitness(records)[0])


def episode_seeds(champion: Champion, task: Task, episodes: int | None, seed: int | None) -> Array:
    """The seeds [level, episode] on which a champion is played."""
    if episodes is None and seed is None and list(task.levels) == champion.levels:
        return np.array(champion.seeds, np.int64)
    return fresh_seeds(task, len(champion.seeds[0]) if episodes is None else episodes, seed)


def fresh_seeds(task: Task, episodes: int, seed: int | None) -> Array:
    """Seeds [level, episode] that no run has trained on. All agents get the same."""
    if not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"episodes = {episodes}: use 1 to {MAX_EPISODES:,}.")
    if seed is not None and seed < 0:
        raise InputError(f"seed = {seed}: use 0 or more.")
    return task.seeds(episodes, seed or 0, EVALUATION)


def require_workers(workers: int) -> None:
    if not 0 <= workers <= 1024:
        raise InputError(f"workers = {workers}: use 1 to 1,024, or 0 for one a core.")
