"""Every command and its Python call, on a usual input and on one that is ten times as large.

The inputs are made here, and nothing was tuned on them. Run it on an idle machine. `sizes` takes
about four minutes, and `first_use`, which compiles each feature afresh, about five.
"""

import json
import os
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from functools import update_wrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sections import run_sections

from evoplay import games, runs
from evoplay.genomes import Champion, Link, Network, Node

EVOPLAY = Path(sys.executable).with_name("evoplay")
# Better players last longer, so only short episodes keep the job in step with its size.
ONE, UNSOLVED = "--workers 1", {"stop.solved": False, "episode.max_ticks": 100}
LAUNCHER = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", usage.ru_maxrss)
sys.exit(bool(status))"""
RUN = f"{ONE} --set stop.solved=false --set episode.max_ticks=100"


class Case(NamedTuple):
    """In the line and the call, N stands for the usual size or for ten times that."""

    grows: str
    usual: int
    line: str
    call: str = ""


def run_call(terms: str, what: str = "neat", settings: str = "{}") -> str:
    return f"runs.run('{what}', workers=1, {terms}, settings={UNSOLVED} | {settings})"


CASES = [
    Case("", 0, "--help"),
    Case("", 0, "list"),
    Case("", 0, "init neat"),
    Case("", 0, "demo", "runs.run('demo')"),
    Case(
        "generations",
        30,
        f"run neat {RUN} --level wide200.txt --generations N",
        run_call("level='wide200.txt', generations=N"),
    ),
    Case(
        "population",
        300,
        f"run neat {RUN} --generations 10 --set algorithm.population=N",
        run_call("generations=10", settings="{'algorithm.population': N}"),
    ),
    Case(
        "hidden nodes",
        8,
        f"run cma {RUN} --generations 10 --set algorithm.hidden=N",
        run_call("generations=10", "cma", "{'algorithm.hidden': N}"),
    ),
    Case("generations", 10, f"run gp {RUN} --generations N", run_call("generations=N", "gp")),
    Case(
        "columns",
        150,
        f"run levels {ONE} --generations 1 --set algorithm.width=N",
        run_call("generations=1", "levels", "{'algorithm.width': N}"),
    ),
    Case("generations so far", 300, "resume longN", "runs.resume('longN')"),
    Case("links", 200, "eval netN.json --level all", "runs.evaluate('netN.json', level='all')"),
    Case(
        "sprites",
        20,
        f"eval mcts {ONE} --game henyard --level yardN.txt --calls 500 --set episode.max_ticks=9",
        "runs.evaluate('mcts', game='henyard', level='yardN.txt', calls=500, "
        "settings={'episode.max_ticks': 9})",
    ),
    Case(
        "games",
        20,
        f"eval case-based {ONE} --game skirmish --opponent htn --episodes N",
        "runs.evaluate('case-based', game='skirmish', opponent='htn', episodes=N)",
    ),
    Case(
        "episodes",
        2,
        f"tournament random rhea {ONE} --game hedgehog --calls 50 --episodes N --out OUT",
        "runs.tournament(['random', 'rhea'], game='hedgehog', calls=50, episodes=N, "
        "workers=1, out='OUT')",
    ),
    Case("columns", 200, "watch astar --calls 500 --level wideN.txt --out film.gif"),
    Case("links", 200, "inspect netN.json --out network.html"),
    Case("columns", 200, "check wideN.txt", "runs.check('wideN.txt')"),
    Case("sprites", 20, "validate henyard --level yardN.txt"),
    Case(
        "episodes",
        2,
        f"adjust levels rhea {ONE} --calls 50 --tries 2 --episodes N",
        "runs.adjust('levels', 'rhea', calls=50, tries=2, episodes=N, workers=1)",
    ),
    Case(
        "runs",
        10,
        f"sweep sweepN.toml {ONE} --out OUT",
        "runs.sweep('sweepN.toml', workers=1, out='OUT')",
    ),
    Case("runs", 10, "compare sweptN", "runs.compare('sweptN')"),
    Case("generations", 300, "report longN", "runs.report('longN')"),
]

FIRST_USES = [
    "demo",
    *(f"run {name} --generations 1" for name in ("cma", "gp", "a2c", "levels", "coevolve")),
    "run neat --game crypt --generations 1",
    "run levels --game crypt --generations 1",
    "run rollouts --game crypt --generations 1",
    "check summit",
    "check crypt_lvl0 --game crypt",
    *(
        f"eval {name} --game crypt --level crypt_lvl0 --calls 50"
        for name in ("general", "fast-evo-mcts")
    ),
    *(f"eval {name} --game skirmish --calls 500" for name in ("emcts", "case-based")),
]


def make_inputs() -> None:
    dice, spec = random.Random(7), games.find_game("platformer")
    for width in 200, 2000:
        parts = [
            games.generate_level(spec, 900 + at, 0).text.split() for at in range(width // 140 + 1)
        ]
        rows = [
            "".join(row).replace("M", "-").replace("F", "-")[:width]
            for row in zip(*parts, strict=True)
        ]
        Path(f"wide{width}.txt").write_text("\n".join(rows))
    [sample] = games.find_levels(games.find_game("henyard"), "henyard_lvl2")
    for count in 20, 200:
        things = [each for each in sample.text if each not in "w\nA "]
        cells = [*dice.choices(things, k=count), *" " * (9 * count - 1)]
        cells, side = ["A", *dice.sample(cells, len(cells))], count // 10 * 5
        rows = [f"w{''.join(cells[at : at + 20])}w" for at in range(0, 20 * side, 20)]
        Path(f"yard{count}.txt").write_text("\n".join(["w" * 22, *rows, "w" * 22]))
    small = UNSOLVED | {"algorithm.population": 10}
    for count in 300, 3000:
        result = runs.run("neat", generations=count, workers=1, out=f"long{count}", settings=small)
    champion = Champion.load(result.champion)
    for count in 200, 2000:
        hidden, pairs = range(5, 5 + count // 10), set()
        while len(pairs) < count - len(hidden):
            pairs.add((-1 - dice.randrange(173), dice.choice(hidden)))
        links = [
            Link(source=s, target=t, weight=dice.gauss())
            for s, t in [*pairs, *((n, n % 5) for n in hidden)]
        ]
        nodes = [Node(id=each) for each in (*hidden, *range(5))]
        network = Network(inputs=173, outputs=5, nodes=nodes, links=links)
        champion.model_copy(update={"network": network}).save(f"net{count}.json")
    for count in 10, 100:
        text = (
            f"[sweep]\nseeds = {count // 2}\nalgorithms = ['neat', 'ga']\n[stop]\ngenerations = 2"
        )
        Path(f"sweep{count}.toml").write_text(text)
        runs.sweep(f"sweep{count}.toml", out=f"swept{count}")
    runs.run("levels", generations=1, out="levels")


class Cost(NamedTuple):
    first: float
    """The seconds until it prints anything."""
    seconds: float
    megabytes: float
    printed: str


def cost(command: list[str | Path], **environment: str) -> Cost:
    """A small process starts it, since a child's peak memory begins at its parent's."""
    command = [sys.executable, "-S", "-c", LAUNCHER, *command]
    began = time.perf_counter()
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=os.environ | environment, **merged) as process:
        printed = process.stdout.read(1)
        first = time.perf_counter() - began
        printed += process.stdout.read()
    if process.returncode:
        raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{printed.decode()}")
    return Cost(
        first, time.perf_counter() - began, int(printed.split()[-1]) / 1024, printed.decode()
    )


def filled(text: str, size: int) -> str:
    return text.replace("N", str(size)).replace("OUT", f"out{time.monotonic_ns()}")


def call_seconds(call: str, size: int) -> float:
    """In a process that has already made the same call."""
    for _ in range(2):
        began = time.perf_counter()
        eval(filled(call, size), {"runs": runs})
    return time.perf_counter() - began


def sizes(only: str) -> None:
    make_inputs()
    print("| Command | Ten times the | First output, s | Whole, s | Python call, s | Peak MB |")
    for case in (each for each in CASES if only in each.line):
        both = [case.usual, 10 * case.usual][: 1 + bool(case.grows)]
        cost([EVOPLAY, *filled(case.line, case.usual).split()])  # It may have to compile.
        costs = [cost([EVOPLAY, *filled(case.line, size).split()]) for size in both]
        calls = [call_seconds(case.call, size) for size in both if case.call]
        cells = [
            f"`{' '.join(case.line.split()[: 1 + case.line.startswith(('run', 'eval'))])}`",
            f"{case.usual:,} {case.grows}" if case.grows else "",
            f"{costs[0].first:.2f}",
            " → ".join(f"{each.seconds:.2f}" for each in costs),
            " → ".join(f"{each:.3f}" for each in calls),
            " → ".join(f"{each.megabytes:.0f}" for each in costs),
        ]
        print("|", " | ".join(cells), "|", flush=True)


def first_use(only: str) -> None:
    for line in (each for each in FIRST_USES if only in each):
        with TemporaryDirectory() as cache:
            spent = cost([EVOPLAY, *line.split()], NUMBA_CACHE_DIR=cache)
        notice = "with a notice" if "Compiling" in spent.printed else "WITH NO NOTICE"
        print(f"{spent.seconds:5.1f} s, {notice} after {spent.first:.1f} s: {line}", flush=True)


def two_at_once(only: str) -> None:
    with TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        command = [EVOPLAY, "run", "neat", "--json"]
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        pair = [subprocess.Popen(command, env=environment, **quiet) for _ in range(2)]
        solved = [json.loads(each.communicate()[0])["solved"] for each in pair]
        again = "Compiling" in cost(command, NUMBA_CACHE_DIR=cache).printed
    print(f"Two first runs solved: {solved}. A third compiled again: {again}")


def in_a_new_folder(section: Callable[[str], None]) -> Callable[[str], None]:
    def call(only: str) -> None:
        with TemporaryDirectory() as folder, chdir(folder):
            section(only)

    return update_wrapper(call, section)


if __name__ == "__main__":
    sections = [*map(in_a_new_folder, (sizes, first_use, two_at_once))]
    run_sections(
        __doc__, sections, "only", default="", help="only the commands that hold this text"
    )
