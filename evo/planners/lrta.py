"""Learning real-time A*, for games without chance.

Each tick runs A* as far as the budget goes, and moves towards the most promising open node. Every
state that was expanded then learns that it is no nearer to a win than that node allows, as in
Real-Time Adaptive A*. Estimates only rise, so the player cannot circle for ever.
"""

import math
from typing import override

import numpy as np

from ...games.arena import arena
from ...games.compiling import entry, kernel
from ...games.contract import NONE, WIN, Header
from ...games.glance import mix
from ...games.memory import Address, Float64, Int64, Pinned, Struct, Table, at, rows
from .budget import has_budget
from .frontier import (
    MAX_TICKS,
    ORIGIN,
    Frontier,
    SearchMemory,
    add,
    has_room,
    hold,
    node_at,
    pop,
    push,
    restart,
    restore,
)
from .planner import Planner, Thought
from .search import FrontierOptions
from .sight import Eyes, Sight, see
from .simulation import Simulation, buffer, copy, fork, list_moves
from .tally import Tally, count, tally_over

LESSONS = 1 << 21  # The room for learned estimates.
LEARNING_SHARE = 0.1  # Of the budget, kept back for learning, which takes time but no steps.


class Lookahead(Struct):
    frontier: Int64
    sight: Int64
    goal: Float64  # The progress of a win, or minus infinity if it is unknown.
    pace: Float64
    keys: Table[Int64]  # Each node's state.
    lessons: Tally  # For each state, how many ticks were learned on top of the first estimate.


class Lrta(Planner):
    """Learning real-time A*: moves at once, and learns from dead ends. For games without chance."""

    Options = FrontierOptions  # pyright: ignore[reportAssignmentType]
    bears_chance = bears_opponent = False

    @override
    def prepare(self) -> None:
        game, nodes = self.game, self.options.nodes
        self._eyes, self._memory = Eyes(game), SearchMemory(game, nodes)
        self._memory.fields["stride"] = game.outlook.stride or 1
        self._lessons = np.full(LESSONS, 0)  # Written now, since learning has little time to spare.
        self._lookahead = Pinned(
            Lookahead,
            frontier=self._memory.address,
            sight=self._eyes.address,
            goal=-math.inf if game.outlook.goal is None else game.outlook.goal,
            pace=game.outlook.pace,
            keys=arena(nodes, np.int64),
            lessons=tally_over(self._lessons),
        )
        self._plan, self._keys, self._holding = np.empty(0, np.int32), 10_000, 0

    @override
    def choose(self) -> int:
        model = self.model
        if self._holding:  # Leaving a move half played would miss every state that it knows.
            self._plan, self._holding = self._plan[1:], self._holding - 1
            return int(self._plan[0])
        model.allow(1 - LEARNING_SHARE if self.budget.ms else 1.0)
        best = model.run(_look_ahead, self._lookahead.address, self._keys)
        self._plan, self._keys = self._memory.plan_to(best), max(model.calls, self._keys // 2)
        while parent := self._memory.nodes[best]["parent"]:
            best = parent
        self._holding = max(int(self._memory.nodes[best]["held"]) - 1, 0)
        return int(self._plan[0]) if len(self._plan) else model.moves[0]

    @override
    def thoughts(self) -> list[Thought]:
        return [Thought(self._plan.tolist(), 1.0)]


@entry
def _look_ahead(simulation: Address, data: Address, keys: int) -> tuple[int, int]:
    """Search and learn. Gives the node to head for, or 0 if every move loses."""
    sim, ahead = at(Simulation, simulation), at(Lookahead, data)
    frontier = at(Frontier, ahead.frontier)
    restart(frontier, keys)
    fork(sim, buffer(sim, ORIGIN), sim.root)
    if sim.fault:
        return 0, sim.fault
    _appraise(sim, ahead, 0, buffer(sim, ORIGIN))
    best = 0
    while frontier.waiting:
        best = pop(frontier)
        if node_at(frontier, best).rank == WIN or not _expand(sim, ahead, frontier, best):
            break
    bound = node_at(frontier, best).cost
    for index in range(frontier.used):
        node = node_at(frontier, index)
        if node.tried and node.cost < bound:
            count(ahead.lessons, rows(ahead.keys)[index], int(bound - node.cost))
    return (best if best or not frontier.waiting else pop(frontier)), sim.fault


@kernel
def _expand(sim: Simulation, ahead: Lookahead, frontier: Frontier, index: int) -> bool:
    parent, state, node = buffer(sim, 0), buffer(sim, 1), node_at(frontier, index)
    if not has_budget(sim.meter) or node.ticks + frontier.stride >= MAX_TICKS:
        return False
    if not restore(sim, frontier, index, parent):
        return False
    for place in range(list_moves(sim, parent)):
        list_moves(sim, parent)
        action = rows(sim.moves)[place]
        copy(sim, state, parent)
        held = hold(sim, state, action, frontier.stride)
        if held == 0 or not has_room(frontier):
            return False
        if at(Header, state).outcome in (NONE, WIN):
            child = add(frontier, index, action, held)
            if _appraise(sim, ahead, child, state):
                push(frontier, child, node_at(frontier, child).cost - 1e-6 * (node.ticks + held))
            else:
                frontier.used -= 1
    node.tried = 1
    return True


@kernel
def _appraise(sim: Simulation, ahead: Lookahead, index: int, state: Address) -> bool:
    """Set a node's cost: its ticks, and an estimate of those to a win. False for a known state."""
    frontier, sight, head = at(Frontier, ahead.frontier), at(Sight, ahead.sight), at(Header, state)
    node = node_at(frontier, index)
    node.rank, node.cost = head.outcome, node.ticks
    if head.outcome == WIN:
        return True
    see(sim, sight, state)
    # Where progress is a distance, exact states never recur, so like ones must share their lessons.
    key = sight.whole if ahead.goal == -math.inf else mix(sight.pose, sight.situation)
    rows(ahead.keys)[index] = key
    node.cost += max(ahead.goal - head.progress, 0.0) / ahead.pace + count(ahead.lessons, key, 0)
    return count(frontier.seen, key, 1) == 0
