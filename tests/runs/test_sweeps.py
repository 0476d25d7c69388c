"""Sweeps: in this process, on all cores and on a Dask cluster."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from evoplay import runs
from evoplay.evo import cluster, deputies, evaluator
from evoplay.evo.parcels import Parcel
from evoplay.games import InputError
from evoplay.runs.experiment import resolve
from evoplay.runs.studies import jobs
from evoplay.runs.studies.design import read_design

SMALL = """
[sweep]
seeds = 2
algorithms = ["neat", "ga"]
[algorithm]
population = 12
[stop]
generations = 3
"""

# It needs a neighbour's file. On the level `raise` it raises, and on `crash` its process dies.
DICE = """
import os, time
from sides import SIDES

class Dice:
    actions = ("a", "b")

    def __init__(self, level, random):
        self.level, self.random, self.score = level, random, 0

    def observe(self):
        return [1, self.score]

    def step(self, action):
        if self.level == "raise":
            raise KeyError("a bad level")
        if self.level == "crash":
            os._exit(3)
        time.sleep(0.002 * (self.level == "slow"))
        self.score, self.outcome = action + self.random.random() * SIDES, "loss"
"""


def write(text, name="study.toml"):
    Path(name).write_text(text)
    return name


def dice(*levels, seeds=2):
    write(DICE, "dice.py"), write("SIDES = 6", "sides.py")
    files = [write(level, f"{level}.txt") for level in levels]
    terms = f'seeds = {seeds}\nlevels = {files}\n[game]\nname = "dice.py:Dice"\n'
    return write(f"[sweep]\n{terms}[algorithm]\npopulation = 12\n[stop]\ngenerations = 3")


def contents(sweep, history):
    folders = sorted(Path(sweep, "runs").iterdir())
    return {
        run.name: ((run / "assessment.json").read_text(), trained and history(run))
        for run in folders
        for trained in [(run / "champion.json").exists()]
    }


def stamps(sweep):
    return {file: file.stat().st_mtime_ns for file in Path(sweep).glob("runs/*/assessment.json")}


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_sweep_does_only_what_is_missing_and_its_runs_are_ordinary(evoplay, history):
    first = evoplay(f"sweep {write(SMALL)} --workers 1 --json")
    assert first.json == {
        **{"folder": "results/study", "runs": 4},
        **{"finished": 4, "skipped": 0, "failed": {}},
    }
    before = stamps("results/study")
    grown = SMALL.replace("[algorithm]\npopulation = 12", "vary.algorithm.population = [12, 14]")
    grown = grown.replace(', "ga"]', ']\nmethods = [{label = "Mine", algorithm = "ga"}]')
    again = runs.sweep(write(grown), workers=1, settings={"sweep.seeds": 3})
    assert (again.runs, again.finished, again.skipped) == (12, 12, 4)
    assert before.items() <= stamps(again).items()

    records = {(each["method"], each["seed"]): each for each in runs.load(again)}
    assert len(records) == 12
    alone = runs.run("ga", seed=2, generations=3, workers=1, settings={"algorithm.population": 14})
    assert history(records["Mine population=14", 2]["run"]) == history(alone.run)


PLANNER = """
from evoplay.evo.planners import Planner

class Mine(Planner):
    class Options(Planner.Options):
        pace: float = 0.5

    def choose(self):
        return self.model.moves[0]
"""


def test_a_sweep_and_its_files_can_move_and_start_from_any_folder(monkeypatch):
    (home := Path("мои опыты [1]")).joinpath("my levels").mkdir(parents=True)
    write("-" * 30 + "\n" + "X" * 30, home / "my levels/平地.txt"), write(PLANNER, home / "mine.py")
    text = """
    [sweep]
    seeds = 1
    episodes = 1
    levels = ["my levels/*.txt"]
    agents = ["mine.py:Mine:pace=0.25"]
    methods = [{label = "調整", algorithm = "tune", set.episode.agent = "mine.py:Mine"}]
    [algorithm]
    population = 4
    [episode]
    max_ticks = 3
    [stop]
    generations = 1
    """
    assert runs.sweep(write(text, home / "study.toml"), out=home / "out", workers=1).finished == 2
    monkeypatch.chdir(home.rename("moved"))
    Path("out/sweep.json").unlink()
    assert runs.sweep("study.toml", out="out", workers=1).skipped == 2
    assert {row.method for row in runs.compare("out").methods} == {"調整", "mine.py:Mine:pace=0.25"}


def test_a_tuned_planner_comes_home_from_another_machine_and_can_be_resumed():
    write(PLANNER, "mine.py")
    settings = {"algorithm.population": 4, "episode.max_ticks": 3, "stop.generations": 1}
    experiment = resolve("tune", settings | {"episode.agent": "mine.py:Mine", "workers": 1})
    job = jobs.Job(experiment, 1, Path("run"), files={})
    jobs.unpack(Parcel(jobs.Runner(), ["mine.py"]).call(jobs.Runner.do, job).files, job.path)
    assert runs.resume("run", agent="mine.py:Mine", generations=2).generations == 2


def test_a_key_goes_only_to_the_methods_and_games_that_have_it():
    text = """
    [sweep]
    seeds = [5]
    algorithms = ["neat", "ga"]
    agents = ["random"]
    games = ["platformer", "wharf"]
    vary = {algorithm.add_node = [0.1, 0.2], game.timer = [20, 30], episode.calls = [10]}
    [stop]
    generations = 1
    """
    labels = [plan.label for plan in read_design(Path(write(text)), {}).plans]
    assert [labels.count(name) for name in ("neat", "ga", "random")] == [6, 3, 3]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("population", "populaton", ["algorithm.populaton", "Did you mean 'population'"]),
        ("seeds = 2", "vary.algorithm.population = [12, -1]", ["with neat", "population = -1"]),
        ("seeds = 2", 'levels = ["meadow", "sumit"]', ["Did you mean 'summit'"]),
        ("seeds = 2", 'games = ["platformer", "skirmish"]', ["two players"]),
        ("seeds = 2", 'agents = ["rhea:lenght=3"]', ["lenght"]),
        ("seeds = 2", "seeds = 1000000000", ["at most"]),
        ("seeds = 2", f"seeds = {2**63}", ["at most"]),
        ("seeds = 2", 'seeds = "2"', ["sweep.seeds = '2'", "a count"]),
        ("seeds = 2", "seeds = []", ["empty"]),
        ("seeds = 2", "vary.stop.solved = true", ["list of values"]),
        ("seeds = 2", "vary.seed = [1]", ["sweep.seeds"]),
        ("seeds = 2", 'methods = [{label = "x", algorithm = "ga"}]', ["the same method"]),
        ("generations = 3", "", ["never end"]),
        ("[sweep]", "[swep]", ["[sweep]"]),
    ],
)
def test_a_mistake_in_any_combination_is_found_before_any_run(evoplay, old, new, words):
    assert evoplay(f"sweep {write(SMALL.replace(old, new))}").refused("study.toml", *words)
    assert not Path("results").exists()


def test_a_run_that_raises_or_crashes_stops_no_other(evoplay, monkeypatch):
    monkeypatch.setattr(deputies, "_ATTEMPTS", 1)
    answer = evoplay(f"sweep {dice('crash', 'raise', 'fine', seeds=1)} --workers 2 --json")
    assert (answer.status, answer.json["finished"]) == (1, 1)
    raised, crashed = sorted(answer.json["failed"].values())
    assert "a bad level" in raised and "died" in crashed and "a bad level" in answer.err
    assert len(runs.compare("results/study").left_out) == 2


def test_a_killed_sweep_goes_on_and_ends_like_an_unbroken_one(history):
    file = dice("slow", seeds=4)
    command = [sys.executable, "-m", "evoplay.runs", "sweep", file, "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        until(lambda: stamps("results/study"))
        process.kill()
    before = stamps("results/study")
    after = runs.sweep(file, workers=1)
    assert after.skipped == len(before) < after.finished == 4
    assert before.items() <= stamps(after).items()
    assert contents(after, history) == contents(runs.sweep(file, workers=1, out="whole"), history)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Two workers on 127.0.0.1, in a folder where no relative path leads to the test's files."""
    distributed = pytest.importorskip("distributed")
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=0, **here) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        terms = {"cwd": tmp_path_factory.mktemp("elsewhere"), "stderr": subprocess.DEVNULL}
        workers = [subprocess.Popen(command, **terms) for _ in range(2)]
        try:
            with distributed.Client(scheduler, set_as_default=False) as client:
                client.wait_for_workers(2, 120)
                yield client
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_results_are_the_same_here_on_a_pool_and_on_dask(client, history):
    text = SMALL.replace("[algorithm]", 'agents = ["flat-mc"]\nepisodes = 2\n[algorithm]')
    file = write(f'{text}[game]\nname = "hailstorm"\n[episode]\ncalls = 20\nmax_ticks = 30')
    here = contents(runs.sweep(file, workers=1, out="here"), history)
    assert len(here) == 6
    assert contents(runs.sweep(file, workers=2, out="pool"), history) == here
    assert contents(runs.sweep(file, cluster=client.scheduler.address), history) == here


def test_a_users_game_travels_and_a_killed_worker_loses_no_run(client, history):
    file, told = dice("slow", seeds=4), []

    def kill_a_worker(sweep):
        told.append(sweep.finished)
        if sweep.finished == 1:
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)

    there = runs.sweep(file, cluster=client, progress=kill_a_worker)
    assert told == [0, 1, 2, 3, 4] and client.status == "running"
    assert contents(there, history) == contents(runs.sweep(file, workers=1, out="here"), history)


def test_a_runs_batches_go_to_the_cluster(client, history, monkeypatch):
    dice("slow")
    sent, submit = [], cluster._Workers.submit
    monkeypatch.setattr(cluster._Workers, "submit", lambda *all: sent.append(1) or submit(*all))
    monkeypatch.setattr(evaluator, "Pool", None)
    terms = {"game": "dice.py:Dice", "level": "slow.txt", "generations": 2, "workers": 1}
    terms["settings"] = {"algorithm.population": 20}
    assert history(runs.run(**terms, cluster=client).run) == history(runs.run(**terms).run)
    assert sent


def test_a_cluster_of_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "_version", lambda: "99.0")
    with pytest.raises(InputError, match=r"has Evoplay .* Install 99\.0"):
        runs.sweep(write(SMALL), cluster=client)
    assert not Path("results").exists()


def test_a_cluster_that_cannot_be_reached_is_refused(evoplay, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert evoplay(f"sweep {write(SMALL)} --cluster {address}").refused(address, "reached")
    assert not Path("results").exists()


def test_a_manifest_cannot_point_outside_its_folder(evoplay):
    sweep = runs.sweep(write(SMALL), workers=1)
    manifest = json.loads((file := sweep.folder / "sweep.json").read_text())
    file.write_text(json.dumps(manifest | {"runs": {"../../x": "neat"}}))
    assert evoplay(f"compare {sweep.folder}").refused("sweep.json")
    assert runs.sweep("study.toml", workers=1).skipped == 4


def test_the_example_study_gives_each_method_the_same_budget():
    plans = read_design(Path(__file__).parents[2] / "examples" / "study.toml", {}).plans
    budgets = {plan.subject.options["population"] * plan.subject.stop.generations for plan in plans}
    assert len(plans) == 270 and budgets == {10_000}
