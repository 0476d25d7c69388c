"""What the optimisers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from ...games import InputError
from ...games.memory import Array
from ...games.settings import Settings

MAX_VALUES = 50_000_000  # In all the vectors of a generation.


class Optimiser(ABC):
    """Seeks the vector of greatest merit, from `start`. All its randomness comes from `seed`."""

    Options: ClassVar[type[Settings]]

    def __init__(self, options: Any, start: Array, seed: int | list[int]) -> None:
        if options.population * len(start) > MAX_VALUES:
            raise InputError(
                f"{options.population:,} vectors of {len(start):,} numbers would fill memory. "
                f"The limit is {MAX_VALUES:,} numbers. Lower algorithm.population."
            )
        self.options, self.start, self._seed = options, start, seed
        self.generation = 0
        self._asked: Array | None = None

    def ask(self) -> Array:
        """This generation's vectors, one a row."""
        if self._asked is None:
            self._asked = self.sample(self.dice())
        return self._asked

    def tell(self, merit: Array) -> None:
        self.learn(self.ask(), merit)
        self.generation, self._asked = self.generation + 1, None

    def restart(self) -> None:
        """Go back to `start`, with other luck."""
        self._asked = None
        self.reset()

    def dice(self) -> np.random.Generator:
        # Each generation has its own generator, so a checkpoint needs no random state.
        return np.random.default_rng(
            np.random.SeedSequence(self._seed, spawn_key=[self.generation])
        )

    def save(self, prefix: str = "") -> dict[str, Array]:
        state = {"generation": np.array(self.generation), **self.state()}
        return {prefix + name: value for name, value in state.items()}

    def restore(self, saved: Mapping[str, Array], prefix: str = "") -> None:
        own = {name.removeprefix(prefix): saved[name] for name in saved if name.startswith(prefix)}
        self.generation, self._asked = int(own["generation"]), None
        self.set_state(own)
        if self.generation < 0 or not np.isfinite(self.ask()).all():
            raise ValueError("the optimiser's numbers are impossible")

    @property
    @abstractmethod
    def centre(self) -> Array:
        """The vector that it has most faith in."""

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def sample(self, dice: np.random.Generator) -> Array: ...

    @abstractmethod
    def learn(self, vectors: Array, merit: Array) -> None: ...

    @abstractmethod
    def state(self) -> dict[str, Array]: ...

    @abstractmethod
    def set_state(self, saved: Mapping[str, Array]) -> None: ...
