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
from ..evo.planners import labels
from ..games import GameSpec, InputError
from ..games.catalogue import Name
from ..genomes import Champion, Strategy
from ..genomes.lessons import Pupil
from . import keepsakes
from .agents import stored_game
from .experiment import Experiment, Stop, merge, overrides, resolve
from .folder import Checkpoint, RunFolder, Standing

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 2.0
_CHAMPION_SECONDS = 0.5
_LIBRARIES = ("evoplay", "cma", "deap", "neat-python", "numba", "numpy")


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
    test_fitness: float | None = None
    """The champion's, on the test levels."""
    test_win_rate: float | None = None
    plots: tuple[Path, ...] = ()
    """What is drawn when the run stops."""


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
    test_level: Name | Sequence[Name] = (),
    agent: str | None = None,
    calls: int | None = None,
    ms: float | None = None,
    generations: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    out: Name | None = None,
    settings: Mapping[str, Any] | None = None,
    callback: Callback | None = None,
) -> Result:
    """Evolve a champion. `what` is an experiment file, a preset or an algorithm's name.

    With an `agent`, that planner plays, and what evolves is a part of it.
    `settings` holds any other keys of an experiment, such as `{"algorithm.population": 500}`.
    The run's folder is `out`, or a new one under `results`. Raises `InputError` before any work.
    """
    terms: dict[str, Any] = {"generations": generations, "seconds": seconds, "seed": seed}
    terms |= {"test_level": test_level, "agent": agent, "calls": calls, "ms": ms}
    changes = overrides(settings, game=game, level=level, workers=workers, **terms)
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
    agent: str | None = None,
    settings: Mapping[str, Any] | None = None,
    callback: Callback | None = None,
) -> Result:
    """Go on from a run's last checkpoint.

    The stored limits hold, unless `generations` or `seconds` replaces them. With
    `settings={"stop.solved": False}` a solved run goes on. A game or an agent that is code
    must be named again.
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
        own = stored.episode.agent
        if agent != own and (agent or labels.runs_code(own)):
            raise InputError(
                f"{run}: this run's agent is '{own}'. It cannot change. If it is Python code that "
                "you trust, name it with --agent: a saved file never runs code by itself."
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
    if (start := experiment.start) and not isinstance(start, kind.evolves):
        has, needs = type(start).__name__.lower(), kind.evolves.__name__.lower()
        raise InputError(f"{experiment.algorithm} starts from a {needs}, and `start` is a {has}.")
    if start and not task.fits(start):
        raise InputError("the `start` champion does not fit the game's inputs and outputs.")
    if not task.episode.agent and (kind.evolves is Strategy or task.training.rehearsal):
        raise InputError("this run needs a planner. Name one with --agent.")
    if task.games[0].sides and kind.evolves is not Strategy:
        raise InputError(f"{task.spec.name} has two players. Use `coevolve` or `tune`.")
    algorithm = kind(options, task, experiment.seed, start)
    if task.episode.agent and not isinstance(players := algorithm.ask(), Pupil):
        task.agent_with(players.genome(0, len(task.inputs))).require_fit(task.games[0])
    evaluator = Evaluator(task, experiment.workers)
    return Evolution(algorithm, evaluator, experiment.seed, experiment.test_levels, start)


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
                    self.evolution.warm_up()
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
                self._write_keepsakes()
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
        task, best = self.experiment.task, progress.best
        # Winning a sample of the levels solves nothing.
        whole = not task.training.makes_levels and len(self.evolution.retest_levels) == len(
            task.levels
        )
        solved = stop.solved and (progress.finished or (whole and best and best.solved))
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

    def _plots(self) -> tuple[Path, ...]:
        algorithm, folder = self.evolution.algorithm, self.folder
        measured = bool(self.experiment.test_levels) or algorithm.crowns_the_latest
        return (folder.progress_file,) * measured + (folder.front_file,) * algorithm.keeps_front

    def _write_keepsakes(self) -> None:
        if self.last is None or not (best := (progress := self.last.standing.progress).best):
            return
        title = f"{self.experiment.algorithm} on {Path(self.experiment.game.name).name}"
        if self.folder.progress_file in self._plots():
            opponent = best.genome.opponent if isinstance(best.genome, Strategy) else ""
            keepsakes.plot_progress(self.folder, title, opponent)
        if front := [(each.size, self._champion(each)) for each in progress.front]:
            keepsakes.save_front(self.folder, front, title)

    def _champion(self, best: Best) -> Champion:
        experiment = self.experiment
        genome: dict[str, Any] = {type(best.genome).__name__.lower(): best.genome}
        return Champion(
            algorithm=experiment.algorithm,
            generation=best.generation,
            fitness=best.fitness,
            solved=best.solved,
            game=experiment.game,
            episode=experiment.episode,
            seeds=self.evolution.retest_seeds.tolist(),
            inputs=experiment.task.inputs,
            outputs=experiment.task.outputs,
            levels=[experiment.levels[number] for number in self.evolution.retest_levels],
            **genome,
        )

    def _result(self) -> Result:
        assert self.last is not None
        standing, progress = self.last.standing, self.last.standing.progress
        assert progress.best is not None
        trial = progress.best.trial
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
            test_fitness=trial.fitness if trial else None,
            test_win_rate=trial.win_rate if trial else None,
            plots=self._plots(),
        )
