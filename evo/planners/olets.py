"""Open-loop expectimax tree search: a tree with no rollouts, which backs up its best child."""

from typing import override

import numpy as np

from ...games.compiling import entry, kernel
from ...games.contract import Header
from ...games.memory import Address, Array, at
from .budget import has_budget
from .simulation import Simulation, buffer, footprint, fork, worth
from .tree import MAX_DEPTH, Tree, abandon, count_result, descend, node_at, on_path
from .tree_search import SearchTree, TreeOptions, TreeSearch

EXPLORATION, WANDERING = 2**0.5, 0.05
TABOO, TABOO_TICKS = 0.5, 15  # The cost of a place where the player has lately been.


class Olets(TreeSearch):
    """Open-loop expectimax tree search, the winner of the first GVGAI competition."""

    Options = TreeOptions  # pyright: ignore[reportAssignmentType]
    reuse = 0.0  # Every count starts again from 1.

    @override
    def prepare(self) -> None:
        self.tree = SearchTree(self.options.nodes, MAX_DEPTH, rescales=False, wandering=WANDERING)

    @override
    def search(self) -> None:
        self.model.run(_simulate, self.tree.address)

    @override
    def pick(self, children: Array) -> int:
        return int(np.argmax(children["mean"]))


@entry
def _simulate(simulation: Address, tree_address: Address) -> tuple[None, int]:
    sim, tree = at(Simulation, simulation), at(Tree, tree_address)
    state, now = buffer(sim, 0), at(Header, sim.root).tick
    while has_budget(sim.meter):
        fork(sim, state, sim.root)
        depth = descend(sim, tree, state, MAX_DEPTH, EXPLORATION)
        if depth == 0 or sim.fault:
            abandon(tree, depth)
            break
        leaf, trodden = on_path(tree, depth), footprint(sim, state)
        if leaf.visits == 0 and trodden.visits and now - trodden.last_tick < TABOO_TICKS:
            leaf.handicap = TABOO
        _back_up(tree, depth, worth(sim, state))
    return None, sim.fault


@kernel
def _back_up(tree: Tree, depth: int, value: float) -> None:
    """A node is worth the results that stopped there, mixed with its best child."""
    leaf = on_path(tree, depth)
    leaf.stops += 1
    leaf.own += (value - leaf.own) / leaf.stops
    for level in range(depth, -1, -1):
        node, best = on_path(tree, level), -np.inf
        count_result(node, value)
        for index in range(node.first, node.first + node.tried):
            best = max(best, node_at(tree, index).mean + node_at(tree, index).handicap)
        share = min(node.stops / node.visits, 1.0)
        mixed = share * node.own + (1 - share) * best if node.tried else node.own
        node.mean = mixed - node.handicap
