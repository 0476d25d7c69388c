"""The fast genome: a whole generation in three arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...games import Inputs
from ...games.memory import Array, Pinned
from ...genomes.controllers import Controllers
from ...genomes.genes import BIAS, FIRST_HIDDEN, FIRST_OUTPUT, Gene, encode, express
from ...genomes.network import Network
from .breeding import MOST_NEW_GENES, breed, measure_distances
from .brood import Plan
from .child import Breeder
from .mutation import HIGHEST_RATE, RATES
from .settings import NeatSettings


class ArrayGenome:
    """One genome of an `ArrayBrood`, as neat-python sees it."""

    __slots__ = ("brood", "fitness", "index", "key")

    def __init__(self, key: int, brood: ArrayBrood, index: int) -> None:
        self.key, self.brood, self.index = key, brood, index
        self.fitness: float | None = None

    def size(self) -> tuple[int, int]:
        """The numbers of nodes and of enabled links."""
        genes = self.brood.genes[self.brood.starts[self.index] : self.brood.starts[self.index + 1]]
        return len(np.unique(genes["key"] >> 32)), int(genes["enabled"].sum())


@dataclass(frozen=True)
class ArrayBrood:
    """Genome i is `genes[starts[i] : starts[i + 1]]`, and mutates at `rates[i]`."""

    settings: NeatSettings
    inputs: int
    outputs: int
    breeder: Pinned
    genes: Array
    starts: Array
    rates: Array

    @classmethod
    def founder(
        cls, settings: NeatSettings, inputs: Inputs, outputs: int, network: Network | None
    ) -> Self:
        """A brood of one genome, which is empty unless there is a `network` to start from."""
        genes = encode(network, _response(settings)) if network else np.empty(0, Gene.dtype)
        breeder = Pinned(
            Breeder,
            appeal=np.cumsum(inputs.appeal(settings.nearness)),
            outputs=outputs,
            max_links=settings.max_links,
            rate_drift=settings.rate_drift,
            weight_range=settings.weight_range,
            recurrent=settings.recurrent,
        )
        rates = np.array([[getattr(settings, name) for name in RATES]], np.float32)
        return cls(settings, len(inputs), outputs, breeder, genes, np.array([0, len(genes)]), rates)

    def genomes(self, first_key: int) -> list[ArrayGenome]:
        return [ArrayGenome(first_key + index, self, index) for index in range(len(self.rates))]

    def breed(self, plan: Plan) -> Self:
        count = len(plan.mothers)
        room = np.diff(self.starts)[plan.mothers].sum() + MOST_NEW_GENES * count
        genes, starts = np.empty(room, Gene.dtype), np.zeros(count + 1, np.int64)
        rates, scratch = self.rates[plan.mothers], np.empty(len(plan.tapes), np.float32)
        orders = plan.mothers, plan.fathers, plan.mutates, plan.tapes, plan.spans
        children = rates, genes, starts
        breed(self.breeder.address, plan.seed, self.genes, self.starts, *orders, *children, scratch)
        return replace(self, genes=genes[: starts[-1]], starts=starts, rates=rates)

    def distances(self, firsts: Array, seconds: Array) -> Array:
        out = np.empty(len(firsts))
        factors = self.settings.disjoint_factor, self.settings.weight_factor
        measure_distances(self.genes, self.starts, firsts, seconds, *factors, out)
        return out

    def controllers(self) -> Controllers:
        return express(self.genes, self.starts, self.inputs, self.outputs, _response(self.settings))

    def sizes(self) -> Array:
        return np.diff(self.starts)

    def save(self) -> dict[str, Array]:
        fields = {name: self.genes[name] for name in ("key", "weight", "enabled")}
        return {"lengths": np.diff(self.starts), "rates": self.rates, **fields}

    def restored(self, saved: Mapping[str, Array]) -> Self:
        lengths, rates = saved["lengths"].astype(np.int64), saved["rates"].astype(np.float32)
        genes = np.zeros(len(saved["key"]), Gene.dtype)
        for name in ("key", "weight", "enabled"):
            genes[name] = saved[name]
        if lengths.min() < 0 or lengths.max() > len(genes) or lengths.sum() != len(genes):
            raise ValueError("the genomes' lengths do not add up")
        if rates.shape != (len(lengths), len(RATES)) or not (abs(rates) <= HIGHEST_RATE).all():
            raise ValueError("the mutation rates are out of range")
        if not np.isfinite(genes["weight"]).all():
            raise ValueError("a weight is not a number")
        starts = np.cumsum([0, *lengths])
        targets, sources = np.divmod(genes["key"], 1 << 32)
        end = FIRST_OUTPUT + self.outputs
        linked = (sources < self.inputs) | ((sources >= BIAS) & (sources < end))
        unsorted = np.setdiff1d(np.flatnonzero(np.diff(genes["key"]) <= 0) + 1, starts)
        if unsorted.size or not (linked & (targets >= FIRST_HIDDEN) & (targets < end)).all():
            raise ValueError("a gene joins nodes that do not exist")
        return replace(self, genes=genes, starts=starts, rates=rates)


def _response(settings: NeatSettings) -> float:
    return settings.steepness / 2.5  # The tanh of a network already multiplies by 2.5.
