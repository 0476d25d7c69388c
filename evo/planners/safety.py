"""How risky each move is: the share of sampled futures in which nothing saves the player."""

import numpy as np

from ...games.chance import below
from ...games.compiling import entry, kernel
from ...games.contract import NONE, Header
from ...games.memory import Address, Array, at, rows
from .budget import has_budget
from .frontier import hold
from .simulation import Simulation, buffer, fork, list_moves, lost

FIRST_BUFFER, DEEPEST = 3, 12
_EFFORT = 150  # Moves that one search for a way out may try.
_CALM_ROUNDS, _MOST_ROUNDS = 16, 400


@entry
def sample_risks(
    simulation: Address, moves: Array, stride: int, depth: int, trials: int, risks: Array
) -> tuple[int, int]:
    """Sample each move in turn until the budget ends, or all seem safe. Gives the whole rounds."""
    sim, rounds = at(Simulation, simulation), 0
    state, latest = buffer(sim, FIRST_BUFFER), np.zeros(len(moves))
    first, tried = np.zeros(DEEPEST, np.int64), np.zeros(DEEPEST, np.int64)
    risks[:] = 0
    while rounds < (_MOST_ROUNDS if risks.any() else _CALM_ROUNDS):
        for place in range(len(moves)):
            fork(sim, state, sim.root)
            hold(sim, state, moves[place], 1)
            latest[place] = _peril(sim, stride, depth, trials, first, tried)
        if not has_budget(sim.meter):
            break
        rounds += 1
        for place in range(len(moves)):
            risks[place] += (latest[place] - risks[place]) / rounds
    return rounds, sim.fault


@kernel
def _peril(
    sim: Simulation, stride: int, depth: int, trials: int, first: Array, tried: Array
) -> float:
    """0 if a depth-first search survives for `depth` moves, and up to 1 the sooner it must lose.

    A move counts only if it survives in several futures, or luck would always find a way out.
    """
    outcome = at(Header, buffer(sim, FIRST_BUFFER)).outcome
    if outcome != NONE:
        return 1.0 if lost(buffer(sim, FIRST_BUFFER)) else 0.0
    level = deepest = 0
    first[0], tried[0] = below(sim, 60), 0
    for _ in range(_EFFORT):
        here, there = buffer(sim, FIRST_BUFFER + level), buffer(sim, FIRST_BUFFER + level + 1)
        if not has_budget(sim.meter):
            break
        count = list_moves(sim, here)
        if tried[level] >= count:
            level -= 1
            if level < 0:
                break
            continue
        action = rows(sim.moves)[(first[level] + tried[level]) % count]
        tried[level] += 1
        for _ in range(trials if level < 2 else 1):
            fork(sim, there, here)
            if hold(sim, there, action, stride) == 0 or lost(there):
                break
        if not lost(there):
            level += 1
            deepest = max(deepest, level)
            if level == depth or at(Header, there).outcome != NONE:
                return 0.0
            first[level], tried[level] = first[level - 1] + tried[level - 1] - 1, 0
    return 0.8 * (1 - deepest / depth)
