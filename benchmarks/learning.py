"""How well default NEAT learns CartPole and the bundled grid games, measured on fresh episodes.

Run it on an idle machine. With the defaults it takes about ten minutes.
"""

import argparse
import random
from pathlib import Path
from statistics import NormalDist
from tempfile import TemporaryDirectory

import numpy as np

from evoplay import games, runs
from evoplay.evo.task import EVALUATION, Task
from evoplay.games.contract import WIN
from evoplay.games.memory import Array
from evoplay.genomes import Champion
from evoplay.genomes.wiring import pack
from evoplay.runs.statistics import wilson

Z = NormalDist().inv_cdf(0.975)


def train(game: str, seconds: float, seed: int) -> tuple[runs.Result, Champion]:
    with TemporaryDirectory() as folder:
        result = runs.run("neat", game=game, seconds=seconds, seed=seed, out=Path(folder))
        return result, Champion.load(result.champion)


def play_fresh(champion: Champion, episodes: int, seed: int) -> tuple[Task, Array, Array]:
    """The champion's task, seeds [level, episode] that it has never met, and its endings."""
    task = Task(champion.game, tuple(champion.levels), champion.episode)
    seeds = task.seeds(episodes, seed, EVALUATION)
    return task, seeds, task.play(pack([champion.network]), seeds)[0]


def play_at_random(game: games.Game, seed: int, max_ticks: int) -> tuple[float, bool]:
    state, dice = game.start(seed), random.Random(seed)
    while state.outcome == "none" and state.tick < max_ticks:
        state.step(dice.choice(state.legal_actions()))
    return state.score, state.outcome == "win"


def mean(values: Array) -> str:
    """With its 95% interval."""
    return f"{values.mean():.2f} ± {Z * values.std(ddof=1) / values.size**0.5:.2f}"


def win_rate(wins: Array) -> str:
    """With Wilson's 95% interval."""
    low, high = wilson(int(wins.sum()), wins.size)
    return f"{wins.mean():.0%} ({low:.0%} to {high:.0%})"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def cartpole(seconds: float, seeds: int, episodes: int) -> None:
    title = f"gym:CartPole-v1, {episodes} fresh episodes. The target is a mean of 475 within 20 s."
    heading(title, "Seed", "Seconds", "Generations", "Mean score")
    for seed in range(seeds):
        result, champion = train("gym:CartPole-v1", seconds, seed)
        *_, endings = play_fresh(champion, episodes, seed)
        row(seed, f"{result.seconds:.1f}", result.generations, mean(endings["score"]))


def grid_games(names: list[str], seconds: float, seed: int, episodes: int) -> None:
    title = (
        f"NEAT against random legal play, on the same {episodes} fresh seeds for each level. "
        "Intervals are 95%, over the episodes of one run."
    )
    columns = "NEAT score", "Random score", "Paired difference", "NEAT wins", "Random wins"
    heading(title, "Game", "Seconds", *columns)
    for name in names:
        result, champion = train(name, seconds, seed)
        task, seeds, endings = play_fresh(champion, episodes, seed)
        chance = [
            [play_at_random(game, each, task.episode.max_ticks) for each in own]
            for game, own in zip(task.games, seeds.tolist(), strict=True)
        ]
        scores, wins = np.moveaxis(np.array(chance), 2, 0)
        means = map(mean, (endings["score"], scores, endings["score"] - scores))
        rates = map(win_rate, (endings["outcome"] == WIN, wins))
        row(name, f"{result.seconds:.1f}", *means, *rates)


def main() -> None:
    grid = [name for name in games.bundled_games() if games.identify_game(name).kind == "vgdl"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cartpole-seconds", type=float, default=20)
    parser.add_argument("--cartpole-seeds", type=int, default=5)
    parser.add_argument("--games", nargs="*", default=grid)
    parser.add_argument("--seconds", type=float, default=60, help="for each grid game")
    parser.add_argument("--seed", type=int, default=0, help="for the grid games")
    parser.add_argument("--episodes", type=int, default=100, help="for each level")
    options = parser.parse_args()
    cartpole(options.cartpole_seconds, options.cartpole_seeds, options.episodes)
    grid_games(options.games, options.seconds, options.seed, options.episodes)


if __name__ == "__main__":
    main()
