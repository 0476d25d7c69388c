"""Evolved controllers within a search: a rollout policy, or a formula to select by."""

import numpy as np

from ...games.chance import uniform
from ...games.compiling import address_of, kernel
from ...games.contract import THREE_ARGUMENTS, Engine, Header
from ...games.memory import (
    Address,
    Float32,
    Int8,
    Int64,
    Pinned,
    Struct,
    Table,
    array_at,
    at,
    clear_bytes,
    rows,
)
from ...games.settings import Settings
from ...genomes.controllers import CONTROLLER_SIZE, Controller, Controllers, act, consider
from .model import Model
from .simulation import Simulation, random_move

OBEDIENCE = 0.8  # The rest is random, or a game without chance would give one rollout for ever.


class GuidedOptions(Settings):
    rollout: str = ""
    """A champion that rollouts follow, four moves in five."""


class Guidance(Struct):
    think: Int64
    controller: Table[Int8]
    values: Table[Float32]
    outputs: Int64
    next_tick: Int64  # Any other tick begins a new rollout.


def pin(controller: Controllers, outputs: int = 1) -> Pinned:
    return Pinned(
        Guidance,
        think=controller.think_address(),
        controller=controller.data.view("int8"),
        values=controller.allocate_values(),
        outputs=outputs,
    )


def follow(controller: Controllers, model: Model) -> Pinned:
    """Have the model's rollouts follow `controller`, for as long as the result is kept."""
    guidance = pin(controller, len(model.game.outputs))
    model.use_policy(address_of(_policy, THREE_ARGUMENTS), guidance.address)
    return guidance


def _policy(simulation: Address, state: Address, data: Address) -> int:
    sim, guide, tick = at(Simulation, simulation), at(Guidance, data), at(Header, state).tick
    if tick != guide.next_tick:
        clear_bytes(guide.values.address, 4 * guide.values.length)
    guide.next_tick = tick + sim.repeat
    if uniform(sim) >= OBEDIENCE:
        return random_move(sim, state)
    engine, controller = at(Engine, sim.engine), guide.controller.address
    action = act(engine, state, guide.think, controller, guide.values.address)
    for output in range(guide.outputs):
        if rows(guide.values)[at(Controller, controller).reads + output]:
            return action
    return random_move(sim, state)  # It has no opinion.


@kernel
def rate(formula: Guidance, terms: tuple[float, float, float, float, float]) -> float:
    """A formula's value, for the values of `program.TERMS`."""
    controller, values = formula.controller.address, rows(formula.values)
    reads = at(Controller, controller).reads
    for place, number in enumerate(array_at(np.int32, controller + CONTROLLER_SIZE, reads)):
        values[place] = terms[number]
    consider(formula.think, controller, formula.values.address)
    return values[reads]
