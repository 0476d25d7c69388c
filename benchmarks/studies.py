"""Sweeps, comparisons and reports: their speed, and what survives being killed.

`sweep`, `scheduler`, `compare` and `report` measure time, and need an idle machine. The others do
not depend on the clock. `--scale` multiplies the number of runs, kills or trials.
"""

import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator
from contextlib import chdir, contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from distributed import Client, LocalCluster
from scipy import stats
from sections import run_sections

from evoplay import runs
from evoplay.evo.algorithm import ALGORITHMS
from evoplay.runs import session, statistics

EVOPLAY = [sys.executable, "-m", "evoplay.runs"]
FEW = {"algorithm.population": 12}
PLANNED = FEW | {"episode.max_ticks": 25, "episode.retests": 2, "episode.calls": 40}
CONFIG = (Path(__file__).parents[1] / "examples" / "xor.cfg").read_text()
for old, new in (
    ("size = 150", "size = 20"),
    ("inputs = 2", "inputs = 13"),
    ("puts = 1\n", "puts = 5\n"),
):
    CONFIG = CONFIG.replace(old, new)
EVERY_ALGORITHM: dict[str, dict[str, Any]] = {
    "neat": {"algorithm.population": 100, "game.levels": "summit"},
    "neat-python": {"algorithm.config": CONFIG, "game.view_radius": 1},
    "cma": FEW | {"game.levels": "summit"},
    "ga": FEW | {"game.name": "hailstorm", "episode.retests": 2, "episode.max_ticks": 100},
    "es": FEW | {"game.name": "henyard", "episode.retests": 2, "episode.max_ticks": 100},
    "gp": {"algorithm.population": 40, "game.levels": "kilns"},
    "a2c": {"algorithm.hidden": 4, "episode.retests": 2},
    "tune": PLANNED | {"game.name": "crypt", "game.levels": "crypt_lvl0", "episode.agent": "mcts"},
    "coevolve": FEW | {"episode.retests": 2, "episode.max_ticks": 60},
    "levels": FEW | {"algorithm.width": 40},
}
GENERATIONS = 10


def scaled(count: int, scale: float) -> int:
    return max(round(count * scale), 1)


def command(*words: object) -> float:
    """The seconds that it takes, from outside."""
    began = time.perf_counter()
    subprocess.run([*EVOPLAY, *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - began


def sweep_file(name: str, sweep: dict[str, Any], **sections: Any) -> str:
    Path(file := f"{name}.toml").write_text(tomli_w.dumps({"sweep": sweep, **sections}))
    return file


def contents(run: Path) -> list[Any]:
    """All that a run leaves which does not depend on the clock."""
    metrics = [*run.glob("metrics.jsonl")]
    lines = [json.loads(row) | {"seconds": 0} for each in metrics for row in each.open()]
    patterns = "champion.json", "assessment.json", "levels/[!.]*"
    return [lines, *(file.read_text() for each in patterns for file in sorted(run.glob(each)))]


def all_contents(sweep: Any) -> dict[str, Any]:
    return {run.name: contents(run) for run in Path(sweep, "runs").iterdir()}


def until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.001)


@contextmanager
def cluster() -> Generator[Client]:
    """Two `dask worker` commands on 127.0.0.1, in a folder of their own."""
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **here) as scheduler, tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address]
        words += ["--host", "127.0.0.1", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen(words, cwd=folder, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with Client(scheduler, set_as_default=False) as client:
                client.wait_for_workers(2)
                yield client
        finally:
            for worker in workers:
                worker.terminate()
                worker.wait()


def sweep(scale: float) -> None:
    """Runs of one second on two cores, against half their total."""
    count, stop = scaled(200, scale), {"seconds": 1, "solved": False}
    file = sweep_file("timed", {"seeds": count}, stop=stop, game={"levels": "summit"})
    command("sweep", file, "--set", "sweep.seeds=2", "--out", "warm")
    seconds = command("sweep", file, "--workers", 2)
    print(f"{count} runs: {seconds:.1f} s, {seconds / (count / 2) - 1:.1%} above {count / 2:g} s")


def scheduler(scale: float) -> None:
    """What a run costs the sweep's own process. With Dask, that holds Dask's scheduler too."""
    count = scaled(400, scale)
    file = sweep_file("tiny", {"seeds": count}, stop={"generations": 1})

    def measure(name: str, **terms: Any) -> None:
        marks = list[tuple[float, float]]()

        def mark(_: object) -> None:
            marks.append((time.process_time(), time.perf_counter()))

        runs.sweep(file, out=name, progress=mark, **terms)
        steady = marks[len(marks) // 10 :]
        cpu, wall = np.subtract(steady[-1], steady[0]) / (len(steady) - 1)
        print(
            f"{name}: {1000 * cpu:.2f} ms of CPU a run, with one ending every {1000 * wall:.1f} ms."
            f" At half load it could feed {0.5 / cpu:,.0f} workers for each second of a run."
        )

    measure("pool", workers=2)
    with cluster() as client:
        measure("dask", cluster=client)


def compare(scale: float) -> None:
    """Five methods on five levels, as a sweep and as runs whose champions must still be played."""
    levels = ["meadow", "orchard", "kilns", "quarry", "cavern"]
    plan = {"seeds": scaled(40, scale), "algorithms": ["neat", "cma", "ga", "es", "gp"]}
    terms = {"stop": {"generations": 10}, "algorithm": {"population": 20}}
    done = runs.sweep(sweep_file("many", plan | {"levels": levels}, **terms))
    print(f"a sweep of {done.runs:,} runs: {command('compare', done.folder):.2f} s")
    for file in done.folder.glob("runs/*/assessment.json"):
        file.unlink()
    print(f"{done.runs:,} separate runs: {command('compare', done.folder / 'runs'):.2f} s")


def report(scale: float) -> None:
    generations, settings = scaled(100_000, scale), {"algorithm.population": 10}
    terms: dict[str, Any] = {"settings": settings | {"stop.solved": False}, "workers": 1}
    command("report", runs.run(generations=2, **terms).run)
    run = runs.run(generations=generations, level="summit", **terms).run
    seconds = command("report", run)
    size = (run / "report.html").stat().st_size
    print(f"{generations:,} generations: {seconds:.2f} s, {size / 1e6:.2f} MB")


def identical(scale: float) -> None:
    """Every algorithm and two planners as a sweep, and one large population's batches."""
    methods = [{"label": k, "algorithm": k, "set": v} for k, v in EVERY_ALGORITHM.items()]
    brief = {"game.name": "hailstorm", "episode.calls": 50, "episode.max_ticks": 30}
    methods += [{"label": name, "agent": name, "set": brief} for name in ("mcts", "rhea")]
    plan = {"seeds": scaled(2, scale), "methods": methods, "episodes": 2}
    file = sweep_file("every", plan, stop={"generations": 4})
    large: dict[str, Any] = {"level": "all", "generations": 12}
    large["settings"] = {"algorithm.population": 1000}
    here = all_contents(runs.sweep(file, workers=1, out="here"))
    alone = contents(runs.run(workers=1, **large).run)
    with cluster() as client:
        for name, terms in ("pool", {"workers": 2}), ("dask", {"cluster": client}):
            there = all_contents(done := runs.sweep(file, out=name, **terms))
            same = sum(there[run] == here[run] for run in here) - len(done.failed)
            is_same = contents(runs.run(**large, **terms).run) == alone
            print(f"{name}: {same} of {len(here)} runs identical; batches identical: {is_same}")


def kills(scale: float) -> None:
    """SIGKILL at a random moment, and `resume`. Checkpoints come often, to be hit as well."""
    assert EVERY_ALGORITHM.keys() == ALGORITHMS.keys()
    session._CHECKPOINT_SECONDS = session._CHAMPION_SECONDS = 0.0
    dice, wholes, same, count = random.Random(0), {}, 0, scaled(100, scale)

    def start(name: str, out: str) -> Path:
        settings = EVERY_ALGORITHM[name] | {"stop.solved": False}
        return runs.run(name, generations=GENERATIONS, workers=1, out=out, settings=settings).run

    def is_killed(name: str, run: Path, seconds: float) -> bool:
        child = multiprocessing.get_context("fork").Process(target=start, args=(name, str(run)))
        child.start()
        until((run / "experiment.json").exists)
        child.join(dice.uniform(0, seconds))
        child.kill()
        child.join()
        return child.exitcode == -signal.SIGKILL

    for name in EVERY_ALGORITHM:
        start(name, f"warm-{name}")
        began = time.perf_counter()
        wholes[name] = contents(start(name, name)), time.perf_counter() - began
    for name in islice(cycle(EVERY_ALGORITHM), count):
        whole, seconds = wholes[name]
        while not is_killed(name, run := Path(tempfile.mkdtemp(dir=".")), seconds):
            pass  # It ended by itself, which does not count.
        same += contents(runs.resume(run).run) == whole
    print(f"{same} of {count} killed runs end like the unbroken one, over {len(wholes)} algorithms")


def losses(scale: float) -> None:
    """Kill a Dask worker, or the sweep itself, after every few runs."""
    count, stop = scaled(30, scale), {"generations": 30, "solved": False}
    file = sweep_file("lossy", {"seeds": count}, stop=stop, game={"levels": "summit"})
    whole = all_contents(runs.sweep(file, workers=1, out="whole"))

    def stamps(out: str) -> set[tuple[Path, int]]:
        return {(each, each.stat().st_mtime_ns) for each in Path(out).glob("*/*/assessment.json")}

    def verdict(out: str, killed: int, before: set[tuple[Path, int]]) -> None:
        print(
            f"{out} killed {killed} times: {len(runs.load(out))} of {count} runs counted, "
            f"{len(before - stamps(out))} finished ones done again, "
            f"identical: {all_contents(out) == whole}"
        )

    with cluster() as client:
        victims, before = list[int](), set[tuple[Path, int]]()

        def strike(now: runs.Sweep) -> None:
            before.update(stamps("worker"))
            if now.finished % 8 == 3 and (alive := {*client.run(os.getpid).values()} - {*victims}):
                victims.append(min(alive))
                os.kill(victims[-1], signal.SIGKILL)

        runs.sweep(file, cluster=client, out="worker", progress=strike)
        verdict("worker", len(victims), before)
    killed, before = 0, set()
    while len(before) < count - 8:
        words = [*EVOPLAY, "sweep", file, "--workers", "2", "--out", "sweep"]
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
            until(lambda seen=before: len(stamps("sweep")) >= len(seen) + 4)
            time.sleep(random.uniform(0, 0.2))
            process.kill()
        killed, before = killed + 1, before | stamps("sweep")
    command("sweep", file, "--out", "sweep")
    verdict("sweep", killed, before)


def honesty(scale: float) -> None:
    """Two identical methods: how often they are told apart, and how often intervals cover."""
    dice, trials = np.random.default_rng(0), scaled(1000, scale)
    shapes: dict[str, Callable[[Any], Any]] = {
        "normal": lambda size: dice.normal(size=size),
        "skewed": lambda size: dice.lognormal(size=size),
        "half solved": lambda size: dice.uniform(0, 2, size).clip(max=1),
    }
    print("scores       tasks  runs  false findings  IQM covered  improvement covered")
    for name, draw in shapes.items():
        truth = stats.trim_mean(draw(4_000_000), 0.25)
        for tasks, count in (1, 5), (1, 10), (1, 30), (5, 5):
            found = np.zeros(3)
            for x, y in draw((trials, 2, tasks, count)):
                mean, chance = statistics.trimmed_mean(x), statistics.improvement(x, y)
                found += (
                    statistics.rank_test(x, y) < 0.05,
                    mean.low <= truth <= mean.high,
                    chance.low <= 0.5 <= chance.high,
                )
            shares = "{:14.1%}  {:11.1%}  {:19.1%}".format(*found / trials)
            print(f"{name:12} {tasks:5} {count:5}  {shares}", flush=True)


if __name__ == "__main__":
    sections = [sweep, scheduler, compare, report, kills, identical, losses, honesty]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        run_sections(__doc__, sections, "scale", type=float, default=1.0)
