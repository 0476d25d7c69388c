"""What every game gives to kernels: a header on each state, and five functions.

A state is one flat buffer that starts with a `Header`. What never changes in a level lies in a
second buffer, the *rules*. A game's functions take both by address:

    start(rules, state, seed)                     fill in a new state
    step(rules, state, action)                    play one tick
    legal(rules, state, out) -> count             write the legal actions, as int32
    observe(rules, state, wanted, count, out)     write the inputs numbered in `wanted`, as float32
    decide(rules, state, outputs) -> action       turn a controller's float32 outputs into an action

`wanted` holds `count` rising int32 numbers, and `out[i]` is the value of input `wanted[i]`.
A game may add three more, which help planners:

    moves(rules, state, out) -> count             like `legal`, but only those worth searching
    glance(rules, state, out)                     fill in a `glance.Glance`
    features(rules, state, out)                   write what `Game.features` names, as float32

In a game of two players, the header's score and outcome are the first player's, and so are the
features. The two take turns of a fixed number of steps.

Algorithms call the wrappers below, which take a game's `Engine` and keep the shared promises.
"""

import math

import numpy as np
from numba import types

from .chance import scramble
from .compiling import inlined, kernel
from .glance import Glance, mix
from .memory import (
    Address,
    Float32,
    Float64,
    Int8,
    Int32,
    Int64,
    Struct,
    UInt64,
    array_at,
    at,
    caller,
    clear_bytes,
    copy_bytes,
)

NONE, WIN, LOSS, TIMEOUT, DRAW = range(5)  # Outcomes.

FULL = 1  # A fault: the state needs a larger buffer. The caller grows it and plays again.
FAILED = 2  # A fault: the game has an error to raise.
NOT_A_NUMBER = 3  # A fault: the score or the progress is NaN or infinite.
CROWDED = 4  # Like `FAILED`, for a limit of the game's own. To a planner it is only a dead end.
ILLEGAL = 5  # A fault: the game refuses the action.


class Header(Struct):
    """The start of every state."""

    score: Float64
    progress: Float64  # What training rewards: the score, unless the game has a better guide.
    random: UInt64  # Any 64 bits are valid, since searches overwrite it in their copies.
    tick: Int32  # Steps played. `step` counts it after the game's own function returns.
    used: Int32  # The bytes that a copy must take, the header included.
    capacity: Int32  # The size of this buffer.
    x: Float32  # Where the player is, in cells.
    y: Float32
    outcome: Int8
    player: Int8  # Who moves next.
    left: Int8  # With two players, the steps left in this turn.
    fault: Int8


class Engine(Struct):
    """The addresses of one level's rules and of its game's functions."""

    rules: Int64
    start: Int64
    step: Int64
    legal: Int64
    observe: Int64
    decide: Int64
    moves: Int64
    glance: Int64  # 0 if the game has none.
    features: Int64  # Likewise.
    copied: Int64  # If not 0, `copied(rules, target, source)` copies what lies outside the buffer.


HEADER_SIZE = Header.size

# Every argument is an address or an integer. Only `legal`, `moves` and `decide` give results.
THREE_ARGUMENTS = types.int64(*[types.int64] * 3)
FIVE_ARGUMENTS = types.int64(*[types.int64] * 5)
_call3 = caller(THREE_ARGUMENTS)
_call5 = caller(FIVE_ARGUMENTS)


@inlined
def playing(state: Address) -> bool:
    """Whether the game goes on: it has neither ended nor met a fault."""
    head = at(Header, state)
    return head.outcome == NONE and head.fault == 0


@kernel
def start(engine: Engine, state: Address, seed: int) -> None:
    """Begin an episode in `state`, a buffer that holds its own capacity."""
    head = at(Header, state)
    capacity = head.capacity
    clear_bytes(state, HEADER_SIZE)
    head.capacity, head.used = capacity, HEADER_SIZE
    reseed(state, seed)
    _call3(engine.start, (engine.rules, state, seed))


@inlined
def step(engine: Engine, state: Address, action: int) -> None:
    """Play one tick. A finished game stays as it is."""
    if playing(state):
        _call3(engine.step, (engine.rules, state, action))
        head = at(Header, state)
        head.tick += 1
        if not math.isfinite(head.score + head.progress):
            head.fault = NOT_A_NUMBER


@inlined
def copy(engine: Engine, target: Address, source: Address) -> None:
    """Make `target` an exact copy of `source`, or mark it `FULL` if it is too small."""
    head = at(Header, target)
    capacity, used = head.capacity, at(Header, source).used
    if used > capacity:
        head.fault = FULL
        return
    copy_bytes(target, source, used)
    head.capacity = capacity
    if engine.copied:
        _call3(engine.copied, (engine.rules, target, source))


@inlined
def reseed(state: Address, seed: int) -> None:
    """Give a state its own future, so that a search cannot foresee the real game's draws."""
    at(Header, state).random = scramble(seed)


@inlined
def legal(engine: Engine, state: Address, out: Address) -> int:
    """Write the legal actions to `out`, which has room for all actions, and return their count."""
    return _call3(engine.legal, (engine.rules, state, out))


@inlined
def moves(engine: Engine, state: Address, out: Address) -> int:
    """Like `legal`, for the actions that a search should try. The first is the most passive."""
    return _call3(engine.moves, (engine.rules, state, out))


@inlined
def glance(engine: Engine, state: Address, out: Address) -> None:
    """Fill in a `Glance`. If the game has no such function, the rest is a hash of the state."""
    if engine.glance:
        _call3(engine.glance, (engine.rules, state, out))
    else:
        rest = 0
        for byte in array_at(np.uint8, state + HEADER_SIZE, at(Header, state).used - HEADER_SIZE):
            rest = mix(rest, int(byte))
        at(Glance, out).rest = rest


@inlined
def features(engine: Engine, state: Address, out: Address) -> None:
    _call3(engine.features, (engine.rules, state, out))


@inlined
def observe(engine: Engine, state: Address, wanted: Address, count: int, out: Address) -> None:
    """Write the values of the `count` inputs that are numbered in `wanted`."""
    _call5(engine.observe, (engine.rules, state, wanted, count, out))


@inlined
def decide(engine: Engine, state: Address, outputs: Address) -> int:
    """The action that a controller's outputs stand for."""
    return _call3(engine.decide, (engine.rules, state, outputs))


@kernel
def strongest(outputs: Address, actions: Address, count: int) -> int:
    """Of `count` int32 `actions`, the first whose output is highest. Many games `decide` so."""
    choices = array_at(np.int32, actions, count)
    values = array_at(np.float32, outputs, choices.max() + 1)
    best = choices[0]
    for action in choices:
        if values[action] > values[best]:
            best = action
    return best
