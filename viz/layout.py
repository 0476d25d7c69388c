"""Where each part of a network goes. The diagrams and the overlay share it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..games import InputError, Inputs
from ..genomes.network import Network
from .layers import heights, hidden_columns
from .style import Point, text_width

LABEL_SIZE = 12
_CAPTION, _GRID_GAP, _ROW = 20, 12, 24  # Heights in the inputs' column.
_ALL_EXTRAS = 16  # With more extras than this, only those that are read are listed.
_LARGEST_CELL, _LARGEST_SIDE = 24, 2400


@dataclass(frozen=True)
class Grid:
    """One layer of the inputs, by its top left corner."""

    layer: int
    x: float
    y: float


def check_fit(network: Network, inputs: Inputs, outputs: Sequence[str]) -> None:
    if (network.inputs, network.outputs) != (len(inputs), len(outputs)):
        raise InputError(
            f"the network has {network.inputs} inputs and {network.outputs} outputs, but the game "
            f"has {len(inputs)} and {len(outputs)}. Use the game and settings that it was made for."
        )


class Layout:
    """Inputs on the left, hidden nodes in columns and outputs on the right, without dead parts.

    It fills `size`, or else takes the room that the network needs.
    """

    def __init__(
        self, network: Network, inputs: Inputs, outputs: Sequence[str], size: Point | None = None
    ) -> None:
        check_fit(network, inputs, outputs)
        self.network = network = network.pruned()
        self.inputs, self.outputs = inputs, outputs
        self.places: dict[int, Point] = {}
        """The centre of each node, listed extra and read cell, by its id in the network."""

        read = network.read_inputs
        layers = sorted({inputs.cell(index)[0] for index in read if index < inputs.cells})
        layers = layers or list(range(len(inputs.layers)))[:1]
        few = len(inputs.extras) <= _ALL_EXTRAS
        listed = range(len(inputs)) if few else read
        self.extras = [index for index in listed if index >= inputs.cells]
        columns = hidden_columns(network, max(10, math.isqrt(3 * len(network.nodes))))
        tallest = max(map(len, columns), default=1)

        names = (text_width(name[:80], LABEL_SIZE) for name in outputs)
        self.button_width = min(max(names), 70 if size else 200) + 30
        """The room for an output's name, to the right of its node."""
        # Only a diagram writes biases in its nodes, so only they need to be large.
        hidden_radius, output_radius = (8, 11) if size else (14, 14)
        side = math.ceil(math.sqrt(len(layers) / 3))
        room = min(300 * side, 720) if layers else 160
        if size is None:
            tall = 150 * math.ceil(len(layers) / max(side, 1)) + 160 + _ROW * len(self.extras)
            height = max(tall, 46 * tallest, 46 * len(outputs), 320 + 4 * len(network.nodes))
            width = room + 80 * max(len(columns), 3) + 200 + self.button_width
            size = (min(width, _LARGEST_SIDE), min(height, _LARGEST_SIDE))
        else:
            room = size[0] * (0.44 if layers else 0.25)
        self.width, self.height = size

        self.grids: list[Grid] = []
        self.cell = 0.0
        self.row = min(_ROW, self.height * (0.4 if layers else 1) / max(len(self.extras), 1))
        """The height of an extra."""
        self.inputs_width = room
        self._place_inputs(layers)

        pitch = min(72, self.height / len(outputs))
        self.output_radius = min(output_radius, 0.42 * pitch)
        right = self.width - self.button_width
        for node in range(len(outputs)):
            self.places[node] = (right, self.height / 2 + pitch * (node - (len(outputs) - 1) / 2))

        step = (right - self.output_radius - self.inputs_width) / (len(columns) + 1)
        self.radius = max(2.0, min(hidden_radius, 0.3 * step + 1, 0.32 * self.height / tallest))
        """Of a hidden node."""
        fixed = {node: y for node, (_, y) in self.places.items()}
        span = (2.5 * self.radius, self.height - self.radius)  # A loop needs room above its node.
        ys = heights(network, columns, fixed, span, 3.2 * self.radius)
        for number, column in enumerate(columns, 1):
            self.places |= {node: (self.inputs_width + step * number, ys[node]) for node in column}

    def _place_inputs(self, layers: list[int]) -> None:
        inputs, y = self.inputs, (self.height - self.row * len(self.extras)) / 2
        if layers:
            self.cell, across = max(self._cell_size(len(layers), n + 1) for n in range(len(layers)))
            across = -across
            wide = self.cell * inputs.columns + _GRID_GAP
            tall = self.cell * inputs.rows + _CAPTION + _GRID_GAP
            half = math.ceil(len(layers) / across) * tall / 2
            for number, layer in enumerate(layers):
                down, along = divmod(number, across)
                self.grids.append(Grid(layer, along * wide, int(y - half + down * tall) + _CAPTION))
            names = (text_width(inputs.name(index)[:80], LABEL_SIZE) for index in self.extras)
            named = min(max(names, default=0) + 20, self.inputs_width)
            self.inputs_width, y = max(across * wide - _GRID_GAP, named, 100), y + half
        for number, index in enumerate(self.extras):
            self.places[-1 - index] = (self.inputs_width - 6, y + self.row * (number + 0.5))
        grids = {grid.layer: grid for grid in self.grids}
        for index in self.network.read_inputs:
            if index < inputs.cells:
                layer, row, column = inputs.cell(index)
                self.places[-1 - index] = self.centre(grids[layer], row, column)

    def _cell_size(self, count: int, across: int) -> tuple[float, int]:
        """The cell size with `across` grids side by side, and a tie-breaker that favours fewer."""
        wide = (self.inputs_width + _GRID_GAP) / across - _GRID_GAP
        tall = (self.height - self.row * len(self.extras)) / math.ceil(count / across)
        tall -= _CAPTION + _GRID_GAP
        size = min(_LARGEST_CELL, wide / self.inputs.columns, tall / self.inputs.rows)
        return int(size) if size >= 3 else max(size, 0.1), -across  # Whole pixels stay sharp.

    def centre(self, grid: Grid, row: int, column: int) -> Point:
        return grid.x + self.cell * (column + 0.5), grid.y + self.cell * (row + 0.5)

    def radius_of(self, node: int) -> float:
        if node >= 0:
            return self.output_radius if node < len(self.outputs) else self.radius
        return min(6, 0.4 * self.row) if -1 - node >= self.inputs.cells else max(2, 0.2 * self.cell)
