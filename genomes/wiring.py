"""Networks as controllers: their packed form, and the kernel that runs it."""

from typing import override

import numpy as np

from ..games.compiling import inlined
from ..games.memory import Address, Array, Float32, Int16, Int32, Struct, array_at, at, f32
from .controllers import CONTROLLER_SIZE, Controller, Controllers, assemble
from .network import Link, Network, Node
from .neurons import ACTIVATIONS, AGGREGATIONS, SUM, activate, aggregate


class Wiring(Struct):
    """Follows a controller's input numbers, and is followed by its neurons and its synapses."""

    neurons: Int32
    synapses: Int32
    outputs: Int32
    slots: Int32  # The values of the inputs and nodes. Any further ones are scratch.
    synchronous: Int32


class Neuron(Struct):
    slot: Int32
    end: Int32  # Its synapses run from the previous neuron's end to here.
    bias: Float32
    response: Float32
    activation: Int16
    aggregation: Int16


class Synapse(Struct):
    slot: Int32  # Of its source.
    weight: Float32


WIRING_SIZE, NEURON_SIZE, SYNAPSE_SIZE = Wiring.size, Neuron.size, Synapse.size


@inlined
def offsets(reads: int, neurons: int, synapses: int) -> tuple[int, int, int, int]:
    """Where a packed network's wiring, neurons and synapses start, and where it ends."""
    wiring_at = CONTROLLER_SIZE + 4 * reads
    neurons_at = wiring_at + WIRING_SIZE
    synapses_at = neurons_at + neurons * NEURON_SIZE
    return wiring_at, neurons_at, synapses_at, synapses_at + synapses * SYNAPSE_SIZE


def think(controller: Address, values_address: Address) -> None:
    """Update every neuron once."""
    head = at(Controller, controller)
    wiring = at(Wiring, controller + offsets(head.reads, 0, 0)[0])
    _, neurons_at, synapses_at, _ = offsets(head.reads, wiring.neurons, 0)
    neurons = array_at(Neuron, controller + neurons_at, wiring.neurons)
    synapses = array_at(Synapse, controller + synapses_at, wiring.synapses)
    values = array_at(np.float32, values_address, head.values)
    # A synchronous network writes to a second set of slots, and takes them over at the end.
    shift = wiring.slots * wiring.synchronous
    first = 0
    for neuron in neurons:
        if neuron.aggregation == SUM:
            total = f32(0)
            for index in range(first, neuron.end):
                total += synapses[index].weight * values[synapses[index].slot]
        else:
            terms = values[2 * wiring.slots :][: neuron.end - first]
            for index in range(first, neuron.end):
                terms[index - first] = synapses[index].weight * values[synapses[index].slot]
            total = f32(aggregate(neuron.aggregation, terms))
        z = neuron.bias + neuron.response * total
        values[neuron.slot + shift] = activate(neuron.activation, float(z))
        first = neuron.end
    if shift:
        for neuron in neurons:
            values[neuron.slot] = values[neuron.slot + shift]


class Networks(Controllers):
    think = staticmethod(think)

    @override
    def genome(self, index: int, inputs: int) -> Network:
        return unpack(self.packed(index), inputs)

    @override
    def sizes(self) -> Array:
        return self.words(CONTROLLER_SIZE // 4 + self.words(0) + 1)  # `Wiring.synapses`.


def pack(networks: list[Network]) -> Networks:
    return Networks.join([_pack(network) for network in networks])


def weight_places(packed: Array) -> Array:
    """Where the biases and weights of a packed network lie, counted in float32s."""
    reads = int(Controller.view(packed).reads)
    wiring = Wiring.view(packed, offsets(reads, 0, 0)[0])
    _, neurons_at, synapses_at, end = offsets(reads, wiring.neurons, wiring.synapses)
    biases = np.arange(neurons_at + 8, synapses_at, NEURON_SIZE)
    return np.append(biases, np.arange(synapses_at + 4, end, SYNAPSE_SIZE)) // 4


def _pack(network: Network) -> Array:
    slots, reads = network.slots, network.read_inputs
    incoming: dict[int, list[tuple[int, float]]] = {node.id: [] for node in network.nodes}
    for link in network.links:
        incoming[link.target].append((slots[link.source], link.weight))
    neurons, synapses = [], []
    for node in network.nodes:
        synapses += incoming[node.id]
        functions = ACTIVATIONS.index(node.activation), AGGREGATIONS.index(node.aggregation)
        neurons.append((slots[node.id], len(synapses), node.bias, node.response, *functions))
    scratch = len(slots) + max(map(len, incoming.values()), default=0)
    wiring = len(neurons), len(synapses), network.outputs, len(slots), network.synchronous
    return assemble(
        reads,
        len(slots) + scratch,
        np.array([wiring], Wiring.dtype),
        np.array(neurons, Neuron.dtype),
        np.array(synapses, Synapse.dtype),
    )


def unpack(packed: Array, inputs: int) -> Network:
    """The network that plays exactly like `packed`, in a game with this many `inputs`."""
    reads = int(Controller.view(packed).reads)
    wiring = Wiring.view(packed, offsets(reads, 0, 0)[0])
    wiring_at, neurons_at, synapses_at, end = offsets(reads, wiring.neurons, wiring.synapses)
    wanted = packed[CONTROLLER_SIZE:wiring_at].view(np.int32).tolist()
    ids = [*(-1 - index for index in wanted), *range(wiring.slots - reads)]
    synapses = packed[synapses_at:end].view(Synapse.dtype).tolist()
    nodes, links = [], []
    for neuron in packed[neurons_at:synapses_at].view(Neuron.dtype).tolist():
        slot, last, bias, response, activation, aggregation = neuron
        node = Node(
            id=ids[slot],
            activation=ACTIVATIONS[activation],
            aggregation=AGGREGATIONS[aggregation],
            bias=bias,
            response=response,
        )
        nodes.append(node)
        own = synapses[len(links) : last]
        links += [Link(source=ids[source], target=node.id, weight=by) for source, by in own]
    return Network(
        inputs=inputs,
        outputs=int(wiring.outputs),
        nodes=nodes,
        links=links,
        synchronous=bool(wiring.synchronous),
    )
