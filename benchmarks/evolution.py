"""Default NEAT on the Mario AI Framework's 15 `original` levels: memory, speed, workers and wins.

Run it on an idle Linux machine with two cores. It needs those levels, in the folder that
EVOPLAY_REFERENCE names.
"""

import argparse
import json
import multiprocessing
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reference import PLATFORMER_LEVELS

from evoplay import runs
from evoplay.runs.session import Generation, Result

ORIGINALS = [PLATFORMER_LEVELS / f"original/lvl-{number}.txt" for number in range(1, 16)]


def command_line(level: Path, *options: str, **variables: str) -> tuple[dict[str, Any], float]:
    """What `evoplay run neat` reports, and its wall seconds from start to exit."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "evoplay.runs", "run", "neat", f"--level={level}"]
        command += [f"--out={folder}/run", "--json", *options]
        began = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
        seconds = time.perf_counter() - began
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout), seconds


def fixed_run(
    levels: list[Path], generations: int, workers: int, settings: Any = None, callback: Any = None
) -> Result:
    """A run in this process that goes on after it has won."""
    with TemporaryDirectory() as folder:
        return runs.run(
            level=levels,
            generations=generations,
            workers=workers,
            out=Path(folder, "run"),
            settings={"stop.solved": False, **(settings or {})},
            callback=callback,
        )


def scaled(count: int, scale: float) -> int:
    return max(round(count * scale), 1)


def megabytes(process: int, field: str) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024


def memory(scale: float) -> None:
    with TemporaryDirectory() as cache:
        command_line(ORIGINALS[0], "--generations=3", "--workers=1", NUMBA_CACHE_DIR=cache)
    compiling = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"Peak of a first run, which compiles: {compiling:.0f} MB (target: under 500 MB)")

    peaks: dict[int, float] = {}
    sizes: list[float] = []

    def watch(generation: Generation) -> None:
        sizes.append(megabytes(os.getpid(), "VmRSS"))
        for process in multiprocessing.current_process(), *multiprocessing.active_children():
            assert process.pid is not None
            peaks[process.pid] = megabytes(process.pid, "VmHWM")

    # In 5 seconds the level cannot be won, so mending and restarts never cease.
    generations, short = scaled(10_000, scale), {"game.timer": 5, "algorithm.population": 100}
    fixed_run(ORIGINALS[:1], generations, 1, short, watch)
    early, late = sizes[generations // 10], sizes[-1]
    print(
        f"100 genomes, from generation {generations // 10 + 1:,} to {generations:,}: "
        f"{early:.1f} MB to {late:.1f} MB (target: flat)"
    )
    fixed_run(ORIGINALS, scaled(30, scale), 2, callback=watch)
    each = " and ".join(f"{peak:.0f} MB" for peak in peaks.values())
    print(f"Peak of each process on 15 levels at once: {each} (target: under 500 MB)")


def speed(scale: float) -> None:
    fixed_run(ORIGINALS[:1], 3, 1)  # Loads the kernels.
    results = [fixed_run([level], scaled(50, scale), 1) for level in ORIGINALS]
    speeds = [result.steps / result.seconds for result in results]
    whole = sum(result.steps for result in results) / sum(result.seconds for result in results)
    print(f"One core, {results[0].generations} generations a level, breeding included:")
    print(f"{whole:,.0f} frames/s (target: 3,000,000 or more)")
    print(f"By level: {min(speeds):,.0f} to {max(speeds):,.0f}")


def workers(scale: float) -> None:
    fixed_run(ORIGINALS[:1], 3, 1)
    for levels, generations, repeats, target in (
        (ORIGINALS, 80, 1, 1.7),
        (ORIGINALS, 200, 1, 1.7),
        (ORIGINALS[:1], 20, 3, 1),
        (ORIGINALS[:1], 200, 1, 1),
    ):
        generations = scaled(generations, scale)
        one, two = (
            min(fixed_run(levels, generations, count).seconds for _ in range(repeats))
            for count in (1, 2)
        )
        print(
            f"Levels at once: {len(levels)}, generations: {generations}. One worker {one:.2f} s, "
            f"two {two:.2f} s: {one / two:.2f}× (target: {target}× or more)"
        )


def wins(scale: float) -> None:
    print(f"{'level':8}wall seconds (generations) for seeds 0, 1 and 2")
    times, won = [], 0
    for level in ORIGINALS[: scaled(15, scale)]:
        print(f"{level.stem:8}", end="")
        for seed in range(3):
            result, seconds = command_line(level, f"--seed={seed}", "--workers=2", "--seconds=60")
            times.append(seconds)
            won += result["solved"] and seconds <= 60
            note = result["generations"] if result["solved"] else "lost"
            print(f"{seconds:8.1f} {f'({note})':7}", end="", flush=True)
        print()
    print(f"Won within 60 s: {won} of {len(times)} (target: all)")
    print(f"Median {statistics.median(times):.1f} s, slowest {max(times):.1f} s")


def main() -> None:
    sections = {each.__name__: each for each in (memory, speed, workers, wins)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=sections, help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="shorten the runs by this factor")
    arguments = parser.parse_args()
    command_line(ORIGINALS[0], "--generations=3", "--workers=1")  # Fills the cache of kernels.
    for name, section in sections.items():  # Memory is first, while this process is fresh.
        if name in (arguments.sections or sections):
            print(f"\n{name.capitalize()}", flush=True)
            section(arguments.scale)


if __name__ == "__main__":
    main()
