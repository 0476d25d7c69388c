"""Finding the runs in the folders that a user names, and reading how each stands."""

import json
import math
import os
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt

from ...evo.algorithm import ALGORITHMS
from ...games import InputError
from ...games.catalogue import Name, names, natural_order
from ...games.files import read_text, user_path
from ...games.memory import Array
from ...games.settings import Record, Settings
from ..experiment import Experiment
from ..folder import MAX_CHECKPOINT_BYTES, RunFolder
from .assessment import ASSESSMENT_FILE, TRYOUT_FILE, Assessment, Tryout, file_digest

MANIFEST_FILE, FAILURE_FILE, RUNS = "sweep.json", "failure.txt", "runs"

MOST_LINES = 20_000
"""Of one run's generations, how many are read for its charts."""

_DEPTH = 3  # How far below a named folder runs are looked for.

type Metrics = dict[str, Array]
"""A run's figures, by name. Where a generation lacks one, it is not a number."""


class Manifest(Record):
    """The runs that a sweep was last asked for. Others in its folder are kept, and not counted."""

    format: Literal[1] = 1
    file: str
    text: str
    settings: dict[str, Any]
    episodes: int = Field(ge=1)
    runs: dict[Annotated[str, Field(pattern=r"^[\w-]+$", max_length=200)], str]
    """Each one's folder, and its method's label."""


class Line(Settings, extra="allow"):
    """A line of `metrics.jsonl`."""

    __pydantic_extra__: dict[str, float]  # pyright: ignore[reportGeneralTypeIssues, reportIncompatibleVariableOverride]
    generation: NonNegativeInt
    evaluations: NonNegativeInt
    steps: NonNegativeInt
    seconds: NonNegativeFloat
    champion: float
    solved: bool = False


class _Best(Settings, extra="ignore"):
    generation: int
    fitness: float
    solved: bool


class _Progress(Settings, extra="ignore"):
    best: _Best | None
    finished: bool = False


class _Standing(Settings, extra="ignore"):
    """A checkpoint's `Standing` without the genomes, which are slow to check."""

    format: Literal[1]
    progress: _Progress
    seconds: NonNegativeFloat
    metrics_bytes: NonNegativeInt
    closing: _Best | None = None


@dataclass(frozen=True)
class Run:
    path: Path
    label: str
    subject: Experiment | Tryout
    finished: bool
    last: Line | None = None
    """Its latest generation. A tryout has none."""
    solving: Line | None = None
    """The generation that solved it."""
    fitness: float | None = None
    """The champion's, in the episodes that it was chosen on."""
    seconds: float | None = None
    assessment: Assessment | None = None
    episodes: int | None = None
    """If it belongs to a sweep, that sweep's."""

    @property
    def solved(self) -> bool:
        is_flawless = self.assessment is not None and self.assessment.win_rate == 1
        return self.solving is not None if self.last else is_flawless

    @property
    def makes_levels(self) -> bool:
        return isinstance(self.subject, Experiment) and self.subject.algorithm == "levels"


@dataclass
class Found:
    runs: list[Run] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Each folder that is damaged or has failed, and the reason."""
    waiting: list[Path] = field(default_factory=list)
    """The runs that have not finished a generation yet."""
    sweeps: dict[Path, Manifest] = field(default_factory=dict)


def find_runs(paths: Name | Iterable[Name]) -> Found:
    """The runs in folders of runs, of sweeps, or of several of either. Each counts once."""
    found, seen = Found(), set[Path]()
    for name in names(paths):
        if not (path := user_path(name)).is_dir():
            raise InputError(f"{name}: no such folder. Name a run's, a sweep's, or one above them.")
        if not (places := [*_places(path, found, _DEPTH)]) and not found.left_out:
            raise InputError(f"{name}: this folder holds no run or sweep.")
        for place, label, episodes in places:
            if (real := place.resolve()) not in seen:
                seen.add(real)
                _add(found, place, label, episodes)
    return found


def _places(path: Path, found: Found, depth: int) -> Iterator[tuple[Path, str, int | None]]:
    folder = RunFolder(path)
    own = folder.experiment_file, folder.checkpoint_file, folder.metrics_file, path / TRYOUT_FILE
    if (path / MANIFEST_FILE).exists():
        try:
            found.sweeps[path] = manifest = Manifest.load(path / MANIFEST_FILE)
        except InputError as error:
            found.left_out[str(path)] = f"{error} Run the sweep again to mend it."
        else:
            for name, label in manifest.runs.items():
                yield path / RUNS / name, label, manifest.episodes
    elif any(file.exists() for file in own):
        yield path, "", None
    elif depth:
        inner = [each for each in path.glob("[!.]*") if each.is_dir()]
        for each in sorted(inner, key=lambda each: natural_order(each.name)):
            yield from _places(each, found, depth - 1)


def _add(found: Found, path: Path, label: str, episodes: int | None) -> None:
    try:
        if (path / FAILURE_FILE).exists():
            raise InputError(f"it failed: {read_text(path / FAILURE_FILE, 10**7).split('\n')[0]}")
        run = _read(path, label, episodes)
    except (InputError, OSError) as error:
        found.left_out[str(path)] = str(error).removeprefix(f"{path}{os.sep}")
    else:
        if run:
            found.runs.append(run)
        else:
            found.waiting.append(path)


def stored_assessment(path: Path, episodes: int | None) -> Assessment | None:
    """The one in a run's folder, if it is whole, of this champion and of so many episodes."""
    try:
        stored = Assessment.load(path / ASSESSMENT_FILE)
    except InputError:
        return None
    is_current = stored.champion == file_digest(RunFolder(path).champion_file)
    return stored if is_current and episodes in (None, stored.episodes) else None


def _read(path: Path, label: str, episodes: int | None) -> Run | None:
    folder, assessment = RunFolder(path), stored_assessment(path, episodes)
    if (path / TRYOUT_FILE).exists():
        tryout = Tryout.load(path / TRYOUT_FILE)
        run = Run(path, label or tryout.agent.label, tryout, True, assessment=assessment)
        return replace(run, episodes=episodes) if assessment else None
    if episodes and not (assessment or folder.checkpoint_file.exists()):
        return None
    experiment = folder.read_experiment()
    if experiment.algorithm not in ALGORITHMS:
        raise InputError(f"{folder.experiment_file}: it names an unknown algorithm.")
    if not folder.checkpoint_file.exists():
        raise InputError("it has no checkpoint.npz, or has not finished a generation yet.")
    standing = _read_standing(folder)
    metrics = folder.metrics_file.read_bytes()[: standing.metrics_bytes]
    if len(metrics) < standing.metrics_bytes:
        raise InputError(f"{folder.metrics_file}: its end is missing.")
    last, best = (
        _line_at(folder, metrics, len(metrics) - 1),
        standing.closing or standing.progress.best,
    )
    stop, solving = experiment.stop, _solving(folder, metrics, last, best)
    is_over = (
        last.generation >= (stop.generations or math.inf)
        or standing.seconds >= (stop.seconds or math.inf)
        or (stop.solved and standing.progress.finished)
        or (stop.solved and experiment.can_be_solved and bool(best and best.solved))
    )
    return Run(
        path=path,
        label=label or experiment.algorithm,
        subject=experiment,
        finished=is_over or assessment is not None,
        last=last,
        solving=solving,
        fitness=best.fitness if best else last.champion,
        seconds=standing.seconds,
        assessment=assessment,
        episodes=episodes,
    )


def _read_standing(folder: RunFolder) -> _Standing:
    with folder.blaming_checkpoint(), zipfile.ZipFile(folder.checkpoint_file) as archive:
        if archive.getinfo("standing.npy").file_size > MAX_CHECKPOINT_BYTES:
            raise ValueError("it is too large")
        with archive.open("standing.npy") as file:
            return _Standing.model_validate_json(np.lib.format.read_array(file).item())


def _solving(folder: RunFolder, metrics: bytes, last: Line, best: _Best | None) -> Line | None:
    """Lines say when it is solved. Where they do not, the champion's own generation stands in."""
    is_solved = best.solved if best else bool(getattr(last, "levels", 0))
    if not is_solved:
        return None
    marks = (
        b'"solved": true',
        b'{"generation": %d,' % (best.generation if best else last.generation),
    )
    if not (places := [at for mark in marks if (at := metrics.find(mark)) >= 0]):
        raise InputError(f"{folder.metrics_file}: it lacks the champion's generation.")
    return _line_at(folder, metrics, min(places))


def _line_at(folder: RunFolder, metrics: bytes, at: int) -> Line:
    text = metrics[metrics.rfind(b"\n", 0, at) + 1 : metrics.find(b"\n", at)]
    return _parsed(folder, text)


def _parsed(folder: RunFolder, text: bytes) -> Line:
    try:
        return Line.parse(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{folder.metrics_file}: a line is damaged: {error}") from None


def read_lines(run: Run, most: int | None = None) -> list[Line]:
    """A run's generations, thinned to about `most` with all the early ones. Raises `InputError`."""
    if run.last is None:
        return []
    *rows, _ = (folder := RunFolder(run.path)).metrics_file.read_bytes().split(b"\n")
    if most and len(rows) > most:
        spreads = (space(1, len(rows), most // 2) for space in (np.geomspace, np.linspace))
        rows = [rows[at - 1] for at in np.unique(np.concatenate([*spreads]).round().astype(int))]
    return [_parsed(folder, row) for row in rows]


def read_metrics(run: Run, most: int = MOST_LINES) -> Metrics:
    rows = [vars(line) | (line.model_extra or {}) for line in read_lines(run, most)]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: np.array([row.get(key, math.nan) for row in rows], float) for key in keys}
