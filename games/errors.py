"""The error for mistakes in what a user gave us, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a file, name or setting. The message names the cause and the likely fix."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the `known` words, or else lists them."""
    words = list(known)
    if nearest := get_close_matches(word, words, n=1):
        return f"Did you mean '{nearest[0]}'?"
    listed = ", ".join(words[:20]) + (", ..." if len(words) > 20 else "")
    return f"Choose from: {listed}." if words else ""
