"""Starting, carrying on and stopping a run."""

import logging
import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..evo.algorithm import algorithm_class
from ..evo.evaluator import Evaluator
from ..evo.evolution import Best, Evolution
from ..games import GameSpec, InputError
from ..games.catalogue import Name
from ..genomes import Champion
from .agents import stored_game
from .experiment import Experiment, Stop, merge, overrides, resolve
from .folder import Checkpoint, RunFolder, Standing

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 2.0
_CHAMPION_SECONDS = 0.5
_LIBRARIES = ("evoplay", "neat-python", "numba", "numpy")


@dataclass(frozen=True)
class Result:
    """How a run stands. The counts cover all of it, across resumes."""

    solved: bool
    fitness: float
    score: float
    """The champion's mean score in the game."""
    generations: int
    evaluations: int
    steps: int
    seconds: float
    run: Path
    champion: Path


@dataclass(frozen=True)
class Generation:
    """What a callback is told after each generation."""

    result: Result
    stop: Stop
    figures: Mapping[str, float]
    """The generation's `best` and `mean` fitness, and the algorithm's own figures."""


type Callback = Callable[[Generation], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, raised again once the run is saved. `result` is None before the first generation."""

    def __init__(self, result: Result | None) -> None:
        super().__init__()
        self.result = result


def run(
    what: Name = "neat",
    *,
    game: Name | None = None,
    level: Name | Sequence[Name] = (),
    generations: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    out: Name | None = None,
    settings: Mapping[str, Any] | None = None,
    callback: Callback | None = None,
) -> Result:
    """Evolve a champion. `what` is an experiment file, a preset or an algorithm's name.

    `settings` holds any other keys of an experiment, such as `{"algorithm.population": 500}`.
    The run's folder is `out`, or a new one under `results`. Raises `InputError` before any work.
    """
    limits: dict[str, Any] = {"generations": generations, "seconds": seconds}
    changes = overrides(settings, game=game, level=level, seed=seed, workers=workers, **limits)
    experiment = resolve(what, changes).model_copy(update={"versions": _versions()})
    evolution = _evolution(experiment)
    folder = RunFolder.create(None if out is None else Path(out).expanduser(), Path(what).stem)
    with folder.locked():
        folder.require_unused()  # Another process may have been quicker.
        folder.write_experiment(experiment)
        return _Session(experiment, evolution, folder, None).carry_on(callback)


def resume(
    run: Name,
    *,
    generations: int | None = None,
    seconds: float | None = None,
    workers: int | None = None,
    game: Name | None = None,
    settings: Mapping[str, Any] | None = None,
    callback: Callback | None = None,
) -> Result:
    """Go on from a run's last checkpoint.

    The stored limits hold, unless `generations` or `seconds` replaces them. With
    `settings={"stop.solved": False}` a solved run goes on. A game that is code needs `game`.
    """
    folder = RunFolder(Path(run).expanduser())
    if not folder.experiment_file.is_file():
        raise InputError(f"{run}: this is not a run's folder: it has no experiment.json.")
    with folder.locked():
        stored = folder.read_experiment()
        spec = stored_game(run, stored.game, game)
        if _identity(spec) != _identity(stored.game):
            raise InputError(
                f"{run}: this run plays {stored.game.name}, and {game} differs from it."
            )
        changes = overrides(settings, generations=generations, seconds=seconds, workers=workers)
        for key in changes:
            if key != "workers" and not key.startswith("stop."):
                raise InputError(
                    f"'{key}' cannot change within a run. Start a new one from its champion, "
                    f"with --set algorithm.start={run}."
                )
        new_limits = changes.keys() & {"stop.generations", "stop.seconds"}
        stop = {"solved": stored.stop.solved} if new_limits else dict(stored.stop)
        experiment = Experiment.parse(merge(dict(stored) | {"stop": stop, "game": spec}, changes))
        try:
            evolution = _evolution(experiment)
        except InputError as error:
            raise InputError(f"{folder.experiment_file}: {error}") from None
        if checkpoint := folder.read_checkpoint():
            with folder.blaming_checkpoint():
                evolution.restore(checkpoint.standing.progress, checkpoint.algorithm)
        folder.write_experiment(experiment.model_copy(update={"workers": stored.workers}))
        return _Session(experiment, evolution, folder, checkpoint).carry_on(callback)


def _identity(spec: GameSpec) -> tuple[str, str]:
    """What stays the same when a game's file is moved: its text, its class or its ID."""
    return spec.kind, spec.source or spec.name.rpartition(":")[2]


def _versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def _evolution(experiment: Experiment) -> Evolution:
    kind, task = algorithm_class(experiment.algorithm), experiment.task
    options = kind.Options.parse(experiment.options, "algorithm.")
    if experiment.start and not task.fits(experiment.start):
        raise InputError("the `start` network does not fit the game's inputs and outputs.")
    algorithm = kind(options, task, experiment.seed, experiment.start)
    return Evolution(algorithm, Evaluator(task, experiment.workers), experiment.seed)


class _TimeUp(Exception):
    """Abandons the generation that is being played."""


class _Session:
    """A run, from when it starts or resumes until it stops.

    A checkpoint is taken in memory after every generation, so whatever ends the session, and
    whenever, there is a whole one to write.
    """

    def __init__(
        self,
        experiment: Experiment,
        evolution: Evolution,
        folder: RunFolder,
        last: Checkpoint | None,
    ) -> None:
        self.experiment, self.evolution, self.folder = experiment, evolution, folder
        self.last = self._written = last
        self._written_best: Best | None = None
        self._checkpoint_due = self._champion_due = self._began = 0.0

    def carry_on(self, callback: Callback | None) -> Result:
        standing = self.last.standing if self.last else Standing()
        self.folder.cut_metrics(standing.metrics_bytes)
        with self.folder.logging():
            log.info(
                "Going on from generation %d, with %s.", standing.progress.generations, _versions()
            )
            try:
                with self.evolution.evaluator, suppress(_TimeUp):
                    self._began = time.perf_counter() - standing.seconds
                    while not self._finished():
                        figures = self._play_generation()
                        if callback:
                            callback(Generation(self._result(), self.experiment.stop, figures))
            except KeyboardInterrupt:
                log.info("Interrupted.")
                raise Interrupted(self.last and self._result()) from None
            except Exception:
                log.exception("The run failed.")
                raise
            finally:
                self._write(everything=True)
            log.info("Stopped: %s", self._result())
        return self._result()

    def _play_generation(self) -> dict[str, float]:
        figures = self.evolution.step(self._check_time)
        progress, seconds = self.evolution.progress, self._seconds()
        counts = {"evaluations": progress.evaluations, "steps": progress.steps, "seconds": seconds}
        champion = progress.best and progress.best.fitness
        line = {"generation": progress.generations, **counts, "champion": champion, **figures}
        standing = Standing(
            progress=progress, seconds=seconds, metrics_bytes=self.folder.append_metrics(line)
        )
        self.last = Checkpoint(standing, self.evolution.algorithm.save())
        self._write(everything=False)
        self.evolution.evaluator.seconds_left = self.experiment.stop.seconds_left(
            progress.generations, seconds
        )
        return figures

    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    def _check_time(self) -> None:
        # The first generation always finishes, so that every run has a champion.
        if self.last and self._seconds() >= (self.experiment.stop.seconds or math.inf):
            standing = self.last.standing.model_copy(update={"seconds": self._seconds()})
            self.last = Checkpoint(standing, self.last.algorithm)
            raise _TimeUp

    def _finished(self) -> bool:
        progress, stop = self.evolution.progress, self.experiment.stop
        solved = stop.solved and progress.best is not None and progress.best.solved
        if solved or progress.generations >= (stop.generations or math.inf):
            return True
        self._check_time()
        return False

    def _write(self, everything: bool) -> None:
        """Write the champion and the checkpoint, if they have changed and their time has come."""
        if self.last is None:
            return
        now, best = time.perf_counter(), self.last.standing.progress.best
        if best and best is not self._written_best and (everything or now >= self._champion_due):
            self._champion(best).save(self.folder.champion_file)
            self._written_best, self._champion_due = best, now + _CHAMPION_SECONDS
        if self.last is not self._written and (everything or now >= self._checkpoint_due):
            self.folder.write_checkpoint(self.last)
            # However large the checkpoint, writing it takes at most a twentieth of the time.
            pause = max(_CHECKPOINT_SECONDS, 20 * (time.perf_counter() - now))
            self._written, self._checkpoint_due = self.last, now + pause

    def _champion(self, best: Best) -> Champion:
        experiment = self.experiment
        return Champion(
            algorithm=experiment.algorithm,
            generation=best.generation,
            fitness=best.fitness,
            solved=best.solved,
            game=experiment.game,
            episode=experiment.episode,
            seeds=self.evolution.test_seeds.tolist(),
            inputs=experiment.task.inputs,
            outputs=experiment.task.outputs,
            network=best.network,
            levels=experiment.levels,
        )

    def _result(self) -> Result:
        assert self.last is not None
        standing, progress = self.last.standing, self.last.standing.progress
        assert progress.best is not None
        return Result(
            solved=progress.best.solved,
            fitness=progress.best.fitness,
            score=progress.best.score,
            generations=progress.generations,
            evaluations=progress.evaluations,
            steps=progress.steps,
            seconds=standing.seconds,
            run=self.folder.path,
            champion=self.folder.champion_file,
        )
