"""What the HTN and GOAP agents share: facts from the sensors, and carrying out a plan."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Annotated, ClassVar, override

import numpy as np
from pydantic import Field as Setting

from ...games import InputError
from ...games.compiling import entry
from ...games.contract import Header
from ...games.errors import suggest
from ...games.memory import Address, Array, at, rows
from ...games.reasons import Reason
from ...games.skirmish.layout import PASS
from .facts import Facts, NoPlanError
from .field import Field, survey
from .rival import Rival
from .sensors import SENSOR_COUNT, SENSORS, sense
from .tactics import NAMES, TACTICS, propose

Priority = Annotated[float, Setting(ge=0, le=100)]
Cost = Annotated[float, Setting(ge=0.01, le=100)]

type Readings = Mapping[str, float]


class PlanPlayer(Rival):
    """Plans as each turn begins, and again whenever its plan ends or fails.

    A step of a plan is one of `moves`. It goes on for as long as its tactic has an action, and it
    fails if the tactic has none at all. The fact `can MOVE` says whether it has one now.
    """

    moves: ClassVar[Mapping[str, tuple[str, int]]] = {
        "field fighters": ("fighters", 5),
        "field shooters": ("shooters", 6),
        "equip": ("equip", 4),
        "heal": ("heal", 3),
        "blast": ("blast", 2),
        "stomp": ("stomp", 3),
        "slay": ("slay", 0),
        "attack": ("attack", 1),
        "defend": ("defend", 4),
        "batter": ("rush", 0),
        "rush": ("rush", 8),
        "hold a beacon": ("beacon", 8),
        "hold a ridge": ("ridge", 2),
        "retreat": ("retreat", 3),
        "advance": ("advance", 4),
    }
    """Each move's tactic and amount."""
    senses: ClassVar[Mapping[str, Callable[[Readings], bool]]] = {
        "has a unit": lambda read: read["own units"] > 0,
        "outnumbered": lambda read: read["own units"] < read["enemy units"],
        "ahead in the race": lambda read: read["race lead"] > 3,
    }
    """Further facts, from the sensors."""

    @abstractmethod
    def plan(self, facts: Facts) -> tuple[str, list[str]]:
        """What it aims at, and the moves to make. It may raise `NoPlanError`."""

    @classmethod
    def require_moves(cls, names: list[str]) -> None:
        """Raise `InputError` unless each name is a move, and each move a tactic."""
        tactics = [tactic for tactic, _ in cls.moves.values()]
        for given, known, kind in (names, cls.moves, "move"), (tactics, TACTICS, "tactic"):
            for name in given:
                if name not in known:
                    raise InputError(f"skirmish: '{name}' is no {kind}. {suggest(name, known)}")

    @override
    def prepare(self) -> None:
        table = [(NAMES.index(tactic), amount) for tactic, amount in self.moves.values()]
        self._table, self._can = np.array(table), [f"can {name}" for name in self.moves]
        self._plans: dict[tuple[bool, ...], tuple[str, list[str]]] = {}

    @override
    def begin_turn(self) -> None:
        self._aim, self._steps, self._place, self._failure = "", list[str](), 0, ""

    @override
    def choose(self) -> int:
        found, readings = _look(self.field.address, self.state.address, self._table)
        actions = dict(zip(self.moves, found.tolist(), strict=True))
        if self._steps and actions[self._steps[self._place]] == PASS:
            self._place += 1
            following = self._steps[self._place : self._place + 1]
            if not following or actions[following[0]] == PASS:
                self._steps, self._failure = [], "".join(following)
        if not self._steps:
            self._replan(actions, dict(zip(SENSORS, readings.tolist(), strict=True)))
        return actions[self._steps[self._place]] if self._steps else PASS

    def _replan(self, actions: dict[str, int], readings: Readings) -> None:
        facts = {can: each != PASS for can, each in zip(self._can, actions.values(), strict=True)}
        facts |= {name: test(readings) for name, test in self.senses.items()}
        if (key := tuple(facts.values())) not in self._plans:
            try:
                self._plans[key] = self.plan(facts)
            except NoPlanError as error:
                self._plans[key] = str(error), []
        (self._aim, self._steps), self._place = self._plans[key], 0

    @override
    def reason(self) -> Reason:
        if not self._steps:
            return Reason(self._aim[:1].upper() + self._aim[1:], "It waits")
        again = f"It could not {self._failure}. New plan" if self._failure else "Plan"
        plan = f"{again} to {self._aim}: {', then '.join(self._steps)}"
        return Reason(plan, f"Step: {self._steps[self._place]}")


@entry
def _look(field: Address, state: Address, moves: Array) -> tuple[Array, Array]:
    """Each move's next action, and the sensors' readings."""
    view = at(Field, field)
    survey(view, state, at(Header, state).player)
    sense(view)
    actions = np.array([propose(view, move[0], move[1]) for move in moves])
    return actions, np.array([rows(view.readings)[sensor] for sensor in range(SENSOR_COUNT)])
