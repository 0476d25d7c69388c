"""Networks in which every input feeds every node. Their kernel is a few times faster for that.

It adds the same terms in the same order as `wiring` does, so the two agree to the last bit.
"""

from collections.abc import Sequence
from typing import override

import numpy as np

from ..games.compiling import inlined
from ..games.memory import Address, Array, Int32, Struct, array_at, at, u64
from .controllers import CONTROLLER_SIZE, Controller, Controllers, assemble
from .network import Network
from .neurons import ACTIVATIONS, Activation, activate

type Activations = tuple[Activation, Activation]
"""Of the hidden nodes, and of the outputs."""


class Shape(Struct):
    """Follows a controller's input numbers. Then come the weights of each layer.

    A layer has a row for each source, a row for each of its own nodes if it is recurrent, and a row
    of biases.
    """

    hidden: Int32
    outputs: Int32
    recurrent: Int32
    activation: Int32  # Of the hidden nodes.
    last_activation: Int32


SHAPE_SIZE = Shape.size


def think(controller: Address, values: Address) -> None:
    reads = at(Controller, controller).reads
    shape_at = controller + CONTROLLER_SIZE + 4 * reads
    shape, weights = at(Shape, shape_at), shape_at + SHAPE_SIZE
    sources = array_at(np.float32, values, reads)
    outputs = array_at(np.float32, values + 4 * reads, shape.outputs)
    hidden = array_at(np.float32, values + 4 * (reads + shape.outputs), shape.hidden)
    scratch = values + 4 * (reads + shape.outputs + shape.hidden)
    if shape.hidden:
        weights = _update(hidden, sources, weights, scratch, shape.recurrent, shape.activation)
        sources = hidden
    _update(outputs, sources, weights, scratch, 0, shape.last_activation)


@inlined
def _update(
    nodes: Array, sources: Array, start: Address, scratch: Address, recurrent: int, activation: int
) -> Address:
    """Update one layer with the weights at `start`. Returns where they end."""
    width, rows = len(nodes), len(sources) + recurrent * len(nodes)
    weights = array_at(np.float32, start, (rows + 1) * width)
    totals = array_at(np.float32, scratch, width)
    totals[:] = 0
    for source in range(len(sources)):
        signal = sources[u64(source)]
        if signal:  # Most cells of a grid are empty.
            for node in range(width):
                totals[u64(node)] += weights[u64(source * width + node)] * signal
    for node in range(width):
        total = totals[u64(node)]
        for other in range(recurrent * width):
            total += weights[u64((len(sources) + other) * width + node)] * nodes[u64(other)]
        nodes[u64(node)] = activate(activation, float(weights[u64(rows * width + node)] + total))
    return start + 4 * len(weights)


class DenseNetworks(Controllers):
    think = staticmethod(think)

    @override
    def genome(self, index: int, inputs: int) -> Network:
        packed = self.packed(index)
        shape_at = CONTROLLER_SIZE + 4 * int(Controller.view(packed).reads)
        width, outputs, recurrent, *activations = Shape.view(packed, shape_at).tolist()  # pyright: ignore[reportAttributeAccessIssue]
        reads = (-1 - packed[CONTROLLER_SIZE:shape_at].view(np.int32)).tolist()
        hidden, weights = [*range(outputs, outputs + width)], packed[shape_at + SHAPE_SIZE :]
        layers = (
            (hidden, reads + hidden * recurrent, ACTIVATIONS[activations[0]]),
            (range(outputs), hidden or reads, ACTIVATIONS[activations[1]]),
        )
        nodes, links = [], []
        for targets, sources, name in layers:
            own, weights = np.split(weights, [4 * len(targets) * (len(sources) + 1)])
            columns = own.view(np.float32).reshape(len(sources) + 1, len(targets)).T.tolist()
            for target, (*column, bias) in zip(targets, columns, strict=True):
                nodes.append({"id": target, "activation": name, "bias": bias})
                pairs = zip(sources, column, strict=True)
                links += [{"source": at, "target": target, "weight": by} for at, by in pairs]
        parts = {"inputs": inputs, "outputs": outputs, "nodes": nodes, "links": links}
        return Network.model_validate(parts)


def count_weights(reads: int, hidden: int, outputs: int, recurrent: bool) -> int:
    return (reads + hidden * recurrent + 1) * hidden + ((hidden or reads) + 1) * outputs


def blank(
    reads: Sequence[int], hidden: int, outputs: int, recurrent: bool, activations: Activations
) -> DenseNetworks:
    """One network whose weights, which come last, are all 0."""
    shape = np.array([hidden, outputs, recurrent, *map(ACTIVATIONS.index, activations)], np.int32)
    weights = np.zeros(count_weights(len(reads), hidden, outputs, recurrent), np.float32)
    room = len(reads) + outputs + hidden + max(hidden, outputs)
    return DenseNetworks.join([assemble(reads, room, shape, weights)])
