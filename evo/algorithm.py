"""The interface of an evolutionary algorithm, and the registry of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, ClassVar

from ..games.errors import InputError, suggest
from ..games.memory import Array
from ..games.settings import Settings
from ..genomes.controllers import Controllers
from ..genomes.network import Network
from .task import Task

# Each algorithm's name, and its class. A class is imported only when it is used.
ALGORITHMS = {
    "neat": "neat:Neat",
}


class Algorithm(ABC):
    """Proposes controllers and learns from their episodes. The caller plays them.

    All its randomness comes from `seed`. `start` is a network to begin from.
    """

    Options: ClassVar[type[Settings]]
    """The `[algorithm]` section of an experiment."""

    @abstractmethod
    def __init__(self, options: Any, task: Task, seed: int, start: Network | None) -> None: ...

    @abstractmethod
    def ask(self) -> Controllers:
        """This generation."""

    @abstractmethod
    def tell(self, endings: Array) -> dict[str, float]:
        """Learn from `Ending` records [controller, level, episode]. Returns figures to log."""

    @abstractmethod
    def save(self) -> dict[str, Array]:
        """The state between two generations, in arrays that later generations leave alone."""

    @abstractmethod
    def restore(self, saved: Mapping[str, Array]) -> None:
        """Go on from `save`'s result. Raises `ValueError` or `LookupError` if it is damaged."""


def algorithm_class(name: str) -> type[Algorithm]:
    if name not in ALGORITHMS:
        raise InputError(f"unknown algorithm '{name}'. {suggest(name, ALGORITHMS)}")
    return resolve_name(f"{__package__}.{ALGORITHMS[name]}")
