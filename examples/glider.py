"""A game as Numba kernels, for full speed: steer a glider through thirty gates.

evoplay run neat --game examples/glider.py:Glider
"""

import numpy as np

from evoplay.games import Game, GameSpec, Inputs, Level, Sprite, State
from evoplay.games.chance import uniform
from evoplay.games.compiling import kernel
from evoplay.games.contract import LOSS, WIN, Header
from evoplay.games.game import Kernels
from evoplay.games.memory import Address, Float64, Pinned, Struct, array_at, at
from evoplay.games.settings import Settings

HEIGHT, SPACING, GATES = 12.0, 16, 30


class Rules(Struct):
    """What never changes."""

    gap: Float64


class Flight(Struct):
    """A state. It must start with the header."""

    head: Header
    y: Float64
    speed: Float64
    gate_y: Float64


FLIGHT_SIZE = Flight.size


@kernel
def place_gate(flight: Flight) -> None:
    flight.gate_y = 3 + uniform(flight.head) * (HEIGHT - 6)


def start(rules: Address, state: Address, seed: int) -> int:
    flight = at(Flight, state)
    flight.head.used = FLIGHT_SIZE
    flight.y, flight.speed = HEIGHT / 2, 0.0
    place_gate(flight)
    return 0


def step(rules: Address, state: Address, action: int) -> int:
    flight = at(Flight, state)
    head = flight.head
    flight.speed = 0.8 * flight.speed + (-0.2 if action == 1 else 0.2)
    flight.y += flight.speed
    if (head.tick + 1) % SPACING == 0:
        if abs(flight.y - flight.gate_y) > at(Rules, rules).gap / 2:
            head.outcome = LOSS
            return 0
        head.score += 1
        head.progress = head.score
        if head.score == GATES:
            head.outcome = WIN
        place_gate(flight)
    return 0


def legal(rules: Address, state: Address, out: Address) -> int:
    actions = array_at(np.int32, out, 2)
    actions[0], actions[1] = 0, 1
    return 2


def observe(rules: Address, state: Address, wanted: Address, count: int, out: Address) -> int:
    flight = at(Flight, state)
    inputs = (flight.gate_y - flight.y, flight.speed)
    for place in range(count):
        array_at(np.float32, out, count)[place] = inputs[array_at(np.int32, wanted, count)[place]]
    return 0


def decide(rules: Address, state: Address, outputs: Address) -> int:
    return 1 if array_at(np.float32, outputs, 1)[0] > 0 else 0


class Glider(Game):
    class Options(Settings):
        gap: float = 2.0
        """The height of a gate's opening."""

    actions = ("sink", "climb")
    inputs = Inputs(extras=("gate below", "speed"))
    outputs = ("climb",)
    stochastic = True

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        self.gap = self.Options.parse(spec.settings).gap
        functions = Kernels(start, step, legal, observe, decide).addresses()
        self.connect(functions, Pinned(Rules, gap=self.gap), Flight.size)

    def sprites(self, state: State) -> list[Sprite]:
        flight, ahead = Flight.view(state.buffer), SPACING - state.tick % SPACING
        posts = [Sprite("post", ahead, flight.gate_y + side * self.gap / 2) for side in (-1, 1)]
        return [Sprite("glider", 0, flight.y), *posts]
