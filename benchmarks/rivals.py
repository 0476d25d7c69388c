"""The adaptive opponents against their targets, on Skirmish's default map.

Only `retrieval` and `tuning` depend on the clock. No seed or opponent here is one that a shipped
case base or rule base was made with.
"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.stats import fisher_exact
from sections import run_sections

from evoplay import games, runs
from evoplay.evo.rivals import modelling, strategies
from evoplay.evo.rivals.casebase import CaseBase
from evoplay.evo.rivals.field import new_field
from evoplay.evo.rivals.learning import SIZE, draw, play_series
from evoplay.evo.rivals.rulebase import MOST_WEIGHT, SHIPPED, Rulebase
from evoplay.evo.rivals.scripts import NO_LIMIT, play_games
from evoplay.runs.rivals import gather_cases

SEED = 2024
RANDOM = "scripted:style=random"
MAPS = ("heath", "straits", "ruins")
NAMED = [f"scripted:style={name}" for name in strategies.STYLES]


def against(agent: str, opponent: str, episodes: int, level: str = "heath") -> runs.Evaluation:
    terms = {"episodes": episodes, "level": level, "seed": SEED}
    return runs.evaluate(agent, game="skirmish", opponent=opponent, workers=1, **terms)


def won(result: runs.Evaluation) -> str:
    low, high = result.interval
    return f"{result.win_rate:.1%} won ({low:.1%} to {high:.1%}), score {result.mean_score:.1%}"


def styles(episodes: int) -> None:
    """The score of each row against each column."""
    print(" " * 10 + "".join(f"{name:>10}" for name in strategies.STYLES))
    for name, row in zip(strategies.STYLES, NAMED, strict=True):
        scores = (against(row, column, episodes).mean_score for column in NAMED)
        print(f"{name:10}" + "".join(f"{score:>10.0%}" for score in scores))


def fixed(episodes: int, levels: tuple[str, ...] = MAPS[:1]) -> None:
    """CMA-ES from each style and from two random points, and then harder from the best two."""
    dice = np.random.default_rng(SEED)
    for level in levels:
        game = games.load("skirmish", level=level)
        sample = strategies.scripts(strategies.drawn(dice, 5000))
        anywhere = strategies.from_shares(dice.random((2, len(strategies.KEYS))))
        found = np.vstack([strategies.rivalling(), anywhere])
        for effort, kept in (2, 2), (3, 1):
            found = np.vstack(
                [found, *(modelling.counter(game, sample, f, dice, effort) for f in found)]
            )
            found = found[np.argsort(-modelling.scores(game, found, sample, 1000, dice))[:kept]]
        settings = ",".join(f"{key}={value:g}" for key, value in strategies.named(found[0]).items())
        print(f"{level}: {won(against(f'scripted:{settings}', RANDOM, 2 * episodes, level))}")
        print(f"  scripted:{settings}", flush=True)


def fixed_elsewhere(episodes: int) -> None:
    fixed(episodes, MAPS[1:])


def models(episodes: int) -> None:
    for level in MAPS:
        both = [against(f"case-based:models={on}", RANDOM, episodes, level) for on in (True, False)]
        chance = fisher_exact([[each.wins, each.episodes - each.wins] for each in both]).pvalue
        print(f"{level}: with {won(both[0])}\n  without {won(both[1])}; p = {chance:.2g}")


def even(episodes: int) -> None:
    """The score of a series of 200 games."""
    for opponent in "random", *NAMED, RANDOM:
        series = against("case-based:goal=even", opponent, 200).mean_score
        culling = against("dynamic-scripting:goal=even", opponent, 200).mean_score
        print(f"{opponent:26} case-based {series:.1%}, dynamic-scripting {culling:.1%}")


def retrieval(episodes: int) -> None:
    """The whole first action of a turn: classifying, looking ahead and retrieving."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.npz"
        gather_cases(path, games=70_000, seed=SEED)
        print(CaseBase.load(path).about.summary())
        game, times = games.load("skirmish"), list[float]()
        for seed in range(101):
            state = game.start(seed)
            names = [f"case-based:cases={path}", RANDOM][:: -1 if seed % 2 else 1]
            players = [runs.planner(name, game, seed=seed) for name in names]
            for player in players:
                player.set_up(state)
            while state.outcome == "none":
                began = time.perf_counter()
                action = players[state.player].act(state)
                if seed and state.player == seed % 2 and state.actions_left == game.outlook.turn:
                    times.append(1000 * (time.perf_counter() - began))
                state.step(action)
    print(f"median {np.median(times):.2f} ms, 99th percentile {np.quantile(times, 0.99):.2f} ms")


def turning_point(opponent: str, series: int) -> int:
    """The first game from which the learner's mean of its last 10 leads for 10 games in a row."""
    game, earlier, scores, run = games.load("skirmish"), None, list[float](), 0
    for number in range(200):
        seed, side = 1000 * (SEED + series) + number, number % 2
        learner, state = runs.planner("dynamic-scripting", game, seed=seed), game.start(seed)
        if earlier:
            learner.succeed(earlier)
        players = [learner, runs.planner(opponent, game)][:: -1 if side else 1]
        while state.outcome == "none":
            state.step(players[state.player].act(state))
        learner.conclude(state)
        outcome, earlier = state.outcome.for_opponent() if side else state.outcome, learner
        scores.append({"win": 1, "draw": 0.5, "loss": 0}[outcome])
        run = run + 1 if len(scores) >= 10 and statistics.mean(scores[-10:]) > 0.5 else 0
        if run == 10:
            return len(scores) - 9
    return 201


def learning(episodes: int) -> None:
    """The median of 101 series, of which 10 is the least possible."""
    for opponent in NAMED:
        points = sorted(turning_point(opponent, series) for series in range(101))
        quartiles = f"quartiles {points[25]} and {points[75]}"
        print(f"{opponent:26} leads from game {points[50]} ({quartiles})", flush=True)


def series_scores(level: str, opponents: np.ndarray, dice: np.random.Generator) -> str:
    """Of the shipped rules in a series against each row of scripts, with learning and without."""
    game, base = games.load("skirmish", level=level), Rulebase.load(SHIPPED)
    field, state, learnt, unlearnt = new_field(game), game.start(), [], []
    venue, own, first = (field.address, state.address), opponents[0, 0].copy(), base.pool()
    for series in opponents:
        seeds = dice.integers(2**63, size=len(series))
        learnt.append(play_series(*venue, base.pool(), series, seeds))
        for number in range(len(series) // 2):  # A seed is played from both sides.
            draw(first, MOST_WEIGHT, SIZE, ~seeds[number], own)
            fixture = series[number:], seeds[number : number + 1], NO_LIMIT
            unlearnt.append(play_games(*venue, own, *fixture))
    return f"scores {np.mean(learnt):.1%}, or {np.mean(unlearnt):.1%} without learning"


def learning_gains(episodes: int) -> None:
    """Series of 200 games: 20 against each style, and 50 against random strategies."""
    dice = np.random.default_rng(SEED)
    for name, style in strategies.STYLES.items():
        opponents = strategies.scripts(np.tile(style, (20, 200, 1)))
        print(f"{name:36}{series_scores(MAPS[0], opponents, dice)}")
    for level in MAPS:
        changing = strategies.scripts(strategies.drawn(dice, 50 * 200).reshape(50, 200, -1))
        steady = changing[:, :1].repeat(200, axis=1)
        for opponents, each in (steady, "series"), (changing, "game"):
            label = f"{level}, a new one each {each}"
            print(f"{label:36}{series_scores(level, opponents, dice)}", flush=True)


def starting(episodes: int) -> None:
    for agent in "scripted", "htn", "goap":
        print(
            f"{agent:9}", *(f"{m}: {against(agent, 'random', 200, m).win_rate:.1%}" for m in MAPS)
        )


def tuning(episodes: int) -> None:
    """Two minutes each, on all cores."""
    for agent in "scripted", "htn", "goap":
        with tempfile.TemporaryDirectory() as folder:
            terms = {"agent": agent, "game": "skirmish", "seconds": 120, "seed": 1}
            result = runs.run("tune", out=Path(folder) / "run", **terms)
            print(f"{agent:9} {won(against(str(result.run), agent, 400))}", flush=True)


if __name__ == "__main__":
    sections = styles, fixed, fixed_elsewhere, models, even, retrieval
    sections += learning, learning_gains, starting, tuning
    run_sections(__doc__, sections, "episodes", type=int, default=2000)
