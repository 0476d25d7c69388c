"""One run of a sweep: in its own folder, or on a machine that cannot see that folder."""

import tempfile
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...evo.evolution import Evolution
from ...games import InputError
from ...games.files import replacing
from ..experiment import Experiment
from ..folder import Checkpoint, RunFolder
from ..running import keeper_of, restored
from ..session import Session
from .assessment import TRYOUT_FILE, Assessment, Tryout, assess_agent, assess_champion
from .design import Subject

type Files = dict[str, str | bytes | Checkpoint]


class Job(NamedTuple):
    subject: Subject
    episodes: int
    path: Path
    files: Files | None = None
    """For a worker that cannot see `path`, what it holds so far."""


class Delivery(NamedTuple):
    assessment: Assessment | None = None
    error: str = ""
    details: str = ""
    files: Files = {}


class Runner:
    """The `Work` of a sweep."""

    def warm_up(self) -> None:
        """Each run loads what it needs before its clock starts."""

    def do(self, job: Job, check: Callable[[], None] = lambda: None) -> Delivery:
        if job.files is None:
            return _attempt(job, job.path)
        with tempfile.TemporaryDirectory(prefix="evoplay-") as place:
            unpack(job.files, path := Path(place))
            return _attempt(job, path)._replace(files=pack(path))


def compile_for(subjects: Iterable[Subject]) -> None:
    """Compile once here, or else every worker would. A user's code may crash, so it waits."""
    kinds = {
        (each.game.kind, each.agent.planner if isinstance(each, Tryout) else each.algorithm): each
        for each in subjects
        if not each.code
    }
    for subject in kinds.values():
        with suppress(InputError):  # Its own runs will report that.
            if isinstance(subject, Tryout):
                subject.programme.warm_up()
            else:
                with (search := keeper_of(subject).search).evaluator:
                    search.warm_up()


def _attempt(job: Job, path: Path) -> Delivery:
    try:
        path.mkdir(parents=True, exist_ok=True)
        with (folder := RunFolder(path)).locked():
            if isinstance(job.subject, Experiment):
                return Delivery(_evolve(job.subject, folder, job.episodes))
            job.subject.save(path / TRYOUT_FILE)
            return Delivery(assess_agent(job.subject, job.episodes, lambda: None))
    except (Exception, SystemExit) as error:  # Whatever one run raises, the others go on.
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return Delivery(error=f"{kind}{error}", details=traceback.format_exc())


def _evolve(experiment: Experiment, folder: RunFolder, episodes: int) -> Assessment:
    keeper = keeper_of(experiment, draws=False)
    if not folder.experiment_file.exists():
        folder.write_experiment(experiment)
    result = Session(experiment, keeper, folder, restored(keeper, folder)).play(None)
    if isinstance(keeper.search, Evolution):
        return assess_champion(experiment, folder.champion_file, episodes, lambda: None)
    return Assessment(episodes=episodes, score=result.score, win_rate=result.solved)


def pack(path: Path) -> Files:
    """A folder's files. Those that may name the user's code are opened, for `Parcel` to mend."""
    folder, files = RunFolder(path), [each for each in path.rglob("[!.]*") if each.is_file()]
    files.sort(key=lambda file: file == folder.checkpoint_file)  # It relies on the metrics.
    return {file.relative_to(path).as_posix(): _opened(file, folder) for file in files}


def _opened(file: Path, folder: RunFolder) -> str | bytes | Checkpoint:
    with suppress(InputError):  # The run itself reports a damaged one.
        if file == folder.checkpoint_file and (checkpoint := folder.read_checkpoint()):
            return checkpoint
    content = file.read_bytes()
    return content.decode(errors="replace") if file.suffix == ".json" else content


def unpack(files: Files, path: Path) -> None:
    for name, content in files.items():
        if (inner := PurePosixPath(name)).is_absolute() or ".." in inner.parts:
            raise InputError(f"a worker sent the file '{name}', which lies outside its run.")
        if isinstance(content, Checkpoint):
            RunFolder(path).write_checkpoint(content)
            continue
        with replacing(path / inner) as temporary:
            temporary.write_bytes(content.encode() if isinstance(content, str) else content)
