"""Open-loop Monte Carlo tree search, and flat Monte Carlo, which is the same with one level."""

from typing import Literal, override

import numpy as np
from pydantic import Field

from ...games.compiling import entry
from ...games.memory import Address, Array, at
from ...games.settings import Settings
from .budget import has_budget
from .guidance import GuidedOptions, follow
from .simulation import Simulation, buffer, fork, roll_out, worth
from .tree import MAX_DEPTH, Tree, abandon, back_up, descend
from .tree_search import SearchTree, TreeOptions, TreeSearch
from .tuner import Tuner, new_tuner, propose, reward

_AGREEMENT_SHARES = (0.8, 0.85, 0.9, 0.95, 1.0)


class RolloutOptions(Settings):
    depth: int = Field(default=10, ge=1, le=MAX_DEPTH)
    """How many moves from the root each simulation plays, in the tree and after it."""
    exploration: float = Field(default=1.414, ge=0, le=1000)
    """UCB1's constant, for results that are scaled from 0 to 1."""


class Mcts(TreeSearch):
    """Open-loop Monte Carlo tree search."""

    class Options(GuidedOptions, TreeOptions, RolloutOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        reuse: float = Field(default=0.6, ge=0, le=1)
        """Keep the played move's subtree, with its counts multiplied by this. 0 starts afresh."""
        repeat: int = Field(default=1, ge=1, le=1000)
        """Macro-actions: for how many ticks each move is held."""
        choice: Literal["robust", "max", "max-robust", "secure"] = "robust"
        """Play the most visited move, the best, one that is both, or the best lower bound."""
        adaptive: bool = False
        """Let bandits choose `depth` and `exploration` for each simulation."""
        curiosity: float = Field(default=0.01, ge=0)
        """The cost of ending where the player has been, times the root of its visits there."""

    @override
    def prepare(self) -> None:
        options = self.options
        self.tree = SearchTree(options.nodes, MAX_DEPTH)
        self.reuse, self.repeat = options.reuse or None, options.repeat
        self.model.fields["curiosity"] = options.curiosity
        self._tuner = new_tuner() if options.adaptive else None
        self._guidance = self.guide and follow(self.guide, self.model)

    @override
    def search(self) -> None:
        options, tuner = self.options, self._tuner.address if self._tuner else 0
        # The max-robust choice keeps some budget back, to search on until its two tests agree.
        for share in _AGREEMENT_SHARES if options.choice == "max-robust" else (1.0,):
            self.model.allow(share)
            self.model.run(simulate, self.tree.address, options.depth, options.exploration, tuner)
            children = self.root_children()
            if share < 1 and len(children) and super().pick(children) == children["mean"].argmax():
                return

    @override
    def pick(self, children: Array) -> int:
        if self.options.choice == "max":
            return int(children["mean"].argmax())
        if self.options.choice == "secure":
            span = children["high"].max() - children["low"].min()
            return int((children["mean"] - span * children["doubt"]).argmax())
        return super().pick(children)


class FlatMonteCarlo(TreeSearch):
    """Plays random rollouts after each action, and picks the one with the best mean."""

    class Options(RolloutOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        selection: Literal["uniform", "ucb"] = "uniform"
        """Whether the actions take turns, or UCB1 favours the promising ones."""

    @override
    def prepare(self) -> None:
        self.tree = SearchTree(1 + len(self.game.actions), height=1)

    @override
    def search(self) -> None:
        # With a vast bonus, UCB1 always takes the action that has been tried least.
        exploration = 1e9 if self.options.selection == "uniform" else self.options.exploration
        self.model.run(simulate, self.tree.address, self.options.depth, exploration, 0)

    @override
    def pick(self, children: Array) -> int:
        return int(np.argmax(children["mean"]))


@entry
def simulate(
    simulation: Address, tree_address: Address, depth: int, exploration: float, tuner: Address
) -> tuple[None, int]:
    """Grow the tree until the budget ends. `tuner` is 0, or it overrules the two settings."""
    sim, tree = at(Simulation, simulation), at(Tree, tree_address)
    state = buffer(sim, 0)
    while has_budget(sim.meter):
        if tuner:
            depth, exploration = propose(at(Tuner, tuner), sim)
        fork(sim, state, sim.root)
        reached = descend(sim, tree, state, depth, exploration)
        if reached == 0 or not roll_out(sim, state, depth - reached):
            abandon(tree, reached)
            break
        value = worth(sim, state)
        back_up(tree, reached, value)
        if tuner:
            reward(at(Tuner, tuner), value)
    return None, sim.fault
