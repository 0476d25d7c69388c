"""Fast evolutionary MCTS, after Lucas, Samothrakis and Perez, 2014.

Each simulation's rollout follows a mutant of a softmax policy, and its result is the mutant's
fitness in a (1+1) evolution strategy. Where the score does not move, the reward comes from
knowledge: meeting types of sprite that are little known, and nearing those that are unknown or pay.
"""

import math
from typing import override

import numpy as np
from pydantic import Field

from ...games import contract
from ...games.chance import uniform
from ...games.compiling import address_of, entry, kernel
from ...games.contract import THREE_ARGUMENTS, Engine, Header
from ...games.glance import Glance
from ...games.memory import (
    Address,
    Bool,
    Float32,
    Float64,
    Int32,
    Int64,
    Pinned,
    Struct,
    Table,
    at,
    copy_bytes,
    rows,
)
from .budget import has_budget
from .mcts import RolloutOptions
from .sight import new_glance
from .simulation import Simulation, buffer, fork, list_moves, look, roll_out, worth
from .tree import MAX_DEPTH, Tree, abandon, back_up, descend
from .tree_search import SearchTree, TreeOptions, TreeSearch

MOST_FEATURES = 64
CURIOSITY, EXPERIENCE = 0.66, 0.33  # The published weights of new meetings and of nearing.
HEAVIEST = 5.0


class Knowledge(Struct):
    """What is known about one type of sprite."""

    meetings: Float64
    payoff: Float64  # The mean change of score at a meeting.
    known: Float64  # `meetings` when this simulation began.
    distance: Float64  # From the root, or 0 if there is none.


class Learner(Struct):
    wanted: Table[Int32]  # The game's inputs that are the policy's features.
    features: Table[Float32]  # Their values, and then a constant 1.
    parent: Table[Float32]  # Weights [action, feature].
    mutant: Table[Float32]
    fitness: Float64  # The parent's.
    step: Float64
    knows: Bool
    knowledge: Table[Knowledge]
    glance: Int64
    progress: Float64  # When the simulation was last looked at.


class FastEvoMcts(TreeSearch):
    """MCTS that evolves its rollout policy as it searches, and learns what sprites are worth."""

    class Options(TreeOptions, RolloutOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        step: float = Field(default=0.5, ge=0, le=10)
        """The largest change of a weight in one mutation. 0 keeps the rollouts random."""
        knowledge: bool = True
        """Whether a rollout that does not score is rewarded for meeting and nearing sprites."""

    @override
    def prepare(self) -> None:
        game, inputs = self.game, self.game.inputs
        wanted = np.arange(inputs.cells, len(inputs))[-MOST_FEATURES:]
        shape = len(game.actions), len(wanted) + 1
        self.tree = SearchTree(self.options.nodes, MAX_DEPTH)
        self._glance = new_glance(game)
        self._learner = Pinned(
            Learner,
            wanted=wanted,
            features=np.ones(shape[1]),
            parent=np.zeros(shape),
            mutant=np.zeros(shape),
            step=self.options.step,
            knows=self.options.knowledge and bool(game.outlook.types),
            knowledge=np.zeros(len(game.outlook.types), Knowledge.dtype),
            glance=self._glance.address,
        )
        self.model.use_policy(address_of(_softmax, THREE_ARGUMENTS), self._learner.address)

    @override
    def search(self) -> None:
        settings = self.options.depth, self.options.exploration
        self.model.run(_simulate, self.tree.address, self._learner.address, *settings)


def _softmax(simulation: Address, state: Address, data: Address) -> int:
    """The rollout policy. The best of the scores plus Gumbel noise is a draw from their softmax."""
    sim, learner = at(Simulation, simulation), at(Learner, data)
    _learn(sim, learner, state, False)
    wanted, features = learner.wanted, rows(learner.features)
    engine = at(Engine, sim.engine)
    contract.observe(engine, state, wanted.address, wanted.length, learner.features.address)
    best, chosen = -np.inf, 0
    for place in range(list_moves(sim, state)):
        action, score = rows(sim.moves)[place], -math.log(-math.log(uniform(sim) + 1e-300))
        for feature in range(len(features)):
            score += rows(learner.mutant)[action * len(features) + feature] * features[feature]
        if place == 0 or score > best:
            best, chosen = score, action
    return chosen


@kernel
def _learn(sim: Simulation, learner: Learner, state: Address, measuring: bool) -> None:
    """Credit the types that were just met with the change of score."""
    if not learner.knows:
        return
    glance, progress = at(Glance, learner.glance), at(Header, state).progress
    glance.measuring = measuring
    look(sim, state, glance)
    for row in range(glance.types.length):
        if rows(glance.types)[row].touched:
            known = rows(learner.knowledge)[row]
            known.meetings += 1
            known.payoff += (progress - learner.progress - known.payoff) / known.meetings
    learner.progress = progress


@kernel
def _knowledge_gained(learner: Learner) -> float:
    glance, gain = at(Glance, learner.glance), 0.0
    for row in range(glance.types.length):
        seen, known = rows(glance.types)[row], rows(learner.knowledge)[row]
        gain += CURIOSITY * (known.meetings - known.known) / max(known.known, 1)
        if seen.count and known.distance and (known.known == 0 or known.payoff > 0):
            gain += EXPERIENCE * (1 - seen.distance / known.distance)
        known.known = known.meetings
    return gain


@kernel
def _survey(sim: Simulation, learner: Learner, state: Address) -> None:
    glance = at(Glance, learner.glance)
    glance.measuring = True
    fork(sim, state, sim.root)
    if sim.fault == 0:
        look(sim, state, glance)
    for row in range(glance.types.length):
        seen = rows(glance.types)[row]
        rows(learner.knowledge)[row].distance = seen.distance if seen.count else 0.0


@entry
def _simulate(
    simulation: Address, tree_address: Address, data: Address, depth: int, exploration: float
) -> tuple[None, int]:
    sim, tree, learner = at(Simulation, simulation), at(Tree, tree_address), at(Learner, data)
    state, parent, mutant = buffer(sim, 0), rows(learner.parent), rows(learner.mutant)
    _survey(sim, learner, state)
    learner.fitness = -np.inf  # It was earned from another root.
    while has_budget(sim.meter):
        for index in range(len(parent)):
            weight = parent[index] + learner.step * (2 * uniform(sim) - 1)
            mutant[index] = min(max(weight, -HEAVIEST), HEAVIEST)
        fork(sim, state, sim.root)
        learner.progress = at(Header, state).progress
        reached = descend(sim, tree, state, depth, exploration)
        if reached == 0 or not roll_out(sim, state, depth - reached):
            abandon(tree, reached)
            break
        _learn(sim, learner, state, True)
        gained = _knowledge_gained(learner) if learner.knows else 0.0
        value = worth(sim, state) or gained
        back_up(tree, reached, value)
        if value >= learner.fitness:
            copy_bytes(learner.parent.address, learner.mutant.address, 4 * len(parent))
            learner.fitness = value
    return None, sim.fault
