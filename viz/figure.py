"""A network's diagram, as shapes that any format can draw."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..genomes.network import Link
from . import parts
from .layout import Layout
from .shapes import Box, Label, Shape, disc
from .style import shortened, sign
from .summary import describe, node_name, sizes

_MARGIN, _HEADER, _FOOTER = 28, 92, 92
_LINKS_IN_DETAILS = 8
_MOST_DRAWN = 1000  # More links would hide the nodes.


@dataclass(frozen=True)
class Part:
    """Shapes that belong together, and what a reader learns by pointing at them."""

    shapes: list[Shape]
    details: str = ""
    node: int | None = None
    link: Link | None = None


class Figure:
    """The parts of a diagram from back to front. `origin` is where the layout starts in `size`."""

    def __init__(self, layout: Layout, title: str) -> None:
        self.layout, self.title = layout, title or "Network"
        self.origin = (_MARGIN, _HEADER)
        self.size = (layout.width + 2 * _MARGIN, layout.height + _HEADER + _FOOTER)
        self.nodes = {node.id: node for node in layout.network.nodes}
        self.links = parts.weighed_links(layout)
        self._touching: dict[int, list[Link]] = defaultdict(list)
        for link, _ in reversed(self.links):
            for node in {link.source, link.target}:
                self._touching[node].append(link)
        self.parts = [
            Part([*self._captions(), *parts.input_shapes(layout), *self._read_cells()]),
            *(self._link(link, size) for link, size in parts.weighed_links(layout, _MOST_DRAWN)),
            Part([*parts.player_marks(layout), *parts.extra_labels(layout)]),
            *map(self._node, layout.places),
        ]

    @property
    def summary(self) -> str:
        return describe(self.layout.network, self.layout.inputs, self.layout.outputs)

    def name(self, node: int) -> str:
        return node_name(node, self.layout.inputs, self.layout.outputs)

    def _captions(self) -> Iterator[Shape]:
        layout = self.layout
        yield Label(shortened(self.title, 20, layout.width), (0, 34 - _HEADER), 20)
        line, shown = sizes(layout.network), {grid.layer for grid in layout.grids}
        if len(self.links) > _MOST_DRAWN:
            line += f". The strongest {_MOST_DRAWN:,} are drawn"
        if unread := [name for at, name in enumerate(layout.inputs.layers) if at not in shown]:
            line += f". Layers not read: {', '.join(unread)}"
        yield Label(shortened(line, 12, layout.width), (0, 60 - _HEADER), 12, "muted")

        y = layout.height + 36
        yield from parts.link_key(0, y)
        yield Label("Thicker links are stronger.", (436, y), 11, "muted")
        y += 28
        yield disc((13, y), 11, "muted", 1.2)
        yield Label("0.5", (13, y), 9, "ink", "middle")
        yield Label("node and its bias", (32, y), 11, "muted")
        yield disc((151, y), 4, "ink")
        yield Label("input that is read", (170, y), 11, "muted")
        if parts.player_marks(layout):
            yield Box((293, y), 16, 16, "player", 4, 2)
            yield Label("the player", (312, y), 11, "muted")

    def _read_cells(self) -> Iterator[Shape]:
        layout = self.layout
        grids = {grid.layer: grid for grid in layout.grids}
        for index in layout.network.read_inputs:
            if index < layout.inputs.cells:
                layer, row, column = layout.inputs.cell(index)
                yield parts.cell_box(layout, grids[layer], row, column, "line")

    def _link(self, link: Link, size: float) -> Part:
        # In a crowd the weak links step back, so that the strong ones can be followed.
        crowd = min(len(self.links) / 200, 1)
        width = 0.8 + (2.4 - crowd) * size
        strength = 0.5 - 0.3 * crowd + (0.4 + 0.2 * crowd) * size ** (1 + crowd)
        arrow = parts.link_arrow(self.layout, link, width, strength, head=5 + 1.8 * width)
        return Part([arrow], self._link_details(link), link=link)

    def _link_details(self, link: Link) -> str:
        delay = ", from the last decision" if self.layout.network.is_recurrent(link) else ""
        return f"{self.name(link.source)} → {self.name(link.target)}: {link.weight:+.2f}{delay}"

    def _node(self, node: int) -> Part:
        layout, links = self.layout, self._touching[node]
        place, radius = layout.places[node], layout.radius_of(node)
        details, shapes = [self.name(node)], list[Shape]()
        if node < 0:
            shapes.append(disc(place, radius, "ink" if links else "line"))
        else:
            if node < len(layout.outputs):
                shapes += parts.button(layout, node, "cell", "ink")
            bias = 0.0
            if neuron := self.nodes.get(node):
                bias = neuron.bias
                response = f", response {neuron.response:.2f}" if neuron.response != 1 else ""
                details.append(
                    f"{neuron.activation} of the {neuron.aggregation}, bias {bias:+.2f}{response}"
                )
            shapes += [
                disc(place, radius, "paper"),
                disc(place, radius, sign(bias), strength=min(abs(bias) / 5, 0.4)),
                disc(place, radius, "muted", 1.2),
            ]
            if radius >= 10:
                text = f"{bias:z.1f}" if abs(bias) < 9.95 else f"{bias:.2g}"
                shapes.append(Label(text, place, 10, "ink", "middle"))
        details += map(self._link_details, links[:_LINKS_IN_DETAILS])
        if rest := links[_LINKS_IN_DETAILS:]:
            details.append(f"and {len(rest)} more")
        return Part(shapes, "\n".join(details), node=node)
