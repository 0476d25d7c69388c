"""neat-python's own `DefaultGenome`, bred by its own methods and played by our kernels."""

import json
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import neat
import numpy as np
from neat.genes import DefaultConnectionGene, DefaultNodeGene
from neat.innovation import InnovationTracker

from ...games import InputError, Inputs
from ...games.memory import Array
from ...genomes import wiring
from ...genomes.controllers import Controllers
from ...genomes.network import Network
from ...genomes.stock import to_network
from ..lending import seeded
from .brood import Plan
from .settings import NeatSettings


@dataclass(frozen=True)
class StockBrood:
    config: Any  # A `DefaultGenomeConfig`.
    members: list[Any]
    next_node: int
    innovations: int

    @classmethod
    def founder(
        cls, settings: NeatSettings, inputs: Inputs, outputs: int, network: Network | None
    ) -> Self:
        """A brood of one genome, which has no links unless there is a `network` to start from."""
        if network is None:
            network = Network(
                inputs=len(inputs),
                outputs=outputs,
                nodes=[],
                links=[],
                synchronous=settings.recurrent,
            )
        elif not network.synchronous and any(map(network.is_recurrent, network.links)):
            raise InputError("this champion's network needs `--set algorithm.genome=array`.")
        nodes = {key: (key, 0.0, 1.0, "tanh", "sum", 1.0) for key in range(outputs)} | {
            node.id: (node.id, node.bias, node.response, node.activation, node.aggregation, 1.0)
            for node in network.nodes
        }
        links = [
            (link.source, link.target, number, link.weight, True)
            for number, link in enumerate(network.links, 1)
        ]
        config = genome_config(settings, network)
        return cls(config, [genome_from([*nodes.values()], links)], max(nodes) + 1, len(links))

    def genomes(self, first_key: int) -> list[Any]:
        for key, genome in enumerate(self.members, first_key):
            genome.key = key
        return self.members

    def breed(self, plan: Plan) -> Self:
        config = copy(self.config)
        config.node_indexer = count(self.next_node)
        config.innovation_tracker = tracker = InnovationTracker(self.innovations)
        children = []
        with seeded(plan.seed):
            for mother, father, mutates in zip(
                plan.mothers, plan.fathers, plan.mutates, strict=True
            ):
                child = neat.DefaultGenome(0)
                first, second = copy(self.members[mother]), copy(self.members[father])
                first.fitness, second.fitness = 1, 0  # The fitter parent gives the structure.
                if mother == father:
                    child.nodes = {key: gene.copy() for key, gene in first.nodes.items()}
                    child.connections = {
                        key: gene.copy() for key, gene in first.connections.items()
                    }
                else:
                    child.configure_crossover(first, second, config)
                if mutates:
                    child.mutate(config)
                children.append(child)
        return type(self)(self.config, children, next(config.node_indexer), tracker.global_counter)

    def distances(self, firsts: Array, seconds: Array) -> Array:
        pairs = zip(firsts, seconds, strict=True)
        return np.array([self.members[a].distance(self.members[b], self.config) for a, b in pairs])

    def controllers(self) -> Controllers:
        return wiring.pack([to_network(genome, self.config) for genome in self.members])

    def sizes(self) -> Array:
        return np.array([len(genome.connections) for genome in self.members])

    def save(self) -> dict[str, Array]:
        genomes = [*map(genes_of, self.members)]
        return {"stock": np.array(json.dumps([genomes, self.next_node, self.innovations]).encode())}

    def restored(self, saved: Mapping[str, Array]) -> Self:
        genomes, next_node, innovations = json.loads(saved["stock"].item())
        members = [genome_from(nodes, links) for nodes, links in genomes]
        brood = replace(
            self, members=members, next_node=int(next_node), innovations=int(innovations)
        )
        brood.controllers()  # Checks every genome.
        return brood


def genes_of(genome: Any) -> tuple[list[Any], list[Any]]:
    """A `DefaultGenome` as plain data, for `genome_from`."""
    nodes = [
        (key, n.bias, n.response, n.activation, n.aggregation, n.time_constant)
        for key, n in genome.nodes.items()
    ]
    return nodes, [
        (*key, c.innovation, c.weight, c.enabled) for key, c in genome.connections.items()
    ]


def genome_from(nodes: list[Any], links: list[Any], key: int = 0) -> Any:
    genome = neat.DefaultGenome(key)
    for number, *values in nodes:
        node: Any = DefaultNodeGene(number)
        node.bias, node.response, node.activation, node.aggregation, node.time_constant = values
        genome.nodes[number] = node
    for source, target, innovation, *values in links:
        link: Any = DefaultConnectionGene((source, target), innovation)
        link.weight, link.enabled = values
        genome.connections[source, target] = link
    return genome


def genome_config(settings: NeatSettings, network: Network) -> Any:
    """The `[DefaultGenome]` section that comes nearest to `settings`."""
    values: dict[str, Any] = {
        "num_inputs": network.inputs,
        "num_outputs": network.outputs,
        "num_hidden": 0,
        "feed_forward": not network.synchronous,
        "compatibility_disjoint_coefficient": settings.disjoint_factor,
        "compatibility_weight_coefficient": settings.weight_factor,
        "conn_add_prob": min(settings.add_link, 1),
        "conn_delete_prob": min(settings.delete_link, 1) / 4,
        "node_add_prob": min(settings.add_node, 1),
        "node_delete_prob": min(settings.add_node, 1) / 4,
        "enabled_default": True,
        "enabled_mutate_rate": 0.01,
    }
    for name, default in (("activation", "tanh"), ("aggregation", "sum")):
        values |= {f"{name}_default": default, f"{name}_options": default, f"{name}_mutate_rate": 0}
    for name, mean, spread in (("weight", 0, 1), ("bias", 0, 1), ("response", 1, 0)):
        attribute = {
            "init_mean": mean,
            "init_stdev": spread * settings.weight_range / 2,
            "min_value": -30,
            "max_value": 30,
            "mutate_power": settings.weight_step,
            "mutate_rate": spread * settings.weight_chance * 0.9,
            "replace_rate": spread * settings.weight_chance * 0.1,
        }
        values |= {f"{name}_{key}": value for key, value in attribute.items()}
    return neat.DefaultGenome.parse_config({key: str(value) for key, value in values.items()})
