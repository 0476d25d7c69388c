"""Measuring an agent."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import Any, Self

import numpy as np

from ..evo.evaluator import Evaluator
from ..evo.matches import Ending, Programme
from ..evo.scheduler import finished
from ..evo.task import EVALUATION, Task
from ..games import OUTCOMES, InputError, Outcome
from ..games.catalogue import Name, names
from ..games.memory import Array
from ..genomes import Champion
from ..genomes.episodes import mean_fitness
from .agents import champion_task, find_agent, find_champion, is_planner, new_task
from .duels import find_opponents, pairings, sides_of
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
    score_interval: tuple[float, float] | None
    """With two players a game scores 1, a half or 0, and this is the interval of their mean."""

    @classmethod
    def of(
        cls,
        endings: Sequence[Ending],
        fitness: float | None = None,
        duel: bool = False,
        **more: Any,
    ) -> Self:
        outcomes, scores, ticks = zip(*endings, strict=True)
        count, wins, draws = len(endings), outcomes.count(Outcome.WIN), outcomes.count(Outcome.DRAW)
        rate, means = (wins / count, wilson(wins, count)), (fmean(scores), fmean(ticks))
        score_interval = wilson(wins + draws / 2, count) if duel else None
        return cls(count, wins, draws, *rate, *means, fitness, score_interval, **more)


@dataclass(frozen=True)
class Evaluation(Tally):
    """The results of all episodes, and those of each level."""

    levels: dict[str, Tally]
    chosen_on_these: bool = False
    """Whether these are the very episodes of a game of chance that made it the champion."""
    fresh: Tally | None = None
    """If so, they flatter it, and these are its results on as many new seeds."""
    opponent: str | None = None
    sides: dict[str, Tally] = field(default_factory=dict)
    """With two players, its results as each side."""


def evaluate(
    agent: Name,
    *,
    game: Name | None = None,
    level: Name | Sequence[Name] = (),
    opponent: Name | None = None,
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
    planner's budget for each decision. In a game of two, it plays each seed from both sides against
    `opponent`, which is `greedy-action` by default.
    """
    require_workers(workers)
    champion = None if is_planner(agent) else find_champion(agent)
    terms = game, names(level), settings
    task = champion_task(agent, champion, *terms) if champion else new_task(*terms)
    rival, calls, ms = own_terms(champion, task, opponent, calls, ms)
    others = find_opponents(task.spec, rival, calls, ms)
    programme = Programme([find_agent(os.fspath(agent), calls, ms), *others], task.venues)
    if others or task.episode.agent or not champion:
        programme.check()
    seeds = episode_seeds(champion, task, episodes, seed)
    if champion and not others:
        task = replace(task, episode=task.episode.model_copy(update={"calls": calls, "ms": ms}))
        measure = partial(_of_champion, champion, task, workers)
    else:
        measure = partial(_of_matches, programme, task, bool(champion), workers, progress)
    result = measure(seeds)
    if champion and task.stochastic and not opponent and seeds.tolist() == champion.seeds:
        fresh = measure(fresh_seeds(task, seeds.shape[1], None))
        return replace(result, chosen_on_these=True, fresh=fresh)
    return result


def _of_matches(
    programme: Programme,
    task: Task,
    has_fitness: bool,
    workers: int,
    progress: Progress | None,
    seeds: Array,
) -> Evaluation:
    others = programme.agents[1:]
    matches = [
        match
        for venue, row in enumerate(seeds.tolist())
        for match in pairings(task.spec, venue, len(programme.agents), row)
    ]
    by_level: dict[str, list[Ending]] = {each.name: [] for each in task.levels}
    by_side: list[list[Ending]] = [[], []]
    with closing(finished(programme, matches, programme.workers(workers))) as results:
        for done, (match, ending) in enumerate(results, 1):
            own = ending.for_opponent() if match.agent else ending
            by_level[task.levels[match.venue].name].append(own)
            by_side[match.agent].append(own)
            if progress:
                progress(done, len(matches))
    tally = partial(Tally.of, duel=bool(others))
    return Evaluation.of(
        endings := by_side[0] + by_side[1],
        fmean(each.score for each in endings) if has_fitness else None,
        duel=bool(others),
        levels={name: tally(endings) for name, endings in by_level.items()},
        opponent=others[0].label if others else None,
        sides={name: tally(by_side[side]) for side, name in enumerate(sides_of(task.spec))},
    )


def own_terms(
    champion: Champion | None,
    task: Task,
    opponent: Name | None,
    calls: int | None,
    ms: float | None,
) -> tuple[str | None, int | None, float | None]:
    """The opponent and the budget that a champion was measured with, unless others are given."""
    if opponent is None and champion and champion.strategy and sides_of(task.spec):
        opponent = champion.strategy.opponent or None
    budget = (task.episode.calls, task.episode.ms) if calls is None and ms is None else (calls, ms)
    return None if opponent is None else os.fspath(opponent), *budget


def _of_champion(champion: Champion, task: Task, workers: int, seeds: Array) -> Evaluation:
    with Evaluator(task, workers) as evaluator:
        records = evaluator.play(task.players_for([champion.genome]), seeds)
    each = {level.name: Tally.of(*_read(records[:, row])) for row, level in enumerate(task.levels)}
    return Evaluation.of(*_read(records), levels=each)


def _read(records: Array) -> tuple[list[Ending], float]:
    rows = records[["outcome", "score", "steps"]].ravel().tolist()
    endings = [Ending(OUTCOMES[outcome], score, steps) for outcome, score, steps in rows]
    return endings, float(mean_fitness(records)[0])


def episode_seeds(
    champion: Champion | None, task: Task, episodes: int | None, seed: int | None
) -> Array:
    """The seeds [level, episode] on which a champion, or else a planner, is played."""
    if champion is None:
        return fresh_seeds(task, 1 if episodes is None else episodes, seed)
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
