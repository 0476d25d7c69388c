"""Open-loop Monte Carlo tree search, and flat Monte Carlo, which is the same with one level."""

from typing import Any, Literal, override

import numpy as np
from pydantic import Field

from ...games import Game
from ...games.compiling import address_of, entry
from ...games.contract import THREE_ARGUMENTS
from ...games.memory import Address, Array, at, copy_bytes
from ...games.settings import Settings
from .budget import has_budget
from .guidance import GuidedOptions, follow, pin
from .model import among
from .planner import WeighingOptions
from .simulation import TRACE, Simulation, buffer, fork, greedy_policy, roll_out, worth
from .tree import MAX_DEPTH, Tree, abandon, back_up, descend
from .tree_search import SearchTree, TreeOptions, TreeSearch
from .tuner import Tuner, new_tuner, propose, reward

_AGREEMENT_SHARES = (0.8, 0.85, 0.9, 0.95, 1.0)
_SPARE = 0.1  # Of a turn's budget, for the actions that its one search has left unsettled.

# The defaults that depend on the game and on the form.
_ONE_PLAYER = {"depth": 10, "exploration": 1.414, "greed": 0, "reuse": 0.6, "choice": "robust"}
_TWO_PLAYERS = {
    "depth": MAX_DEPTH,
    "exploration": 0.1,
    "greed": 100,
    "reuse": 1.0,
    "choice": "peak",
}
_FORMS = {"vanilla": {}, "non-exploring": {"exploration": 0, "greed": 100}, "bridge-burning": {}}


class RolloutOptions(Settings):
    depth: int = Field(default=10, ge=1, le=MAX_DEPTH)
    """How many moves from the root each simulation plays, in the tree and after it."""
    exploration: float = Field(default=1.414, ge=0, le=1000)
    """UCB1's constant, for results that are scaled from 0 to 1."""


class Mcts(TreeSearch):
    """Open-loop Monte Carlo tree search."""

    class Options(GuidedOptions, TreeOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        form: Literal["vanilla", "non-exploring", "bridge-burning"] = "vanilla"
        """Non-exploring forces `exploration=0,greed=100`. Bridge burning searches again before each
        action of a long turn."""
        depth: int | None = Field(default=None, ge=1, le=MAX_DEPTH)
        """The most moves from the root that a simulation plays, in the tree and after it. Default:
        10, or with two players no limit."""
        exploration: float | None = Field(default=None, ge=0, le=1000)
        """UCB1's constant, for results that are scaled from 0 to 1. Default: 1.414, or with two
        players 0.1."""
        greed: int | None = Field(default=None, ge=0, le=100)
        """The percentage of greedy moves in a rollout. Default: 0, or with two players 100."""
        horizon: int | None = Field(default=None, ge=0, le=100)
        """With two players, how many actions past its own turn it looks. By default, one turn."""
        reuse: float | None = Field(default=None, ge=0, le=1)
        """Keep the played move's subtree, with its counts multiplied by this. 0 starts afresh.
        Default: 0.6, or with two players 1."""
        choice: Literal["robust", "max", "max-robust", "secure", "peak"] | None = None
        """Play the most visited move, the best, one that is both, the best lower bound, or the
        move with the best single result. Default: robust, or with two players peak."""
        repeat: int = Field(default=1, ge=1, le=1000)
        """Macro-actions: for how many ticks each move is held."""
        adaptive: bool = False
        """Let bandits choose `depth` and `exploration` for each simulation."""
        curiosity: float = Field(default=0.01, ge=0)
        """The cost of ending where the player has been, times the root of its visits there."""
        selection: str = ""
        """A champion whose formula takes the place of UCB1."""

    @classmethod
    @override
    def settled(cls, game: Game, options: Any) -> Any:
        usual = _TWO_PLAYERS if game.sides else _ONE_PLAYER
        given = options.model_dump(exclude_none=True)
        return options.model_copy(update=usual | given | _FORMS[options.form])

    @override
    def prepare(self) -> None:
        self._terms = options = self.settled(self.game, self.options)
        self.tree = SearchTree(options.nodes, MAX_DEPTH)
        if self.formula:
            self._formula = pin(self.formula)
            self.tree.fields["formula"] = self._formula.address
        self.model.look_past_turn(options.horizon)
        if options.greed:
            self.model.use_policy(address_of(greedy_policy, THREE_ARGUMENTS), options.greed)
        self.reuse, self.repeat = options.reuse or None, options.repeat
        self.model.fields["curiosity"] = options.curiosity
        self._tuner = new_tuner() if options.adaptive else None
        self._guidance = self.guide and follow(self.guide, self.model)

    @override
    def part_of_budget(self) -> float:
        length, left = self.turn_length, self.turn_length - self.played
        if self.options.form == "bridge-burning" or length == 1:
            return 2 * left / (length * (length + 1))  # About as many simulations in each phase.
        return _SPARE / (length - 1) if self.played else 1 - _SPARE

    @override
    def think(self) -> None:
        if self.played == 0:
            self.tree.fields["peak"] = -np.inf
        super().think()

    @override
    def choose(self) -> int:
        action = super().choose()
        if self._terms.choice != "peak" or self.tree.fields["peak"] == -np.inf:
            return action
        # The best simulation's rollout is not in the tree, and may be too dear to find again.
        best = among(self.model.moves, int(self.tree.line[self.model.state.tick % TRACE]))
        self._played = self._played if best == action else 0
        return best

    @override
    def search(self) -> None:
        options, tuner = self._terms, self._tuner.address if self._tuner else 0
        # The max-robust choice keeps some budget back, to search on until its two tests agree.
        for share in _AGREEMENT_SHARES if options.choice == "max-robust" else (1.0,):
            self.model.allow(share)
            self.model.run(
                simulate, self.tree.address, options.depth, float(options.exploration), tuner
            )
            children = self.root_children()
            if share < 1 and len(children) and super().pick(children) == children["mean"].argmax():
                return

    @override
    def pick(self, children: Array) -> int:
        if self._terms.choice == "peak":
            return int(np.lexsort((children["visits"], children["high"]))[-1])
        if self._terms.choice == "max":
            return int(children["mean"].argmax())
        if self._terms.choice == "secure":
            span = children["high"].max() - children["low"].min()
            return int((children["mean"] - span * children["doubt"]).argmax())
        return super().pick(children)


class FlatMonteCarlo(TreeSearch):
    """Plays random rollouts after each action, and picks the one with the best mean."""

    class Options(RolloutOptions, WeighingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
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
        if sim.two_players and value > tree.peak:
            tree.peak = value
            copy_bytes(tree.line.address, sim.trace.address, 4 * TRACE)
        if tuner:
            reward(at(Tuner, tuner), value)
    return None, sim.fault
