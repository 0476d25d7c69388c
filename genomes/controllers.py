"""Whatever turns a game's inputs into its outputs, packed for kernels.

A controller is a `Controller`, then the int32 numbers of the inputs that it reads, then data of its
own kind. While it plays it keeps float32 *values*: those inputs, its outputs, and then its own.
Each kind has one function, `think(controller, values)`, which is called by address.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numba import types

from ..games import contract
from ..games.compiling import address_of, inlined
from ..games.contract import Engine
from ..games.memory import Address, Array, Int32, Struct, at, caller

if TYPE_CHECKING:
    from .network import Network
    from .program import Program

type Think = Callable[[Address, Address], None]

_THINK = types.void(types.int64, types.int64)
_call_think = caller(_THINK)


class Controller(Struct):
    reads: Int32  # How many inputs it reads.
    values: Int32  # How many values it needs in all.


CONTROLLER_SIZE = Controller.size


@dataclass(frozen=True)
class Controllers(ABC):
    """Several controllers of one kind. Number i is `data[starts[i] : starts[i + 1]]`."""

    think: ClassVar[Think]
    data: Array
    starts: Array

    @abstractmethod
    def genome(self, index: int, inputs: int) -> Network | Program:
        """What plays exactly like one of them, in a game with this many `inputs`."""

    def sizes(self) -> Array:
        """How many links or steps each has. If all have as many, any number will do."""
        return np.zeros(len(self), np.int64)

    @classmethod
    def join(cls, packed: Sequence[Array]) -> Self:
        return cls(np.concatenate(packed), np.cumsum([0, *map(len, packed)]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def packed(self, index: int) -> Array:
        return self.data[self.starts[index] : self.starts[index + 1]]

    def span(self, first: int, end: int) -> Self:
        """Numbers `first` to `end` - 1, with no copying."""
        starts = self.starts[first : end + 1]
        return type(self)(self.data[starts[0] : starts[-1]], starts - starts[0])

    def take(self, indices: Sequence[int]) -> Self:
        return self.join([self.packed(index) for index in indices])

    def think_address(self) -> Address:
        return address_of(type(self).think, _THINK)

    def allocate_values(self) -> Array:
        """Room for the values of any one of them."""
        return np.zeros(self.words(1).max(), np.float32)

    def words(self, place: int | Array) -> Array:
        """The int32 at this place in each. The first two are the fields of `Controller`."""
        return self.data.view(np.int32)[self.starts[:-1] // 4 + place]


def assemble(reads: Sequence[int], values: int, *parts: Array) -> Array:
    """A packed controller that reads these inputs, and needs this many values in all."""
    head = np.array([len(reads), values, *reads], np.int32)
    return np.concatenate([part.view(np.uint8) for part in (head, *parts)])


@inlined
def consider(think: Address, controller: Address, values: Address) -> None:
    """Think about the inputs that are in `values`."""
    _call_think(think, (controller, values))


@inlined
def sense(
    engine: Engine, state: Address, think: Address, controller: Address, values: Address
) -> None:
    """Observe and think."""
    reads = at(Controller, controller).reads
    contract.observe(engine, state, controller + CONTROLLER_SIZE, reads, values)
    consider(think, controller, values)


@inlined
def act(
    engine: Engine, state: Address, think: Address, controller: Address, values: Address
) -> int:
    """Observe, think and decide on an action."""
    sense(engine, state, think, controller, values)
    return contract.decide(engine, state, values + 4 * at(Controller, controller).reads)
