"""Runs as flat records, which `pandas.DataFrame` takes as they are."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from ...games import InputError
from ...games.catalogue import Name
from .folders import find_runs, read_lines
from .grouping import Entry, Tag, grouped, terms_of
from .reassessing import Trust, assess_all

type Record = dict[str, Any]


def load(
    runs: Name | Iterable[Name],
    *,
    episodes: int | None = None,
    game: Name | None = None,
    agent: str | None = None,
) -> list[Record]:
    """A record for each run in these folders: its method, task, results and every setting.

    `score`, `win_rate` and `fitness` come from fresh episodes, as in `compare`. A damaged folder
    gives a warning, and no record.
    """
    found = find_runs(runs)
    assess_all(found, episodes, Trust(game, agent))
    _warn(found.left_out)
    return [record_of(entry) | _settings(entry) for entry in grouped(found.runs)]


def history(runs: Name | Iterable[Name]) -> list[Record]:
    """A record for each generation of each run: whose it is, and its line of `metrics.jsonl`."""
    found, records = find_runs(runs), list[Record]()
    for entry in grouped(found.runs):
        try:
            records += [_identity(entry) | line.model_dump() for line in read_lines(entry.run)]
        except InputError as error:
            found.left_out[str(entry.run.path)] = str(error)
    _warn(found.left_out)
    return records


def record_of(entry: Entry) -> Record:
    """Its identity and results. What a run of its kind lacks is None."""
    run = entry.run
    fresh = None if run.makes_levels else run.assessment
    record = _identity(entry) | {"finished": run.finished, "solved": run.solved}
    record |= {key: getattr(fresh, key, None) for key in ("score", "win_rate", "fitness")}
    record |= {"training_fitness": run.fitness, "proven_levels": getattr(run.last, "levels", None)}
    record |= {"generations": run.last and run.last.generation, "seconds": run.seconds}
    record |= {key: getattr(run.last, key, None) for key in ("evaluations", "steps")}
    costs = "evaluations", "steps", "seconds"
    return record | {f"{key}_to_solve": getattr(run.solving, key, None) for key in costs}


def _identity(entry: Entry) -> Record:
    run, method, task = entry
    return {"run": str(run.path), "method": method, "task": task, "seed": run.subject.seed}


def _settings(entry: Entry) -> Record:
    task, method = terms_of(entry.run)
    return {k: str(v) if isinstance(v, Tag) else v for k, v in (task | method).items()}


def _warn(left_out: Mapping[str, str]) -> None:
    for path, reason in left_out.items():
        warnings.warn(f"{path} is left out: {reason}", stacklevel=3)
