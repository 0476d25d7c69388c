"""Vetting moves. A move's risk is the share of futures in which nothing saves the player."""

import math

import numpy as np

from ...games.chance import below
from ...games.compiling import entry, kernel
from ...games.contract import NONE, Header
from ...games.memory import Address, Array, at, rows
from .budget import has_budget
from .frontier import hold
from .simulation import Simulation, buffer, fork, list_moves, lost

FIRST_BUFFER = 3
DEPTH, TRIALS = 8, 3  # The moves of a way out, and the futures that its first two must survive.
_EFFORT = 150  # Moves that one search for a way out may try.
_GLIMPSES = 4  # A loss in the very next tick is cheap to sample, so each round does it this often.
_CALM_ROUNDS, _MOST_ROUNDS = 60, 600
_PRIOR = 0.3  # The risk of a move that has not been sampled.


@entry
def vet(simulation: Address, moves: Array, handicaps: Array, stride: int) -> tuple[int, int]:
    """The place of the move whose risk and handicap are least.

    Each round goes to the move that could still be the best, so a safe favourite gets them all.
    """
    sim = at(Simulation, simulation)
    state = buffer(sim, FIRST_BUFFER)
    rounds, harm, hopes = np.zeros(len(moves)), np.zeros(len(moves)), handicaps.copy()
    first, tried = np.zeros(DEPTH, np.int64), np.zeros(DEPTH, np.int64)
    while True:
        place = hopes.argmin()
        if rounds[place] >= (_MOST_ROUNDS if harm[place] else _CALM_ROUNDS):
            break
        risk = 0.0
        for _ in range(_GLIMPSES):
            fork(sim, state, sim.root)
            hold(sim, state, moves[place], 1)
            risk += lost(state) / _GLIMPSES
        if sim.fault == 0 and at(Header, state).outcome == NONE:
            risk += (1 - risk) * _peril(sim, stride, first, tried)
        if not has_budget(sim.meter):
            break
        rounds[place] += 1
        harm[place] += risk
        doubt = min(math.sqrt(harm[place]), 0.75 * harm[place])
        hopes[place] = handicaps[place] + (harm[place] - doubt) / rounds[place]
    return int((handicaps + (harm + _PRIOR) / (rounds + 1)).argmin()), sim.fault


@kernel
def _peril(sim: Simulation, stride: int, first: Array, tried: Array) -> float:
    """0 if a depth-first search survives for `DEPTH` moves, and up to 1 the sooner it must lose.

    A move counts only if it survives in several futures, or luck would always find a way out.
    """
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
        for _ in range(TRIALS if level < 2 else 1):
            fork(sim, there, here)
            if hold(sim, there, action, stride) == 0 or lost(there):
                break
        if not lost(there):
            level += 1
            deepest = max(deepest, level)
            if level == DEPTH or at(Header, there).outcome != NONE:
                return 0.0
            first[level], tried[level] = first[level - 1] + tried[level - 1] - 1, 0
    return 0.8 * (1 - deepest / DEPTH)
