"""How well the planners play, beside published results, and how closely they keep their budgets.

Run it on an idle machine. All of it takes about an hour on two cores. It needs GVGAI's games and
the Mario AI Framework's levels, in the folder that EVOPLAY_REFERENCE names.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from reference import FOLDER, PLATFORMER_LEVELS
from sections import run_sections

from evoplay import games, runs
from evoplay.evo.planners import PLANNERS, Model
from evoplay.evo.planners.plans import evaluate
from evoplay.runs.evaluation import Tally

SET_1 = """aliens boulderdash butterflies chase frogs missilecommand portals sokoban survivezombies
zelda"""
TWENTY = """aliens bait butterflies camelRace chase chopper crossfire digdug escape hungrybirds
infection intersection lemmings missilecommand modality plaqueattack roguelike seaquest
survivezombies waitforbreakfast"""
# The other games of sets 3 to 6. Tune nothing on them.
HELD_OUT = """blacksmoke boloadventures boulderchase brainman cakybaky catapults chipschallenge
cookmepasta defender enemycitadel factorymanager gymkhana iceandfire jaws labyrinth lasers lasers2
painter plants racebet2 realportals realsokoban sheriff solarfox superman surround tercio thecitadel
zenpuzzle"""

SAMPLE_MCTS = "mcts:reuse=0,curiosity=0"
PLAIN_RHEA = (
    "rhea:population=10,length=10,crossover=uniform,streak=1,shift=false,fitness=last,curiosity=0"
)


def files(names: str) -> list[Path]:
    return [FOLDER / f"vgdl/games/{name}.txt" for name in names.split()]


def rate(tally: Tally) -> str:
    low, high = tally.interval
    return f"{tally.win_rate:.1%} of {tally.episodes} ({low:.0%} to {high:.0%})"


def contest(agent: str, names: str, target: str, episodes: int, **budget: float) -> None:
    with TemporaryDirectory() as folder:
        result = runs.tournament(agent, game=files(names), episodes=episodes, out=folder, **budget)
    print(f"{agent}, {budget}: {rate(result.overall[0])} (target: {target})")
    each = (f"{Path(name).stem} {row.win_rate:.0%}" for name, [row] in result.games.items())
    print("  " + ", ".join(each), flush=True)


def samples(episodes: int) -> None:
    contest(SAMPLE_MCTS, TWENTY, "33% to 49%", episodes, calls=480)
    contest(PLAIN_RHEA, TWENTY, "36% to 52%", episodes, calls=480)


def rhea(episodes: int) -> None:
    contest("rhea", TWENTY, "56%", episodes, calls=1000)


def set1(episodes: int) -> None:
    contest("general", SET_1, "85%", episodes, ms=10)


def twenty(episodes: int) -> None:
    contest("general", TWENTY, "80%", episodes, ms=10)


def unseen(episodes: int) -> None:
    contest("general", HELD_OUT, "50%", episodes, ms=10)


def astar(episodes: int) -> None:
    result = runs.evaluate("astar", level=PLATFORMER_LEVELS / "original", ms=10, episodes=episodes)
    print(f"astar, 10 ms: {rate(result)} (target: all)")


def bare_rollouts(state: games.State, steps: int, seed: int) -> tuple[int, float]:
    """The steps and seconds of ready-made random plans of 10 actions."""
    plans = np.random.default_rng(seed).choice(state.legal_actions(), (steps // 10, 10))
    began = time.thread_time()
    played = int(state.rollouts(plans, seed).steps.sum())
    return played, time.thread_time() - began


def search_speed(_: int) -> None:
    """Both play from the same states: those of `mcts`'s own first 50 ticks on each level."""
    for file in files(SET_1):
        inside, bare = np.zeros(2), np.zeros(2)
        for level in range(5):
            game = games.load(file, file.with_stem(f"{file.stem}_lvl{level}"))
            state, planner = game.start(), runs.planner("mcts", game, ms=10)
            planner.set_up(state)
            while state.outcome == "none" and state.tick < 50:
                began = time.thread_time()
                action = planner.act(state)
                inside += planner.model.calls, time.thread_time() - began
                bare += bare_rollouts(state, 10_000, state.tick)
                state.step(action)
        speed, most = inside[0] / inside[1], bare[0] / bare[1]
        print(f"{file.stem:16}{speed:12,.0f} steps/s: {speed / most:.0%} of bare (target: 70%)")


def rhea_overhead(_: int) -> None:
    """All of a decision's time but that in the kernel that plays the plans."""
    plans, playing, run = 0, 0.0, Model.run

    def timed(model: Model, kernel: object, *arguments: object) -> object:
        nonlocal plans, playing
        if kernel is not evaluate:
            return run(model, kernel, *arguments)
        began = time.perf_counter()
        count = run(model, kernel, *arguments)
        plans, playing = plans + count, playing + time.perf_counter() - began
        return count

    Model.run = timed
    for budget in {"calls": 1000}, {"ms": 10}:
        plans, playing, whole = 0, 0.0, 0.0
        for file in files(SET_1):
            game = games.load(file)
            state, planner = game.start(), runs.planner("rhea", game, **budget)
            before = plans, playing
            planner.rehearse(state)
            planner.set_up(state)
            plans, playing = before
            while state.outcome == "none" and state.tick < 100:
                began = time.perf_counter()
                action = planner.act(state)
                whole += time.perf_counter() - began
                state.step(action)
        print(f"rhea, {budget}: {1e6 * (whole - playing) / plans:.1f} µs a plan (target: 10)")
    Model.run = run


def punctuality(_: int) -> None:
    """Up to 100 ticks of each game of set 1 and of a platformer level, as the caller times them."""
    print(f"{'agent':16}{'ms':>4}{'ticks':>7}{'99th overrun':>14}{'worst':>8}{'set-up ms':>11}")
    venues = [*map(games.load, files(SET_1)), games.load("platformer")]
    for name in PLANNERS:
        for ms in 2, 10:
            times, set_ups = [], []
            for game in venues:
                if game.stochastic and name in ("astar", "lrta"):
                    continue
                state = game.start()
                runs.planner(name, game, ms=ms).rehearse(state)
                began = time.thread_time()
                planner = runs.planner(name, game, ms=ms)
                planner.set_up(state)
                set_ups.append(time.thread_time() - began)
                while state.outcome == "none" and state.tick < 100:
                    began = time.thread_time()
                    action = planner.act(state)
                    times.append(time.thread_time() - began)
                    state.step(action)
            usual, worst = np.maximum(np.percentile(times, [99, 100]) * 1000 / ms - 1, 0)
            figures = f"{len(times):7}{usual:14.1%}{worst:8.0%}{1000 * max(set_ups):11.0f}"
            print(f"{name:16}{ms:4}{figures}", flush=True)
    print("Targets: 10% at the 99th percentile, under 100% at worst, and 250 ms to set up.")


if __name__ == "__main__":
    parts = search_speed, rhea_overhead, punctuality, astar, samples, rhea, set1, twenty, unseen
    run_sections(__doc__, parts, "episodes", type=int, default=2, help="for each level")
