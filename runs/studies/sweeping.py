"""Doing the runs of a sweep that its folder lacks."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...evo.cluster import Cluster, connected
from ...evo.deputies import Deputies, WorkerDied
from ...evo.pool import Hire
from ...evo.scheduler import delegated, finished
from ...games import display
from ...games.catalogue import Name
from ...games.files import read_text, replacing, user_path
from ..evaluation import require_workers
from ..experiment import MAX_CHARACTERS
from ..folder import RESULTS, RunFolder
from ..naming import slug
from .assessment import ASSESSMENT_FILE, file_digest
from .design import Design, Plan, read_design
from .folders import FAILURE_FILE, MANIFEST_FILE, RUNS, Manifest, stored_assessment
from .jobs import Delivery, Job, Runner, compile_for, pack, unpack


@dataclass(frozen=True)
class Sweep:
    """How a sweep stands. Give it to `compare`, `report` or `load`, as you would its folder."""

    folder: Path
    runs: int
    finished: int
    skipped: int
    """How many of the finished ones were there already."""
    failed: dict[str, str]
    """Each failed run's folder, and the reason."""

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def _repr_html_(self) -> str:
        counts = {"runs": self.runs, "finished": self.finished, "failed": len(self.failed)}
        failures = [{"failed run": run, "reason": why} for run, why in self.failed.items()]
        return "".join(
            map(display.table, filter(None, [[{"sweep": self.folder, **counts}], failures]))
        )


def sweep(
    file: Name,
    *,
    out: Name | None = None,
    workers: int | None = None,
    cluster: Cluster | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[Sweep], None] | None = None,
) -> Sweep:
    """Do each run that `file` describes and `out` lacks. By default `out` is in `results`.

    `cluster` is a Dask scheduler's address or a `Client`. `settings` replaces keys of the file,
    such as `sweep.seeds`. `progress` is called at the start and after each run. A mistake in any
    combination raises `InputError` before the first run, and a run that fails is only listed.
    """
    require_workers(workers or 0)
    path = user_path(file)
    design = read_design(path, settings or {})
    place = RESULTS / path.stem if out is None else user_path(out)
    code = {each for plan in design.plans for each in plan.subject.code}
    with connected(cluster, code) as hire:
        is_old = (place / MANIFEST_FILE).exists() or any((place / RUNS).glob("*seed*-*"))
        with (folder := RunFolder(place) if is_old else RunFolder.create(place, "")).locked():
            paths = _paths(design, place / RUNS)
            manifest = Manifest(
                file=os.fspath(file),
                text=read_text(path, MAX_CHARACTERS),
                settings=dict(settings or {}),
                episodes=design.episodes,
                runs={
                    each.name: plan.label for each, plan in zip(paths, design.plans, strict=True)
                },
            )
            manifest.save(place / MANIFEST_FILE)
            with folder.logging():
                count = design.workers if workers is None else workers
                return _carry_on(design, paths, place, count, hire, progress or (lambda _: None))


def _paths(design: Design, runs: Path) -> list[Path]:
    """A run is known by the key that ends its folder's name, so a new label does not repeat it."""
    there = {each.name.rpartition("-")[2]: each for each in runs.glob("*-*")}
    return [there.get(plan.key) or runs / _folder_name(plan) for plan in design.plans]


def _folder_name(plan: Plan) -> str:
    levels = plan.subject.levels
    place = Path(levels[0].name if len(levels) == 1 else plan.subject.game.name).stem
    words = slug(plan.label), slug(place)
    return "-".join([*filter(None, words), f"seed{plan.subject.seed}", plan.key])


def _carry_on(
    design: Design,
    paths: Sequence[Path],
    place: Path,
    workers: int,
    hire: Hire | None,
    progress: Callable[[Sweep], None],
) -> Sweep:
    jobs = [
        Job(plan.subject, design.episodes, path)
        for plan, path in zip(design.plans, paths, strict=True)
        if not stored_assessment(path, design.episodes)
    ]
    skipped = len(paths) - len(jobs)
    progress(now := Sweep(place, len(paths), skipped, skipped, {}))
    with closing(_deliveries(jobs, workers or os.process_cpu_count() or 1, hire)) as deliveries:
        for job, delivery in deliveries:
            _keep(delivery, job.path)
            failed = now.failed | {str(job.path): delivery.error} if delivery.error else now.failed
            done = now.finished + (not delivery.error)
            progress(now := Sweep(place, len(paths), done, skipped, failed))
    return now


def _deliveries(
    jobs: Sequence[Job], workers: int, hire: Hire | None
) -> Generator[tuple[Job, Delivery]]:
    if not jobs:
        return
    if hire:
        packed = (job._replace(files=pack(job.path)) for job in jobs)
        results = delegated(hire(Runner()), Runner.do, packed)
    elif workers == 1:
        results = finished(Runner(), jobs, 1)
    else:
        compile_for([job.subject for job in jobs])
        results = delegated(Deputies(min(workers, len(jobs)), Runner()), Runner.do, jobs)
    with closing(results):
        for job, result in results:
            yield job, Delivery(error=str(result)) if isinstance(result, WorkerDied) else result


def _keep(delivery: Delivery, path: Path) -> None:
    """The assessment is written last. A run is finished if, and only if, it has one."""
    unpack(delivery.files, path)
    if delivery.assessment:
        (path / FAILURE_FILE).unlink(missing_ok=True)
        signed = {"champion": file_digest(RunFolder(path).champion_file)}
        delivery.assessment.model_copy(update=signed).save(path / ASSESSMENT_FILE)
    else:
        with replacing(path / FAILURE_FILE) as temporary:
            temporary.write_text(f"{delivery.error}\n\n{delivery.details}", "utf-8", "replace")
