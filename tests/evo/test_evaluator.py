"""Playing a batch here and on workers."""

import logging
import os
import signal
import subprocess
import sys
import time
import traceback

import numpy as np
import pytest

from evoplay import games
from evoplay.evo import evaluator
from evoplay.evo.evaluator import Evaluator
from evoplay.evo.task import TRAINING, Task
from evoplay.games import interpreted
from evoplay.genomes import EpisodeSettings, Link, Network, Node
from evoplay.genomes.wiring import pack

# In a worker it logs, counts its steps in the file `said`, and fails if there is a file `fault`.
GAME = """
import logging, multiprocessing, pathlib, time

FAULT = pathlib.Path(__file__).with_name("fault")

class Talker:
    actions = ("a", "b")

    def __init__(self, level, random):
        self.random, self.score = random, 0

    def observe(self):
        return [1, self.score]

    def step(self, action):
        self.score, self.outcome = action + self.random.random(), "loss"
        time.sleep(0.002)
        if multiprocessing.parent_process():
            with FAULT.with_name("said").open("a") as said:
                said.write(".")
            for _ in range(20):
                logging.getLogger("talker").warning("Said in a worker.")
            if FAULT.exists():
                raise KeyError("only in a worker")
"""


def task_of(name, levels=()):
    spec = games.find_game(name)
    return Task(spec, tuple(games.find_levels(spec, levels)), EpisodeSettings(max_ticks=300))


def batch(task, count=40):
    random, inputs, outputs = np.random.default_rng(0), len(task.inputs), len(task.outputs)
    networks = [
        Network(
            inputs=inputs,
            outputs=outputs,
            nodes=[Node(id=each, bias=random.normal()) for each in range(outputs)],
            links=[Link(source=-inputs, target=outputs - 1, weight=random.normal())],
        )
        for _ in range(count)
    ]
    return pack(networks), task.seeds(2, 0, TRAINING)


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline


@pytest.fixture
def talker(tmp_path):
    (tmp_path / "talker.py").write_text(GAME)
    return task_of(f"{tmp_path}/talker.py:Talker")


@pytest.fixture
def sent(monkeypatch):
    """The chunks that have gone to a pool."""
    chunks, submit = [], evaluator.Pool.submit
    monkeypatch.setattr(evaluator.Pool, "submit", lambda *all: chunks.append(all) or submit(*all))
    return chunks


def test_results_do_not_depend_on_the_number_of_workers(sent):
    task = task_of("platformer", ["meadow", "summit"])
    work = batch(task, 200)
    alone = task.play(*work)
    assert len(np.unique(alone["fitness"])) > 10
    with Evaluator(task, 3) as shared:

        def enough():
            assert (shared.play(*work) == alone).all()
            time.sleep(0.01)
            return len(sent) >= 10

        until(enough)


def test_workers_log_here_and_their_exceptions_keep_their_traceback(talker, tmp_path, caplog):
    work, said = batch(talker), tmp_path / "said"
    alone = talker.play(*work)
    with Evaluator(talker, 2) as shared:

        def shared_out():
            assert (shared.play(*work) == alone).all()
            return said.exists() and len(said.read_text()) > 20

        until(shared_out)
    records = caplog.record_tuples.count(("talker", logging.WARNING, "Said in a worker."))
    assert records == 20 * len(said.read_text())

    with Evaluator(talker, 2) as shared:
        said.unlink()
        until(shared_out)
        (tmp_path / "fault").touch()
        with pytest.raises(KeyError) as raised:
            shared.play(*work)
    told = "".join(traceback.format_exception(raised.value))
    assert 'raise KeyError("only in a worker")' in told and "talker.py" in told


def test_an_abandoned_batch_leaves_nothing_in_the_next(talker, sent):
    def give_up():
        if sent:
            raise TimeoutError

    with Evaluator(talker, 2) as shared:
        with pytest.raises(TimeoutError):
            until(lambda: shared.play(*batch(talker), check=give_up) is None)
        small = batch(talker, 1)
        assert shared.play(*small).tolist() == talker.play(*small).tolist()


def test_a_worker_that_dies_while_it_sends_a_large_result_hangs_nothing():
    pool = evaluator.Pool(1, task_of("platformer", ["meadow"]))
    until(lambda: pool.ready)
    manager, [worker] = pool._executor._executor_manager_thread, pool._workers
    pool._results._send((1 << 20).to_bytes(4) + b"the first part")
    assert not pool.has_lost_a_worker
    worker.kill()
    until(lambda: pool.has_lost_a_worker)
    pool.close(abandon=True)
    manager.join(10)
    assert not manager.is_alive()


def test_a_slow_game_is_checked_on_within_a_batch(talker):
    checks = []
    Evaluator(talker).play(*batch(talker, 110), check=lambda: checks.append(1))
    assert len(checks) >= 3


def test_ctrl_c_at_the_start_of_a_callback_is_not_lost(talker):
    def interrupt(frame, event, argument):
        if frame.f_globals is vars(interpreted) and frame.f_code.co_name == "guarded":
            sys.settrace(None)
            signal.getsignal(signal.SIGINT)(signal.SIGINT, frame)

    work, before = batch(talker, 2), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sys.settrace(interrupt)
            talker.play(*work)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        sys.settrace(None)
        signal.signal(signal.SIGINT, before)


def test_a_script_needs_no_main_guard_and_may_choose_fork(talker, tmp_path):
    script = f"""
import multiprocessing, pathlib
from evoplay import runs
multiprocessing.set_start_method("fork")
print("once", flush=True)
def leave(generation):
    if "is ready" in pathlib.Path("run/run.log").read_text():
        raise SystemExit
settings = {{"algorithm.population": 10}}
runs.run(game={talker.spec.name!r}, workers=2, out="run", settings=settings, callback=leave)
"""
    (tmp_path / "script.py").write_text(script)
    command = [sys.executable, os.fspath(tmp_path / "script.py")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=180)
    assert (done.returncode, done.stdout, done.stderr) == (0, "once\n", "")
