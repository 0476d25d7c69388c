"""How games, levels and commands are written in titles, messages and the names of files."""

import re
import shlex
from pathlib import Path


def short_name(path: str) -> str:
    return Path(path).name.removesuffix(".txt")


def place_name(game: str, level: str) -> str:
    """The level's, or the game's if it has no levels."""
    return short_name(game if level == "default" else level)


def short_names(paths: list[str]) -> list[str]:
    """Without their folders, unless that makes two alike."""
    short = [*map(short_name, paths)]
    return short if len(set(short)) == len(short) else paths


def slug(text: str) -> str:
    """What any file system and any shell takes as it is. It may be empty."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:30].strip("-")


def command(*words: object) -> str:
    """A line that a shell takes as it is, whatever is in its paths."""
    return shlex.join(["evoplay", *map(str, words)])
