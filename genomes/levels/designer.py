"""What evolution needs in order to make the levels of one kind of game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import ClassVar

import numpy as np

from ...games import GameSpec, InputError, Level
from ...games.memory import Array

DESIGNERS = {"platformer": "splicing:Splicer", "vgdl": "patching:Patcher"}


class Designer(ABC):
    """Makes levels in the style of examples. A level is an array of characters [row, column].

    The operators draw from Python's global generator, as DEAP's do, and change no argument.
    """

    descriptors: ClassVar[tuple[str, ...]]
    """The measures that an archive spreads over, unless the user chooses."""
    spacing: ClassVar[float]
    """The usual least distance between two levels."""
    examples: list[Array]

    @abstractmethod
    def __init__(
        self, spec: GameSpec, examples: Sequence[Level], width: int | None, height: int | None
    ) -> None: ...

    @abstractmethod
    def constraints(self, examples: Iterable[Mapping[str, float]]) -> list[str]:
        """Those that hold unless the user sets others on the same measures.

        `examples` gives the measures of each that is proven. It playtests them as it is read.
        """

    @abstractmethod
    def fresh(self) -> Array: ...

    @abstractmethod
    def mutate(self, level: Array) -> Array: ...

    @abstractmethod
    def mate(self, one: Array, other: Array) -> tuple[Array, Array]: ...

    @abstractmethod
    def distance(self, one: str, other: str) -> float:
        """How far apart the texts of two levels are, from 0 to 1."""


def designer_class(spec: GameSpec) -> type[Designer]:
    if spec.kind not in DESIGNERS:
        raise InputError(f"{spec.name}: levels evolve only for the platformer and VGDL games.")
    return resolve_name(f"{__package__}.{DESIGNERS[spec.kind]}")


def as_text(level: Array) -> str:
    rows = np.ascontiguousarray(level).view(f"U{level.shape[1]}").ravel().tolist()
    return "".join(row + "\n" for row in rows)


def as_array(text: str) -> Array:
    """The inverse of `as_text`."""
    rows = text.split("\n")[:-1]
    return np.array(rows).view("U1").reshape(len(rows), -1)
