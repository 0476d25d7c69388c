"""A mutation that changes play only shortly before it went wrong.

Late in a level, almost any random change also alters the start, and the child never gets as far as
its mother. Mending reads a tape of her episode, picks a late decision, and adds a ReLU node that is
silent at the earlier ones. The node overrules an output or two. The rest is ordinary selection.
"""

import math

from ...games.chance import below, uniform
from ...games.compiling import inlined, kernel
from ...games.memory import Array, f32
from ...genomes.genes import BIAS, FIRST_HIDDEN, FIRST_OUTPUT, link_key
from .child import Breeder, find, genes_of, insert, some_input

RECENT = 22  # Decisions from the end, among which the mistake is usually sought.
MOST_CLUES = 8  # Links into the new node.
CANDIDATES = 4  # Inputs compared for each of those links.
CLEAR_DIFFERENCE = 0.2


@inlined
def has_room_to_mend(breeder: Breeder) -> bool:
    return breeder.length + MOST_CLUES + 3 <= breeder.room  # With a bias and two outputs.


@kernel
def mend(breeder: Breeder, tape: Array, sums: Array) -> None:
    """Mend the child, a copy of the genome that played `tape`. `sums` is scratch."""
    # Sometimes the mistake was a wrong turn, long before the end.
    reach = RECENT if uniform(breeder) > 0.1 else 5 * RECENT
    now = len(tape) - 1 - below(breeder, min(len(tape), reach))
    node = (FIRST_HIDDEN + below(breeder, FIRST_HIDDEN)) | 1
    _recognise(breeder, node, tape, now, sums[: max(now - 2, 0)])
    inputs = tape.shape[1] - breeder.outputs
    for _ in range(1 + below(breeder, 2)):
        output = below(breeder, breeder.outputs)
        against = -1 if tape[now, inputs + output] > 0 else 1
        insert(breeder, node, FIRST_OUTPUT + output, against * (2 + 10 * uniform(breeder)))


@kernel
def _recognise(breeder: Breeder, node: int, tape: Array, now: int, sums: Array) -> None:
    """Wire `node` to sum to 1 at decision `now`, and to 0 or less at the first `len(sums)`."""
    for earlier in range(len(sums)):
        sums[earlier] = 1
    bias, confused = 1.0, 0
    for _ in range(MOST_CLUES):
        while confused < len(sums) and sums[confused] <= 1e-6:
            confused += 1
        if confused == len(sums):
            break
        clue = _best_clue(breeder, node, tape, now, confused, sums)
        if clue < 0:
            confused += 1
            continue
        weight = f32(1) / (tape[now, clue] - tape[confused, clue])
        for earlier in range(len(sums)):
            sums[earlier] += weight * (tape[earlier, clue] - tape[now, clue])
        bias -= weight * tape[now, clue]
        insert(breeder, clue, node, float(weight))
        confused = 0
    insert(breeder, BIAS, node, bias)


@kernel
def _best_clue(
    breeder: Breeder, node: int, tape: Array, now: int, confused: int, sums: Array
) -> int:
    """Of a few inputs that tell `now` from `confused`, the one that leaves fewest false alarms."""
    best, fewest, compared = -1, len(sums) + 1, 0
    for _ in range(25 * CANDIDATES):
        clue = some_input(breeder)
        if clue == BIAS or compared == CANDIDATES:
            break
        difference = tape[now, clue] - tape[confused, clue]
        usable = CLEAR_DIFFERENCE <= abs(difference) < math.inf  # A user's game may show NaN.
        if not usable or _has_link(breeder, clue, node):
            continue
        alarms, weight = 0, f32(1) / difference
        for earlier in range(len(sums)):
            alarms += sums[earlier] + weight * (tape[earlier, clue] - tape[now, clue]) > 1e-6
        if alarms < fewest:
            best, fewest = clue, alarms
        compared += 1
    return best


@kernel
def _has_link(breeder: Breeder, source: int, target: int) -> bool:
    key = link_key(source, target)
    place = find(breeder, key)
    return place < breeder.length and genes_of(breeder)[place].key == key
