"""Programs as controllers: their packed form, and the kernel that runs it.

The last step runs first, on a stack. A condition leaves 1 or 0. A behaviour leaves the place of the
`press` that it comes to, or `FAILURE`.
"""

import math
from collections.abc import Sequence
from typing import override

import numpy as np
from numpy.typing import ArrayLike

from ..games.compiling import entry, inlined
from ..games.memory import Address, Array, Float32, Int32, Struct, address, array_at, at, f32, u64
from .controllers import CONTROLLER_SIZE, Controller, Controllers, assemble, consider
from .program import READERS, SIGNATURES, TERMS, Program, Step

OPS = tuple(SIGNATURES)
SELECTOR, SEQUENCE, ADD, SUBTRACT, MULTIPLY, DIVIDE, MAX, SQRT, LOG = range(9)
PRESS, CONSTANT, ABOVE, BELOW, INPUT = range(9, 14)
FAILURE = -1
_CODES = {op: code for code, op in enumerate(OPS)}


class Listing(Struct):
    """Follows a controller's input numbers, and is followed by its instructions."""

    length: Int32
    outputs: Int32
    is_formula: Int32


class Instruction(Struct):
    op: Int32
    number: Int32  # An input is named by its place among those that are read.
    value: Float32


LISTING_SIZE = Listing.size


def think(controller: Address, values_address: Address) -> None:
    head = at(Controller, controller)
    listing_at = controller + CONTROLLER_SIZE + 4 * head.reads
    listing = at(Listing, listing_at)
    code = array_at(Instruction, listing_at + LISTING_SIZE, listing.length)
    values = array_at(np.float32, values_address, head.values)
    outputs, stack, size = values[head.reads :], values[head.reads + listing.outputs :], 0
    for place in range(len(code) - 1, -1, -1):
        op = code[u64(place)].op
        if op >= PRESS:
            stack[u64(size)] = _leaf(code[u64(place)], place, values)
            size += 1
        elif op >= SQRT:
            top = abs(stack[u64(size - 1)])
            stack[u64(size - 1)] = math.sqrt(top) if op == SQRT else math.log(1 + top)
        else:
            size -= 1
            stack[u64(size - 1)] = _combine(op, stack[u64(size)], stack[u64(size - 1)])
    for output in range(listing.outputs):
        if listing.is_formula:
            outputs[output] = stack[0]
        elif stack[0] == FAILURE:
            outputs[output] = 0
        else:
            outputs[output] = 1 if code[int(stack[0])].number >> output & 1 else -1


@inlined
def _leaf(instruction: Instruction, place: int, values: Array) -> float:
    if instruction.op < ABOVE:
        return f32(place) if instruction.op == PRESS else instruction.value
    seen = values[u64(instruction.number)]
    if instruction.op == INPUT:
        return seen
    return f32(seen > instruction.value if instruction.op == ABOVE else seen < instruction.value)


@inlined
def _combine(op: int, first: float, second: float) -> float:
    if op == SELECTOR:
        return second if first == FAILURE else first
    if op == SEQUENCE:
        return second if first else f32(FAILURE)
    if op <= SUBTRACT:
        return first + second if op == ADD else first - second
    if op == DIVIDE:
        return first / second if second else f32(1)
    return first * second if op == MULTIPLY else max(first, second)


class Programs(Controllers):
    think = staticmethod(think)

    @override
    def genome(self, index: int, inputs: int) -> Program:
        packed = self.packed(index)
        listing_at = CONTROLLER_SIZE + 4 * int(Controller.view(packed).reads)
        reads = packed[CONTROLLER_SIZE:listing_at].view(np.int32).tolist()
        listing = Listing.view(packed, listing_at)
        code = packed[listing_at + LISTING_SIZE :].view(Instruction.dtype).tolist()
        return Program(
            inputs=len(TERMS) if listing.is_formula else inputs,
            outputs=int(listing.outputs),
            steps=[
                Step(OPS[op], reads[number] if op >= ABOVE else number, float(str(f32(value))))
                for op, number, value in code
            ],
        )

    @override
    def sizes(self) -> Array:
        return self.words(CONTROLLER_SIZE // 4 + self.words(0))  # `Listing.length`.


def pack(programs: Sequence[Program]) -> Programs:
    return Programs.join([pack_steps(each.steps, each.outputs) for each in programs])


def pack_steps(steps: Sequence[Step], outputs: int) -> Array:
    """`steps` must be those of a valid `Program`."""
    reads = sorted({number for op, number, _ in steps if op in READERS})
    slots = {number: slot for slot, number in enumerate(reads)}
    code = [(_CODES[op], slots[n] if op in READERS else n, value) for op, n, value in steps]
    listing = np.array([len(code), outputs, SIGNATURES[steps[0].op][0] == "number"], np.int32)
    room = len(reads) + outputs + len(code)
    return assemble(reads, room, listing, np.array(code, Instruction.dtype))


def result(program: Program, inputs: ArrayLike) -> float:
    """A formula's value for all its `inputs`, or the place of a behaviour's press, or `FAILURE`."""
    player = pack([program])
    values, [reads] = player.allocate_values(), player.words(0)
    values[:reads] = np.asarray(inputs)[player.data[CONTROLLER_SIZE:].view(np.int32)[:reads]]
    _consider(player.think_address(), player.data, values)
    return float(values[reads + program.outputs])


@entry
def _consider(think: Address, controller: Array, values: Array) -> None:
    consider(think, address(controller), address(values))
