"""The path table: the first move of a shortest route between each two open cells, or *stops*."""

import numpy as np

from ..compiling import entry, kernel
from ..memory import Array, rows
from .layout import DOWN, LEFT, NIL, RIGHT, UP, Rules


def path_table(blocked: Array, sideways_only: bool) -> tuple[Array, Array]:
    """`Rules.stops` and `Rules.routes` for a level whose `blocked` cells are [height, width]."""
    stops = np.where(blocked, -1, np.cumsum(~blocked).reshape(blocked.shape) - 1)
    around = np.pad(stops, 1, constant_values=-1)
    beside = {LEFT: around[1:-1, :-2], RIGHT: around[1:-1, 2:]}
    if not sideways_only:
        beside = {UP: around[:-2, 1:-1], DOWN: around[2:, 1:-1]} | beside
    neighbours = np.stack([each[~blocked] for each in beside.values()], axis=1)
    routes = np.zeros((len(neighbours), len(neighbours)), np.int8)
    heap, depths = np.empty((2, len(neighbours)), np.int64)
    _search(neighbours, np.array(list(beside)), routes, heap, depths)
    return stops, routes


@entry
def _search(neighbours: Array, moves: Array, routes: Array, heap: Array, depths: Array) -> None:
    """Search from every stop. The heap's exact order breaks ties as GVGAI does; a queue's won't."""
    for start in range(len(routes)):
        heap[0], depths[start], size = start, 0, 1
        while size:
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
            for side in range(len(moves)):
                other = neighbours[stop, side]
                if other >= 0 and other != start and routes[start, other] == NIL:
                    routes[start, other] = moves[side] if stop == start else routes[start, stop]
                    # No entry is deeper than a new one, so it never has to move up.
                    heap[size], depths[other] = other, depths[stop] + 1
                    size += 1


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
    return rows(rules.routes)[start * rules.stop_count + goal] if min(start, goal) >= 0 else NIL
