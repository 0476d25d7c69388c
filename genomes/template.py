"""A network of a fixed shape, whose weights are a vector for an optimiser to choose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field

from ..games import InputError, Inputs
from ..games.memory import Array
from ..games.settings import Settings
from . import wiring
from .controllers import Controllers
from .dense import Activations, Shape, blank
from .network import MAX_LINKS, Network


class ShapeOptions(Settings):
    controller: Literal["linear", "dense", "recurrent"] = "dense"
    """The network's shape. A champion to `start` from keeps its own."""
    hidden: int = Field(default=8, ge=1, le=10_000)
    """The hidden nodes of a dense or recurrent network."""
    activation: Literal["tanh", "relu", "clamped"] = "tanh"
    """Of the hidden nodes."""
    reach: int | None = Field(default=None, ge=-1)
    """Read only the cells this near the player, or with -1 none. By default it reads all."""


@dataclass(frozen=True)
class Template:
    network: Controllers
    """One network, with the weights to start from."""
    places: Array | slice
    """Where they lie in its packed form, counted in float32s."""

    @classmethod
    def of(cls, options: ShapeOptions, inputs: Inputs, outputs: int, start: Network | None) -> Self:
        if start:
            return cls._like(start)
        reads = [index for index in range(len(inputs)) if _is_near(inputs, index, options.reach)]
        hidden = options.hidden * (options.controller != "linear")
        shape = Shape(len(reads), hidden, outputs, recurrent=options.controller == "recurrent")
        return cls.dense(reads, shape, (options.activation, "tanh"))

    @classmethod
    def dense(cls, reads: Sequence[int], shape: Shape, activations: Activations) -> Self:
        if (count := shape.weights) > MAX_LINKS:
            raise InputError(
                f"this network would have {count:,} weights, and the limit is {MAX_LINKS:,}. "
                "Lower algorithm.hidden, or set algorithm.reach."
            )
        return cls(blank(reads, shape, activations), slice(-count, None))

    @classmethod
    def _like(cls, start: Network) -> Self:
        """A dense network is recognised, so that it keeps its quicker kernel."""
        if not start.nodes:
            raise InputError("the champion to start from has no weights to tune.")
        weights = [*(node.bias for node in start.nodes), *(link.weight for link in start.links)]
        if (shape := _shape_if_dense(start)).weights == len(weights):
            activations = start.nodes[0].activation, start.nodes[-1].activation
            twin = cls.dense(start.read_inputs, shape, activations)
            # With each weight set to its own place, the network shows where each belongs.
            marked = twin.fill(np.arange(len(weights))[None]).genome(0, start.inputs)
            assert isinstance(marked, Network)
            marks = [*(node.bias for node in marked.nodes), *(link.weight for link in marked.links)]
            filled = twin.fill(np.array(weights)[None, np.argsort(marks)])
            if filled.genome(0, start.inputs).model_dump() == start.model_dump():
                return cls(filled, twin.places)
        packed = wiring.pack([start])
        return cls(packed, wiring.weight_places(packed.data))

    @property
    def weights(self) -> Array:
        return self.network.data.view(np.float32)[self.places]

    def fill(self, vectors: Array) -> Controllers:
        """A network for each row."""
        data = np.tile(self.network.data, (len(vectors), 1))
        data.view(np.float32)[:, self.places] = vectors
        return type(self.network)(data.ravel(), np.arange(len(vectors) + 1) * data.shape[1])


def _shape_if_dense(network: Network) -> Shape:
    hidden = max(len(network.nodes) - network.outputs, 0)
    width = min(sum(link.target == 0 for link in network.links), hidden)
    recurrent = any(map(network.is_recurrent, network.links))
    return Shape(
        len(network.read_inputs), width, network.outputs, hidden // (width or 1), recurrent
    )


def _is_near(inputs: Inputs, index: int, reach: int | None) -> bool:
    if reach is None or index >= inputs.cells:
        return True
    _, row, column = inputs.cell(index)
    own_row, own_column = inputs.centre or (row, column)
    return max(abs(row - own_row), abs(column - own_column)) <= reach
