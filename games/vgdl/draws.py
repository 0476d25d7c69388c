"""The random numbers of `java.util.Random`. Only the low 48 bits of `Header.random` count."""

from ..compiling import inlined, kernel
from ..memory import i64, u64
from .layout import UP, World

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1


@inlined
def seed_draws(world: World, seed: int) -> None:
    world.head.random = u64((seed ^ _MULTIPLIER) & _MASK)


@inlined
def draw_bits(world: World, count: int) -> int:
    value = (i64(world.head.random) * _MULTIPLIER + 11) & _MASK
    world.head.random = u64(value)
    return value >> (48 - count)


@inlined
def draw_double(world: World) -> float:
    high = draw_bits(world, 26)
    return ((high << 27) + draw_bits(world, 27)) * 2.0**-53


@inlined
def draw_direction(world: World) -> int:
    return UP + draw_bits(world, 2)


@kernel
def draw_below(world: World, limit: int) -> int:
    value = draw_bits(world, 31)
    if limit & (limit - 1) == 0:
        return limit * value >> 31
    while value - value % limit + limit - 1 >= 1 << 31:
        value = draw_bits(world, 31)
    return value % limit
