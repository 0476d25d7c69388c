"""The shapes of a laid-out network that the diagram and the overlay have in common."""

from collections.abc import Iterator

import numpy as np

from ..genomes.network import Link
from .layout import LABEL_SIZE, Grid, Layout
from .routes import route
from .shapes import Arrow, Box, Label, Shape
from .style import shortened, sign

_MOST_CELLS = 20_000  # Grids with more cells in all are drawn as plain sheets.


def cell_box(layout: Layout, grid: Grid, row: int, column: int, colour: str = "cell") -> Box:
    side = layout.cell - (layout.cell >= 5)
    return Box(layout.centre(grid, row, column), side, side, colour, side / 8)


def input_shapes(layout: Layout) -> Iterator[Shape]:
    """The empty grids, and their names."""
    inputs = layout.inputs
    width, height = layout.cell * inputs.columns, layout.cell * inputs.rows
    for grid in layout.grids:
        name = shortened(inputs.layers[grid.layer], LABEL_SIZE, max(width, 40))
        yield Label(name, (grid.x, grid.y - 10), LABEL_SIZE, "muted")
        if layout.cell >= 5 and len(layout.grids) * inputs.rows * inputs.columns <= _MOST_CELLS:
            for row, column in np.ndindex(inputs.rows, inputs.columns):
                yield cell_box(layout, grid, row, column)
        else:
            yield Box((grid.x + width / 2, grid.y + height / 2), width, height, "cell")


def extra_labels(layout: Layout) -> Iterator[Shape]:
    """Draw these after the links, which may cross them."""
    inputs, size = layout.inputs, min(LABEL_SIZE, int(layout.row))
    for index in layout.extras if size >= 7 else ():
        x, y = layout.places[-1 - index]
        yield Label(shortened(inputs.name(index), size, x - 12), (x - 12, y), size, "muted", "end")


def player_marks(layout: Layout) -> list[Box]:
    if layout.inputs.centre is None:
        return []
    side, centre = layout.cell + 2, layout.inputs.centre
    return [
        Box(layout.centre(grid, *centre), side, side, "player", side / 4, min(2, side / 4))
        for grid in layout.grids
    ]


def button(layout: Layout, output: int, fill: str, ink: str) -> list[Shape]:
    """An output's name, on a pill that starts under its node."""
    (x, y), radius, room = layout.places[output], layout.output_radius, layout.button_width
    size = max(1, min(LABEL_SIZE, int(2 * radius)))
    name = shortened(layout.outputs[output], size, room - 26)
    return [
        Box((x + (room - radius) / 2, y), room + radius, 2 * radius, fill, radius),
        Label(name, (x + radius + 5, y), size, ink),
    ]


def weighed_links(layout: Layout, most: int = 0) -> list[tuple[Link, float]]:
    """The links or the `most` strongest, weakest first, each with its size from 0 to 1."""
    links = sorted(layout.network.links, key=lambda link: abs(link.weight))[-most:]
    # One huge weight must not make all the others look alike.
    strong = (abs(links[len(links) * 9 // 10].weight) if links else 0) or 1
    return [(link, min(abs(link.weight) / strong, 1)) for link in links]


def link_arrow(layout: Layout, link: Link, width: float, strength: float, head: float = 0) -> Arrow:
    dashed = layout.network.is_recurrent(link)
    return Arrow(route(layout, link), sign(link.weight), width, strength, dashed, head)


def link_key(x: float, y: float) -> Iterator[Shape]:
    """A row that explains the links. It is 400 pixels wide."""
    for left, text, colour in (
        (x, "positive weight", "positive"),
        (x + 138, "negative weight", "negative"),
        (x + 280, "from last decision", "muted"),
    ):
        line = ((left, y), (left + 8, y), (left + 16, y), (left + 26, y))
        yield Arrow(line, colour, 2, dashed=colour == "muted")
        yield Label(text, (left + 32, y), 11, "muted")
