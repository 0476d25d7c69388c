"""A run's folder: what it holds, and how each file is written so that a crash loses nothing."""

import json
import logging
import os
import sys
import zipfile
from collections.abc import Generator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self, override

import numpy as np
from filelock import FileLock, Timeout
from pydantic import NonNegativeFloat, NonNegativeInt

from ..evo.evolution import Best, Progress
from ..games import InputError
from ..games.files import replacing
from ..games.memory import Array
from ..games.settings import Settings
from .agents import CHAMPION_FILE
from .experiment import Experiment
from .naming import command

RESULTS = Path("results")
MAX_CHECKPOINT_BYTES = 8 << 30


class Standing(Settings):
    """Where a run stood after a generation."""

    format: Literal[1] = 1
    progress: Progress = Progress()
    seconds: NonNegativeFloat = 0.0
    metrics_bytes: NonNegativeInt = 0
    """The length of the metrics file up to that generation."""
    closing: Best | None = None
    """A better champion than the search's own, from a last retest as the run stopped."""

    @property
    def champion(self) -> Best | None:
        return self.closing or self.progress.best


@dataclass(frozen=True)
class Checkpoint:
    standing: Standing
    algorithm: Mapping[str, Array]


class _LogFile(logging.FileHandler):
    @override
    def handleError(self, record: logging.LogRecord) -> None:
        # The run reports a full disk itself, once, when it next saves.
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.experiment_file = path / "experiment.json"
        self.champion_file = path / CHAMPION_FILE
        self.checkpoint_file = path / "checkpoint.npz"
        self.metrics_file = path / "metrics.jsonl"
        self.log_file = path / "run.log"
        self.progress_file = path / "progress.png"
        self.front_folder, self.front_file = path / "front", path / "front.png"
        self.levels_folder, self.gallery_file = path / "levels", path / "gallery.html"
        self.archive_plot, self.range_plot = path / "archive.png", path / "expressive-range.png"

    @classmethod
    def create(cls, out: Path | None, label: str) -> Self:
        """A new, empty folder: `out`, or else one under `results` that is named by the time."""
        if out is None:
            return cls(new_folder(f"{label}-{datetime.now():%Y%m%d-%H%M%S}"))
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{out}: cannot make this folder: {error.strerror}.") from None
        folder = cls(out)
        folder.require_unused()
        return folder

    def require_unused(self) -> None:
        files = self.experiment_file, self.champion_file, self.checkpoint_file
        if any(file.exists() for file in (*files, self.metrics_file, self.log_file)):
            raise InputError(
                f"{self.path}: this folder already holds a run. Go on with it by "
                f"`{command('resume', self.path)}`, or choose another --out."
            )

    @contextmanager
    def locked(self) -> Generator[None]:
        """Keep other processes out. The system frees the lock if this one dies."""
        try:
            held = FileLock(self.path / ".lock", blocking=False).acquire()
        except Timeout:
            raise InputError(f"{self.path}: another process is running in this folder.") from None
        with held:
            for leftover in self.path.glob(".*.partial.*"):
                leftover.unlink()
            yield

    @contextmanager
    def logging(self) -> Generator[None]:
        """Write all log records to the run's log."""
        handler = _LogFile(self.log_file, encoding="utf-8", errors="backslashreplace")
        layout = "%(asctime)s %(processName)s %(levelname)s %(name)s: %(message)s"
        handler.setFormatter(logging.Formatter(layout))
        root = logging.getLogger()
        level = root.level
        root.addHandler(handler)
        root.setLevel(min(level, logging.INFO))
        try:
            yield
        finally:
            root.setLevel(level)
            root.removeHandler(handler)
            with suppress(OSError):
                handler.close()

    def write_experiment(self, experiment: Experiment) -> None:
        experiment.save(self.experiment_file)

    def read_experiment(self) -> Experiment:
        return Experiment.load(self.experiment_file)

    def write_checkpoint(self, checkpoint: Checkpoint) -> None:
        # The checkpoint says how long the metrics are, so they must reach the disk first.
        with self.metrics_file.open("ab") as metrics:
            os.fsync(metrics)
        standing = np.array(checkpoint.standing.model_dump_json().encode())
        with replacing(self.checkpoint_file) as temporary:
            np.savez(temporary, standing=standing, allow_pickle=False, **checkpoint.algorithm)

    def read_checkpoint(self) -> Checkpoint | None:
        """The last checkpoint, or None if the run never finished a generation."""
        if not self.checkpoint_file.exists():
            return None
        with self.blaming_checkpoint(), zipfile.ZipFile(self.checkpoint_file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_CHECKPOINT_BYTES:
                raise ValueError(f"it holds more than {MAX_CHECKPOINT_BYTES >> 30} GB")
            with np.load(self.checkpoint_file, allow_pickle=False) as saved:
                arrays = dict(saved)
            return Checkpoint(Standing.parse(json.loads(arrays.pop("standing").item())), arrays)

    @contextmanager
    def blaming_checkpoint(self) -> Generator[None]:
        try:
            yield
        except Exception as error:  # Damage makes zipfile, zlib and NumPy raise a dozen kinds.
            raise InputError(
                f"{self.checkpoint_file}: the checkpoint is damaged ({error}). To keep the "
                f"champion, start a run with --set algorithm.start={self.path}."
            ) from None

    def cut_metrics(self, length: int) -> int:
        """Drop the lines of generations that will be played again. Returns the new length."""
        with self.metrics_file.open("ab") as file:
            return file.truncate(min(length, file.tell()))

    def append_metrics(self, line: Mapping[str, Any]) -> int:
        """Add a generation's line. Returns the file's new length."""
        with self.metrics_file.open("ab") as file:
            file.write(json.dumps(line).encode() + b"\n")
            return file.tell()


def new_folder(name: str) -> Path:
    """Make `results/name`, with a number after it if that is taken."""
    for number in count(1):
        path = RESULTS / (name if number == 1 else f"{name}-{number}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            if not RESULTS.is_dir():
                break
        else:
            return path
    raise InputError(f"{RESULTS}: this is not a folder. Choose a place for the run with --out.")
