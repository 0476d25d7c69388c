"""Whatever turns a game's inputs into its outputs, packed for kernels.

A controller is a `Controller`, then the int32 numbers of the inputs that it reads, then data of its
own kind. While it plays it keeps float32 *values*: those inputs, its outputs, and then its own.
Each kind has one function, `think(controller, values)`, which is called by address.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import types

from ..games import contract
from ..games.compiling import address_of, inlined
from ..games.contract import Engine
from ..games.memory import Address, Array, Int32, Struct, at, caller

type Think = Callable[[Address, Address], None]

_THINK = types.void(types.int64, types.int64)
_call_think = caller(_THINK)


class Controller(Struct):
    reads: Int32  # How many inputs it reads.
    values: Int32  # How many values it needs in all.


CONTROLLER_SIZE = Controller.size


@dataclass(frozen=True)
class Controllers:
    """Several controllers of one kind. Number i is `data[starts[i] : starts[i + 1]]`."""

    think: Think
    data: Array
    starts: Array

    @classmethod
    def join(cls, think: Think, packed: Sequence[Array]) -> Self:
        return cls(think, np.concatenate(packed), np.cumsum([0, *map(len, packed)]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def packed(self, index: int) -> Array:
        return self.data[self.starts[index] : self.starts[index + 1]]

    def span(self, first: int, end: int) -> Self:
        """Numbers `first` to `end` - 1, with no copying."""
        starts = self.starts[first : end + 1]
        return type(self)(self.think, self.data[starts[0] : starts[-1]], starts - starts[0])

    def take(self, indices: Sequence[int]) -> Self:
        return self.join(self.think, [self.packed(index) for index in indices])

    def think_address(self) -> Address:
        return address_of(self.think, _THINK)

    def allocate_values(self) -> Array:
        """Room for the values of any one of them."""
        offset = Controller.dtype.fields["values"][1]  # pyright: ignore[reportOptionalSubscript]
        return np.zeros(
            self.data.view(np.int32)[(self.starts[:-1] + offset) // 4].max(), np.float32
        )


@inlined
def act(
    engine: Engine, state: Address, think: Address, controller: Address, values: Address
) -> int:
    """Observe, think and decide on an action."""
    reads = at(Controller, controller).reads
    contract.observe(engine, state, controller + CONTROLLER_SIZE, reads, values)
    _call_think(think, (controller, values))
    return contract.decide(engine, state, values + 4 * reads)
