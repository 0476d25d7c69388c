"""The kernels that all planners share: looking ahead on a budget, valuing a state, rolling out.

A fault ends the budget, so that any search stops by itself. `Model.run` then deals with it.
"""

import math

from ...games import contract
from ...games.chance import below, bits
from ...games.compiling import inlined, kernel
from ...games.contract import CROWDED, DRAW, NONE, THREE_ARGUMENTS, TIMEOUT, WIN, Engine, Header
from ...games.glance import Glance, mix
from ...games.memory import (
    Address,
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
    stop_on_fault(sim, state)


@inlined
def play(sim: Simulation, state: Address, action: int) -> None:
    """Play one move: an action, held for `repeat` ticks."""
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
def playable(sim: Simulation, state: Address, action: int) -> int:
    """`action`, or if it is no longer among the moves, always the same one that is."""
    count, moves = list_moves(sim, state), rows(sim.moves)
    for place in range(count):
        if moves[u64(place)] == action:
            return action
    return moves[action % max(count, 1)]


@inlined
def lost(state: Address) -> bool:
    outcome = at(Header, state).outcome
    return outcome != NONE and outcome != WIN and outcome != DRAW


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
    """The progress made since the root. Wins outweigh it, sooner ones more, and losses likewise."""
    head, root = at(Header, state), at(Header, sim.root)
    value = head.progress - root.progress
    if head.outcome == WIN or lost(state):
        weight = DECISIVE * (1 + 10 / (10 + head.tick - root.tick))
        return value + (weight if head.outcome == WIN else -weight)
    if sim.curiosity:
        value -= sim.curiosity * math.sqrt(footprint(sim, state).visits)
    return value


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
        if sim.fault == 0:
            play(sim, state, action)
    return sim.fault == 0
