"""Goal-oriented action planning: A* backwards from a goal, for the cheapest list of actions."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from ...games.errors import InputError
from .facts import MOST_STEPS, Facts, NoPlanError, frozen, holds, in_words

type _Needs = frozenset[tuple[str, Any]]


@dataclass(frozen=True)
class Action:
    name: str
    effects: Facts
    needs: Facts = field(default_factory=dict)
    cost: float = 1


@dataclass(frozen=True)
class Goal:
    """It is pursued while its `needs` hold and its `wants` do not. Higher priorities come first."""

    name: str
    wants: Facts
    needs: Facts = field(default_factory=dict)
    priority: float = 0


class Plan(NamedTuple):
    actions: list[Action]
    cost: float


class Domain:
    def __init__(self, actions: Sequence[Action], goals: Sequence[Goal] = ()) -> None:
        self.actions, self.goals = list(actions), sorted(goals, key=lambda goal: -goal.priority)
        self._suppliers = defaultdict[tuple[str, Any], list[int]](list)
        for name, times in Counter(action.name for action in actions).items():
            if times > 1:
                raise InputError(f"{times} actions have the name '{name}'. Give each its own.")
        for number, action in enumerate(actions):
            if not 0 <= action.cost < math.inf:
                raise InputError(f"'{action.name}' costs {action.cost}. Use 0 or more.")
            _require_values(f"'{action.name}'", action.needs, action.effects)
            for fact in action.effects.items():
                self._suppliers[fact].append(number)
        # Each action shares its cost among its effects, so that the estimate is never too high.
        self._least = {
            fact: min(actions[each].cost / len(actions[each].effects) for each in numbers)
            for fact, numbers in self._suppliers.items()
        }

    def pursue(self, facts: Facts) -> tuple[Goal, Plan]:
        """The most urgent goal that has a plan, with the plan. Or raises `NoPlanError`."""
        for goal in self.goals:
            if holds(goal.needs, facts) and not holds(goal.wants, facts):
                plan = self._search(facts, goal.wants)
                if plan:
                    return goal, plan
        raise NoPlanError("no plan: each goal is met, does not apply, or cannot be reached.")

    def plan(self, facts: Facts, wants: Facts) -> Plan:
        """A cheapest way from `facts` to `wants`. Or raises `NoPlanError`."""
        if plan := self._search(facts, wants):
            return plan
        raise NoPlanError(f"no plan: no order of the actions leads to {in_words(wants)}.")

    def _search(self, facts: Facts, wants: Facts) -> Plan | None:
        _require_values("the goal", wants)
        first, ties = frozenset(wants.items()), count()
        best: dict[_Needs, tuple[float, Action | None, _Needs]] = {first: (0, None, first)}
        frontier = [(0.0, next(ties), 0.0, first)]
        while frontier:
            _, _, cost, needs = heappop(frontier)
            if cost > best[needs][0]:
                continue
            if holds(dict(needs), facts):
                actions: list[Action] = []
                while action := best[needs][1]:
                    actions.append(action)
                    needs = best[needs][2]
                return Plan(actions, cost)
            if len(best) > MOST_STEPS:
                raise NoPlanError(f"no plan for {in_words(wants)} in {MOST_STEPS:,} steps.")
            for number in sorted({n for fact in needs for n in self._suppliers.get(fact, ())}):
                action = self.actions[number]
                earlier, total = _regressed(dict(needs), action), cost + action.cost
                if earlier is None or (earlier in best and best[earlier][0] <= total):
                    continue
                unmet = (fact for fact in earlier if facts.get(fact[0], False) != fact[1])
                estimate = math.fsum(self._least.get(fact, math.inf) for fact in unmet)
                if estimate < math.inf:
                    best[earlier] = total, action, needs
                    heappush(frontier, (total + estimate, next(ties), total, earlier))
        return None


def _regressed(needs: Facts, action: Action) -> _Needs | None:
    """What must hold before `action` for `needs` to hold after it, unless they contradict."""
    rest = {name: value for name, value in needs.items() if name not in action.effects}
    for given, wanted in (action.effects, needs), (action.needs, rest):
        if any(wanted.get(name, value) != value for name, value in given.items()):
            return None
    return frozenset({**rest, **action.needs}.items())


def _require_values(owner: str, *groups: Facts) -> None:
    if any(callable(value) for facts in groups for value in facts.values()):
        raise InputError(f"{owner} has a function for a fact. GOAP takes only plain values.")
    for facts in groups:
        frozen(facts, owner)
