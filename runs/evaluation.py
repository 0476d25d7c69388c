"""Measuring a champion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..evo.evaluator import Evaluator
from ..evo.task import EVALUATION, Task
from ..games import InputError
from ..games.catalogue import Name, names
from ..games.contract import DRAW, WIN
from ..games.memory import Array
from ..genomes import Champion
from ..genomes.episodes import mean_fitness
from ..genomes.wiring import pack
from .agents import champion_task, find_champion

MAX_EPISODES = 1_000_000


@dataclass(frozen=True)
class Tally:
    """The results of some episodes."""

    episodes: int
    wins: int
    draws: int
    win_rate: float
    mean_score: float
    mean_steps: float
    fitness: float


@dataclass(frozen=True)
class Evaluation(Tally):
    """The results of all episodes, and those of each level."""

    levels: dict[str, Tally]
    chosen_on_these: bool
    """Whether these are the very episodes of a game of chance that made it the champion."""


def evaluate(
    agent: Name,
    *,
    game: Name | None = None,
    level: Name | Sequence[Name] = (),
    episodes: int | None = None,
    seed: int | None = None,
    workers: int = 0,
    settings: Mapping[str, Any] | None = None,
) -> Evaluation:
    """Play a champion, by default on its recorded levels and seeds.

    `episodes` counts for each level. Giving it or `seed` draws fresh seeds.
    """
    champion = find_champion(agent)
    task = champion_task(agent, champion, game, names(level), settings)
    seeds = episode_seeds(champion, task, episodes, seed)
    with Evaluator(task, workers) as evaluator:
        endings = evaluator.play(pack([champion.network]), seeds)
    levels = {each.name: Tally(*_tally(endings[:, row])) for row, each in enumerate(task.levels)}
    return Evaluation(
        *_tally(endings), levels, task.stochastic and seeds.tolist() == champion.seeds
    )


def episode_seeds(champion: Champion, task: Task, episodes: int | None, seed: int | None) -> Array:
    """The seeds [level, episode] on which a champion is played."""
    if episodes is None and seed is None and list(task.levels) == champion.levels:
        return np.array(champion.seeds, np.int64)
    count = len(champion.seeds[0]) if episodes is None else episodes
    if not 1 <= count <= MAX_EPISODES:
        raise InputError(f"episodes = {count}: use 1 to {MAX_EPISODES:,}.")
    if seed is not None and seed < 0:
        raise InputError(f"seed = {seed}: use 0 or more.")
    return task.seeds(count, seed or 0, EVALUATION)


def _tally(endings: Array) -> tuple[int, int, int, float, float, float, float]:
    wins, draws = (int((endings["outcome"] == outcome).sum()) for outcome in (WIN, DRAW))
    score, steps = float(endings["score"].mean()), float(endings["steps"].mean())
    return (
        endings.size,
        wins,
        draws,
        wins / endings.size,
        score,
        steps,
        float(mean_fitness(endings)[0]),
    )
