"""Dynamic scripting, after Spronck and others."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Literal, override

import numpy as np
from pydantic import Field

from ...games import State
from ...games.errors import counted
from ...games.files import require_folders, user_path
from ...games.reasons import Reason
from ...games.settings import Settings
from ...games.skirmish import Skirmish
from . import learning
from .rival import Sketch
from .rulebase import MOST_GROUPS, MOST_WEIGHT, SHIPPED, Rulebase
from .scripted import Follower
from .scripts import END, LENGTH, Line, final_score, worded_line

_CULLING = 0.9  # A win multiplies the cap by this, and a loss divides it.
_SLACK = 1.6  # How far the cap may lie above all weights, so that one lucky win culls nothing.


class DynamicScripting(Follower):
    """Draws each game's script from weighted rules, and learns the weights from game to game."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        rules: str = ""
        """The rule base that it starts from, which is only read. By default the shipped one."""
        memory: str = ""
        """A file to save its rules and weights in after each game. If it exists, it goes on."""
        goal: Literal["win", "even"] = "win"
        """For an even match it leaves out its heaviest rules while it wins."""
        learn: bool = True
        """Whether the weights change."""
        size: int = Field(default=learning.SIZE, ge=1, le=LENGTH - MOST_GROUPS)
        """How many rules that have no group a script takes."""

    untuned = ("goal", "learn")
    base: Rulebase
    """Its rules, with the weights that it has learnt."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.base = _first_base(self.options)

    @classmethod
    @override
    def require_files(cls, game: Skirmish, options: Any) -> None:
        _first_base(options)

    @classmethod
    @override
    def learns(cls, options: Any) -> bool:
        return options.learn or options.goal == "even"

    @classmethod
    @override
    def files(cls, options: Any) -> list[Path]:
        return [user_path(options.rules or SHIPPED)]

    @classmethod
    @override
    def sketch(cls, options: Any) -> Sketch:
        base = _first_base(options)
        groups = defaultdict[str, list[Sketch]](list)
        for number, (line, rule) in enumerate(zip(base.pool().lines, base.rules, strict=True), 1):
            label = f"{number}. {worded_line(line)} (weight {rule.weight:.0f})"
            groups[rule.group or f"any {options.size} of"].append(Sketch(label, (), "negative"))
        branches = [Sketch(name, rules, "positive") for name, rules in groups.items()]
        return Sketch(f"rules after {base.games:,} games", branches)

    @override
    def succeed(self, earlier: Any) -> None:
        if not self.options.memory:
            self.base = earlier.base

    @override
    def prepare(self) -> None:
        base, options = self.base, self.options
        cap = base.cap if options.goal == "even" else MOST_WEIGHT
        self.script, self._fired = np.zeros(LENGTH, Line.dtype), 0
        terms = cap, options.size, int(self.random.integers(2**63)), self.script
        self._chosen = learning.draw(base.pool(), *terms)
        drawn = f"{len(self._chosen)} of its {counted(len(base.rules), 'rule')}"
        limit = f", and none heavier than {cap:.0f}" * (options.goal == "even")
        self.outlook = f"For game {base.games + 1:,} it has drawn {drawn} by weight{limit}."

    @override
    def choose(self) -> int:
        action = super().choose()
        self._fired |= 0 if self.line == END else 1 << self.line
        return action

    @override
    def reason(self) -> Reason:
        outlook, rule = super().reason()
        if self.line != END:
            rule += f" (weight {self.base.rules[self._chosen[self.line]].weight:.0f})"
        return Reason(outlook, rule)

    @override
    def conclude(self, state: State) -> None:
        if self.side is None or not self.learns(self.options):
            return
        if self.options.memory:  # Another command, or a person, may have changed it meanwhile.
            latest = _first_base(self.options)
            if not latest.has_rules_of(self.base):
                return
            self.base = latest
        pool, cap = self.base.pool(), self.base.cap
        if self.options.learn:
            learning.learn(pool, self._chosen, self._fired, state.address, self.side)
        if self.options.goal == "even":
            lead = 2 * final_score(state.address, self.side) - 1
            cap = min(cap, _SLACK * pool.weights.max()) * _CULLING**lead
        self.base = self.base.after_game(pool.weights, float(np.clip(cap, 1, MOST_WEIGHT)))
        if self.options.memory:
            self.base.save(user_path(self.options.memory))


def _first_base(options: Any) -> Rulebase:
    memory = user_path(options.memory)
    require_folders(memory)
    goes_on = options.memory and memory.exists()
    return Rulebase.load(memory if goes_on else DynamicScripting.files(options)[0])
