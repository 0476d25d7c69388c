"""Starting, carrying on and stopping a run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..evo.algorithm import Algorithm, algorithm_class
from ..evo.cluster import Cluster, connected
from ..evo.evaluator import Evaluator
from ..evo.evolution import Evolution
from ..evo.planners import labels
from ..evo.pool import Hire
from ..games import GameSpec, InputError
from ..games.catalogue import Name
from ..games.files import user_path
from ..genomes import Strategy
from ..genomes.lessons import Pupil
from .agents import stored_game
from .experiment import Experiment, library_versions, merge, overrides, resolve
from .folder import Checkpoint, RunFolder
from .keepsakes import ChampionKeeper
from .session import Callback, Keeper, Result, Session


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
    cluster: Cluster | None = None,
) -> Result:
    """Evolve a champion. `what` is an experiment file, a preset or an algorithm's name.

    It may also be the `experiment.json` of an earlier run, to repeat that.

    With an `agent`, that planner plays, and what evolves is a part of it.
    `settings` holds any other keys of an experiment, such as `{"algorithm.population": 500}`.
    The run's folder is `out`, or a new one under `results`. Raises `InputError` before any work.
    With a `cluster`, which is a Dask scheduler's address or a `Client`, its workers help to play.
    """
    terms: dict[str, Any] = {"generations": generations, "seconds": seconds, "seed": seed}
    terms |= {"test_level": test_level, "agent": agent, "calls": calls, "ms": ms}
    changes = overrides(settings, game=game, level=level, workers=workers, **terms)
    path = user_path(what)
    experiment = _repeated(path, changes) if path.suffix == ".json" else resolve(what, changes)
    experiment = experiment.model_copy(update={"versions": library_versions()})
    keeper = keeper_of(experiment)
    with connected(cluster, experiment.code) as hire:
        folder = RunFolder.create(None if out is None else user_path(out), Path(what).stem)
        with folder.locked():
            folder.require_unused()  # Another process may have been quicker.
            folder.write_experiment(experiment)
            return _session(experiment, keeper, folder, None, hire).carry_on(callback)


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
    cluster: Cluster | None = None,
) -> Result:
    """Go on from a run's last checkpoint.

    The stored limits hold, unless `generations` or `seconds` replaces them. With
    `settings={"stop.solved": False}` a solved run goes on. A game or an agent that is code
    must be named again.
    """
    folder = RunFolder(user_path(run))
    if not folder.experiment_file.is_file():
        raise InputError(f"{run}: this is not a run's folder: it has no experiment.json.")
    with folder.locked():
        stored = folder.read_experiment()
        changes = overrides(settings, generations=generations, seconds=seconds, workers=workers)
        for key in changes:
            if key != "workers" and not key.startswith("stop."):
                raise InputError(
                    f"'{key}' cannot change within a run. Start a new one from its champion, "
                    f"with --set algorithm.start={run}."
                )
        experiment = revived(run, stored, game, agent, changes)
        try:
            keeper = keeper_of(experiment)
        except InputError as error:
            raise InputError(f"{folder.experiment_file}: {error}") from None
        checkpoint = restored(keeper, folder)
        with connected(cluster, experiment.code) as hire:
            folder.write_experiment(experiment.model_copy(update={"workers": stored.workers}))
            return _session(experiment, keeper, folder, checkpoint, hire).carry_on(callback)


def revived(
    run: Name, stored: Experiment, game: Name | None, agent: str | None, changes: Mapping[str, Any]
) -> Experiment:
    """A saved experiment with `changes`, once the user has named any code in it."""
    spec = stored_game(run, stored.game, game)
    if _identity(spec) != _identity(stored.game):
        raise InputError(f"{run}: this run plays {stored.game.name}, and {game} differs from it.")
    own = stored.episode.agent
    if stored.judge and labels.runs_code(planner := stored.judge.planner):
        own = own if labels.split(own)[0] == planner else planner
    if agent != own and (agent or labels.runs_code(own)):
        raise InputError(
            f"{run}: this run's agent is '{own}'. It cannot change. If it is Python code that "
            "you trust, name it with --agent: a saved file never runs code by itself."
        )
    new_limits = changes.keys() & {"stop.generations", "stop.seconds"}
    stop = {"solved": stored.stop.solved} if new_limits else dict(stored.stop)
    return Experiment.parse(merge(dict(stored) | {"stop": stop, "game": spec}, changes))


def _repeated(file: Path, changes: dict[str, Any]) -> Experiment:
    """The experiment that a run's folder holds, perhaps with another seed or other limits."""
    game, agent = changes.pop("game.name", None), changes.pop("episode.agent", None)
    for key in changes.keys() - {"seed", "workers"}:
        if not key.startswith("stop."):
            raise InputError(f"{file}: only its seed and limits can change, and not '{key}'.")
    return revived(file, Experiment.load(file), game, agent, changes)


def restored(keeper: Keeper, folder: RunFolder) -> Checkpoint | None:
    """Bring the search to the folder's checkpoint, if it has one."""
    if checkpoint := folder.read_checkpoint():
        standing = checkpoint.standing
        with folder.blaming_checkpoint():
            if standing.closing:  # It is checked as the search's own champion is.
                closed = replace(standing.progress, best=standing.closing)
                keeper.search.restore(closed, checkpoint.algorithm)
            keeper.search.restore(standing.progress, checkpoint.algorithm)
    return checkpoint


def _session(
    experiment: Experiment,
    keeper: Keeper,
    folder: RunFolder,
    checkpoint: Checkpoint | None,
    hire: Hire | None,
) -> Session:
    keeper.search.evaluator.hire = hire
    return Session(experiment, keeper, folder, checkpoint)


def _identity(spec: GameSpec) -> tuple[str, str]:
    """What stays the same when a game's file is moved: its text, its class or its ID."""
    return spec.kind, spec.source or spec.name.rpartition(":")[2]


def keeper_of(experiment: Experiment, draws: bool = True) -> Keeper:
    """The experiment's search, ready for its first generation, and what keeps its results.

    `draws` says whether a champion's progress is plotted when the run stops.
    """
    kind, task = algorithm_class(experiment.algorithm), experiment.task
    if not issubclass(kind, Algorithm):
        from .level_runs import LevelKeeper  # Other runs need not wait for its libraries.

        return LevelKeeper(experiment)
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
    evolution = Evolution(algorithm, evaluator, experiment.seed, experiment.test_levels, start)
    return ChampionKeeper(experiment, evolution, draws)
