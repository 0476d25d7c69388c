"""The path table: the first move of a shortest route between each two open cells, or *stops*.

It starts blank, and takes memory only where it is written. A move is searched for when a sprite
first asks for it. Every search writes the same value to a given byte, so threads need no lock.
"""

import numpy as np

from ..arena import arena
from ..compiling import kernel
from ..memory import Array, rows
from .layout import DOWN, LEFT, NIL, RIGHT, UP, Rules

_MOVES = UP, DOWN, LEFT, RIGHT  # In the order in which GVGAI tries them.
_KNOWN = 8  # Added to each move in the table, where 0 is one that has not been searched for.


def path_table(blocked: Array, sideways_only: bool) -> dict[str, Array | int]:
    """The fields of `Rules` for a level whose `blocked` cells are [height, width]."""
    stops = np.where(blocked, -1, np.cumsum(~blocked).reshape(blocked.shape) - 1)
    around = np.pad(stops, 1, constant_values=-1)
    beside = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    neighbours = np.stack([each[~blocked] for each in beside], axis=1)
    if sideways_only:
        neighbours[:, :2] = -1
    count = len(neighbours)
    routes = arena(max(count * count, 1), np.int8)
    return {"stops": stops, "neighbours": neighbours, "routes": routes, "stop_count": count}


@kernel
def _search(rules: Rules, start: int, goal: int) -> None:
    """Fill in the moves from `start`, as far as `goal` and then for as many stops again.

    Going on makes all the searches from one stop cost only a few times as much as the longest.
    The heap's exact order breaks ties as GVGAI does; a queue's won't.
    """
    count = rules.stop_count
    routes, row = rows(rules.routes), start * count
    heap, depths = np.empty(count, np.int32), np.empty(count, np.int32)
    for stop in range(count):
        depths[stop] = -1
    routes[row + start] = _KNOWN + NIL
    heap[0], depths[start], size, spare = start, 0, 1, 1
    while size and spare:
        spare += 1 if depths[goal] < 0 else -1
        stop = heap[0]
        size -= 1
        last, hole = heap[size], 0
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            if child + 1 < size and depths[heap[child + 1]] < depths[heap[child]]:
                child += 1
            if depths[last] <= depths[heap[child]]:
                break
            heap[hole], hole = heap[child], child
        heap[hole] = last
        for side in range(len(_MOVES)):
            other = rows(rules.neighbours)[len(_MOVES) * stop + side]
            if other >= 0 and depths[other] < 0:
                routes[row + other] = _KNOWN + _MOVES[side] if stop == start else routes[row + stop]
                # No entry is deeper than a new one, so it never has to move up.
                heap[size], depths[other] = other, depths[stop] + 1
                size += 1
    if size == 0:
        for stop in range(count):
            if depths[stop] < 0:
                routes[row + stop] = _KNOWN + NIL


@kernel
def _stop(rules: Rules, x: int, y: int) -> int:
    per_pixel = 1.0 / rules.block  # Its rounding decides the cell of some points on grid lines.
    column, row = int(x * per_pixel), int(y * per_pixel)
    inside = 0 <= column < rules.width and 0 <= row < rules.height
    return rows(rules.stops)[row * rules.width + column] if inside else -1


@kernel
def path_direction(rules: Rules, x: int, y: int, to_x: int, to_y: int) -> int:
    """The first move from one position to another, or `NIL` if there is none."""
    start, goal = _stop(rules, x, y), _stop(rules, to_x, to_y)
    if start < 0 or goal < 0:
        return NIL
    routes, place = rows(rules.routes), start * rules.stop_count + goal
    if routes[place] == 0:
        _search(rules, start, goal)
    return routes[place] - _KNOWN
