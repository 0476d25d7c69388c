"""A rollout policy that follows an evolved controller."""

from ...games.chance import uniform
from ...games.compiling import address_of
from ...games.contract import THREE_ARGUMENTS, Engine, Header
from ...games.memory import (
    Address,
    Float32,
    Int8,
    Int64,
    Pinned,
    Struct,
    Table,
    at,
    clear_bytes,
)
from ...games.settings import Settings
from ...genomes.controllers import act
from ...genomes.network import Network
from ...genomes.wiring import pack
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
    next_tick: Int64  # Any other tick begins a new rollout.


def follow(network: Network, model: Model) -> Pinned:
    """Have the model's rollouts follow `network`, for as long as the result is kept."""
    packed = pack([network])
    guidance = Pinned(
        Guidance,
        think=packed.think_address(),
        controller=packed.data.view("int8"),
        values=packed.allocate_values(),
    )
    model.use_policy(address_of(_policy, THREE_ARGUMENTS), guidance.address)
    return guidance


def _policy(simulation: Address, state: Address, data: Address) -> int:
    sim, guide, tick = at(Simulation, simulation), at(Guidance, data), at(Header, state).tick
    if tick != guide.next_tick:
        clear_bytes(guide.values.address, 4 * guide.values.length)
    guide.next_tick = tick + sim.repeat
    if uniform(sim) >= OBEDIENCE:
        return random_move(sim, state)
    engine = at(Engine, sim.engine)
    return act(engine, state, guide.think, guide.controller.address, guide.values.address)
