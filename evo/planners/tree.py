"""An open-loop search tree. A node stands for a sequence of moves, and holds no state."""

import math

import numpy as np

from ...games.chance import below, uniform
from ...games.compiling import entry, inlined, kernel
from ...games.glance import mix
from ...games.memory import (
    Address,
    Array,
    Bool,
    Float32,
    Float64,
    Int16,
    Int32,
    Int64,
    Struct,
    Table,
    address,
    at,
    clear_bytes,
    copy_bytes,
    rows,
    u64,
)
from .guidance import Guidance, rate
from .simulation import Simulation, allegiance, going, list_moves, play

MAX_DEPTH, MOST_CHILDREN = 1000, 32_767
_WORTH_KEEPING = 3  # Visits. Dropping the fringe keeps a graft far quicker than a search.


class Node(Struct):
    mean: Float64
    low: Float64  # The worst and the best single result.
    high: Float64
    own: Float64  # For OLETS: the mean of the results that stopped here, their number,
    stops: Float32
    handicap: Float32  # and what has been taken off the mean for a place that is taboo.
    visits: Float32
    doubt: Float32  # 1 / sqrt(visits)
    urge: Float32  # sqrt(log(visits + 1))
    action: Int32
    first: Int32  # Its children lie together, those that have been tried first.
    count: Int16
    tried: Int16


class Tree(Struct):
    nodes: Table[Node]  # The root is the first.
    used: Int64
    path: Table[Int32]  # The nodes of the last descent, from the root.
    line: Table[Int32]  # With two players, the `Simulation.trace` of the best result, `peak`.
    peak: Float64
    height: Int64  # No node lies deeper than this.
    rescales: Bool  # Whether selection scales values by their parent's range.
    wandering: Float64  # The chance to select at random.
    formula: Int64  # If not 0, the `Guidance` that takes the place of UCB1.


NODE_SIZE = Node.size
_URGES = np.sqrt(np.log(np.arange(1, 4097))).astype(np.float32)


@inlined
def node_at(tree: Tree, index: int) -> Node:
    return rows(tree.nodes)[u64(index)]


@inlined
def on_path(tree: Tree, depth: int) -> Node:
    return node_at(tree, rows(tree.path)[u64(depth)])


@inlined
def set_visits(node: Node, visits: float) -> None:
    node.visits, node.doubt = visits, 1 / math.sqrt(np.float32(visits))
    if visits < len(_URGES):
        node.urge = _URGES[u64(int(visits))]
    elif int(visits) & 63 == 0:  # By now the logarithm hardly moves.
        node.urge = math.sqrt(math.log(visits + 1))


@inlined
def descend(sim: Simulation, tree: Tree, state: Address, most: int, exploration: float) -> int:
    """Play up to `most` moves down from the root, as far as one new node. Returns its depth."""
    depth, node = 0, node_at(tree, 0)
    while (
        depth < min(most, tree.height) and going(sim, state) and _branches(sim, tree, node, state)
    ):
        if node.tried < node.count:
            index = node.first + node.tried
            new, other = (
                node_at(tree, index),
                node_at(tree, index + below(sim, node.count - node.tried)),
            )
            new.action, other.action = other.action, new.action
            node.tried += 1
        elif tree.wandering and uniform(sim) < tree.wandering:
            index = node.first + below(sim, node.count)
        elif tree.formula:
            index = _select_by_formula(tree, node, allegiance(sim, state))
        else:
            index = _select(tree, node, exploration, allegiance(sim, state))
        depth, node = depth + 1, node_at(tree, index)
        rows(tree.path)[u64(depth)] = index
        play(sim, state, node.action)
        if node.visits == 0:
            break
    return depth


@inlined
def _branches(sim: Simulation, tree: Tree, node: Node, state: Address) -> bool:
    """Whether the node has, or can be given, a child for each of the moves in this sample."""
    count, moves = list_moves(sim, state), rows(sim.moves)
    if node.count == 0 and count <= min(tree.nodes.length - tree.used, MOST_CHILDREN):
        node.first, node.count = tree.used, count
        clear_bytes(address(node_at(tree, tree.used - 1)) + NODE_SIZE, count * NODE_SIZE)
        for place in range(count):
            node_at(tree, tree.used + place).action = moves[u64(place)]
        tree.used += count
        return count > 0
    if count != node.count or count == 0:
        return False
    difference = 0  # The children are shuffled, so compare sums of a hash.
    for place in range(count):
        difference += mix(0, moves[u64(place)]) - mix(0, node_at(tree, node.first + place).action)
    return difference == 0


@inlined
def _select(tree: Tree, node: Node, exploration: float, sign: int) -> int:
    """UCB1. Widening the bonus by the range of results is the same as scaling the means by it."""
    span = node.high - node.low if tree.rescales and node.high > node.low else 1.0
    bonus, best, chosen = exploration * span * node.urge, -np.inf, node.first
    for index in range(node.first, node.first + node.count):
        child = node_at(tree, index)
        bound = sign * child.mean + bonus * child.doubt
        if bound > best:
            best, chosen = bound, index
    return chosen


@kernel
def _select_by_formula(tree: Tree, node: Node, sign: int) -> int:
    scale = sign / (node.high - node.low) if node.high > node.low else 0.0
    zero, best, chosen = node.low if sign > 0 else node.high, -np.inf, node.first
    for index in range(node.first, node.first + node.count):
        child = node_at(tree, index)
        ends = scale * (child.low - zero), scale * (child.high - zero)
        visits = np.float64(child.visits), np.float64(node.visits)
        terms = scale * (child.mean - zero), max(ends), min(ends), visits[0], visits[1]
        bound = rate(at(Guidance, tree.formula), terms)
        if bound > best:
            best, chosen = bound, index
    return chosen


@inlined
def count_result(node: Node, value: float) -> None:
    if node.visits == 0:
        node.low = node.high = value
    node.low, node.high = min(node.low, value), max(node.high, value)
    set_visits(node, node.visits + 1)


@inlined
def back_up(tree: Tree, depth: int, value: float) -> None:
    for level in range(depth + 1):
        node = on_path(tree, level)
        count_result(node, value)
        node.mean += (value - node.mean) / node.visits


@kernel
def abandon(tree: Tree, depth: int) -> None:
    """Forget a descent that the budget cut short."""
    if depth and on_path(tree, depth).visits == 0:
        on_path(tree, depth - 1).tried -= 1


@entry
def graft(old: Array, root: int, new: Array, decay: float, gained: float) -> int:
    """Copy the subtree at `root`, with its counts decayed and its values less what was `gained`."""
    copy_bytes(address(new), address(old[root]), NODE_SIZE)
    index, size = 0, 1
    while index < size:
        node = new[index]
        if node.visits < _WORTH_KEEPING:
            node.count = node.tried = 0
        elif node.count:
            copy_bytes(address(new[size]), address(old[node.first]), node.count * NODE_SIZE)
            node.first, size = size, size + node.count
        if node.visits:
            visits = max(decay * node.visits, 1.0)
            node.stops *= visits / node.visits
            node.urge = math.sqrt(math.log(visits + 1))
            set_visits(node, visits)
            node.mean, node.own = node.mean - gained, node.own - gained
            node.low, node.high = node.low - gained, node.high - gained
        index += 1
    return size
