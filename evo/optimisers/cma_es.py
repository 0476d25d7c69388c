"""CMA-ES, on the cma package."""

import json
import sys
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, Literal, override

import numpy as np
from pydantic import Field

from ...games import InputError
from ...games.memory import Array
from ...games.settings import Settings
from .optimiser import Optimiser

MOST_FOR_FULL, LIMIT_FOR_FULL = 150, 5000
_COPIES = 10  # About how many matrices a full covariance needs at once, checkpoints included.
_PARTS = ("sm", "adapt_sigma", "sigma_vec")
_FARTHEST = 1e6  # Steps that have grown or shrunk by this much have lost their way.


class CmaOptions(Settings):
    population: int = Field(default=64, ge=4, le=100_000)
    """How many vectors each generation has."""
    sigma: float = Field(default=0.1, ge=1e-9, le=1e6)
    """The first size of the steps."""
    covariance: Literal["auto", "full", "diagonal"] = "auto"
    """`auto` is full for up to 150 numbers, and diagonal for more."""


@cache
def _library() -> Any:
    """cma would load pyplot if it could, which takes longer than many runs."""
    barred: Any = {"matplotlib": None} if "matplotlib" not in sys.modules else {}
    sys.modules.update(barred)
    try:
        with warnings.catch_warnings(action="ignore"):
            return import_module("cma")
    finally:
        for name in barred:
            del sys.modules[name]


class Cma(Optimiser):
    Options = CmaOptions

    def __init__(self, options: CmaOptions, start: Array, seed: int | list[int]) -> None:
        super().__init__(options, start, seed)
        size = len(start)
        if options.covariance == "full" and size > LIMIT_FOR_FULL:
            raise InputError(
                f"a full covariance of {size:,} weights would need about "
                f"{_COPIES * 8 * size**2 / 1e9:,.0f} GB of memory. The limit is "
                f"{LIMIT_FOR_FULL:,} weights. Use algorithm.covariance=diagonal."
            )
        self.is_full = options.covariance == "full" or (
            options.covariance == "auto" and size <= MOST_FOR_FULL
        )
        self._dice = self.dice()
        self.reset()

    @override
    def reset(self) -> None:
        cma = _library()
        settings = {
            "popsize": self.options.population,
            "CMA_diagonal": not self.is_full,
            # With these, it neither touches NumPy's global generator nor reads or prints anything.
            "seed": np.nan,
            "randn": lambda *shape: self._dice.standard_normal(shape),
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
            "CMA_mirrors": 0,
            "verbose": -9,
            "signals_filename": "",
        }
        padded = np.pad(self.start.astype(float), (0, len(self.start) < 2))  # It needs two or more.
        self.strategy: Any = cma.CMAEvolutionStrategy(padded, self.options.sigma, settings)

    @property
    @override
    def centre(self) -> Array:
        return self.strategy.mean[: len(self.start)].copy()

    @override
    def sample(self, dice: np.random.Generator) -> Array:
        self._dice = dice
        self._solutions = self.strategy.ask()
        return np.array(self._solutions)[:, : len(self.start)]

    @override
    def learn(self, vectors: Array, merit: Array) -> None:
        strategy = self.strategy
        with warnings.catch_warnings(action="ignore"):  # It remarks on flat fitness.
            strategy.tell(self._solutions, (-merit).tolist())
        steps = strategy.stds / self.options.sigma
        if not 1 / _FARTHEST < steps.max() < _FARTHEST or strategy.sm.condition_number > 1e12:
            self.reset()

    def _holders(self) -> Iterator[tuple[str, Any]]:
        yield "", self.strategy
        yield from ((part, getattr(self.strategy, part)) for part in _PARTS)

    @override
    def state(self) -> dict[str, Array]:
        """Its plain numbers and arrays. The package itself can only pickle."""
        arrays, numbers = {}, {}
        for part, holder in self._holders():
            for name, value in vars(holder).items():
                if isinstance(value, np.ndarray) and not name.startswith(("ary", "pop")):
                    arrays[f"cma:{part}:{name}"] = value.copy()
                elif isinstance(value, int | float):
                    numbers[f"cma:{part}:{name}"] = value
        return {"numbers": np.array(json.dumps(numbers).encode()), **arrays}

    @override
    def set_state(self, saved: Mapping[str, Array]) -> None:
        values = json.loads(saved["numbers"].item()) | dict(saved)
        self.reset()
        if values["cma::countiter"]:  # Some of its attributes are made in the first generation.
            self.learn(vectors := self.sample(self.dice()), np.arange(len(vectors)))
        for part, holder in self._holders():
            for name in [*vars(holder)]:
                if (key := f"cma:{part}:{name}") in values:
                    # The package would fail on a damaged value only in the middle of a generation.
                    value, own = np.asarray(values[key]), getattr(holder, name)
                    shapes = [np.shape(own)] if np.ndim(own) else [(), self.strategy.mean.shape]
                    if value.dtype.kind not in "biuf" or value.shape not in shapes:
                        raise ValueError(f"{key} does not fit")
                    setattr(holder, name, values[key])
