"""What selection and speciation need from a kind of genome."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from ...games.memory import Array
from ...genomes.controllers import Controllers


@dataclass
class Plan:
    """How to make each child of the next generation."""

    seed: int
    mothers: Array  # A child has its mother's structure.
    fathers: Array  # The mother again, for a child of one parent.
    mutates: Array
    tapes: Array = field(init=False)  # Recorded episodes, one after another.
    spans: Array = field(init=False)  # For a child to be mended, its mother's rows of `tapes`.

    def __post_init__(self) -> None:
        self.tapes = np.empty((0, 0), np.float32)
        self.spans = np.zeros((len(self.mothers), 2), np.int64)


class Brood(Protocol):
    """The genomes of one generation, numbered from 0. Each method works on many at once."""

    def genomes(self, first_key: int) -> list[Any]:
        """The objects that neat-python's population, species and reporters hold."""
        ...

    def breed(self, plan: Plan) -> Self:
        """The next generation."""
        ...

    def distances(self, firsts: Array, seconds: Array) -> Array:
        """The genetic distance of each pair."""
        ...

    def controllers(self) -> Controllers: ...

    def sizes(self) -> Array:
        """How many link genes each genome has."""
        ...

    def save(self) -> dict[str, Array]: ...

    def restored(self, saved: Mapping[str, Array]) -> Self:
        """A brood with these settings and the saved genomes. Raises `ValueError` on damage."""
        ...
