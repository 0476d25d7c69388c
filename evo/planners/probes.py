"""Experiments on the forward model, which tell a search what sort of game it is in."""

from ...games.chance import below
from ...games.compiling import entry
from ...games.contract import NONE, Header
from ...games.memory import Address, Array, at, rows
from .sight import Sight, count_few, note_unrest, remember, see
from .simulation import (
    Simulation,
    advance,
    buffer,
    fork,
    going,
    list_moves,
    playable,
    random_move,
)

MOST_STRIDE = 10
_SWARM_BYTES = 1 << 15  # A game left to itself may fill with sprites, and then play very slowly.
_SETTLING = 16  # Ticks in which a player may still be coming to rest.


@entry
def wait(
    simulation: Address, sight_address: Address, most: int
) -> tuple[tuple[int, bool, bool], int]:
    """Do nothing for up to `most` ticks, and note what changes all the same.

    Gives the ticks until the game was lost, or else those played; whether anything moved; and
    whether the score fell.
    """
    sim, sight = at(Simulation, simulation), at(Sight, sight_address)
    state, ticks, restless, fell = buffer(sim, 0), 0, False, False
    head = at(Header, state)
    fork(sim, state, sim.root)
    if sim.fault:
        return (0, False, False), sim.fault
    see(sim, sight, state)
    remember(sight)
    count_few(sight)
    whole = sight.whole
    crowded = 4 * head.used + _SWARM_BYTES
    while ticks < most and going(sim, state) and head.used < crowded:
        list_moves(sim, state)
        advance(sim, state, rows(sim.moves)[0])
        ticks += 1
        if head.outcome == NONE and sim.fault == 0:
            see(sim, sight, state)
            restless |= note_unrest(sight) or (sight.whole != whole and ticks > _SETTLING)
            whole = sight.whole
            fell |= head.progress < at(Header, sim.root).progress
    return (ticks, restless or (head.outcome != NONE and ticks <= _SETTLING), fell), sim.fault


@entry
def measure_stride(simulation: Address) -> tuple[int, int]:
    """How many ticks the player needs to cross a cell, or 0 if it cannot move."""
    sim, fastest = at(Simulation, simulation), 0.0
    state = buffer(sim, 0)
    head = at(Header, state)
    for place in range(1, list_moves(sim, sim.root)):
        list_moves(sim, sim.root)
        action = rows(sim.moves)[place]
        fork(sim, state, sim.root)
        moved_at, x, y = -1, head.x, head.y
        for tick in range(3 * MOST_STRIDE):
            if not going(sim, state):
                break
            advance(sim, state, playable(sim, state, action))
            if head.x != x or head.y != y:
                if moved_at >= 0:  # The first move says nothing of the pause between two.
                    fastest = max(fastest, (abs(head.x - x) + abs(head.y - y)) / (tick - moved_at))
                    break
                moved_at, x, y = tick, head.x, head.y
    return min(max(int(1.05 / fastest), 1), MOST_STRIDE) if fastest else 0, sim.fault


@entry
def has_chance(
    simulation: Address, sight_address: Address, plan: Array, ticks: int
) -> tuple[bool, int]:
    """Whether two futures part when they play `plan`, and then the same random moves."""
    sim, sight = at(Simulation, simulation), at(Sight, sight_address)
    one, other, action = buffer(sim, 0), buffer(sim, 1), 0
    fork(sim, one, sim.root)
    fork(sim, other, sim.root)
    for tick in range(ticks):
        if not going(sim, one):
            break
        if tick < len(plan):
            action = plan[tick]
        elif below(sim, 3) == 0:
            action = random_move(sim, one)
        action = playable(sim, one, action)
        advance(sim, one, action)
        if not going(sim, other):
            break
        advance(sim, other, action)
        if sim.fault:
            break
        see(sim, sight, one)
        whole = sight.whole
        see(sim, sight, other)
        if whole != sight.whole or at(Header, one).outcome != at(Header, other).outcome:
            return True, sim.fault
    return False, sim.fault


@entry
def try_plan(simulation: Address, plan: Array) -> tuple[tuple[int, bool], int]:
    """Play a plan in a new future. Gives the outcome, and whether the budget paid for it all."""
    sim = at(Simulation, simulation)
    state = buffer(sim, 0)
    head = at(Header, state)
    fork(sim, state, sim.root)
    for action in plan:
        if not going(sim, state):
            return (head.outcome, head.outcome != NONE), sim.fault
        advance(sim, state, playable(sim, state, action))
    return (head.outcome, True), sim.fault
