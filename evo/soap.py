"""SOAP: Adam, along the axes on which a layer's gradients vary.

Neighbouring cells of a grid mostly change together, which plain Adam cannot allow for.
"""

from collections.abc import Mapping

import numpy as np
from threadpoolctl import ThreadpoolController

from ..games.memory import Array
from ..genomes.dense import Shape

_MOMENTUM, _MEMORY = 0.9, 0.99
_REFRESH = 20  # Steps between two searches for the axes.
_WIDEST = 512  # The search costs the cube of a side, so a longer one keeps its own axes.
_LARGEST = 1e12  # The squares of a larger gradient could overflow.


class Soap:
    """For the weights of a dense network. A step replaces the arrays of `state` with new ones."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self._libraries = shape, ThreadpoolController()
        self.state: dict[str, Array] = {
            name: np.zeros(shape.weights, np.float32) for name in ("velocity", "squares")
        }
        for layer, sides in enumerate(shape.matrices):
            for side, length in enumerate(sides):
                if length <= _WIDEST:
                    self.state[f"spread_{layer}_{side}"] = np.zeros((length, length), np.float32)
                    self.state[f"axes_{layer}_{side}"] = np.eye(length, dtype=np.float32)

    def step(self, gradient: Array, count: int) -> Array:
        """The direction of step number `count`, from 1. Its entries are about 1 in size at most."""
        gradient = np.nan_to_num(gradient).clip(-_LARGEST, _LARGEST)
        velocity = _MOMENTUM * self.state["velocity"] + (1 - _MOMENTUM) * gradient
        vectors = gradient, velocity, self.state["squares"]
        layers = zip(*map(self._shape.split, vectors), strict=True)
        self.state, steps, all_squares = dict(self.state), [], []
        # More threads would take the workers' cores, and could round otherwise.
        with self._libraries.limit(limits=1):
            for layer, (slope, drift, squares) in enumerate(layers):
                squares = self._follow_axes(layer, slope, squares, count)
                squares = _MEMORY * squares + (1 - _MEMORY) * self._turn(layer, slope) ** 2
                step = self._turn(layer, drift) / (np.sqrt(squares / (1 - _MEMORY**count)) + 1e-4)
                steps.append(self._turn(layer, step, back=True).ravel())
                all_squares.append(squares.ravel())
        self.state |= {"velocity": velocity, "squares": np.concatenate(all_squares)}
        return np.concatenate(steps)

    def restore(self, saved: Mapping[str, Array]) -> None:
        """What `saved` lacks starts afresh. So plain Adam's velocity and squares are enough."""
        self.state = {
            name: saved.get(name, fresh).astype(np.float32).reshape(fresh.shape)
            for name, fresh in self.state.items()
        }
        is_finite = all(np.isfinite(each).all() for each in self.state.values())
        if not is_finite or self.state["squares"].min() < 0:
            raise ValueError("its numbers are impossible")

    def _follow_axes(self, layer: int, slope: Array, squares: Array, count: int) -> Array:
        """Note a gradient, and at times find new axes. Returns `squares` along the latest ones."""
        for side, lines in enumerate((slope, slope.T)):
            spread, axes = f"spread_{layer}_{side}", f"axes_{layer}_{side}"
            if axes not in self.state:
                continue
            self.state[spread] = _MEMORY * self.state[spread] + lines @ lines.T
            if count < _REFRESH // 2 or count % _REFRESH == 0:
                old, self.state[axes] = self.state[axes], np.linalg.eigh(self.state[spread])[1]
                squares = _multiply((self.state[axes].T @ old) ** 2, squares, side)
        return squares

    def _turn(self, layer: int, matrix: Array, back: bool = False) -> Array:
        """The same matrix along the layer's axes, or `back` from them."""
        for side in range(2):
            if (axes := self.state.get(f"axes_{layer}_{side}")) is not None:
                matrix = _multiply(axes if back else axes.T, matrix, side)
        return matrix


def _multiply(change: Array, matrix: Array, side: int) -> Array:
    """Mix the rows of `matrix`, or for side 1 its columns."""
    return matrix @ change.T if side else change @ matrix
