"""A run, from when it starts or resumes until it stops."""

import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ..evo.evaluator import Evaluator
from ..evo.evolution import Best, Progress
from ..games.memory import Array
from . import notebook
from .experiment import Experiment, Stop, library_versions
from .folder import Checkpoint, RunFolder, Standing

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 2.0
_CHAMPION_SECONDS = 0.5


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
    levels: int | None = None
    """If levels evolve, how many are proven. The champion is then the best one's proof."""

    def _repr_html_(self) -> str:
        return notebook.result_html(self)


@dataclass(frozen=True)
class Generation:
    """What a callback is told after each generation."""

    result: Result
    stop: Stop
    figures: Mapping[str, float]
    """The generation's `best` and `mean` fitness, and the algorithm's own figures."""
    halt: Callable[[], None] = field(default=lambda: None, repr=False, compare=False)
    """Call it, and the run ends after this generation as it would at a limit."""


type Callback = Callable[[Generation], None]


class Search(Protocol):
    """`Evolution`, or `LevelSearch`."""

    progress: Progress
    evaluator: Evaluator

    def warm_up(self) -> None: ...
    def step(self, check: Callable[[], None]) -> dict[str, float]: ...
    def save(self) -> dict[str, Array]: ...
    def restore(self, progress: Progress, saved: Mapping[str, Array]) -> None: ...


class Keeper(ABC):
    """Turns the checkpoints of one kind of search into what users take away."""

    search: Search

    @abstractmethod
    def result(self, folder: RunFolder, last: Checkpoint) -> Result: ...

    @abstractmethod
    def reached_goal(self) -> bool:
        """Whether the run ends now, whatever its limits are."""

    @abstractmethod
    def write_champion(self, folder: RunFolder, last: Checkpoint) -> None:
        """Unless it is the one that was last written."""

    @abstractmethod
    def write_keepsakes(self, folder: RunFolder, last: Checkpoint) -> None:
        """All else that a run leaves when it stops."""

    def closing(self, check: Callable[[], None]) -> Best | None:
        """A better champion that the last generation holds and the search has not tried."""
        return None

    def closing_seconds(self) -> float:
        """About how long `closing` takes."""
        return 0.0

    def require_success(self, folder: RunFolder, last: Checkpoint) -> None:  # noqa: B027
        """Raise `InputError` if the run has ended with nothing to show."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, raised again once the run is saved. `result` is None before the first generation."""

    def __init__(self, result: Result | None) -> None:
        super().__init__()
        self.result = result


class _TimeUp(Exception):
    """Abandons the generation that is being played."""


class Session:
    """A checkpoint is taken in memory after every generation.

    So whatever ends the session, and whenever, there is a whole one to write.
    """

    def __init__(
        self, experiment: Experiment, keeper: Keeper, folder: RunFolder, last: Checkpoint | None
    ) -> None:
        self.stop, self.folder = experiment.stop, folder
        self.keeper, self.search = keeper, keeper.search
        self.last = self._written = last
        self._checkpoint_due = self._champion_due = self._began = 0.0
        self._halted = self._closed = False

    def carry_on(self, callback: Callback | None) -> Result:
        """`play`, but a run that ends with nothing to show is an error."""
        result = self.play(callback)
        assert self.last is not None
        self.keeper.require_success(self.folder, self.last)
        return result

    def play(self, callback: Callback | None) -> Result:
        standing = self.last.standing if self.last else Standing()
        self.folder.cut_metrics(standing.metrics_bytes)
        with self.folder.logging():
            done = standing.progress.generations
            log.info("Going on from generation %d, with %s.", done, library_versions())
            try:
                with self.search.evaluator, suppress(_TimeUp):
                    self.search.warm_up()
                    self._began = time.perf_counter() - standing.seconds
                    while not self._finished():
                        figures = self._play_generation()
                        if callback:
                            callback(Generation(self._result(), self.stop, figures, self._halt))
                        if self._halted:
                            self._close()
                            break
            except KeyboardInterrupt:
                log.info("Interrupted.")
                raise Interrupted(self.last and self._result()) from None
            except Exception:
                log.exception("The run failed.")
                raise
            finally:
                if self.last:
                    self._write(self.last, everything=True)
                    self.keeper.write_keepsakes(self.folder, self.last)
            log.info("Stopped: %s", self._result())
        return self._result()

    def _play_generation(self) -> dict[str, float]:
        began, figures = self._seconds(), self.search.step(self._check_time)
        progress, seconds = self.search.progress, self._seconds()
        counts = {"evaluations": progress.evaluations, "steps": progress.steps, "seconds": seconds}
        champion = progress.best.fitness if progress.best else figures["best"]
        line = {"generation": progress.generations, **counts, "champion": champion, **figures}
        if progress.best.solved if progress.best else figures.get("levels"):
            line["solved"] = True
        standing = Standing(
            progress=progress,
            seconds=seconds,
            metrics_bytes=self.folder.append_metrics(line),
            closing=self._closing_that_stands(progress),
        )
        last = Checkpoint(standing, self.search.save())
        if progress.generations == self.stop.generations:
            self._close(last)  # No checkpoint of the last generation may lack it.
        else:
            self.last = last
            needed = 1.5 * (self.keeper.closing_seconds() + seconds - began)
            if not self._closed and seconds + needed >= (self.stop.seconds or math.inf):
                self._close()
        assert self.last is not None
        self._write(self.last, everything=False)
        self.search.evaluator.seconds_left = self.stop.seconds_left(progress.generations, seconds)
        return figures

    def _halt(self) -> None:
        self._halted = True

    def _close(self, last: Checkpoint | None = None) -> None:
        """Give the newest generation its chance of the title, as the run is about to stop."""
        last, self._closed = last or self.last, True
        assert last is not None
        if (best := self.keeper.closing(self._check_time)) and _beats(best, last.standing.closing):
            last = Checkpoint(last.standing.model_copy(update={"closing": best}), last.algorithm)
        self.last = last

    def _closing_that_stands(self, progress: Progress) -> Best | None:
        """That of an earlier session is dropped, so that the run equals an unbroken one."""
        if not (self._closed and self.last and (best := self.last.standing.closing)):
            return None
        is_newer = progress.best and progress.best.generation > best.generation
        return None if is_newer and not _beats(best, progress.best) else best

    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    def _check_time(self) -> None:
        # The first generation always finishes, so that every run has a champion.
        if self.last and self._seconds() >= (self.stop.seconds or math.inf):
            standing = self.last.standing.model_copy(update={"seconds": self._seconds()})
            self.last = Checkpoint(standing, self.last.algorithm)
            raise _TimeUp

    def _finished(self) -> bool:
        done = self.search.progress.generations
        if self.keeper.reached_goal() or done >= (self.stop.generations or math.inf):
            return True
        self._check_time()
        return False

    def _write(self, last: Checkpoint, everything: bool) -> None:
        """Write the champion and the checkpoint, if they have changed and their time has come."""
        now = time.perf_counter()
        if everything or now >= self._champion_due:
            self.keeper.write_champion(self.folder, last)
            self._champion_due = now + _CHAMPION_SECONDS
        if last is not self._written and (everything or now >= self._checkpoint_due):
            self.folder.write_checkpoint(last)
            # However large the checkpoint, writing it takes at most a twentieth of the time.
            pause = max(_CHECKPOINT_SECONDS, 20 * (time.perf_counter() - now))
            self._written, self._checkpoint_due = last, now + pause

    def _result(self) -> Result:
        assert self.last is not None
        return self.keeper.result(self.folder, self.last)


def _beats(one: Best, other: Best | None) -> bool:
    return other is None or (one.solved, one.fitness) > (other.solved, other.fitness)
