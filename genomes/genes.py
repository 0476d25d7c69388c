"""NEAT genomes as arrays, and the networks that they express.

A genome is a run of link genes, sorted by (target, source). Nodes have no genes of their own: a
node's number is also its place in the order of updates, so two genomes that split the same link
agree on the new node with no shared counter.

    0 .. inputs - 1    inputs          FIRST_HIDDEN ..    hidden nodes: even tanh, odd ReLU
    BIAS               always 1        FIRST_OUTPUT ..    outputs: tanh
"""

from typing import Any

import numpy as np

from ..games.compiling import entry, inlined, kernel
from ..games.errors import InputError
from ..games.memory import Address, Array, Bool, Float32, Int64, Struct, address, array_at, at, f32
from .controllers import CONTROLLER_SIZE, Controller, Controllers
from .network import Network
from .neurons import RELU, SUM, TANH
from .wiring import NEURON_SIZE, SYNAPSE_SIZE, Networks, Neuron, Synapse, Wiring, offsets

BIAS = (1 << 24) - 1
FIRST_HIDDEN = 1 << 24
FIRST_OUTPUT = 1 << 30


class Gene(Struct):
    key: Int64  # The target in the high 32 bits, and the source in the low ones.
    weight: Float32
    enabled: Bool


@inlined
def link_key(source: int, target: int) -> int:
    return target << 32 | source


@inlined
def source_of(key: int) -> int:
    return key & 0xFFFFFFFF


@inlined
def target_of(key: int) -> int:
    return key >> 32


@inlined
def is_relu(node: int) -> bool:
    return node < FIRST_OUTPUT and node & 1 == 1


def express(genes: Array, starts: Array, inputs: int, outputs: int, response: float) -> Controllers:
    """The networks of the genomes `genes[starts[i] : starts[i + 1]]`, without their dead parts."""
    count, longest = len(starts) - 1, int(np.diff(starts).max())
    room = count * offsets(0, 0, 0)[-1] + len(genes) * (4 + NEURON_SIZE + SYNAPSE_SIZE)
    data, places = np.empty(room, np.uint8), np.zeros(count + 1, np.int64)
    scratch = np.empty((4, longest + 1), np.int64)
    _express_all(
        genes, starts, outputs, response, data, places, scratch, np.zeros(inputs, np.int32)
    )
    return Networks(data[: places[-1]], places)


@entry
def _express_all(
    genes: Array,
    starts: Array,
    outputs: int,
    response: float,
    data: Array,
    places: Array,
    scratch: Array,
    input_slots: Array,
) -> None:
    for index in range(len(starts) - 1):
        genome, out = genes[starts[index] : starts[index + 1]], address(data) + places[index]
        nodes, firsts, feeders, slots = scratch[0], scratch[1], scratch[2], scratch[3]
        nodes = nodes[: _find_nodes(genome, nodes, firsts, feeders)]
        _mark_live(nodes, firsts, feeders, slots)
        size = _write(genome, nodes, firsts, feeders, slots, input_slots, outputs, response, out)
        places[index + 1] = places[index] + size


_SILENT, _FROM_INPUT, _FROM_BIAS = -1, -2, -3


@kernel
def _find_nodes(genome: Array, nodes: Array, firsts: Array, feeders: Array) -> int:
    """List the nodes with the first gene of each, and note what feeds each gene."""
    count = 0
    for index in range(len(genome)):
        target = target_of(genome[index].key)
        if genome[index].enabled and (count == 0 or nodes[count - 1] != target):
            nodes[count], firsts[count] = target, index
            count += 1
    firsts[count] = len(genome)
    for index in range(len(genome)):
        source = source_of(genome[index].key)
        if not genome[index].enabled:
            feeders[index] = _SILENT
        elif source <= BIAS:
            feeders[index] = _FROM_BIAS if source == BIAS else _FROM_INPUT
        else:  # A node that nothing feeds is always 0.
            place = bisect(nodes, count, source)
            feeders[index] = place if place < count and nodes[place] == source else _SILENT
    return count


@kernel
def bisect(values: Any, count: int, wanted: int | float) -> int:
    """The first of `count` rising `values` that is at least `wanted`, or `count`."""
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _mark_live(nodes: Array, firsts: Array, feeders: Array, live: Array) -> None:
    """Mark the nodes that an output depends on."""
    for node in range(len(nodes)):
        live[node] = nodes[node] >= FIRST_OUTPUT
    again = True
    while again:  # One pass backwards is enough, unless a recurrent link wakes a later node.
        again = False
        for node in range(len(nodes) - 1, -1, -1):
            for index in range(firsts[node], firsts[node + 1] if live[node] else 0):
                feeder = feeders[index]
                if feeder >= 0 and not live[feeder]:
                    live[feeder] = True
                    again |= feeder > node


@kernel
def _write(
    genome: Array,
    nodes: Array,
    firsts: Array,
    feeders: Array,
    slots: Array,
    input_slots: Array,
    outputs: int,
    response: float,
    out: Address,
) -> int:
    """Pack the live nodes at `out`, and return the size. `slots` comes in as the live marks."""
    live_nodes = 0
    for node in range(len(nodes)):
        live_nodes += slots[node]
        for index in range(firsts[node], firsts[node + 1] if slots[node] else 0):
            if feeders[index] == _FROM_INPUT:
                input_slots[source_of(genome[index].key)] = 1
    wanted, reads = array_at(np.int32, out + CONTROLLER_SIZE, len(genome)), 0
    for number in range(len(input_slots)):
        if input_slots[number]:
            wanted[reads], input_slots[number] = number, reads
            reads += 1
    used = reads + outputs
    for node in range(len(nodes)):
        if not slots[node]:
            slots[node] = -1
        elif nodes[node] >= FIRST_OUTPUT:
            slots[node] = reads + nodes[node] - FIRST_OUTPUT
        else:
            slots[node] = used
            used += 1

    wiring_at, neurons_at, synapses_at, _ = offsets(reads, live_nodes, 0)
    synapses, written = array_at(Synapse, out + synapses_at, len(genome)), 0
    for node in range(len(nodes)):
        if slots[node] < 0:
            continue
        neuron = at(Neuron, out + neurons_at)
        neurons_at += NEURON_SIZE
        neuron.slot, neuron.bias, neuron.response = slots[node], 0.0, response
        neuron.activation, neuron.aggregation = RELU if is_relu(nodes[node]) else TANH, SUM
        for index in range(firsts[node], firsts[node + 1]):
            gene, feeder = genome[index], feeders[index]
            if feeder == _FROM_BIAS:
                neuron.bias = gene.weight * f32(response)
            elif feeder != _SILENT:
                slot = slots[feeder] if feeder >= 0 else input_slots[source_of(gene.key)]
                synapses[written].slot, synapses[written].weight = slot, gene.weight
                written += 1
        neuron.end = written

    for place in range(reads):
        input_slots[wanted[place]] = 0
    head, wiring = at(Controller, out), at(Wiring, out + wiring_at)
    head.reads, head.values = reads, used
    wiring.neurons, wiring.synapses, wiring.outputs = live_nodes, written, outputs
    wiring.slots, wiring.synchronous = used, 0
    return synapses_at + written * SYNAPSE_SIZE


def encode(network: Network, response: float) -> Array:
    """A genome that expresses `network`."""
    hidden = [node for node in network.nodes if node.id >= network.outputs]
    in_order = hidden + sorted(network.nodes[len(hidden) :], key=lambda node: node.id)
    fits = all(
        node.aggregation == "sum"
        and (node.activation == "tanh" or (node.activation == "relu" and node in hidden))
        for node in network.nodes
    )
    if network.synchronous or in_order != network.nodes or not fits:
        raise InputError("this champion's network needs `--set algorithm.genome=stock`.")
    gap = (FIRST_OUTPUT - FIRST_HIDDEN) // (2 * len(hidden) + 2) * 2
    numbers = {output: FIRST_OUTPUT + output for output in range(network.outputs)}
    for place, node in enumerate(hidden, 1):
        numbers[node.id] = FIRST_HIDDEN + place * gap + (node.activation == "relu")
    response = f32(response)  # As `express` rounds it, so that its networks come back exactly.
    scales = {node.id: node.response / response for node in network.nodes}
    weights = {link_key(BIAS, numbers[node.id]): node.bias / response for node in network.nodes}
    for link in network.links:
        key = link_key(numbers.get(link.source, -1 - link.source), numbers[link.target])
        weights[key] = weights.get(key, 0) + link.weight * scales[link.target]
    return np.array([(key, weights[key], True) for key in sorted(weights)], Gene.dtype)
