"""A neural network in the form that is played, saved and drawn."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from ..games.settings import Settings
from .neurons import Activation, Aggregation

MAX_INPUTS, MAX_NODES, MAX_LINKS = 1_000_000, 100_000, 1_000_000

type Weight = Annotated[float, Field(ge=-1e38, le=1e38)]  # Networks play in float32.


class Node(Settings):
    """A neuron. Its value is activation(bias + response × aggregate of weight × source)."""

    id: int = Field(ge=0)
    activation: Activation = "tanh"
    aggregation: Aggregation = "sum"
    bias: Weight = 0.0
    response: Weight = 1.0


class Link(Settings):
    source: int
    """A node's id, or -1 - i for the game's input i, as in neat-python."""
    target: int
    weight: Weight


class Network(Settings):
    """Nodes 0 to `outputs` - 1 are the outputs. Every value starts an episode at 0."""

    inputs: int = Field(ge=0, le=MAX_INPUTS)
    outputs: int = Field(ge=1, le=MAX_NODES)
    nodes: list[Node] = Field(max_length=MAX_NODES)
    """In the order in which they are updated. An output that is missing here stays at 0."""
    links: list[Link] = Field(max_length=MAX_LINKS)
    synchronous: bool = False
    """Whether every node reads the values of the previous decision.

    Otherwise only a link from the same node or a later one does.
    """

    @model_validator(mode="after")
    def _check_links(self) -> Self:
        ids = {node.id for node in self.nodes}
        if len(ids) < len(self.nodes):
            raise ValueError("two nodes have the same id")
        for link in self.links:
            if link.target not in ids:
                raise ValueError(f"a link leads to node {link.target}, which does not exist")
            if link.source not in ids and not -self.inputs <= link.source < self.outputs:
                raise ValueError(f"a link comes from {link.source}, which is no node or input")
        return self

    @cached_property
    def read_inputs(self) -> list[int]:
        """The game's inputs that some link reads, in rising order."""
        return sorted({-1 - link.source for link in self.links if link.source < 0})

    @cached_property
    def slots(self) -> dict[int, int]:
        """Where the value of each read input (by its negative id) and node lies while playing."""
        hidden = (node.id for node in self.nodes if node.id >= self.outputs)
        ids = [*(-1 - index for index in self.read_inputs), *range(self.outputs), *hidden]
        return {each: slot for slot, each in enumerate(ids)}

    def is_recurrent(self, link: Link) -> bool:
        """Whether `link` carries its source's value from the previous decision."""
        order = self._order
        return link.source in order and (
            self.synchronous or order[link.source] >= order[link.target]
        )

    @cached_property
    def _order(self) -> dict[int, int]:
        return {node.id: place for place, node in enumerate(self.nodes)}

    def pruned(self) -> Network:
        """The same behaviour without the nodes and links that no output depends on."""
        sources: dict[int, list[int]] = {}
        for link in self.links:
            sources.setdefault(link.target, []).append(link.source)
        pending = list(range(self.outputs))
        needed = set(pending)
        while pending:
            found = set(sources.get(pending.pop(), ())) - needed
            needed |= found
            pending += found
        return Network(
            inputs=self.inputs,
            outputs=self.outputs,
            nodes=[node for node in self.nodes if node.id in needed],
            links=[link for link in self.links if link.target in needed],
            synchronous=self.synchronous,
        )
