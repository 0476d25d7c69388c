"""Real processes that are interrupted, killed or short of room."""

import errno
import json
import mmap
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock

from evoplay import runs
from evoplay.runs import cli

# Each process that plays it holds a lock, which shows whether the process is still there.
GAME = """
import os, filelock

LOCK = filelock.FileLock(f"{os.getpid()}.alive")
LOCK.acquire()
print("A greeting.")

class Walk:
    actions = ("left", "right")

    def __init__(self, level, random):
        self.random, self.score, self.ticks = random, 0.0, 0

    def step(self, action):
        self.ticks += 1
        self.score += action * self.random.random()
        self.outcome = "loss" if self.ticks == 20 else None

    def observe(self):
        return [self.score]
"""
WALK = "walk.py:Walk"
ENDLESS = f"run neat --game {WALK} --set algorithm.population=30 --workers 2 --out run --json"


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def workers():
    log = Path("run/run.log")
    return log.exists() and [*map(int, re.findall(r"Worker (\d+) is ready", log.read_text()))]


def is_gone(pid):
    with FileLock(f"{pid}.alive", timeout=30):
        return True


@pytest.fixture
def start():
    Path("walk.py").write_text(GAME)
    started = []

    def popen(line):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "evoplay.runs", *line.split()],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
                # A shell starts its background jobs with Ctrl-C ignored.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        return started[-1]

    yield popen
    for process in started:
        with suppress(ProcessLookupError), process:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def ends_like_an_unbroken_run(small_run, history):
    def check(game=WALK):
        end = Path("run/metrics.jsonl").read_text().count("\n") + 2
        runs.resume("run", generations=end, game=game, workers=1)
        small_run("whole", end, game=game)
        return history("run") == history("whole")

    return check


def test_a_dead_worker_changes_nothing_and_ctrl_c_saves(start, ends_like_an_unbroken_run):
    process = start(ENDLESS)
    os.kill(until(workers)[0], signal.SIGKILL)
    second = until(lambda: workers()[1:])[0]
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=30)
    assert process.returncode == 130 and "Traceback" not in err and is_gone(second)
    assert "A greeting." in err and "A worker died" in Path("run/run.log").read_text()
    assert runs.resume("run", generations=1, game=WALK).steps == json.loads(out)["steps"]
    assert ends_like_an_unbroken_run()


def test_sigkill_leaves_no_worker_and_a_run_that_resumes(start, ends_like_an_unbroken_run):
    process = start(ENDLESS)
    [worker] = until(workers)
    process.kill()
    process.communicate(timeout=30)
    assert is_gone(worker) and ends_like_an_unbroken_run()


def test_a_full_disk_leaves_the_last_checkpoint_whole(small_run, ends_like_an_unbroken_run):
    small_run()
    before = Path("run/checkpoint.npz").read_bytes()
    limit = len(before) // 2
    Path("run/run.log").write_bytes(b"\n" * limit)
    done = subprocess.run(
        [sys.executable, "-m", "evoplay.runs", "resume", "run", "--generations", "5"],
        capture_output=True,
        text=True,
        timeout=180,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "run/checkpoint.npz: File too large" in done.stderr
    assert Path("run/checkpoint.npz").read_bytes() == before
    assert not [*Path("run").glob(".*partial*")]
    assert ends_like_an_unbroken_run("platformer")


@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.ENOMEM, "No memory")])
def test_too_little_memory_gets_one_message(error, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(mmap, "mmap", fail)
    monkeypatch.setattr(sys, "argv", ["evoplay", "eval", "astar", "--workers", "1"])
    with pytest.raises(SystemExit, match="too little memory"):
        cli.main()


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb")
def test_the_run_goes_on_when_its_window_is_closed(start, monkeypatch):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], capture_output=True, timeout=30).stdout

    find = "search", "--onlyvisible", "--class", "evoplay"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
            process = start(f"{ENDLESS} --workers 1 --watch")
            until(lambda: xdotool(*find))
            xdotool(*find, "windowfocus", "--sync")
            until(lambda: xdotool("key", "Escape") or not xdotool(*find))
            length = Path("run/metrics.jsonl").stat().st_size
            until(lambda: Path("run/metrics.jsonl").stat().st_size > length)
        finally:
            server.terminate()
    process.send_signal(signal.SIGINT)
    assert json.loads(process.communicate(timeout=30)[0])["generations"] > 1
