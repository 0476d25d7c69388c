"""The error for mistakes in what a user gave us, and helpers that word it."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """A mistake in a file, name or setting. The message names the cause and the likely fix."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the `known` words, or else lists them."""
    words = list(known)
    if nearest := get_close_matches(word, words, n=1):
        return f"Did you mean '{nearest[0]}'?"
    listed = ", ".join(words[:20]) + (", ..." if len(words) > 20 else "")
    return f"Choose from: {listed}." if words else ""


def read_text(path: Path, limit: int) -> str:
    """Read a UTF-8 file of at most `limit` characters, with its line ends made plain."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as plain UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if "\0" in text:
        raise InputError(f"{path}: this is a binary file, not text. Save it as plain UTF-8.")
    if len(text) > limit:
        raise InputError(f"{path}: the file is too large. The limit is {limit:,} characters.")
    return text
