"""The memory of a best-first search: its nodes, a queue of the open ones, and recent states.

States are too large to keep for every node. A ring holds the latest, and any other is played again
from its nearest ancestor there. The whole search lives in one future, so that gives the same state.
"""

import numpy as np

from ...games import Game
from ...games.arena import arena
from ...games.compiling import entry, inlined, kernel
from ...games.contract import NONE, Header
from ...games.memory import (
    Address,
    Array,
    Bool,
    Float32,
    Float64,
    Int16,
    Int32,
    Int64,
    Pinned,
    Struct,
    Table,
    at,
    rows,
    u64,
)
from .simulation import Simulation, advance, buffer, copy, going, playable
from .tally import Tally, tally_over, wipe

MAX_TICKS = 30_000  # The longest plan.
ORIGIN = 2  # The buffer that holds the state of node 0.
_RING_BYTES, _RING_STATES = 32 << 20, 4096


class Node(Struct):
    kept: Int64  # Where its state went into the ring, counted over all laps, or -1.
    parent: Int32
    action: Int32
    tried: Int32  # How many of its moves have been played.
    opening: Int32  # The first action on the way here.
    held: Int16  # For how many ticks.
    ticks: Int16  # From the origin.
    rank: Int16  # The rest is for the search's own use.
    exposed: Bool  # Whether one of its moves loses.
    cost: Float64
    peak: Float32
    reward: Float32
    lure: Float32


class Ticket(Struct):
    priority: Float64  # The lowest goes first, and then the oldest.
    node: Int32


class Frontier(Struct):
    nodes: Table[Node]
    used: Int64
    heap: Table[Ticket]
    waiting: Int64
    seen: Tally
    ring: Int64
    ring_bytes: Int64
    written: Int64
    lineage: Table[Int32]  # Scratch.
    stride: Int64  # The most ticks for which a move is held.


@inlined
def node_at(frontier: Frontier, index: int) -> Node:
    return rows(frontier.nodes)[u64(index)]


@kernel
def restart(frontier: Frontier, keys: int) -> None:
    """Keep only the origin, and make room to count about this many keys."""
    frontier.used = frontier.waiting = 0
    wipe(frontier.seen, keys)
    origin = node_at(frontier, add(frontier, 0, 0, 0))
    origin.ticks = origin.rank = 0
    origin.cost = origin.peak = origin.reward = origin.lure = 0
    push(frontier, 0, -np.inf)


@inlined
def has_room(frontier: Frontier) -> bool:
    return frontier.used < frontier.nodes.length


@inlined
def add(frontier: Frontier, parent: int, action: int, held: int) -> int:
    """Make a node, if the caller has checked `has_room`. Returns its index."""
    index = frontier.used
    node, ticks = node_at(frontier, index), node_at(frontier, parent).ticks + held
    node.kept, node.parent, node.action, node.held = -1, parent, action, held
    node.ticks, node.tried, node.exposed = ticks, 0, False
    frontier.used += 1
    return index


@inlined
def _before(priority: float, node: int, other: Ticket) -> bool:
    return priority < other.priority or (priority == other.priority and node < other.node)


@kernel
def push(frontier: Frontier, node: int, priority: float) -> None:
    heap, hole = rows(frontier.heap), frontier.waiting
    frontier.waiting += 1
    while hole and _before(priority, node, heap[u64((hole - 1) >> 1)]):
        above = (hole - 1) >> 1
        heap[u64(hole)], hole = heap[u64(above)], above
    heap[u64(hole)].priority, heap[u64(hole)].node = priority, node


@kernel
def pop(frontier: Frontier) -> int:
    heap, hole = rows(frontier.heap), 0
    first, frontier.waiting = heap[0].node, frontier.waiting - 1
    last = heap[u64(frontier.waiting)]
    while 2 * hole + 1 < frontier.waiting:
        below = 2 * hole + 1
        right = heap[u64(below + 1)]
        below += below + 1 < frontier.waiting and _before(right.priority, right.node, heap[below])
        if _before(last.priority, last.node, heap[u64(below)]):
            break
        heap[u64(hole)], hole = heap[u64(below)], below
    heap[u64(hole)] = last
    return first


@inlined
def hold(sim: Simulation, state: Address, action: int, most: int) -> int:
    """Hold an action for up to `most` ticks, or until the player has moved onto the grid.

    Returns the ticks played, or 0 if the budget or a fault cut that short.
    """
    head = at(Header, state)
    x, y, ticks = head.x, head.y, 0
    while ticks < most and head.outcome == NONE:
        if not going(sim, state):
            return 0
        if ticks and playable(sim, state, action) != action:
            break
        advance(sim, state, action)
        ticks += 1
        if (head.x != x or head.y != y) and head.x % 1 == 0 and head.y % 1 == 0:
            break
    return 0 if sim.fault else ticks


@kernel
def keep(sim: Simulation, frontier: Frontier, index: int, state: Address) -> None:
    size = (at(Header, state).used + 7) & ~7
    if 2 * size <= frontier.ring_bytes:
        left = frontier.ring_bytes - frontier.written % frontier.ring_bytes
        if left < size:
            frontier.written += left
        place = frontier.ring + frontier.written % frontier.ring_bytes
        at(Header, place).capacity = size
        copy(sim, place, state)
        node_at(frontier, index).kept = frontier.written
        frontier.written += size


@kernel
def restore(sim: Simulation, frontier: Frontier, index: int, state: Address) -> bool:
    """Put a node's state into `state`. Returns false if the budget ran out on the way."""
    lineage, missing, oldest = rows(frontier.lineage), 0, frontier.written - frontier.ring_bytes
    while index and node_at(frontier, index).kept < max(oldest, 0):
        lineage[u64(missing)], missing = index, missing + 1
        index = node_at(frontier, index).parent
    place = frontier.ring + node_at(frontier, index).kept % frontier.ring_bytes
    copy(sim, state, place if index else buffer(sim, ORIGIN))
    for step in range(missing - 1, -1, -1):
        node = node_at(frontier, lineage[u64(step)])
        if hold(sim, state, node.action, node.held) == 0:
            return False
        if step < 2 or step % 16 == 0:  # Its relatives are likely to be next.
            keep(sim, frontier, lineage[u64(step)], state)
    return sim.fault == 0


@entry
def _plan_to(frontier_address: Address, index: int, out: Array) -> None:
    frontier = at(Frontier, frontier_address)
    while index:
        node = node_at(frontier, index)
        for tick in range(node.ticks - node.held, node.ticks):
            out[tick] = node.action
        index = node.parent


class SearchMemory:
    """A `Frontier` of at most `nodes` nodes, from Python."""

    def __init__(self, game: Game, nodes: int) -> None:
        self.nodes = arena(nodes, Node.dtype)
        self._entries = arena(1 << (2 * nodes).bit_length(), np.int64)
        states = max(2, min(_RING_STATES, _RING_BYTES // game.first_capacity))
        self._ring = arena(states * (game.first_capacity // 8 + 1), np.int64)
        self._pinned = Pinned(
            Frontier,
            nodes=self.nodes,
            heap=arena(nodes, Ticket.dtype),
            ring=self._ring.ctypes.data,
            ring_bytes=self._ring.nbytes,
            lineage=np.zeros(MAX_TICKS + 1),
            stride=1,
            seen=tally_over(self._entries),
        )
        self.address, self.fields = self._pinned.address, self._pinned.fields

    def plan_to(self, index: int) -> Array:
        """The action of each tick on the way from the origin to a node."""
        plan = np.empty(self.nodes[index]["ticks"], np.int32)
        _plan_to(self.address, index, plan)
        return plan
