"""Libraries that draw from Python's global random generator borrow it here."""

import random
from collections.abc import Generator
from contextlib import contextmanager


@contextmanager
def seeded(seed: int) -> Generator[None]:
    """Seed the global generator for a while, and give it back as it was."""
    theirs = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(theirs)
