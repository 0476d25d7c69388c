"""How fast grid games play, load and scale, beside GVGAI's own figures.

Run it on an idle machine. It needs GVGAI's games and baselines.json, in the folder that
EVOPLAY_REFERENCE names.
"""

import statistics
import time
from pathlib import Path

import numpy as np
from reference import BASELINES, FOLDER

from evoplay import games
from evoplay.games.vgdl import GridGame

GAMES = FOLDER / "vgdl/games"


def ticks_per_second(game: games.Game, seconds: float) -> float:
    """After 20 nil actions: copy the state, and play 10 random legal actions other than nil."""
    state = game.start()
    for _ in range(20):
        state.step(0)
    if state.outcome != "none":  # Nothing would be left to play.
        state = game.start()
    plans = np.random.default_rng(0).choice(state.legal_actions()[1:], (500, 10))
    state.rollouts(plans)
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        steps += int(state.rollouts(plans, seed=steps).steps.sum())
    return steps / spent


def enlarged(game: GridGame) -> games.Game:
    """The level two times across and five times down, with the same block size."""
    rows = game.level.text.strip("\n").split("\n")
    text = "\n".join([row[: game.width].ljust(game.width) * 2 for row in rows] * 5)
    source = game.spec.source
    if "square_size" not in source:
        source = source.replace("BasicGame", f"BasicGame square_size={game.block_size}", 1)
    spec = game.spec.model_copy(update={"source": source})
    return games.build(spec, games.Level(name="enlarged", text=text))


def load_milliseconds(file: Path) -> float:
    def once() -> float:
        began = time.process_time()
        games.load(file, file.with_stem(f"{file.stem}_lvl0")).start()
        return 1000 * (time.process_time() - began)

    return min(once() for _ in range(3))


def main() -> None:
    baselines = BASELINES["vgdl_rollouts"]["gvgai"]
    print(f"{'game':16}{'ticks/s':>12}{'× GVGAI':>10}{'cost of 10× the level':>24}")
    ratios, growths = [], []
    for name, baseline in baselines.items():
        game = games.load(GAMES / f"{name}.txt")
        assert isinstance(game, GridGame)
        speed = ticks_per_second(game, 0.5)
        ratios.append(speed / baseline)
        growths.append(speed / ticks_per_second(enlarged(game), 0.5))
        print(f"{name:16}{speed:12,.0f}{ratios[-1]:10.1f}{growths[-1]:24.1f}")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}× GVGAI (target: 20× or more)")
    print(f"Least: {min(ratios):.1f}× GVGAI (target: 8× or more)")
    print(f"Worst cost of ten times the level: {max(growths):.1f}× (target: 12× or less)")

    files = [file for file in GAMES.glob("*.txt") if "_lvl" not in file.stem]
    files = [file for file in files if file.stem != "invest"]  # It has an unknown effect.
    for label, has_paths, target in ("without", False, 20), ("with", True, 200):
        chosen = [file for file in files if ("obs=" in file.read_text()) == has_paths]
        slowest, name = max((load_milliseconds(file), file.stem) for file in chosen)
        print(f"Slowest load {label} a path table: {slowest:.1f} ms, {name} (target: {target} ms)")

    speeds = sorted((ticks_per_second(games.load(file), 0.05), file.stem) for file in files)
    print(f"\nAll {len(speeds)} games: median {speeds[len(speeds) // 2][0]:,.0f} ticks/s. Slowest:")
    for speed, name in speeds[:10]:
        print(f"{name:16}{speed:12,.0f}")


if __name__ == "__main__":
    main()
