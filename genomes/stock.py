"""neat-python's genomes as our networks."""

from types import SimpleNamespace
from typing import Any

from neat.nn import FeedForwardNetwork, RecurrentNetwork

from .network import Network

_ATTRIBUTES = ("activation", "aggregation", "bias", "response")


def to_network(genome: Any, config: Any) -> Network:
    """The network that computes what neat-python's own does for a `DefaultGenome`.

    `config` is its `DefaultGenomeConfig`.
    """
    kind = FeedForwardNetwork if config.feed_forward else RecurrentNetwork
    steps = kind.create(genome, SimpleNamespace(genome_config=config)).node_evals
    nodes = [genome.nodes[step[0]] for step in steps]
    updated = {node.key for node in nodes}
    return Network.model_validate(
        {
            "inputs": config.num_inputs,
            "outputs": config.num_outputs,
            "nodes": [
                {"id": node.key} | {name: getattr(node, name) for name in _ATTRIBUTES}
                for node in nodes
            ]
            # A source that nothing feeds stays at 0, as a bare tanh node does.
            + [
                {"id": key}
                for key in sorted(_sources(steps) - updated)
                if key >= config.num_outputs
            ],
            "links": [
                {"source": source, "target": step[0], "weight": weight}
                for step in steps
                for source, weight in step[-1]
            ],
            "synchronous": not config.feed_forward,
        }
    )


def _sources(steps: list[Any]) -> set[int]:
    return {source for step in steps for source, _ in step[-1]}
