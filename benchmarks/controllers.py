"""CMA-ES, the GA, genetic programming, tuning, self-play, and play on unseen levels.

Run it on an idle machine. All of it takes about an hour on two cores.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from unittest.mock import patch

import numpy as np
from reference import FOLDER, PLATFORMER_LEVELS
from sections import run_sections

from evoplay import games, runs
from evoplay.evo.matches import Match, Programme
from evoplay.evo.optimisers.cma_es import _library
from evoplay.evo.scheduler import finished
from evoplay.genomes import Champion, episodes
from evoplay.genomes.simplify import simplified
from evoplay.runs.agents import find_agent, new_task
from evoplay.runs.evaluation import Tally, fresh_seeds

GENERATORS = ("ge", "hopper", "notch", "notchParam", "notchParamRand")
ORIGINALS = [PLATFORMER_LEVELS / "original" / f"lvl-{number}.txt" for number in range(1, 16)]
GRID_GAMES = [name for name in games.bundled_games() if games.identify_game(name).kind == "vgdl"]
POOR_RHEA = "rhea:length=2,population=40,shift=false,streak=1,fitness=min,curiosity=0"


def run(what: str, **terms: Any) -> runs.Result:
    return runs.run(what, out=mkdtemp(prefix=f"evoplay-{what}-"), **terms)


def wins(tally: Tally) -> str:
    low, high = tally.interval
    return f"{tally.wins} of {tally.episodes}, {tally.win_rate:.0%} ({low:.0%} to {high:.0%})"


def generalist(seed: int) -> None:
    train = [FOLDER / "platformer" / "train" / name for name in GENERATORS]
    result = run("generalist", level=train, seed=seed)
    print(f"{result.steps:,} frames. The run is in {result.run}")
    print(f"On the training levels that it was chosen on: {wins(runs.evaluate(result.run))}")
    unseen(result.run)


def recipes(seed: int) -> None:
    """With a quarter of the training levels held back for the test."""
    folders = [sorted((FOLDER / "platformer" / "train" / name).iterdir()) for name in GENERATORS]
    train, held = (
        [file for files in folders for file in files[part]]
        for part in (slice(150), slice(150, None))
    )
    evolving = {"algorithm.name": "es", "training.batch": 6, "training.retest_share": 0.1}
    for name, settings, seconds in ("es", evolving, 60), ("a2c", {}, 60), ("a2c", {}, 600):
        result = run("generalist", level=train, seconds=seconds, seed=seed, settings=settings)
        print(f"{name}, {seconds} s: {wins(runs.evaluate(result.run, level=held))}")


def unseen(champion: Path | str) -> None:
    folders = [PLATFORMER_LEVELS / name for name in GENERATORS]
    print(f"Unseen: {wins(runs.evaluate(champion, level=folders))} (target: 90%)")
    for folder in *folders, PLATFORMER_LEVELS / "original":
        print(f"  {folder.name}: {wins(runs.evaluate(champion, level=folder))}")


def shipped(seed: int) -> None:
    unseen("wanderer")
    for level in "all", "generated:1-200:1":
        print(f"{level}: {wins(runs.evaluate('wanderer', level=level))}")
    folders = [PLATFORMER_LEVELS / name for name in GENERATORS]
    print(f"astar on the unseen ones: {wins(runs.evaluate('astar', level=folders, calls=5000))}")


def originals(seed: int) -> None:
    for algorithm in "cma", "ga", "gp":
        results = [run(algorithm, level=level, seconds=60, seed=seed) for level in ORIGINALS]
        times = [each.seconds for each in results if each.solved]
        lost = [
            level.stem for level, each in zip(ORIGINALS, results, strict=True) if not each.solved
        ]
        print(
            f"{algorithm}: {len(times)} of 15, median {statistics.median(times):.1f} s, lost {lost}"
        )


def tree(seed: int) -> None:
    for count in 3, 15:
        result = run("gp", level=ORIGINALS[:count], seconds=60, seed=seed)
        program = Champion.load(result.champion).program
        assert program is not None
        print(f"One tree for the first {count} wins {runs.evaluate(result.run).wins} (target: 3)")
        print(f"  {len(simplified(program).steps)} nodes, after {result.seconds:.1f} s")


def compare(game: str, agents: list[str], count: int, seed: int, **budget: Any) -> None:
    """Each agent on the same fresh seeds, and how the last one's scores differ from the others'."""
    task, terms = new_task(game, (), {}), {"calls": None, "ms": None} | budget
    programme = Programme([find_agent(each, **terms) for each in agents], task.venues)
    matches = [
        Match(agent, venue, each)
        for venue, row in enumerate(fresh_seeds(task, count, seed).tolist())
        for agent in range(len(agents))
        for each in row
    ]
    ended = dict(finished(programme, matches, workers=0))
    endings = [[ended[each] for each in matches if each.agent == n] for n in range(len(agents))]
    scores = np.array([[each.score for each in row] for row in endings])
    for agent, row, gains in zip(agents, endings, scores[-1] - scores, strict=True):
        margin = 1.96 * gains.std(ddof=1) / len(gains) ** 0.5
        gain = f", last less this {gains.mean():+.1f} ± {margin:.1f}" * (agent != agents[-1])
        tally = Tally.of(row)
        print(f"  {game}, {agent[:14]}: score {tally.mean_score:.1f}{gain}; won {wins(tally)}")


def rollouts(seed: int) -> None:
    for game in GRID_GAMES:
        result = run("rollouts", game=game, seed=seed)
        compare(game, ["mcts", f"mcts:rollout={result.run}"], 20, seed, ms=0.5)


def tune(seed: int) -> None:
    result = run("tune", game="crypt", agent=POOR_RHEA, seconds=120, seed=seed)
    print(Champion.load(result.champion).genome)
    compare("crypt", [POOR_RHEA, "rhea", str(result.run)], 30, seed, calls=300)


def coevolve(seed: int) -> None:
    result = run("coevolve", seconds=300, seed=seed)
    print(f"{result.generations} generations. The run is in {result.run}")
    for level in "heath", "straits", "ruins":
        tally = runs.evaluate(result.run, level=level, episodes=400, seed=seed)
        low, high = tally.score_interval or ()
        print(f"  {level}: {tally.mean_score:.1%} of 400 ({low:.0%} to {high:.0%}) (target: 60%)")


def overhead(seed: int) -> None:
    """One process, 2,511 weights, and 300 generations on each of three levels."""
    spent = {"games": 0.0, "library": 0.0}

    def timed(owner: Any, name: str, account: str) -> Any:
        function: Callable[..., Any] = getattr(owner, name)

        def call(*arguments: Any, **keywords: Any) -> Any:
            began = time.perf_counter()
            result = function(*arguments, **keywords)
            spent[account] += time.perf_counter() - began
            return result

        return patch.object(owner, name, call)

    terms = {"settings": {"algorithm.hidden": 14, "stop.solved": False}, "workers": 1, "seed": seed}
    run("cma", generations=2, **terms)
    strategy = _library().CMAEvolutionStrategy
    with (
        timed(episodes, "_play_some", "games"),
        timed(strategy, "ask", "library"),
        timed(strategy, "tell", "library"),
    ):
        seconds = sum(
            run("cma", level=each, generations=300, **terms).seconds for each in ORIGINALS[:3]
        )
    print(", ".join(f"{name} {each / seconds:.0%}" for name, each in spent.items()))
    print(f"The rest: {1 - sum(spent.values()) / seconds:.1%} of {seconds:.1f} s (target: 15%)")


if __name__ == "__main__":
    parts = generalist, recipes, shipped, originals, tree, rollouts, tune, coevolve, overhead
    run_sections(__doc__, parts, "seed", type=int, default=0)
