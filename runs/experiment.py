"""Experiment files, presets and `--set`, and the resolved experiment that they lead to."""

import glob
import json
import math
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from .. import games
from ..evo.algorithm import ALGORITHMS, algorithm_class
from ..evo.matches import Agent
from ..evo.planners import AGENTS
from ..evo.syllabus import Syllabus, TrainingSettings
from ..evo.task import Task
from ..games import GameSpec, InputError, Level
from ..games.catalogue import Name, names
from ..games.errors import suggest
from ..games.files import read_text, user_path
from ..games.settings import Record, Settings
from ..genomes import EpisodeSettings, Genome, Strategy
from ..genomes.levels.designer import designer_class
from .agents import (
    CHAMPION_FILE,
    find_agent,
    find_champion,
    require_fit,
    require_player,
    with_weights,
)
from .naming import command

MAX_CHARACTERS = 1_000_000

_PATH_KEYS = ("game.name", "game.levels", "game.test_levels", "algorithm.start")
_CALLS, _TURN_CALLS = 300, 10_000  # A planner's usual budget within a run.
_PLANNER_RETESTS = 40  # Episodes on all levels together. With two players, five times as many.
_LEVEL_GENERATIONS = 40  # A search for levels has no goal to stop at, so it needs a usual limit.
_LIBRARIES = ("evoplay", "cma", "deap", "neat-python", "numba", "numpy")


class Stop(Settings):
    """When a run ends. The limits cover the whole run, across resumes."""

    generations: int | None = Field(default=None, ge=1)
    """Stop after this many generations."""
    seconds: float | None = Field(default=None, gt=0)
    """Stop after this much running time."""
    solved: bool = True
    """Stop when the champion wins all its episodes."""

    def seconds_left(self, generations: int, seconds: float) -> float:
        """The most time that a run should still take, at its pace so far."""
        whole = seconds / generations * (self.generations or math.inf)
        return min(whole, self.seconds or math.inf) - seconds


class _Section(Settings, extra="allow"):
    """A section whose other keys depend on its `name`."""


def _listed(value: Any) -> Any:
    return names(value) if isinstance(value, str | os.PathLike) else value


class GameSection(_Section):
    name: str = "platformer"
    """A bundled game, a VGDL file, `gym:ID` or `file.py:name`."""
    levels: Annotated[list[str], BeforeValidator(_listed)] = []
    """Bundled names, files, folders or globs. Empty means the game's default."""
    test_levels: Annotated[list[str], BeforeValidator(_listed)] = []
    """Levels that each new champion plays for the record. They never affect selection."""


class AlgorithmSection(_Section):
    name: str = "neat"
    """The algorithm."""
    start: str = ""
    """A champion or run folder to start from."""


class ExperimentFile(Settings):
    """What a user writes."""

    seed: int = Field(default=0, ge=0, lt=2**63)
    """All of a run's randomness comes from this."""
    workers: int = Field(default=0, ge=0, le=1024)
    """How many processes play episodes. 0 means one for each core. Results do not depend on it."""
    game: GameSection = GameSection()
    algorithm: AlgorithmSection = AlgorithmSection()
    episode: EpisodeSettings = EpisodeSettings()
    training: TrainingSettings = TrainingSettings()
    stop: Stop = Stop()


class Experiment(Record):
    """Every setting filled in and every file read, so that a run depends on nothing outside."""

    format: Literal[1] = 1
    versions: dict[str, str] = {}
    """Of the libraries that the run began with."""
    seed: int = Field(ge=0, lt=2**63)
    workers: int = Field(ge=0, le=1024)
    stop: Stop
    algorithm: str
    options: dict[str, Any]
    episode: EpisodeSettings
    training: TrainingSettings
    game: GameSpec
    start: Genome | None
    levels: list[Level] = Field(min_length=1)
    test_levels: list[Level]
    judge: Agent | None = None
    """If levels evolve, the planner or champion whose results on them are measured."""

    @cached_property
    def task(self) -> Task:
        return Task(self.game, tuple(self.levels), self.episode, self.training)

    @property
    def can_be_solved(self) -> bool:
        """Whether the champion is chosen on all its levels. To win a sample solves nothing."""
        retested = Syllabus(self.training, self.game, self.levels, self.seed).retested()
        return not self.training.makes_levels and len(retested) == len(self.levels)

    @property
    def code(self) -> list[str]:
        """The user's Python files that it names."""
        return code_files(self.game.name, self.episode.agent)


def code_files(*names: str) -> list[str]:
    """The files of those games and agents that are `file.py:name`."""
    return [found[1] for name in names if (found := re.match(r"(.*?\.py):", name))]


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def presets() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).with_name("presets").glob("*.toml"))}


def resolve(what: Name, changes: Mapping[str, Any]) -> Experiment:
    """Read an experiment file, a preset or an algorithm's name, and apply dotted `changes`."""
    written = read(what, changes)
    spec = games.find_game(written.game.name, written.game.model_extra)
    kind, training = algorithm_class(written.algorithm.name), written.training
    if kind.evolves is Level:
        return _resolve_level_search(written, spec)
    champion = find_champion(written.algorithm.start) if written.algorithm.start else None
    if written.game.levels or not training.generate:
        levels = games.find_levels(spec, written.game.levels)
        training = training.model_copy(update={"generate": False})
    else:
        levels = Syllabus(training, spec, (), written.seed).fixed_levels()
    given = written.episode.model_dump(exclude_unset=True)
    given["agent"] = with_weights(written.episode.agent)
    usual = _planner_terms(spec, len(levels), given) if written.episode.agent else {}
    episode = EpisodeSettings.parse(
        {**games.game_class(spec).episode_defaults, **usual, **given}, "episode."
    )
    require_player(spec, episode)
    tests = games.find_levels(spec, written.game.test_levels) if written.game.test_levels else []
    experiment = Experiment(
        seed=written.seed,
        workers=written.workers,
        stop=written.stop,
        algorithm=written.algorithm.name,
        options=dict(kind.Options.parse(written.algorithm.model_extra or {}, "algorithm.")),
        episode=episode,
        training=training,
        game=spec,
        start=champion and champion.genome,
        levels=levels,
        # Tuning finds small gains in much noise, so it is always tested, on fresh seeds.
        test_levels=tests
        or (levels if kind.evolves is Strategy and not kind.crowns_the_latest else []),
    )
    if champion:
        require_fit(written.algorithm.start, champion, experiment.task)
    return experiment


def _resolve_level_search(written: ExperimentFile, spec: GameSpec) -> Experiment:
    """Its levels are the examples, by default all that come with the game."""
    designer_class(spec)
    unused = {
        "algorithm.start": written.algorithm.start,
        "game.test_levels": written.game.test_levels,
    }
    unused |= {
        f"training.{key}": True for key in written.training.model_dump(exclude_defaults=True)
    }
    for key in filter(unused.get, unused):
        raise InputError(f"'{key}' means nothing when levels evolve. Name examples with --level.")
    episode, stop = written.episode, written.stop
    if episode.agent and not (episode.calls or episode.ms):
        episode = episode.model_copy(update={"calls": _CALLS})
    if not (stop.generations or stop.seconds):
        stop = stop.model_copy(update={"generations": _LEVEL_GENERATIONS})
    name, bundled = written.algorithm.name, games.game_class(spec).named_levels(spec)
    options = algorithm_class(name).Options.parse(written.algorithm.model_extra or {}, "algorithm.")
    return Experiment(
        seed=written.seed,
        workers=written.workers,
        stop=stop,
        algorithm=name,
        options=dict(options),
        episode=episode,
        training=written.training,
        game=spec,
        start=None,
        levels=games.find_levels(spec, written.game.levels or ["all"] * bool(bundled)),
        test_levels=[],
        judge=find_agent(episode.agent, episode.calls, episode.ms) if episode.agent else None,
    )


def _planner_terms(spec: GameSpec, levels: int, given: Mapping[str, Any]) -> dict[str, Any]:
    """A planner's episodes are slow, so it plays fewer."""
    duel = bool(games.game_class(spec).sides)
    if duel and (given.get("samples", 0) % 2 or given.get("retests", 0) % 2):
        raise InputError("with two players, episode.samples and episode.retests must be even.")
    retests = 2 * math.ceil(_PLANNER_RETESTS * (5 if duel else 1) / levels / 2)
    calls = None if given.get("ms") else _TURN_CALLS if duel else _CALLS
    return {"calls": calls, "retests": retests, "samples": 4 if duel else math.ceil(4 / levels)}


def read(what: Name, changes: Mapping[str, Any]) -> ExperimentFile:
    """The experiment as it is written, with `changes`. Its sections' own keys are checked."""
    name = os.fspath(what)
    path = presets().get(name, user_path(name))
    if name in ALGORITHMS:
        values = {"algorithm": {"name": name}}
    elif (path / CHAMPION_FILE).is_file():
        raise InputError(f"{name}: this is a run's folder. Go on with `{command('resume', name)}`.")
    elif path.is_file() or path.suffix:
        values = read_file(path)
        if "sweep" in values:
            raise InputError(
                f"{name}: this describes a sweep. Run it with `{command('sweep', name)}`."
            )
    else:
        hint = suggest(name, [*ALGORITHMS, *presets()])
        raise InputError(f"'{name}' is no experiment file, preset or algorithm. {hint}")
    if name in presets() and (other := changes.get("algorithm.name")) in [*ALGORITHMS]:
        known = {"name", "start", *algorithm_class(str(other)).Options.model_fields}
        if not values.get("algorithm", {}).keys() <= known:  # They suit only its own algorithm.
            del values["algorithm"]
    try:
        return _checked(merge(values, changes))
    except InputError as error:
        if name not in ALGORITHMS and _has_mistake(values, error):
            raise InputError(f"{path}: {error}") from None
        raise


def _checked(values: Mapping[str, Any]) -> ExperimentFile:
    written = ExperimentFile.parse(values)
    if defaults := algorithm_class(written.algorithm.name).defaults:
        usual = merge({}, defaults)
        filled = {name: usual[name] | values.get(name, {}) for name in usual}
        written = ExperimentFile.parse({**values, **filled})
    game_options = games.game_class(games.identify_game(written.game.name)).Options
    for section, options in (
        ("game", game_options),
        ("algorithm", algorithm_class(written.algorithm.name).Options),
    ):
        own = getattr(written, section)
        options.parse(own.model_extra, f"{section}.", siblings=type(own).model_fields)
    return written


def _has_mistake(values: Mapping[str, Any], error: InputError) -> bool:
    """Whether `error` is the file's own, and does not come from the command line."""
    try:
        _checked(values)
    except InputError as own:
        return str(own) == str(error)
    return False


def read_file(path: Path) -> dict[str, Any]:
    """The values in an experiment's file, not yet checked."""
    text = read_text(path, MAX_CHARACTERS)
    if re.search(r"^\[NEAT\]", text, re.MULTILINE):
        return _read_neat_config(path, text)
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    for section, table in values.items():
        if isinstance(table, dict):
            values[section] = {k: located(path, f"{section}.{k}", v) for k, v in table.items()}
    return values


def located(file: Path, key: str, value: Any) -> Any:
    """The value of a dotted key in `file`, with any path in it made relative to that file."""
    if isinstance(value, list):
        return [located(file, key, each) for each in value]
    if key == "episode.agent" and isinstance(value, str):
        return agent_beside(file, value)
    return beside(file, value) if key in _PATH_KEYS else value


def agent_beside(file: Path, label: str) -> str:
    """For a champion, or a planner that is code. The dots in a planner's settings mean no path."""
    name, colon, rest = label.partition(":")
    is_there = name and name not in AGENTS and (file.parent / name).exists()
    return f"{file.parent / name}{colon}{rest}" if is_there else label


def beside(file: Path, name: Any) -> Any:
    """Paths in a file are relative to it. Anything else may be a bundled name."""
    if isinstance(name, list):
        return [beside(file, each) for each in name]
    if not isinstance(name, str) or not name or name.startswith(("gym:", "generated:", "~")):
        return name
    there = file.parent / name
    if name in games.bundled_games():
        return name
    if there.exists():
        return str(there)
    if set(name) & set("*?["):  # The folder's own name is no part of the pattern.
        return str(Path(glob.escape(str(file.parent)), name))
    return str(there) if set(name) & set("/.") else name


def _read_neat_config(path: Path, text: str) -> dict[str, Any]:
    from ..evo.neat.config import parse_config

    try:
        seed = parse_config(text).seed or 0
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return {"seed": seed, "algorithm": {"name": "neat-python", "config": text}}


def merge(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `values` with each dotted key of `changes` set."""
    merged = dict(values)
    for key, value in changes.items():
        section, dot, rest = key.partition(".")
        inner = merged.get(section)
        merged[section] = (
            merge(inner if isinstance(inner, dict) else {}, {rest: value}) if dot else value
        )
    return merged


def dotted(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        is_table = isinstance(value, dict)
        flat |= dotted(value, f"{prefix}{key}.") if is_table else {prefix + key: value}
    return flat


def overrides(
    settings: Mapping[str, Any] | None,
    *,
    game: Name | None = None,
    level: Name | Iterable[Name] = (),
    test_level: Name | Iterable[Name] = (),
    agent: str | None = None,
    calls: int | None = None,
    ms: float | None = None,
    generations: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> dict[str, Any]:
    """`settings`, and the keys that the commonest options stand for."""
    options = {
        "game.name": game and os.fspath(game),
        "game.levels": names(level) or None,
        "game.test_levels": names(test_level) or None,
        "episode.agent": agent,
        "episode.calls": calls,
        "episode.ms": ms,
        "stop.generations": generations,
        "stop.seconds": seconds,
        "seed": seed,
        "workers": workers,
    }
    return {**(settings or {}), **{key: each for key, each in options.items() if each is not None}}


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `--set KEY=VALUE` options. A value is TOML, or else a plain word."""
    changes = {}
    for each in assignments:
        key, equals, text = each.partition("=")
        if not equals:
            raise InputError(f"--set {each}: write KEY=VALUE, as in algorithm.population=500.")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except ValueError, RecursionError:
            changes[key.strip()] = text.strip()
    return changes


def assignment(key: str, value: Any) -> str:
    """What `parse_assignments` reads as this key and value."""
    is_word = isinstance(value, str) and parse_assignments([f"key={value}"]) == {"key": value}
    return f"{key}={value if is_word else _inline(value)}"


def _inline(value: Any) -> str:
    """TOML on one line, which `tomli_w` does not write."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_inline(k)} = {_inline(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False)
