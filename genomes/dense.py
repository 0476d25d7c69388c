"""Networks in which each layer feeds all of the next. Their kernel is faster for that.

It adds the same terms in the same order as `wiring` does, so the two agree to the last bit.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, override

import numpy as np

from ..games.compiling import inlined, kernel
from ..games.memory import Address, Array, Int32, Struct, address, array_at, at, u64
from .controllers import CONTROLLER_SIZE, Controller, Controllers, assemble
from .network import Network
from .neurons import ACTIVATIONS, Activation, activate

type Activations = tuple[Activation, Activation]
"""Of the hidden nodes, and of the outputs."""


class Shape(NamedTuple):
    reads: int
    hidden: int
    """The nodes in each hidden layer."""
    outputs: int
    layers: int = 1
    """How many hidden layers there are, unless they have no nodes."""
    recurrent: bool = False

    @property
    def matrices(self) -> list[tuple[int, int]]:
        """The rows and columns of each layer's weights.

        There is a row for each source, one for each of the layer's own nodes if it is recurrent,
        and a row of biases.
        """
        widths = [self.reads, *[self.hidden] * (self.layers if self.hidden else 0)]
        inner = [(sources + self.recurrent * own + 1, own) for sources, own in pairwise(widths)]
        return [*inner, (widths[-1] + 1, self.outputs)]

    @property
    def weights(self) -> int:
        return sum(rows * columns for rows, columns in self.matrices)

    def split(self, weights: Array) -> list[Array]:
        """The `matrices` of a vector of weights, with no copying."""
        ends = np.cumsum([rows * columns for rows, columns in self.matrices])
        return [*map(np.reshape, np.split(weights, ends[:-1]), self.matrices, strict=True)]


class _Head(Struct):
    """Follows a controller's input numbers. Then come the `Shape.matrices`."""

    hidden: Int32
    outputs: Int32
    layers: Int32
    recurrent: Int32
    activation: Int32  # Of the hidden nodes.
    last_activation: Int32


_HEAD_SIZE = _Head.size


def think(controller: Address, values: Address) -> None:
    """The values are the inputs, the outputs, each hidden layer, and then scratch."""
    reads = at(Controller, controller).reads
    head = at(_Head, controller + CONTROLLER_SIZE + 4 * reads)
    weights, sources = address(head) + _HEAD_SIZE, array_at(np.float32, values, reads)
    first = values + 4 * (reads + head.outputs)
    scratch = first + 4 * head.layers * head.hidden
    for layer in range(head.layers):
        nodes = array_at(np.float32, first + 4 * layer * head.hidden, head.hidden)
        weights = _update(nodes, sources, weights, scratch, head.recurrent, head.activation)
        sources = nodes
    outputs = array_at(np.float32, values + 4 * reads, head.outputs)
    _update(outputs, sources, weights, scratch, 0, head.last_activation)


@inlined
def _update(
    nodes: Array, sources: Array, start: Address, scratch: Address, recurrent: int, activation: int
) -> Address:
    """Update one layer with the weights at `start`. Returns where they end."""
    width = len(nodes)
    totals, spare = array_at(np.float32, scratch, width), scratch + 4 * width
    totals[:] = 0
    start = add_rows(totals, sources, start, spare)
    others = recurrent * width
    weights = array_at(np.float32, start, (others + 1) * width)
    for node in range(width):
        total = totals[u64(node)]
        for other in range(others):  # The earlier nodes already have their new values.
            total += weights[u64(other * width + node)] * nodes[u64(other)]
        nodes[u64(node)] = activate(activation, float(weights[u64(others * width + node)] + total))
    return start + 4 * len(weights)


@kernel
def add_rows(totals: Array, signals: Array, matrix: Address, spare: Address) -> Address:
    """Add each signal times its row of `matrix`, in order. Returns where the matrix ends."""
    width, live = len(totals), nonzero(signals, spare)
    weights = array_at(np.float32, matrix, len(signals) * width)
    fours = len(live) // 4 * 4
    for place in range(0, fours, 4):  # Four at once, so that the totals are stored less often.
        a, b, c, d = live[place], live[place + 1], live[place + 2], live[place + 3]
        by_a, by_b, by_c, by_d = signals[a], signals[b], signals[c], signals[d]
        a, b, c, d = u64(a * width), u64(b * width), u64(c * width), u64(d * width)
        for node in range(u64(width)):
            total = totals[node] + weights[a + node] * by_a + weights[b + node] * by_b
            totals[node] = total + weights[c + node] * by_c + weights[d + node] * by_d
    for source in live[fours:]:
        add_scaled(totals, signals[source], weights[source * width :])
    return matrix + 4 * len(weights)


@inlined
def add_scaled(totals: Array, factor: Any, terms: Array) -> None:
    for place in range(u64(min(len(totals), len(terms)))):
        totals[place] += terms[place] * factor


@inlined
def nonzero(signals: Array, spare: Address) -> Array:
    """The places of the signals that are not 0, written at `spare`. Most cells of a grid are 0."""
    places, count = array_at(np.uint32, spare, len(signals)), 0
    for place in range(u64(len(signals))):  # With no branch, which could not be predicted.
        places[u64(count)] = place
        count += signals[place] != 0
    return places[:count]


class DenseNetworks(Controllers):
    think = staticmethod(think)

    @override
    def genome(self, index: int, inputs: int) -> Network:
        packed = self.packed(index)
        head_at = CONTROLLER_SIZE + 4 * int(Controller.view(packed).reads)
        width, outputs, depth, recurrent, inner, last = _Head.view(packed, head_at).tolist()  # pyright: ignore[reportAttributeAccessIssue]
        sources = (-1 - packed[CONTROLLER_SIZE:head_at].view(np.int32)).tolist()
        weights, nodes, links = packed[head_at + _HEAD_SIZE :].view(np.float32), [], []
        for layer in range(depth + 1):
            if layer < depth:
                targets, name = (
                    [*range(outputs + layer * width, outputs + (layer + 1) * width)],
                    inner,
                )
                sources += targets * recurrent
            else:
                targets, name = [*range(outputs)], last
            own, weights = np.split(weights, [len(targets) * (len(sources) + 1)])
            columns = own.reshape(len(sources) + 1, len(targets)).T.tolist()
            for target, (*column, bias) in zip(targets, columns, strict=True):
                nodes.append({"id": target, "activation": ACTIVATIONS[name], "bias": bias})
                pairs = zip(sources, column, strict=True)
                links += [{"source": at, "target": target, "weight": by} for at, by in pairs]
            sources = targets
        parts = {"inputs": inputs, "outputs": outputs, "nodes": nodes, "links": links}
        return Network.model_validate(parts)


def blank(reads: Sequence[int], shape: Shape, activations: Activations) -> DenseNetworks:
    """One network that reads these inputs, and whose weights, which come last, are all 0."""
    layers, functions = len(shape.matrices) - 1, map(ACTIVATIONS.index, activations)
    head = np.array([shape.hidden, shape.outputs, layers, shape.recurrent, *functions], np.int32)
    scratch = max(shape.hidden, shape.outputs) + max(shape.hidden, shape.reads)
    room = shape.reads + shape.outputs + layers * shape.hidden + scratch
    return DenseNetworks.join([assemble(reads, room, head, np.zeros(shape.weights, np.float32))])
