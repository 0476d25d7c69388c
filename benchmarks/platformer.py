"""How fast the platformer is copied and stepped, beside the Mario AI Framework's own figures.

Run it on an idle machine. It needs the framework's levels and baselines.json, in the folder that
EVOPLAY_REFERENCE names.
"""

import argparse
import statistics
import time

import numpy as np
from reference import BASELINES, PLATFORMER_LEVELS

from evoplay import games


def frames_per_second(level: str, opening: list[int], seconds: float) -> float:
    """After the opening: copy the state, and play 10 random button masks."""
    state = games.load("platformer", PLATFORMER_LEVELS / f"original/{level}.txt", timer=20).start()
    for buttons in opening:
        state.step(buttons)
    # So many plans that the processor cannot learn their branches.
    plans = np.random.default_rng(0).integers(32, size=(20_000, 10))
    state.rollouts(plans)
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        steps += int(state.rollouts(plans).steps.sum())
    return steps / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="CPU seconds for each level")
    seconds = parser.parse_args().seconds
    print(f"{'level':8}{'frames/s':>12}{'× the framework':>18}{'× the MFF fork':>17}")
    ratios = []
    for level, baseline in BASELINES["platformer_rollouts"]["levels"].items():
        speed = frames_per_second(level, baseline["opening"], seconds)
        ratios.append(speed / baseline["mario_ai_framework"])
        print(f"{level:8}{speed:12,.0f}{ratios[-1]:18.1f}{speed / baseline['mff_fork']:17.1f}")
    mean = statistics.geometric_mean(ratios)
    print(f"\nGeometric mean: {mean:.1f}× the Mario AI Framework (target: 25× or more)")


if __name__ == "__main__":
    main()
