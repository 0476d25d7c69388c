"""What the tree searches share in Python: the tree's memory, its reuse and the choice of a move."""

from abc import abstractmethod
from typing import override

import numpy as np
from pydantic import Field

from ...games.arena import arena
from ...games.memory import Array, Pinned
from .planner import Planner, Thought, WeighingOptions
from .simulation import TRACE
from .tree import MAX_DEPTH, Node, Tree, graft


class TreeOptions(WeighingOptions):
    nodes: int = Field(default=500_000, ge=1000, le=20_000_000)
    """The most nodes in the tree, which then stops growing. Each takes 128 bytes."""


class SearchTree:
    """A `Tree` of at most `nodes` nodes, from Python."""

    def __init__(
        self, nodes: int, height: int, rescales: bool = True, wandering: float = 0
    ) -> None:
        self.nodes, self._spare = arena(nodes, Node.dtype), arena(nodes, Node.dtype)
        self.line = np.zeros(TRACE, np.int32)
        self._pinned = Pinned(
            Tree,
            nodes=self.nodes,
            path=np.zeros(MAX_DEPTH + 1),
            line=self.line,
            height=height,
            rescales=rescales,
            wandering=wandering,
        )
        self.address, self.fields = self._pinned.address, self._pinned.fields
        self.clear()
        self.reroot(0, 1.0, 0.0)  # This loads its kernel.

    def clear(self) -> None:
        self.nodes[0], self.fields["used"] = 0, 1

    def children(self, index: int = 0) -> range:
        """The indices of a node's tried children."""
        node = self.nodes[index]
        return range(node["first"], node["first"] + node["tried"])

    def reroot(self, index: int, decay: float, gained: float) -> None:
        """Keep only the subtree at `index`."""
        self.fields["used"] = graft(self.nodes, index, self._spare, decay, gained)
        self.nodes, self._spare = self._spare, self.nodes
        self.fields["nodes"]["address"] = self.nodes.ctypes.data

    def most_visited(self, index: int = 0) -> list[int]:
        """A node's tried children, the most visited first."""
        return sorted(self.children(index), key=lambda child: -self.nodes[child]["visits"])

    def thoughts(self, most: int = 40) -> list[Thought]:
        """The most visited line through each of the most visited branches."""
        thoughts: list[Thought] = []
        branches = [(float(self.nodes[0]["visits"]), 0, list[int]())]
        while branches and len(thoughts) < most:
            branches.sort()
            visits, index, moves = branches.pop()
            while children := self.most_visited(index):
                options = [
                    (
                        float(self.nodes[each]["visits"]),
                        each,
                        [*moves, int(self.nodes[each]["action"])],
                    )
                    for each in children
                ]
                (_, index, moves), *others = options
                branches += others
            thoughts.append(Thought(moves, visits / max(float(self.nodes[0]["visits"]), 1)))
        return thoughts


class TreeSearch(Planner):
    """A subclass makes its `tree` in `prepare`, and grows it in `search`."""

    tree: SearchTree
    reuse: float | None = None
    """If set, the played move's subtree is kept, and its counts are multiplied by this."""
    _played: int | None = None  # The node of the last choice, or 0 if it had none.
    _progress = 0.0

    @abstractmethod
    def search(self) -> None:
        """Simulate until the budget is spent, or the root's children do not fit its moves."""

    def pick(self, children: Array) -> int:
        """Which of the root's tried children to play: the most visited, and then the best."""
        return int(np.lexsort((children["mean"], children["visits"]))[-1])

    def root_children(self) -> Array:
        indices = self.tree.children()
        return self.tree.nodes[indices.start : indices.stop]

    @override
    def think(self) -> None:
        state = self.model.state
        # Features are worth the same from any root, and the tree holds none of an opponent's turn.
        progress = 0.0 if self.game.features else float(state.header.progress)
        follows = not self.game.sides or self.played > 0
        if self._played and self.reuse is not None and follows:
            self.tree.reroot(self._played, self.reuse, progress - self._progress)
        elif self._played is not None:
            self.tree.clear()
        self._played, self._progress = None, progress
        self.search()
        if not self.model.spent:  # The game took a turn that the kept tree has not seen.
            self.tree.clear()
            self.search()

    @override
    def choose(self) -> int:
        if len(children := self.root_children()):
            place = self.pick(children)
            if (action := int(children["action"][place])) in self.model.moves:
                self._played = self.tree.children()[place]
                return action
        self._played = 0
        return self.model.moves[0]

    @override
    def thoughts(self) -> list[Thought]:
        return self.tree.thoughts()
