"""The base of planners that settle a whole turn at once, and then play it out."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import override

import numpy as np
from pydantic import Field

from ...games.arena import arena
from ...games.compiling import kernel
from ...games.contract import HEADER_SIZE, NONE, Header
from ...games.glance import mix
from ...games.memory import Address, Array, Pinned, array_at, at
from .model import among
from .planner import Planner, Thought, WeighingOptions, ranked
from .simulation import Simulation, advance, copy, going
from .tally import Tally, count

_SEEN_STATES = 1 << 17  # The room for the states that one search has met.


class TurnOptions(WeighingOptions):
    length: int = Field(default=15, ge=1, le=1000)
    """With one player, the actions of the plan that stands for a turn. Only its first is played."""
    curiosity: float = Field(default=0.01, ge=0)
    """With one player, the cost of being where it has been, times the root of its visits there."""


class TurnPlanner(Planner):
    """A subclass writes `plan`. With one player, each tick has a new plan."""

    turns: Sequence[Sequence[int]]
    """What `plan` last gave."""

    @abstractmethod
    def plan(self, length: int) -> Sequence[Sequence[int]]:
        """Turns of `length` actions, the best first. The budget may allow none."""

    @property
    def replans(self) -> bool:
        """Whether each action of a turn has a search of its own."""
        return False

    @override
    def prepare(self) -> None:
        self.model.fields["curiosity"] = self.options.curiosity
        self.seen = Pinned(Tally, entries=arena(_SEEN_STATES, np.int64), mask=_SEEN_STATES - 1)
        self.turns = []

    def forget_states(self) -> None:
        self.seen.fields["era"] += 1

    @override
    def part_of_budget(self) -> float:
        return super().part_of_budget() if self.replans else float(self.played == 0)

    @override
    def choose(self) -> int:
        model = self.model
        if self.played == 0 or self.replans:
            self.forget_states()
            length = model.state.actions_left if self.game.sides else self.options.length
            self.turns = self.plan(length)
        rest = self.turns[0][0 if self.replans else self.played :] if self.turns else ()
        return among(model.moves, rest[0]) if rest else int(self.random.choice(model.moves))

    @override
    def thoughts(self) -> list[Thought]:
        return ranked([list(turn) for turn in self.turns[:12]])


@kernel
def replay(sim: Simulation, state: Address, line: Array) -> bool:
    """Play `line` from the root, but for its negative numbers. Says whether the game goes on."""
    copy(sim, state, sim.root)
    for action in line:
        if action >= 0 and going(sim, state):
            advance(sim, state, action)
    return at(Header, state).outcome == NONE


@kernel
def is_new(sim: Simulation, seen: Tally, state: Address) -> bool:
    """Whether this search meets the state for the first time. Many orders of actions lead to one.

    A game of one player may keep its state outside the buffer, so there all count as new.
    """
    if not sim.two_players:
        return True
    head = at(Header, state)
    key = mix(head.tick, head.outcome)
    words = (head.used - HEADER_SIZE) // 8
    for word in array_at(np.int64, state + HEADER_SIZE, words):
        key = mix(key, word)
    for byte in array_at(np.uint8, state + HEADER_SIZE + 8 * words, (head.used - HEADER_SIZE) % 8):
        key = mix(key, int(byte))
    return count(seen, mix(key, int(head.score)), 1) == 0
