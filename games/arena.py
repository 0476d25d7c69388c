"""Memory for a search or a table to grow into."""

import mmap

import numpy as np
from numpy.typing import DTypeLike

from .memory import Array


def arena(count: int, dtype: DTypeLike) -> Array:
    """Zeros that take up memory only as they are used.

    NumPy's own large arrays do so in huge pages, and clearing one can take a whole time budget.
    """
    size = count * np.dtype(dtype).itemsize
    return np.frombuffer(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE), dtype)
