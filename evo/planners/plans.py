"""Valuing a batch of plans in one kernel call."""

from typing import Literal, get_args

from ...games.compiling import entry, kernel
from ...games.contract import NONE, Header
from ...games.memory import Address, Array, at
from .simulation import Simulation, buffer, fork, going, play, playable, roll_out, worth

type Fitness = Literal["last", "mean", "min", "max", "discounted"]

FITNESSES: tuple[Fitness, ...] = get_args(Fitness.__value__)
LAST, MEAN, MIN, MAX, DISCOUNTED = range(5)
DISCOUNT = 0.9


@entry
def evaluate(
    simulation: Address, plans: Array, fitness: int, rollouts: int, values: Array
) -> tuple[int, int]:
    """Write the plans' values until the budget ends. Gives how many were played whole."""
    sim = at(Simulation, simulation)
    for row in range(len(plans)):
        whole, values[row] = _evaluate(sim, plans[row], fitness, rollouts)
        if not whole:
            return row, sim.fault
    return len(plans), sim.fault


@kernel
def _evaluate(sim: Simulation, plan: Array, fitness: int, rollouts: int) -> tuple[bool, float]:
    state, spare = buffer(sim, 0), buffer(sim, 1)
    fork(sim, state, sim.root)
    value = total = weights = 0.0
    weight, count = 1.0, len(plan) + (rollouts > 0)
    for place in range(count):
        if at(Header, state).outcome == NONE:  # An ending counts for all the moves that it spares.
            if not going(sim, state):
                return False, 0.0
            if place < len(plan):
                play(sim, state, playable(sim, state, plan[place]))
                value = worth(sim, state)
            else:  # The end rollouts count as one more move.
                value = 0.0
                for _ in range(rollouts):
                    fork(sim, spare, state)
                    if not roll_out(sim, spare, (len(plan) + 1) // 2):
                        return False, 0.0
                    value += worth(sim, spare) / rollouts
        if fitness in (MEAN, DISCOUNTED):
            total, weights = total + weight * value, weights + weight
            weight *= DISCOUNT if fitness == DISCOUNTED else 1.0
        elif fitness == LAST or place == 0 or (value < total) == (fitness == MIN):
            total, weights = value, 1.0
    return sim.fault == 0, total / weights
