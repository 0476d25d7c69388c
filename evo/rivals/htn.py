"""A hierarchical task network: it plans by breaking tasks into smaller ones, depth first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...games.errors import InputError, suggest
from .facts import MOST_STEPS, Facts, NoPlanError, after, frozen, holds

MOST_DEPTH = 10_000


@dataclass(frozen=True)
class Primitive:
    """A task that is done at once."""

    needs: Facts = field(default_factory=dict)
    effects: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Method:
    """One way to do a task. Higher priorities are tried first, and equal ones as written."""

    name: str
    subtasks: Sequence[str] = ()
    needs: Facts = field(default_factory=dict)
    priority: float = 0


class Step(NamedTuple):
    task: str
    methods: tuple[str, ...]
    """The outermost method that led to it, and the innermost if that is another."""


class _Call(NamedTuple):
    """A compound task that is under way."""

    task: str
    facts: frozenset[Any]
    caller: _Call | None
    depth: int
    methods: tuple[str, ...]


type _Agenda = tuple[str, _Call | None, _Agenda] | None  # A linked list, which branches share.
type _Done = tuple[Step, _Done] | None
type _Branch = tuple[_Agenda, Facts, _Done]


class Domain:
    """`tasks` gives each name a `Primitive`, or a list of `Method`s. The first is the root."""

    def __init__(self, tasks: Mapping[str, Primitive | Sequence[Method]]) -> None:
        if not tasks:
            raise InputError("a domain needs at least one task.")
        self.root = next(iter(tasks))
        self.tasks = {
            name: task if isinstance(task, Primitive) else sorted(task, key=lambda m: -m.priority)
            for name, task in tasks.items()
        }
        for task in self.tasks.values():
            for method in () if isinstance(task, Primitive) else task:
                for name in method.subtasks:
                    self._require(name, f"the method '{method.name}' names")

    def _require(self, name: str, where: str) -> None:
        if name not in self.tasks:
            raise InputError(f"{where} '{name}', which is no task. {suggest(name, self.tasks)}")

    def plan(self, facts: Facts, task: str | None = None) -> list[Step]:
        """The first plan, in order of priority, for `task` or the root. Or raises `NoPlanError`."""
        self._require(task := task or self.root, "the plan is for")
        choices: list[Iterator[_Branch]] = [iter([((task, None, None), facts, None)])]
        met, reason, steps = set[Any](), "no method applies to the end", 0
        while choices:
            if (branch := next(choices[-1], None)) is None:
                choices.pop()
                continue
            agenda, now, done = branch
            if agenda is None:
                return _unwound(done)
            name, caller, rest = agenda
            found, steps = self.tasks[name], steps + 1
            if steps > MOST_STEPS or (caller and caller.depth > MOST_DEPTH):
                raise NoPlanError(
                    f"no plan for '{task}' in {MOST_STEPS:,} steps and {MOST_DEPTH:,} levels. "
                    f"'{caller.task if caller else name}' may recurse without end."
                )
            if isinstance(found, Primitive):
                if holds(found.needs, now):
                    step = Step(name, caller.methods if caller else ())
                    choices.append(iter([(rest, after(found.effects, now), (step, done))]))
                continue
            key = frozen(now, f"the world of '{name}'")
            above = caller if (name, key) in met else None
            while above and (above.task, above.facts) != (name, key):
                above, steps = above.caller, steps + 0.01  # A step up is cheap, but not free.
            if above:
                reason = f"'{name}' recurses without end, as it comes back to the same facts"
            else:
                met.add((name, key))
                choices.append(_expansions(name, key, caller, found, (rest, now, done)))
        raise NoPlanError(f"no plan for '{task}': {reason}.")


def _expansions(
    task: str, key: frozenset[Any], caller: _Call | None, methods: Sequence[Method], at: _Branch
) -> Iterator[_Branch]:
    rest, facts, done = at
    depth, outermost = (caller.depth + 1, caller.methods[:1]) if caller else (1, ())
    for method in methods:
        if holds(method.needs, facts):
            call, agenda = _Call(task, key, caller, depth, (*outermost, method.name)), rest
            for name in reversed(method.subtasks):
                agenda = name, call, agenda
            yield agenda, facts, done


def _unwound(done: _Done) -> list[Step]:
    steps: list[Step] = []
    while done is not None:
        step, done = done
        steps.append(step)
    return steps[::-1]
