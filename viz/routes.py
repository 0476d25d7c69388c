"""The curves that links take between the places of a layout."""

import numpy as np
from pygame import Vector2

from ..games.memory import Array
from ..genomes.network import Link
from .layout import Layout
from .style import Point

type Bezier = tuple[Point, Point, Point, Point]

_T = np.linspace(0, 1, 33)[:, None]
_BASIS = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
_DETOURS = (0, -1, 1, -2, 2, -3, 3, -4, 4)  # In radii of a node, the least first.
_MOST_OBSTACLES = 120  # Among more nodes than this there is no clear way to find.


def trace(curve: Bezier) -> Array:
    """Points along a curve, as complex numbers."""
    return _BASIS @ np.array(curve) @ (1, 1j)


def route(layout: Layout, link: Link) -> Bezier:
    """From the source's centre to the target's rim. A link that goes back arches upward."""
    start, end = (x0, y0), (x1, y1) = layout.places[link.source], layout.places[link.target]
    radius = layout.radius_of(link.target)
    if x1 > x0:
        reach = 0.45 * (x1 - x0)
        # It runs level until it is clear of the inputs, and fans out round the target's rim.
        first = (max(x0 + reach, layout.inputs_width), y0)
        second = (max(x1 - reach, layout.inputs_width), y1 + 0.3 * (y0 - y1))
        _, first, second, _ = _round_nodes(layout, link, (start, first, second, end))
    elif link.source == link.target:
        first, second = (x0 + 2.4 * radius, y0 - 3 * radius), (x0 - 2.4 * radius, y0 - 3 * radius)
    elif x1 == x0:
        bulge = 2 * radius + 0.12 * abs(y1 - y0)
        first, second = (x0 - bulge, y0), (x1 - bulge, y1)
    else:
        lift, third = 2 * radius + 0.15 * (x0 - x1), (x0 - x1) / 3
        first, second = (x0 - third, max(y0 - lift, 0)), (x1 + third, max(y1 - lift, 0))
    x, y = Vector2(end).move_towards(second, radius)
    return start, first, second, (x, y)


def _round_nodes(layout: Layout, link: Link, curve: Bezier) -> Bezier:
    """Bend a link as little as keeps it off other nodes, where it would seem to end."""
    if len(layout.network.nodes) > _MOST_OBSTACLES:
        return curve
    others = [
        complex(*place)
        for node, place in layout.places.items()
        if node >= len(layout.outputs) and node not in (link.source, link.target)
    ]
    start, (x1, y1), (x2, y2), end = curve
    bends = (detour * layout.radius for detour in _DETOURS)
    curves: list[Bezier] = [(start, (x1, y1 + by), (x2, y2 + by), end) for by in bends]
    distances = np.abs(np.array([trace(each) for each in curves])[:, :, None] - others)
    touched = (distances.min(axis=1) < layout.radius + 4).sum(axis=1)
    return curves[int(touched.argmin())]
