"""Self-adaptive search: naive Monte Carlo picks each simulation's depth and exploration constant.

After Sironi and others, 2018. Mostly one bandit picks each setting. Otherwise a third picks among
the pairs that have been tried.
"""

import math

import numpy as np

from ...games.chance import uniform
from ...games.compiling import kernel
from ...games.memory import Float64, Int64, Pinned, Struct, Table, rows
from .simulation import Simulation

CHOICES = 15  # Depths 1 to 15, and constants 0.6 to 2.0.
DEPTHS, CONSTANTS, PAIRS = 0, CHOICES, 2 * CHOICES  # Where each bandit's arms start.
SEPARATELY, EXPLORATION = 0.75, 0.7


class Arm(Struct):
    mean: Float64
    pulls: Float64


class Tuner(Struct):
    arms: Table[Arm]
    pulls: Float64
    low: Float64
    high: Float64
    depth: Int64  # The last choices, from 0.
    constant: Int64


def new_tuner() -> Pinned:
    return Pinned(Tuner, arms=np.zeros(PAIRS + CHOICES**2, Arm.dtype), low=np.inf, high=-np.inf)


@kernel
def propose(tuner: Tuner, sim: Simulation) -> tuple[int, float]:
    """The next simulation's depth and exploration constant."""
    if tuner.pulls == 0 or uniform(sim) < SEPARATELY:
        tuner.depth = _pull(tuner, sim, DEPTHS, CHOICES, np.inf)
        tuner.constant = _pull(tuner, sim, CONSTANTS, CHOICES, np.inf)
    else:
        tuner.depth, tuner.constant = divmod(_pull(tuner, sim, PAIRS, CHOICES**2, -np.inf), CHOICES)
    return 1 + tuner.depth, 0.6 + 0.1 * tuner.constant


@kernel
def _pull(tuner: Tuner, sim: Simulation, first: int, count: int, untried: float) -> int:
    """UCB1 over `count` arms, where `untried` is the bound of one that has never been pulled."""
    span = tuner.high - tuner.low if tuner.high > tuner.low else 1.0
    bonus = EXPLORATION * span * math.sqrt(math.log(tuner.pulls + 1))
    best, chosen, start = -np.inf, 0, int(uniform(sim) * count)  # Ties go to chance.
    for offset in range(count):
        place = (start + offset) % count
        arm = rows(tuner.arms)[first + place]
        bound = arm.mean + bonus / math.sqrt(arm.pulls) if arm.pulls else untried
        if bound > best:
            best, chosen = bound, place
    return chosen


@kernel
def reward(tuner: Tuner, value: float) -> None:
    """Credit the last choices with their simulation's result."""
    tuner.pulls += 1
    tuner.low, tuner.high = min(tuner.low, value), max(tuner.high, value)
    pair = PAIRS + tuner.depth * CHOICES + tuner.constant
    for index in (DEPTHS + tuner.depth, CONSTANTS + tuner.constant, pair):
        arm = rows(tuner.arms)[index]
        arm.pulls += 1
        arm.mean += (value - arm.mean) / arm.pulls
