"""An evolution strategy that follows an estimated gradient, after Salimans and others, 2017."""

from collections.abc import Mapping
from typing import override

import numpy as np
from pydantic import Field

from ...games.memory import Array
from ...games.settings import Settings
from .optimiser import Optimiser

_MOMENTUM = 0.9


class EsOptions(Settings):
    population: int = Field(default=128, ge=2, le=100_000, multiple_of=2)
    """How many vectors each generation has, in mirrored pairs round the centre."""
    sigma: float = Field(default=0.05, ge=1e-9, le=1e6)
    """How far each number strays from the centre."""
    rate: float = Field(default=0.3, gt=0, le=1000)
    """How far the centre moves in a generation, as a share of `sigma`."""
    daring: float = Field(default=4.0, ge=1, le=100)
    """A vector counts by its rank to this power, so with more only the best few do."""
    half_life: int = Field(default=0, ge=0)
    """The rate is halved after this many generations, a third after twice as many, and so on."""
    decay: float = Field(default=0.002, ge=0, le=1)
    """How much of each number is lost in a generation, at a rate of 1."""


class Es(Optimiser):
    """It bears noise well, since one generation moves the centre only a little."""

    Options = EsOptions

    def __init__(self, options: EsOptions, start: Array, seed: int | list[int]) -> None:
        super().__init__(options, start, seed)
        self.reset()

    @override
    def reset(self) -> None:
        self._centre = self.start.astype(np.float32)
        self._velocity = np.zeros_like(self._centre)

    @property
    @override
    def centre(self) -> Array:
        return self._centre

    @override
    def sample(self, dice: np.random.Generator) -> Array:
        # Random signs estimate a gradient as well as normal noise does, and cost far less to draw.
        count, size = self.options.population // 2, len(self.start)
        bits = np.unpackbits(np.frombuffer(dice.bytes(count * size // 8 + 1), np.uint8))
        self._signs = 2 * bits[: count * size].reshape(count, size).astype(np.float32) - 1
        steps = self.options.sigma * self._signs
        return np.vstack([self._centre + steps, self._centre - steps])

    @override
    def learn(self, vectors: Array, merit: Array) -> None:
        options, ordered = self.options, np.sort(merit)
        ranks = ordered.searchsorted(merit, "left") + ordered.searchsorted(merit, "right")
        # Failing badly costs little more than failing at all, or it would learn to try nothing.
        utility = (ranks / (2 * len(merit))) ** options.daring
        gains = np.subtract(*np.split(utility.astype(np.float32), 2))
        gradient = np.einsum("p,pn->n", gains, self._signs) / (np.linalg.norm(gains) or 1)
        self._velocity = _MOMENTUM * self._velocity + (1 - _MOMENTUM) * gradient
        rate = options.rate / (1 + self.generation / (options.half_life or np.inf))
        pull = options.sigma * self._velocity - options.decay * self._centre
        self._centre = self._centre + rate * pull

    @override
    def state(self) -> dict[str, Array]:
        return {"centre": self._centre, "velocity": self._velocity}

    @override
    def set_state(self, saved: Mapping[str, Array]) -> None:
        self._centre, self._velocity = (
            saved[name].astype(np.float32).reshape(len(self.start))
            for name in ("centre", "velocity")
        )
