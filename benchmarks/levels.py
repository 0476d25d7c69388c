"""Playtesting levels, evolving them, and fitting their difficulty.

Every result is checked here by other means than those that made it. Run it on an idle machine.
All of it takes about 8 minutes on two cores.
"""

import math
import statistics
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, cycle, islice
from pathlib import Path
from tempfile import mkdtemp

from rapidfuzz.distance import Levenshtein
from reference import BASELINES, FOLDER, PLATFORMER_LEVELS
from sections import run_sections

from evoplay import games, runs
from evoplay.genomes.levels.proof import Proof

GRID_GAMES = FOLDER / "vgdl/games"
AGENTS = {
    "platformer": ("rhea:calls=40", "rhea:calls=60", "rhea:calls=80", "rhea:calls=200"),
    "zelda": ("flat-mc:calls=30", "rhea:calls=50", "rhea:calls=100", "mcts:calls=100"),
}

type Cell = tuple[int, int]


def wins(game: games.Game, actions: Iterable[int], seed: int = 0) -> bool:
    state = game.start(seed)
    for action in actions:
        state.step(action)
        if state.outcome != "none":
            break
    return state.outcome == "win"


def check(seed: int) -> None:
    timer = {"game.timer": 30}
    result = runs.check(PLATFORMER_LEVELS / "original", workers=1, settings=timer)
    theirs = sum(BASELINES["platformer_astar"]["mff_fork"])
    ours = sum(each.seconds for each in result.levels)
    print(f"originals: {result.yes} proven in {ours:.3f} s, against {theirs:.3f} s")
    began = time.perf_counter()
    result = runs.check(PLATFORMER_LEVELS / "*" / "*.txt")
    seconds = time.perf_counter() - began
    proven = [each for each in result.levels if each.playable]
    replayed = sum(wins(games.load("platformer", each.level), each.actions) for each in proven)
    print(f"all: {result.yes} yes, {result.no} no, {result.unknown} unknown in {seconds:.1f} s")
    print(f"{replayed} of {len(proven)} proofs replay")


@cache
def evolved(name: str, seed: int) -> tuple[runs.Result, list[list[str]]]:
    """A default run, and the rows of those of its levels whose proofs replay."""
    game, seconds = (name, 30) if name == "platformer" else (GRID_GAMES / f"{name}.txt", 60)
    began = time.perf_counter()
    result = runs.run("levels", game=game, seconds=seconds, seed=seed, out=mkdtemp())
    print(
        f"{name}: {result.evaluations:,} tried; {time.perf_counter() - began:.1f} s with pictures"
    )
    levels = []
    for file in (result.run / "levels").glob("*.txt"):
        proof = Proof.load(file.with_suffix(".json"))
        if wins(games.load(game, file), proof.actions, proof.seed):
            levels.append(file.read_text().splitlines())
    print(f"{len(levels)} of {result.levels} proofs replay")
    return result, levels


def divergence(level: Sequence[str], examples: Counter[tuple[str, ...]], side: int) -> float:
    def one_way(p: Counter[tuple[str, ...]], q: Counter[tuple[str, ...]]) -> float:
        p_all, q_all = p.total(), q.total()
        return sum(
            n / p_all * math.log(n / p_all * q_all / (q[key] + 1e-6)) for key, n in p.items()
        )

    own = Counter(windows(level, side))
    return (one_way(own, examples) + one_way(examples, own)) / 2


def windows(rows: Sequence[str], side: int) -> Iterator[tuple[str, ...]]:
    for top in range(len(rows) - side + 1):
        for left in range(len(rows[0]) - side + 1):
            yield tuple(row[left : left + side] for row in rows[top : top + side])


def platformer(seed: int) -> None:
    result, levels = evolved("platformer", seed)
    columns = [[*zip(*rows, strict=True)] for rows in levels]
    nearest = min(Levenshtein.normalized_distance(*pair) for pair in combinations(columns, 2))
    print(f"{min(map(len, columns))} columns or more; the nearest two are {nearest:.1%} apart")
    beats = [[2], [10], [18], [26], [18, 2], [26, 10], [26] * 8 + [10], [26] * 11 + [10] * 3]
    built = [games.load("platformer", file) for file in (result.run / "levels").glob("*.txt")]
    easy = sum(any(wins(game, islice(cycle(beat), 2000)) for beat in beats) for game in built)
    print(f"running right wins {easy}")
    spec = games.find_game("platformer")
    examples = [level.text.split() for level in games.find_levels(spec, "all")]
    generated = [level.text.split() for level in games.find_levels(spec, "generated:1-100")]
    for side in (2, 3, 4):
        style = Counter(each for rows in examples for each in windows(rows, side))
        ours, theirs = (
            [divergence(rows, style, side) for rows in each] for each in (levels, generated)
        )
        print(
            f"divergence, {side} by {side}: {statistics.mean(ours):.2f}, at most {max(ours):.2f}; "
            f"the generator's is {statistics.mean(theirs):.2f}"
        )


def cells(rows: Sequence[str], symbols: str) -> list[Cell]:
    return [(x, y) for y, row in enumerate(rows) for x, each in enumerate(row) if each in symbols]


def walk(rows: Sequence[str], start: Cell, goal: Cell) -> float:
    steps, waiting = {start: 0}, deque([start])
    while waiting:
        x, y = here = waiting.popleft()
        for there in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if there not in steps and rows[there[1]][there[0]] != "w":
                steps[there] = steps[here] + 1
                waiting.append(there)
    return steps.get(goal, -math.inf)


def zelda(seed: int) -> None:
    good = set()
    for rows in evolved("zelda", seed)[1]:
        if all(len(cells(rows, symbol)) == 1 for symbol in "A+g"):
            [avatar], [key], [door] = (cells(rows, symbol) for symbol in "A+g")
            if walk(rows, avatar, key) + walk(rows, key, door) >= 18:
                good.add(tuple(rows))
    print(f"{len(good)} distinct, with one avatar, key and door, and 18 steps or more")


def solved_within(rows: Sequence[str], moves: int) -> bool:
    """A breadth-first search of GVGAI's sokoban, in which a box in a hole disappears."""
    walls, holes = set(cells(rows, "w")), set(cells(rows, "0"))
    seen = wave = {(cells(rows, "A")[0], frozenset(cells(rows, "1")))}
    for _ in range(moves):
        following = set()
        for (x, y), boxes in wave:
            for right, down in (1, 0), (-1, 0), (0, 1), (0, -1):
                step, beyond = (x + right, y + down), (x + 2 * right, y + 2 * down)
                if step in boxes and beyond not in walls and beyond not in boxes:
                    following.add((step, boxes - {step} | {beyond} - holes))
                elif step not in boxes and step not in walls:
                    following.add((step, boxes))
        if any(not boxes for _, boxes in following):
            return True
        wave = following - seen
        seen |= wave
    return False


def sokoban(seed: int) -> None:
    levels = {tuple(rows) for rows in evolved("sokoban", seed)[1]}
    good = sum(not solved_within(rows, 19) for rows in levels)
    print(f"{good} distinct, with no solution of under 20 moves")


def adjusting(seed: int) -> None:
    """Each chosen level is measured again, on 100 seeds that had no part in choosing it."""
    for name, agents in AGENTS.items():
        folder = evolved(name, seed)[0].run
        game = name if name == "platformer" else GRID_GAMES / f"{name}.txt"
        for agent in agents:
            found = runs.adjust(folder, agent, seed=seed)
            again = runs.evaluate(
                agent, game=game, level=Path(found.level), episodes=100, workers=0
            )
            rates = ", ".join(f"{each.win_rate:.0%}" for each in found.tries)
            print(f"{agent}: tried {rates}; on fresh seeds, {again.win_rate:.0%}", flush=True)


if __name__ == "__main__":
    run_sections(
        __doc__, [check, platformer, zelda, sokoban, adjusting], "seed", type=int, default=0
    )
