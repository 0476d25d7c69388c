"""Repairing and valuing batches of turns. A turn is a row of genes.

A gene is an action, or `GREEDY`, or `ANY - k` for move number k of whichever moves there are.
"""

import numpy as np

from ...games.chance import below
from ...games.compiling import entry, kernel
from ...games.contract import NONE, Header
from ...games.memory import Address, Array, at, rows, u64
from .plans import DISCOUNT
from .simulation import (
    Simulation,
    advance,
    buffer,
    copy,
    going,
    greedy_move,
    is_listed,
    list_moves,
    worth,
)
from .tally import Tally
from .turn_planner import is_new, replay

GREEDY, ANY = -1, -2


@entry
def repair(
    simulation: Address,
    seen: Address,
    greedily: bool,
    paired: bool,
    turns: Array,
    choices: Array,
    values: Array,
) -> tuple[int, int]:
    """Make each gene a move that can be played. Gives how many turns the budget paid for.

    An illegal gene gives way to its twin's, if rows are `paired`, and else to a greedy or random
    move. `choices` gets the number of moves at each gene. `values` gets each turn's worth before
    any reply, or NaN if it ends where an earlier one did.
    """
    sim = at(Simulation, simulation)
    state = buffer(sim, 0)
    for row in range(len(turns)):
        turn, twin = turns[row], turns[min(row ^ 1, len(turns) - 1) if paired else row]
        copy(sim, state, sim.root)  # All meet one future, so that none is better by luck alone.
        value = total = weights = 0.0
        for place in range(len(turn)):
            if at(Header, state).outcome == NONE:
                choices[row, place] = count = list_moves(sim, state)
                turn[place] = _playable(sim, state, count, turn[place], twin[place], greedily)
                if not going(sim, state):
                    return row, sim.fault
                advance(sim, state, turn[place])
            if not sim.two_players:  # The plan is made anew in each tick, so gains must come soon.
                value = DISCOUNT**place
                total, weights = total + value * worth(sim, state), weights + value
        value = worth(sim, state) if sim.two_players else total / weights
        if sim.fault:
            return row, sim.fault
        values[row] = value if is_new(sim, at(Tally, seen), state) else np.nan
    return len(turns), sim.fault


@kernel
def _playable(
    sim: Simulation, state: Address, count: int, gene: int, spare: int, greedily: bool
) -> int:
    if gene <= ANY:
        return rows(sim.moves)[u64((ANY - gene) % max(count, 1))]
    if is_listed(sim, count, gene):
        return gene
    if gene != GREEDY and is_listed(sim, count, spare):
        return spare
    if gene == GREEDY or greedily:
        return greedy_move(sim, state)
    return rows(sim.moves)[u64(below(sim, count))]


@entry
def answer(
    simulation: Address, replies: Array, caution: float, floor: float, turns: Array, values: Array
) -> tuple[int, int]:
    """Move each repaired turn's value towards what the worst of the `replies` leaves of it.

    A reply is a row of genes that reaches the horizon, and `caution` is the share of its effect
    that counts. A turn that falls under `floor` meets no more. Gives how many the budget paid for.
    """
    sim = at(Simulation, simulation)
    state, end = buffer(sim, 0), buffer(sim, 1)
    for row in range(len(turns)):
        replay(sim, end, turns[row])
        before, worst = worth(sim, end), np.inf
        for reply in replies:
            copy(sim, state, end)
            for gene in reply:
                if going(sim, state):
                    is_legal = gene != GREEDY and is_listed(sim, list_moves(sim, state), gene)
                    action = gene if is_legal else greedy_move(sim, state)
                    if going(sim, state):
                        advance(sim, state, action)
            if at(Header, state).outcome == NONE or sim.fault:
                return row, sim.fault
            worst = min(worst, before + caution * (worth(sim, state) - before))
            if worst < floor:
                break
        values[row] = worst
    return len(turns), sim.fault
