"""Sorting runs by what differs between them: the task that they face, and their method."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

from ... import games
from ...evo.matches import Agent
from ...games import GameSpec, InputError, Level
from ...games.catalogue import names
from ...games.errors import suggest
from ...genomes import Champion, Strategy
from ..experiment import Experiment, dotted
from ..folder import RunFolder
from ..naming import short_name
from .assessment import Tryout
from .folders import Run

type Terms = dict[str, Any]


@dataclass(frozen=True)
class Tag:
    """Something long, such as a level. It is known by its content, and shown by its name."""

    name: str = field(compare=False)
    digest: str

    def __str__(self) -> str:
        return self.name


def _tag(name: str, *texts: str) -> Tag:
    digest = sha256("\0".join(texts).encode(errors="replace")).hexdigest()
    return Tag(name or f"#{digest[:6]}", digest)


def _levels(levels: Sequence[Level]) -> Tag:
    first, *others = short = [short_name(each.name) for each in levels]
    name = " + ".join(short) if len(short) <= 3 else f"{first} and {len(others):,} more"
    return _tag(name, *sorted(each.text for each in levels))


def _plain(values: Mapping[str, Any]) -> Terms:
    """Dotted keys, with values that can be compared and shown."""

    def plain(value: Any) -> Any:
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
        if isinstance(text, str) and len(text) > 200:
            return _tag("", text)
        return text

    return {key: plain(value) for key, value in dotted(values).items()}


def terms_of(run: Run) -> tuple[Terms, Terms]:
    """All settings but the seed: those of its task, and those of its method."""
    subject, spec = run.subject, run.subject.game
    name = short_name(spec.name)
    task: Terms = {"game": _tag(name, spec.source or name), "levels": _levels(subject.levels)}
    seen = _controller_keys(spec)
    task |= _plain({"game": {k: v for k, v in spec.settings.items() if k not in seen}})
    if isinstance(subject, Tryout):
        rival = {"opponent": subject.opponent.label} if subject.opponent else {}
        return task | rival, _of_agent(subject.agent) | {"episode.max_ticks": subject.max_ticks}
    method = _of_experiment(subject)
    method |= _plain({"game": {k: v for k, v in spec.settings.items() if k in seen}})
    if subject.training.generate:
        task["levels"] = _tag("generated", "generated")
        if not subject.test_levels:
            task["training.difficulty"] = method.pop("training.difficulty")
    method["training.levels"] = task["levels"]
    if subject.test_levels:
        task["levels"] = _levels(subject.test_levels)
    if run.makes_levels:
        task["levels"] = _tag(f"like {task['levels']}", "examples", task["levels"].digest)
    if opponent := _opponent(run):
        task["opponent"] = opponent
    return task, method


def _opponent(run: Run) -> str:
    if not (isinstance(run.subject, Experiment) and run.subject.episode.agent):
        return ""
    try:
        genome = Champion.load(RunFolder(run.path).champion_file).genome
    except InputError:
        return ""
    return genome.opponent if isinstance(genome, Strategy) else ""


def _controller_keys(spec: GameSpec) -> Collection[str]:
    is_ours = spec.kind in games.catalogue.KINDS and spec.kind != "gym"
    return games.game_class(spec).controller_keys if is_ours else ()


def _of_experiment(experiment: Experiment) -> Terms:
    terms = _plain(experiment.model_dump(include={"episode", "training", "stop"}))
    terms |= _plain({"algorithm": {"name": experiment.algorithm, **experiment.options}})
    if start := experiment.start:
        terms["algorithm.start"] = _tag("", start.model_dump_json())
    return terms


def _of_agent(agent: Agent) -> Terms:
    terms = _plain(
        {"agent": {"name": agent.planner, **agent.options}, "episode": dict(agent.budget)}
    )
    if parts := [each.model_dump_json() for each in (agent.controller, agent.formula) if each]:
        terms["agent.genome"] = _tag("", *parts)
    return terms


class Entry(NamedTuple):
    run: Run
    method: str
    task: str


def grouped(runs: Sequence[Run], by: Sequence[str] = ()) -> list[Entry]:
    """Name each run's method and task. The keys in `by` count as the method's, not the task's.

    A key tells methods apart if it differs between runs with the same label and task. So the
    defaults that go with a game or an algorithm split nothing.
    """
    terms = [*map(terms_of, runs)]
    tasks, methods = [each[0] for each in terms], [each[1] for each in terms]
    for key in names(by):
        if key not in (known := set[str]().union(*tasks, *methods)):
            raise InputError(f"--by {key}: these runs have no such key. {suggest(key, known)}")
        for task, method in zip(tasks, methods, strict=True):
            if key in task:
                method[key] = task.pop(key)
        if key == "levels":
            for method in methods:
                if method.get("training.levels") == method[key]:
                    del method["training.levels"]
    task_names = _named(tasks, [_task_name(each) for each in _telling_parts(tasks)])
    peers = defaultdict[tuple[str, str], list[Terms]](list)
    for run, task, method in zip(runs, task_names, methods, strict=True):
        peers[run.label, task].append(method)
    telling = defaultdict[str, set[str]](set)
    for (label, _), several in peers.items():
        telling[label] |= _differing(several)
    own = [
        {"": run.label} | {key: method.get(key) for key in sorted(telling[run.label])}
        for run, method in zip(runs, methods, strict=True)
    ]
    method_names = _named(own, [_method_name(each) for each in own])
    return [*map(Entry, runs, method_names, task_names, strict=True)]


def _differing(several: Sequence[Terms]) -> set[str]:
    keys = {key for terms in several for key in terms}
    return {key for key in keys if len({terms.get(key) for terms in several}) > 1}


def _telling_parts(tasks: Sequence[Terms]) -> Iterable[Terms]:
    by_game = defaultdict[Hashable, list[Terms]](list)
    for task in tasks:
        by_game[task.get("game")].append(task)
    telling = {game: _differing(several) for game, several in by_game.items()}
    for task in tasks:
        keys = telling[task.get("game")] | {"levels"}
        if len(by_game) > 1 or str(task.get("levels")) == "default" or "levels" not in task:
            keys.add("game")
        yield {key: value for key, value in task.items() if key in keys}


def _task_name(terms: Terms) -> str:
    game, levels = str(terms.get("game", "")), str(terms.get("levels", "default"))
    place = (
        [game] if levels == "default" else [levels] if levels.startswith(game) else [game, levels]
    )
    others = {key: value for key, value in terms.items() if key not in ("game", "levels")}
    return " ".join([*place, *_assignments(others)]).strip() or "all"


def _method_name(terms: Terms) -> str:
    return " ".join([terms[""], *_assignments({key: each for key, each in terms.items() if key})])


def _assignments(terms: Terms) -> list[str]:
    short = Counter(key.partition(".")[2] or key for key in terms)
    return [
        f"{name if short[name] == 1 else key}={shown(value)}"
        for key, value in terms.items()
        for name in [key.partition(".")[2] or key]
    ]


def shown(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return json.dumps(value).replace("null", "none")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _named(things: Sequence[Terms], wanted: Sequence[str]) -> list[str]:
    """One name for each distinct thing. Two levels may share a file's name, and one have two."""
    given, taken = dict[Hashable, str](), Counter[str]()
    keys = [frozenset(each.items()) for each in things]
    for key, name in zip(keys, wanted, strict=True):
        if key not in given:
            taken[name] += 1
            given[key] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    return [given[key] for key in keys]
