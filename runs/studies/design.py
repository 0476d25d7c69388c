"""A sweep's file, and the runs that it stands for."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import (
    Field,
    StrictInt,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from ... import games
from ...evo.algorithm import ALGORITHMS, algorithm_class
from ...games import GameSpec, InputError
from ...games.errors import suggest
from ...games.settings import Settings
from ...games.user import code_digest
from ..agents import find_agent, find_champion, is_planner, new_task
from ..duels import find_opponents, sides_of
from ..experiment import (
    Experiment,
    agent_beside,
    beside,
    dotted,
    library_versions,
    located,
    merge,
    presets,
    read,
    read_file,
    resolve,
)
from ..running import keeper_of
from .assessment import EPISODES, Tryout

MAX_RUNS = 100_000

_OWN_AXES = {
    "seed": "seeds",
    "algorithm.name": "algorithms",
    "game.name": "games",
    "game.levels": "levels",
}

type Subject = Experiment | Tryout


class Method(Settings):
    """One of `[[sweep.methods]]`: an algorithm or an agent, under a name of your own."""

    label: str = Field(min_length=1, max_length=200)
    algorithm: str = ""
    agent: str = ""
    set: dict[str, Any] = {}
    """Keys of an experiment, for this method alone."""


class SweepSection(Settings):
    """What is crossed. The file's other sections are an experiment that all runs share."""

    seeds: Annotated[StrictInt, Field(ge=1)] | list[Annotated[int, Field(ge=0, lt=2**63)]] = 10
    """How many, counted from `seed`, or a list of them."""
    algorithms: list[str] = []
    """Algorithms, presets or experiment files."""
    agents: list[str] = []
    """Planners or champions, which are only evaluated."""
    methods: list[Method] = []
    games: list[str] = []
    levels: list[str | list[str]] = []
    """Each level is a task of its own. Those in an inner list are played together."""
    vary: dict[str, Any] = {}
    """Any other keys of an experiment, each with a list of values."""
    episodes: int = Field(default=EPISODES, ge=1, le=10_000)
    """The fresh episodes on each level, for each champion and for each seed of an agent."""
    opponent: str | None = None
    """With two players, whom `agents` meet."""

    @field_validator("seeds", mode="wrap")
    @classmethod
    def _explain_seeds(cls, given: Any, check: ValidatorFunctionWrapHandler) -> Any:
        try:
            return check(given)
        except ValidationError:  # It would name each kind of value that was tried.
            raise ValueError("give a count from 1, or a list of seeds from 0") from None


class Plan(NamedTuple):
    """One run of a sweep."""

    key: str
    """A hash of all that its result depends on."""
    label: str
    subject: Subject


@dataclass(frozen=True)
class Design:
    plans: list[Plan]
    episodes: int
    workers: int


def read_design(file: Path, changes: Mapping[str, Any]) -> Design:
    """Check every combination. `changes` has dotted keys, such as `sweep.seeds`."""
    values = merge(read_file(file), changes)
    try:
        if not isinstance(table := values.pop("sweep", None), dict):
            raise InputError("it has no [sweep] section, to name seeds, algorithms and levels in.")
        sweep, shared = SweepSection.parse(table, "sweep."), dotted(values)
        common = read(
            "neat", {key: shared.pop(key) for key in ("seed", "workers") if key in shared}
        )
        plans = _Designer(file, sweep, shared, common.seed).plans()
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return Design(plans, sweep.episodes, common.workers)


class _Designer:
    def __init__(self, file: Path, sweep: SweepSection, shared: dict[str, Any], seed: int) -> None:
        self._file, self._sweep, self._shared = file, sweep, shared
        self._axes = self._located(dotted(sweep.vary))
        for key, values in self._axes.items():
            if key in _OWN_AXES:
                raise InputError(f"'{key}' is varied by sweep.{_OWN_AXES[key]}, not by sweep.vary.")
            if not (isinstance(values, list) and values) or key == "workers":
                raise InputError(f"sweep.vary.{key}: give an experiment's key a list of values.")
        counted = isinstance(seeds := sweep.seeds, int)
        self._seeds = (
            range(seed, 2**63)[: min(seeds, MAX_RUNS + 1)] if counted else [*dict.fromkeys(seeds)]
        )
        if not self._seeds:
            raise InputError("sweep.seeds is empty.")
        self._methods = self._all_methods()
        self._unused = dict.fromkeys(shared | self._axes, "")

    def _located(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {key: located(self._file, key, value) for key, value in values.items()}

    def _all_methods(self) -> list[Method]:
        sweep, usual = self._sweep, self._shared.pop("algorithm.name", None)
        names = sweep.algorithms or (
            [] if sweep.agents or sweep.methods else [str(usual or "neat")]
        )
        methods = [Method(label=Path(name).stem or "?", algorithm=name) for name in names]
        methods += [Method(label=name or "?", agent=name) for name in sweep.agents]
        for method in sweep.methods:
            if method.algorithm and method.agent:
                raise InputError(f"{method.label}: for a planner within a run, set episode.agent.")
            if not (method.algorithm or method.agent or usual):
                raise InputError(f"the method '{method.label}' names no algorithm or agent.")
            methods.append(method.model_copy(update={"algorithm": method.algorithm or str(usual)}))
        if usual and not (sweep.methods or usual in names):
            raise InputError(
                f"algorithm.name = '{usual}' would not run. Add it to sweep.algorithms."
            )
        return methods

    def plans(self) -> list[Plan]:
        """Seed by seed, so that a sweep that is cut short has some runs of everything."""
        cells = [
            (method, place)
            for method in self._methods
            for game in beside(self._file, self._sweep.games) or [None]
            for place in self._places(method, game)
        ]
        if len(cells) * math.prod(map(len, self._axes.values())) * len(self._seeds) > MAX_RUNS:
            raise InputError(f"a sweep can have at most {MAX_RUNS:,} runs.")
        rows: dict[str, list[Plan]] = {}
        for (method, place), values in product(cells, product(*self._axes.values())):
            choice = place | dict(zip(self._axes, values, strict=True))
            try:
                row = self._row(method, choice)
            except InputError as error:
                terms = "".join(f", {key} = {value}" for key, value in choice.items())
                raise InputError(f"with {method.label}{terms}: {error}") from None
            if (first := rows.setdefault(row[0].key, row)[0]).label != method.label:
                raise InputError(f"'{first.label}' and '{method.label}' are the same method.")
        for key, hint in self._unused.items():
            raise InputError(f"no run of this sweep has the key '{key}'. {hint}".strip())
        return [plan for plans in zip(*rows.values(), strict=True) for plan in plans]

    def _places(self, method: Method, game: str | None) -> Iterator[dict[str, Any]]:
        """The game, with each of the sweep's levels."""
        name = str(game or self._given(method).get("game.name") or self._own_game(method))
        place, spec = {"game.name": name}, games.find_game(name)
        if not self._sweep.levels:
            yield place
        for entry in beside(self._file, self._sweep.levels):
            if isinstance(entry, list):
                yield place | {"game.levels": entry}
            else:
                yield from (
                    place | {"game.levels": [e.name]} for e in games.find_levels(spec, entry)
                )

    def _given(self, method: Method) -> dict[str, Any]:
        return self._shared | self._located(dotted(method.set))

    def _source(self, method: Method) -> str:
        """What it names, with a path made relative to the file."""
        if not method.agent:
            is_known = method.algorithm in ALGORITHMS or method.algorithm in presets()
            return method.algorithm if is_known else beside(self._file, method.algorithm)
        return agent_beside(self._file, method.agent)

    def _own_game(self, method: Method) -> str:
        if not method.agent:
            return read(self._source(method), {}).game.name
        if is_planner(source := self._source(method)):
            return "platformer"
        return "platformer" if (spec := find_champion(source).game).runs_code else spec.name

    def _row(self, method: Method, choice: Mapping[str, Any]) -> list[Plan]:
        """One combination, on every seed."""
        source, values = self._source(method), self._shared | dict(choice)
        spec, own = games.identify_game(values["game.name"]), self._located(dotted(method.set))
        own.pop("game.name", None)
        if method.agent:
            first = self._tryout(source, self._for_agent(values, spec) | own)
            first.programme.check()
        else:
            values = self._for_algorithm(values, spec, read(source, {}).algorithm.name) | own
            first = resolve(source, values | {"seed": self._seeds[0], "workers": 1})
            if not (first.stop.generations or first.stop.seconds):
                raise InputError("its runs might never end. Set stop.generations or stop.seconds.")
            keeper_of(first)
        digest, versions, plans = _digest(first), library_versions(), []
        for seed in self._seeds:
            subject = first
            if isinstance(first, Experiment) and first.training.generate:  # The seed makes levels.
                subject = resolve(source, values | {"seed": seed, "workers": 1})
            subject = subject.model_copy(update={"seed": seed, "versions": versions})
            plans.append(Plan(_hashed(digest, seed), method.label, subject))
        return plans

    def _for_algorithm(
        self, values: Mapping[str, Any], spec: GameSpec, name: str
    ) -> dict[str, Any]:
        """With several games or algorithms, a key goes to those that have it."""
        options = [*algorithm_class(name).Options.model_fields, "start"]
        return self._known(values, {"game": _game_keys(spec), "algorithm": options})

    def _for_agent(self, values: Mapping[str, Any], spec: GameSpec) -> dict[str, Any]:
        seen = games.game_class(spec).controller_keys
        known = {"game": [key for key in _game_keys(spec) if key not in seen]}
        known |= {"episode": ["max_ticks", "calls", "ms"], "algorithm": [], "training": []}
        return self._known(values, known | {"stop": []})

    def _known(
        self, values: Mapping[str, Any], known: Mapping[str, Sequence[str]]
    ) -> dict[str, Any]:
        kept = {}
        for key, value in values.items():
            section, name = [*key.split("."), ""][:2]
            if name in known.get(section, [name]):
                kept[key] = value
                self._unused.pop(key, None)
            elif key in self._unused and not self._unused[key].startswith("Did"):
                self._unused[key] = suggest(name, known[section]) or self._unused[key]
        return kept

    def _tryout(self, source: str, values: dict[str, Any]) -> Tryout:
        levels = values.pop("game.levels", [])
        levels = games.catalogue.names(values.pop("game.test_levels", None) or levels)
        calls, ms = values.pop("episode.calls", None), values.pop("episode.ms", None)
        task = new_task(values.pop("game.name"), levels, values)
        rival = self._sweep.opponent if sides_of(task.spec) else None
        rival = rival and agent_beside(self._file, rival)
        return Tryout(
            seed=0,
            agent=find_agent(source, calls, ms),
            opponent=next(iter(find_opponents(task.spec, rival, calls, ms)), None),
            game=task.spec,
            levels=list(task.levels),
            max_ticks=task.episode.max_ticks,
        )


def _game_keys(spec: GameSpec) -> list[str]:
    return [*games.game_class(spec).Options.model_fields, "name", "levels", "test_levels"]


def _digest(subject: Subject) -> str:
    """The same from whichever folder the sweep is started, so it goes by texts and not by paths."""
    values = subject.model_dump(mode="json", exclude={"seed", "versions", "workers"})
    values["game"]["name"] = Path(subject.game.name).name
    for key in values.keys() & {"levels", "test_levels"}:
        values[key] = [level["text"] for level in values[key]]
    if isinstance(subject, Experiment) and subject.training.generate:
        del values["levels"]
    if isinstance(subject, Experiment):
        values["episode"]["agent"] = _without_folder(subject.episode.agent)
    for agent in filter(None, map(values.get, ("agent", "opponent", "judge"))):
        agent |= {"label": "", "planner": _without_folder(agent["planner"])}
    return _hashed(values, [*map(code_digest, subject.code)])


def _without_folder(label: str) -> str:
    name, colon, rest = label.partition(":")
    return Path(name).name + colon + rest


def _hashed(*values: Any) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]
