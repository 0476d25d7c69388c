"""The kernels that all planners share: looking ahead on a budget, valuing a state, rolling out.

A fault ends the budget, so that any search stops by itself. `Model.run` then deals with it.
"""

import math

import numpy as np

from ...games import contract
from ...games.chance import below, bits
from ...games.compiling import inlined, kernel
from ...games.contract import (
    CROWDED,
    DRAW,
    LOSS,
    NONE,
    THREE_ARGUMENTS,
    TIMEOUT,
    WIN,
    Engine,
    Header,
)
from ...games.glance import Glance, mix
from ...games.memory import (
    Address,
    Bool,
    Float32,
    Float64,
    Int32,
    Int64,
    Struct,
    Table,
    UInt64,
    address,
    at,
    caller,
    rows,
    u64,
)
from .budget import Meter, charge, has_budget

DECISIVE = 1e7  # The worth of a win. No score comes near it.
FOOTPRINTS = 1 << 14
TRACE = 256  # More than the ticks of a turn and a horizon.
TRIAL = 2  # The buffer in which `try_move` plays.
HORIZON = DRAW + 1  # The outcome of a copy that has been played as far as the search looks.

_call_policy = caller(THREE_ARGUMENTS)


class Footprint(Struct):
    """The real game's visits to one cell."""

    visits: Int32
    last_tick: Int32


class Simulation(Struct):
    """One planner's view of one decision."""

    random: UInt64
    meter: Meter
    engine: Int64
    root: Int64  # The state to plan from. Its random state is not the real game's.
    states: Int64  # Buffers to play in, each `stride` bytes after the last.
    stride: Int64
    moves: Table[Int32]  # `list_moves` writes here.
    footprints: Table[Footprint]
    fault: Int64
    repeat: Int64  # For how many ticks `play` holds an action.
    curiosity: Float64  # What it costs to stand where the real game has often been.
    policy: Int64  # If not 0, `policy(simulation, state, policy_data)` picks a rollout's actions.
    policy_data: Int64
    last_tick: Int64  # The horizon.
    two_players: Bool
    trace: Table[Int32]  # With two players, the move that was last played at each tick % `TRACE`.
    weights: Table[Float32]  # Of the game's features, which `worth` writes to the next table.
    features: Table[Float32]


@inlined
def buffer(sim: Simulation, number: int) -> Address:
    return sim.states + number * sim.stride


@inlined
def stop_on_fault(sim: Simulation, state: Address) -> None:
    if at(Header, state).fault:
        sim.fault, sim.meter.limit = at(Header, state).fault, 0


@inlined
def copy(sim: Simulation, target: Address, source: Address) -> None:
    """Copy a state with its future: the same actions will meet the same draws."""
    contract.copy(at(Engine, sim.engine), target, source)
    stop_on_fault(sim, target)


@inlined
def fork(sim: Simulation, target: Address, source: Address) -> None:
    """Copy a state, and give the copy a future of its own."""
    copy(sim, target, source)
    at(Header, target).random = bits(sim)


@inlined
def going(sim: Simulation, state: Address) -> bool:
    """Whether another step can be played and paid for."""
    return has_budget(sim.meter) and at(Header, state).outcome == NONE


@inlined
def advance(sim: Simulation, state: Address, action: int) -> None:
    """Play one tick. The caller has checked `going`."""
    contract.step(at(Engine, sim.engine), state, action)
    charge(sim.meter)
    head = at(Header, state)
    if head.fault == CROWDED:  # The real game need never come here.
        head.fault, head.outcome = 0, TIMEOUT
    if head.tick >= sim.last_tick and head.outcome == NONE:
        head.outcome = HORIZON
    stop_on_fault(sim, state)


@inlined
def play(sim: Simulation, state: Address, action: int) -> None:
    """Play one move: an action, held for `repeat` ticks."""
    if sim.two_players:
        rows(sim.trace)[at(Header, state).tick % TRACE] = action
    advance(sim, state, action)
    for _ in range(1, sim.repeat):
        if going(sim, state):
            advance(sim, state, playable(sim, state, action))


@inlined
def list_moves(sim: Simulation, state: Address) -> int:
    """Write the actions worth trying to `sim.moves`, and return their count."""
    count = contract.moves(at(Engine, sim.engine), state, sim.moves.address)
    stop_on_fault(sim, state)
    return count


@inlined
def random_move(sim: Simulation, state: Address) -> int:
    return rows(sim.moves)[u64(below(sim, list_moves(sim, state)))]


@inlined
def look(sim: Simulation, state: Address, glance: Glance) -> None:
    contract.glance(at(Engine, sim.engine), state, address(glance))
    stop_on_fault(sim, state)


@inlined
def is_listed(sim: Simulation, count: int, action: int) -> bool:
    """Whether `action` is among the `count` moves that were last listed."""
    for place in range(count):  # noqa: SIM110
        if rows(sim.moves)[u64(place)] == action:
            return True
    return False


@inlined
def playable(sim: Simulation, state: Address, action: int) -> int:
    """`action`, or if it is no longer among the moves, always the same one that is."""
    count = list_moves(sim, state)
    return action if is_listed(sim, count, action) else rows(sim.moves)[action % max(count, 1)]


@inlined
def lost(state: Address) -> bool:
    outcome = at(Header, state).outcome
    return (outcome == LOSS) | (outcome == TIMEOUT)


@inlined
def cell_of(state: Address) -> int:
    """A hash of the cell that the player is in."""
    head = at(Header, state)
    return mix(math.floor(head.x + 0.5), math.floor(head.y + 0.5))


@inlined
def footprint(sim: Simulation, state: Address) -> Footprint:
    return rows(sim.footprints)[u64(cell_of(state) & (FOOTPRINTS - 1))]


@inlined
def worth(sim: Simulation, state: Address) -> float:
    """How good a state is for the root's player.

    It is the weighted features if the game has any, and else the progress made since the root. Wins
    outweigh either, sooner ones more, and losses likewise.
    """
    head, root = at(Header, state), at(Header, sim.root)
    value = _weigh(sim, state) if sim.weights.length else head.progress - root.progress
    if head.outcome == WIN or lost(state):
        weight = DECISIVE * (1 + 10 / (10 + head.tick - root.tick))
        value += weight if head.outcome == WIN else -weight
    elif sim.curiosity and not sim.two_players:
        value -= sim.curiosity * math.sqrt(footprint(sim, state).visits)
    return -value if root.player else value


@kernel
def _weigh(sim: Simulation, state: Address) -> float:
    if at(Header, state).outcome == DRAW:
        return 0.0
    contract.features(at(Engine, sim.engine), state, sim.features.address)
    weights, features, value = rows(sim.weights), rows(sim.features), np.float32(0)
    for place in range(len(weights)):
        value += weights[u64(place)] * features[u64(place)]
    return float(value)


@inlined
def allegiance(sim: Simulation, state: Address) -> int:
    """1 if the root's player is to move, and -1 if the opponent is."""
    return 1 if at(Header, state).player == at(Header, sim.root).player else -1


@inlined
def try_move(sim: Simulation, state: Address, action: int) -> float:
    """What the next state is worth to the mover, or minus infinity if the budget is spent."""
    trial = buffer(sim, TRIAL)
    copy(sim, trial, state)
    if not has_budget(sim.meter):
        return -np.inf
    advance(sim, trial, action)
    return allegiance(sim, state) * worth(sim, trial)


@kernel
def greedy_move(sim: Simulation, state: Address) -> int:
    """The move whose next state is best for whoever makes it, of those that the budget pays for."""
    count, moves = list_moves(sim, state), rows(sim.moves)
    place = below(sim, count)  # Ties go to chance.
    best, chosen = -np.inf, moves[u64(place)]
    for _ in range(count):
        value = try_move(sim, state, moves[u64(place)])
        if value > best:
            best, chosen = value, moves[u64(place)]
        place = place + 1 if place + 1 < count else 0
    return chosen


def greedy_policy(simulation: Address, state: Address, percent: int) -> int:
    """A rollout policy that is greedy in this many moves of a hundred, and else random."""
    sim = at(Simulation, simulation)
    return greedy_move(sim, state) if below(sim, 100) < percent else random_move(sim, state)


@kernel
def roll_out(sim: Simulation, state: Address, moves: int) -> bool:
    """Play on by the rollout policy. Returns false if the budget cut it short."""
    for _ in range(moves):
        if not going(sim, state):
            return at(Header, state).outcome != NONE
        if sim.policy:
            action = _call_policy(sim.policy, (address(sim), state, sim.policy_data))
        else:
            action = random_move(sim, state)
        if not has_budget(sim.meter):  # The policy may have spent it.
            return False
        play(sim, state, action)
    return sim.fault == 0
