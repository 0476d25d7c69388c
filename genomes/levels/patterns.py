"""Tile-pattern divergence (Lucas and Volz 2019): how unlike its examples a level looks."""

from collections.abc import Iterable

import numpy as np

from ...games.memory import Array

_EPSILON = 1e-6
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Patterns:
    """How often each square window of characters occurs in some levels [row, column]."""

    def __init__(self, levels: Iterable[Array], window: int) -> None:
        keys = np.concatenate([_window_keys(level, window) for level in levels])
        self._keys, self._counts = np.unique(keys, return_counts=True)

    def _chances(self, counts: Array) -> Array:
        return (counts + _EPSILON) / ((self._counts.sum() + _EPSILON) * (1 + _EPSILON))

    def _surprise(self, other: Patterns) -> float:
        """KL(self ‖ other), over the patterns that this has."""
        if not len(other._keys):
            return 0.0
        places = np.searchsorted(other._keys, self._keys).clip(max=len(other._keys) - 1)
        theirs = other._counts[places] * (other._keys[places] == self._keys)
        own = self._chances(self._counts)
        return float(own @ np.log(own / other._chances(theirs)))

    def divergence(self, other: Patterns) -> float:
        """The mean of both directions, which punish strange patterns and missing ones."""
        return (self._surprise(other) + other._surprise(self)) / 2


def _window_keys(level: Array, window: int) -> Array:
    codes = np.ascontiguousarray(level).view(np.uint32).astype(np.uint64)
    rows, columns = (max(side - window + 1, 0) for side in codes.shape)
    keys = np.zeros((rows, columns), np.uint64)
    for down, right in np.ndindex(window, window):
        keys = (keys ^ (keys >> 29) ^ codes[down : down + rows, right : right + columns]) * _MIXER
    return keys.ravel()
