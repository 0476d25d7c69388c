"""Skirmish's speed and fairness, and how its agents rank. A draw counts as half a win.

Run it on an idle machine. All of it takes about 40 minutes on two cores.
"""

import time
from tempfile import TemporaryDirectory

import numpy as np
from sections import run_sections

from evoplay import games, runs
from evoplay.evo.matches import Match, Programme
from evoplay.evo.scheduler import finished
from evoplay.games import contract
from evoplay.games.chance import below
from evoplay.games.compiling import entry
from evoplay.games.memory import Address, Array, address, at
from evoplay.runs.agents import find_planner, new_task
from evoplay.runs.evaluation import Tally, fresh_seeds

MS, QUICK_MS = 50, 20
MAPS = ("heath", "straits", "ruins")
RANKED = (
    "emcts",
    "oep",
    "greedy-turn",
    "mcts",
    "mcts:form=non-exploring",
    "mcts:form=bridge-burning",
    "greedy-action",
)


@entry
def play_randomly(
    engine_address: Address, buffer: Array, actions: Array, seed: int, episodes: int
) -> tuple[int, int]:
    """Whole games, with the legal actions listed at each step. Counts the steps and the actions."""
    engine, state = at(contract.Engine, engine_address), address(buffer)
    head, steps, listed = at(contract.Header, state), 0, 0
    for episode in range(episodes):
        contract.start(engine, state, seed + episode)
        while contract.playing(state):
            count = contract.legal(engine, state, address(actions))
            contract.step(engine, state, actions[below(head, count)])
            steps, listed = steps + 1, listed + count
    return steps, listed


def speed(seed: int) -> None:
    for level in MAPS:
        game = games.load("skirmish", level)
        terms = (
            game.engine,
            game.allocate(),
            np.zeros(len(game.actions), np.int32),
            seed,
        )
        play_randomly(*terms, 1)
        began = time.perf_counter()
        steps, listed = play_randomly(*terms, 10_000)
        pace = steps / (time.perf_counter() - began)
        print(
            f"{level}: {pace:,.0f} steps/s (target: 1,000,000), {listed / steps:.0f} actions a step"
        )


def score(tally: Tally) -> str:
    low, high = tally.score_interval or ()
    return (
        f"{tally.mean_score:.1%} of {tally.episodes} ({low:.1%} to {high:.1%}), {tally.draws} drawn"
    )


def duel(
    agent: str, opponent: str, count: int, seed: int, target: str = "none", ms: int = MS
) -> None:
    """At least `count` games, in whole pairs on each map."""
    episodes = -(-count // len(MAPS))
    terms = {"game": "skirmish", "level": MAPS, "episodes": episodes, "seed": seed, "ms": ms}
    result = runs.evaluate(agent, opponent=opponent, **terms)
    print(f"{agent} against {opponent}: {score(result)} (target: {target})")
    print("  " + ", ".join(f"{name} {each.mean_score:.0%}" for name, each in result.levels.items()))


def fairness(seed: int) -> None:
    """Equal agents would play a pair's two games nearly alike, so each game has its own seed."""
    programme = Programme(
        [find_planner("oep", None, MS)], (task := new_task("skirmish", MAPS, {})).venues
    )
    seeds = fresh_seeds(task, 134, seed).tolist()
    matches = [Match(0, venue, each, 0) for venue, row in enumerate(seeds) for each in row]
    results = list(finished(programme, matches, workers=0))
    print(f"The first player: {score(Tally.of([ending for _, ending in results], duel=True))}")
    for venue, name in enumerate(MAPS):
        own = [ending for match, ending in results if match.venue == venue]
        print(f"  {name}: {score(Tally.of(own, duel=True))}")
    print("Targets: 45% to 55%, with under 15% drawn.")


def rivals(seed: int) -> None:
    duel("greedy-action", "random", 600, seed, "98%")
    duel("oep", "greedy-action", 200, seed, "85%")
    duel("emcts", "greedy-action", 200, seed, "85%")
    duel("oep", "mcts", 200, seed, "75%")


def emcts(seed: int) -> None:
    duel("emcts", "oep", 800, seed, "55%")


def ablations(seed: int) -> None:
    """The last two are the published forms, which look no further than their own turn."""
    duel("oep", "oep:replies=0", 120, seed, ms=QUICK_MS)
    duel("oep", "oep:horizon=0", 120, seed, ms=QUICK_MS)
    duel("emcts:horizon=0", "oep:horizon=0", 120, seed, ms=QUICK_MS)


def ranks(seed: int) -> None:
    for actions in 3, 5, 10:
        terms = {"game": "skirmish", "level": MAPS, "settings": {"game.actions": actions}}
        with TemporaryDirectory() as folder:
            result = runs.tournament(
                RANKED, episodes=6, seed=seed, ms=QUICK_MS, out=folder, **terms
            )
        print(f"{actions} actions a turn")
        for row in result.games["skirmish"]:
            rating = f"{row.rating:.0f} ± {row.rating_margin:.0f}"
            print(f"  {row.place}. {row.agent:26}{rating:12}{score(row)}")


if __name__ == "__main__":
    parts = speed, fairness, rivals, emcts, ablations, ranks
    run_sections(__doc__, parts, "seed", type=int, default=0)
