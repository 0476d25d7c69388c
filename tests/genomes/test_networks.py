"""The network kernel, with neat-python's own networks as the oracle."""

import ctypes
import random
from types import SimpleNamespace

import neat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from neat.activations import ActivationFunctionSet
from neat.aggregations import AggregationFunctionSet
from neat.genes import DefaultConnectionGene, DefaultNodeGene

from evoplay.games import InputError
from evoplay.genomes import Link, Network, Node
from evoplay.genomes.genes import BIAS, FIRST_HIDDEN, FIRST_OUTPUT, Gene, encode, express
from evoplay.genomes.neurons import ACTIVATIONS, AGGREGATIONS
from evoplay.genomes.stock import to_network
from evoplay.genomes.wiring import pack, unpack

pytestmark = pytest.mark.bounds

seeds = st.integers(0, 2**32)

INPUTS, OUTPUTS = 6, 3
FUNCTIONS, COMBINATIONS = ActivationFunctionSet(), AggregationFunctionSet()


def outputs(controllers, rows, count=OUTPUTS):
    """What the first of `controllers` answers to each row of inputs, in one episode."""
    think = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(controllers.think_address())
    wanted = unpack(controllers.packed(0), len(rows[0])).read_inputs
    values, answers = controllers.allocate_values(), []
    for row in rows:
        values[: len(wanted)] = np.array(row)[wanted]
        think(controllers.data.ctypes.data, values.ctypes.data)
        answers.append(values[len(wanted) :][:count].tolist())
    return np.array(answers)


def random_rows(seed):
    return np.random.default_rng(seed).uniform(-1, 1, (5, INPUTS)).astype(np.float32).tolist()


def one_node(inputs, **attributes):
    links = [Link(source=-1 - index, target=0, weight=1) for index in range(inputs)]
    return pack([Network(inputs=5, outputs=1, nodes=[Node(id=0, **attributes)], links=links)])


def test_we_have_all_of_neat_pythons_functions():
    assert set(ACTIVATIONS) == set(FUNCTIONS.functions)
    assert set(AGGREGATIONS) == set(COMBINATIONS.functions)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation(name):
    points = [-1000, -70, *(step / 16 for step in range(-64, 65)), 70, 1000]
    ours = outputs(one_node(1, activation=name), [[z] for z in points], 1)[:, 0]
    assert ours == pytest.approx([FUNCTIONS.get(name)(z) for z in points], rel=1e-6, abs=1e-5)


@pytest.mark.parametrize("name", AGGREGATIONS)
def test_an_aggregation(name):
    terms = [0.5, -3.0, 2.0, 0.25, 3.0]
    for count in range(6):
        [[ours]] = outputs(one_node(count, activation="identity", aggregation=name), [terms], 1)
        assert ours == pytest.approx(COMBINATIONS.get(name)(terms[:count])), count


def stock_genome(seed, feed_forward):
    """Any wiring, with nodes that nothing feeds, nodes that feed nothing and disabled links."""
    rng, genome = random.Random(seed), neat.DefaultGenome(0)
    order = list(range(OUTPUTS + rng.randrange(7)))
    rng.shuffle(order)
    for key in order:
        node = genome.nodes[key] = DefaultNodeGene(key)
        node.bias, node.response = rng.uniform(-1, 1), rng.uniform(0.2, 0.6)
        node.activation = rng.choice(["tanh", "sigmoid", "relu", "clamped", "gauss"])
        node.aggregation = rng.choice(["sum", "sum", "product", "max", "min", "median", "mean"])
    for innovation in range(rng.randrange(30)):
        place = rng.randrange(len(order))
        sources = [*range(-INPUTS, 0), *(order[:place] if feed_forward else order) * 2]
        key = rng.choice(sources), order[place]
        link = genome.connections[key] = DefaultConnectionGene(key, innovation)
        link.weight, link.enabled = rng.uniform(-1, 1), rng.random() < 0.85
    config = SimpleNamespace(
        feed_forward=feed_forward,
        num_inputs=INPUTS,
        num_outputs=OUTPUTS,
        input_keys=[-1 - index for index in range(INPUTS)],
        output_keys=list(range(OUTPUTS)),
        activation_defs=FUNCTIONS,
        aggregation_function_defs=COMBINATIONS,
    )
    return genome, config


@pytest.mark.parametrize("kind", [neat.nn.FeedForwardNetwork, neat.nn.RecurrentNetwork])
@settings(max_examples=100)
@given(seeds)
def test_a_stock_genome_computes_what_neat_python_does(kind, seed):
    genome, config = stock_genome(seed, kind is neat.nn.FeedForwardNetwork)
    oracle, rows = kind.create(genome, SimpleNamespace(genome_config=config)), random_rows(seed)
    network = to_network(genome, config)
    ours = outputs(pack([network]), rows)
    assert ours == pytest.approx(np.array([oracle.activate(row) for row in rows]), abs=2e-4)
    assert np.array_equal(outputs(pack([network.pruned()]), rows), ours)
    assert np.array_equal(outputs(pack([unpack(pack([network]).data, INPUTS)]), rows), ours)


def array_genome(seed):
    rng = random.Random(seed)
    hidden = [FIRST_HIDDEN + rng.randrange(1000) for _ in range(rng.randrange(7))]
    nodes = [*hidden, *range(FIRST_OUTPUT, FIRST_OUTPUT + OUTPUTS)]
    sources = [*range(INPUTS), BIAS, *nodes]
    keys = {rng.choice(nodes) << 32 | rng.choice(sources) for _ in range(rng.randrange(40))}
    genes = [(key, rng.uniform(-0.5, 0.5), rng.random() < 0.85) for key in sorted(keys)]
    return np.array(genes, Gene.dtype)


def expressed(genes, response):
    return express(genes, np.array([0, len(genes)]), INPUTS, OUTPUTS, response)


@settings(max_examples=100)
@given(seeds, st.sampled_from([1.0, 0.98]))
def test_an_array_genome_updates_its_nodes_in_the_order_of_their_numbers(seed, response):
    genes, rows, incoming = array_genome(seed), random_rows(seed), {}
    for key, weight, enabled in genes.tolist():
        incoming.setdefault(key >> 32, []).append((key & 0xFFFFFFFF, weight * enabled))
    steps = [
        (node, FUNCTIONS.get("relu" if node % 2 and node < FIRST_OUTPUT else "tanh"), sum)
        for node in incoming
    ]
    steps = [(*step, 0, response, incoming[step[0]]) for step in steps]
    # This class updates in place, so a link that runs backwards carries the previous value.
    wanted = list(range(FIRST_OUTPUT, FIRST_OUTPUT + OUTPUTS))
    oracle = neat.nn.FeedForwardNetwork([*range(INPUTS), BIAS], wanted, steps)
    oracle.values |= dict.fromkeys(range(FIRST_HIDDEN, FIRST_HIDDEN + 1000), 0.0)
    theirs = np.array([oracle.activate([*row, 1]) for row in rows])
    assert outputs(expressed(genes, response), rows) == pytest.approx(theirs, abs=2e-4)


@settings(max_examples=100)
@given(seeds, st.sampled_from([1.0, 0.98, 1.7]))
def test_an_expressed_network_has_no_dead_parts_and_is_encoded_exactly(seed, response):
    network = unpack(expressed(array_genome(seed), response).data, INPUTS)
    assert network.pruned().nodes == network.nodes
    again = unpack(expressed(encode(network, response), response).data, INPUTS)
    assert (again.nodes, again.links) == (network.nodes, network.links)


def test_genomes_are_expressed_together_as_they_are_alone():
    genomes = [array_genome(seed) for seed in range(30)]
    starts = np.cumsum([0, *map(len, genomes)])
    together = express(np.concatenate(genomes), starts, INPUTS, OUTPUTS, 1.0)
    for index, genes in enumerate(genomes):
        assert np.array_equal(together.packed(index), expressed(genes, 1.0).data)


@pytest.mark.parametrize(
    "changes",
    [
        {"synchronous": True},
        {"nodes": [Node(id=0, activation="sin")]},
        {"nodes": [Node(id=0, activation="relu")]},
        {"nodes": [Node(id=0, aggregation="max")]},
        {"nodes": [Node(id=0), Node(id=5)]},
    ],
)
def test_a_network_that_no_array_genome_expresses_is_refused(changes):
    network = Network(**{"inputs": 1, "outputs": 1, "nodes": [], "links": []} | changes)
    with pytest.raises(InputError, match="genome=stock"):
        encode(network, 1.0)
