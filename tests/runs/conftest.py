import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from evoplay import runs
from evoplay.runs import cli


class Answer(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Exit status 2, and one message that holds all the `words`."""
        [message] = [line for line in self.err.splitlines() if not line.startswith("Compiling")]
        return self.status == 2 and not self.out and all(word in message for word in words)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def evoplay(capfd, monkeypatch):
    """The command line, in this process."""

    def call(line):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["evoplay", *line.split()])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        status, (out, err) = ended.value.code, capfd.readouterr()
        return Answer(1, out, err + status) if isinstance(status, str) else Answer(status, out, err)

    return call


@pytest.fixture
def small_run():
    """Run a few generations of a small population."""

    def run(out="run", generations=3, settings=None, **options):
        small = {"algorithm.population": 30, "stop.solved": False, **(settings or {})}
        options = {"workers": 1, **options}
        return runs.run("neat", out=out, generations=generations, settings=small, **options)

    return run


@pytest.fixture
def history():
    """A run's metrics without their times, and its champion."""

    def read(run):
        lines = map(json.loads, Path(run, "metrics.jsonl").read_text().splitlines())
        return [line | {"seconds": 0} for line in lines], Path(run, "champion.json").read_text()

    return read
