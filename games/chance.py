"""Random numbers for kernels: SplitMix64, whose whole state is one integer.

A *source* is any struct with a `random: UInt64` field, such as a state's header.
"""

from typing import Protocol

from .compiling import kernel
from .memory import i64, u64


class Source(Protocol):
    random: int


@kernel
def scramble(value: int) -> int:
    """Mix 64 bits, so that near inputs give unrelated outputs."""
    z = u64(value)
    z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return z ^ (z >> u64(31))


@kernel
def derive_seed(seed: int, place: int) -> int:
    """The 63-bit seed of item number `place` of a job that has `seed`."""
    return i64(scramble(scramble(u64(seed) + u64(1)) + u64(place)) >> u64(1))


@kernel
def bits(source: Source) -> int:
    """64 random bits."""
    source.random += u64(0x9E3779B97F4A7C15)
    return scramble(source.random)


@kernel
def uniform(source: Source) -> float:
    """A number from 0 up to, but not including, 1."""
    return i64(bits(source) >> u64(11)) * 2.0**-53


@kernel
def below(source: Source, limit: int) -> int:
    """An integer from 0 to `limit` - 1."""
    return int(uniform(source) * limit)
