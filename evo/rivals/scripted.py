"""The scripted agent, and the base of all that follow a script."""

from typing import Any, override

from ...games import Game, State
from ...games.memory import Array
from ...games.reasons import Reason
from ..planners.planner import Planner
from . import strategies
from .rival import Rival, Sketch
from .scripts import END, next_action, play_pair, worded_line
from .strategies import StrategyOptions


class Follower(Rival):
    """Plays by `script`, a row of `scripts.Line`."""

    script: Array
    line: int = END
    """The one that gave the last action."""
    outlook: str = ""

    @override
    def choose(self) -> int:
        action, self.line = next_action(self.field.address, self.state.address, self.script)
        return action

    @override
    def reason(self) -> Reason:
        if self.line == END:
            return Reason(self.outlook, "No rule applies")
        return Reason(self.outlook, f"Rule: {worded_line(self.script[self.line])}")


class Scripted(Follower):
    """Follows the most urgent tactic that applies. Its strategy is a style, or 28 numbers."""

    Options = StrategyOptions  # pyright: ignore[reportAssignmentType]
    untuned = ("style",)

    @classmethod
    @override
    def settled(cls, game: Game, options: Any) -> Any:
        if options.style == "random":
            return options
        return options.model_copy(update=strategies.named(strategies.chosen(options)))

    @classmethod
    @override
    def sketch(cls, options: Any) -> Sketch:
        if options.style != "random":
            return _sketch_of(f"scripted: {options.style}", strategies.chosen(options))
        styles = [_sketch_of(name, strategies.STYLES[name]) for name in strategies.RIVALLING]
        return Sketch("a variation of one of", styles)

    @override
    def prepare(self) -> None:
        style = self.options.style
        self.script = strategies.scripts(strategies.chosen(self.options, self.random))
        self.outlook = "A random strategy" if style == "random" else f"Style: {style}"

    @override
    def play_out(self, other: Planner, state: State, max_ticks: int) -> bool:
        if type(self) is not Scripted or type(other) is not Scripted:
            return False
        for planner in self, other:
            planner.set_up(state)
        play_pair(self.field.address, state.address, self.script, other.script, max_ticks)
        return True


def _sketch_of(name: str, strategy: Array) -> Sketch:
    lines = [line for line in strategies.scripts(strategy) if line["tactic"] != END]
    rules = [Sketch(f"{n}. {worded_line(line)}", (), "negative") for n, line in enumerate(lines, 1)]
    return Sketch(name, rules, "positive")
