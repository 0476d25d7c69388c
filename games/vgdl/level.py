"""From the text of a level to the sprites that it starts with."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..game import Level
from ..memory import Array
from .parser import Description
from .syntax import Finding

MAX_SIDE = 2000
MAX_CELLS = 250_000
MAX_LEVEL_SPRITES = 500_000
_SCREEN = 800  # The pixels along the longer side, unless the game sets the block size.


@dataclass(frozen=True)
class Board:
    """A level of a game. Its sprites are in order of creation."""

    name: str
    width: int
    height: int
    block: int
    types: Array  # Of each sprite: its number, counting `Description.types` from 1.
    cells: Array  # Of each sprite: row * width + column.
    avatar: str  # Its type.
    findings: list[Finding]


def type_numbers(game: Description) -> dict[str, int]:
    """The number of each type in the tables. The absent name is `NOBODY`."""
    return {name: number for number, name in enumerate(["", *game.types])}


def rivals(game: Description, name: str) -> list[str]:
    """The types that keep `name` from being created for as long as any of them has a sprite."""
    lineage = (game.types[each] for each in (*game.types[name].ancestors, name))
    return list(dict.fromkeys(each for top in lineage if top.singleton for each in top.family))


def read_level(game: Description, level: Level) -> Board:
    rows = level.text.strip("\n").split("\n")
    first_line = 1 + len(level.text) - len(level.text.lstrip("\n"))
    width, height = len(rows[0]), len(rows)
    if width == 0:
        raise InputError(f"{level.name}: the level is empty.")
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise InputError(
            f"{level.name}: the level is too large, at {width:,} by {height:,} cells. "
            f"The limits are {MAX_SIDE:,} a side and {MAX_CELLS:,} in all."
        )
    text = "".join(row[:width].ljust(width) for row in rows)
    findings = [
        Finding(level.name, number, f"this row is cut to the first row's width, {width}.")
        for number, row in enumerate(rows, first_line)
        if row[width:].strip()
    ]

    def note(cell: int, message: str) -> None:
        findings.append(Finding(level.name, first_line + cell // width, message))

    # Spaces outside a closed border are more likely an editor's than the author's.
    if height > 1 and text[-width:].isspace() and " " not in text[-2 * width : -width]:
        note(len(text) - 1, "this line of spaces counts as a row of empty cells.")
    if width > 1 and text[width - 1 :: width].isspace() and " " not in text[width - 2 :: width]:
        note(0, "the space that ends this line adds a column of empty cells.")

    made: dict[str, list[str]] = {}
    for character in dict.fromkeys(text):
        if character in game.mapping:
            made[character] = _checked_names(game, character, level.name)
        elif character != " ":
            note(text.index(character), f"{character!r} makes nothing: it is not in LevelMapping.")
    if sum(text.count(each) * len(names) for each, names in made.items()) > MAX_LEVEL_SPRITES:
        limit = f"The limit is {MAX_LEVEL_SPRITES:,}."
        raise InputError(f"{level.name}: the level has too many sprites. {limit}")

    numbers, avatar = type_numbers(game), ""
    blockers = {name: set(rivals(game, name)) for name in game.types}
    present: set[str] = set()
    sprites: list[tuple[int, int]] = []
    for cell, name in _placements(text, made):
        is_avatar = game.types[name].is_avatar
        if is_avatar and avatar:
            note(cell, f"this '{name}' is dropped, because the level already has an avatar.")
        elif not present.isdisjoint(blockers[name]):
            note(cell, f"this '{name}' is dropped, because it is a singleton and not the first.")
        else:
            avatar = name if is_avatar else avatar
            present.add(name)
            sprites.append((numbers[name], cell))
    if not avatar:
        raise InputError(
            f"{level.name}: the level has no avatar. "
            "Add a character that LevelMapping turns into one, such as 'A'."
        )
    types, cells = np.array(sprites).T
    block = game.block or max(2, _SCREEN // max(width, height))
    return Board(level.name, width, height, block, types, cells, avatar, sorted(set(findings)))


def _placements(text: str, made: dict[str, list[str]]) -> Iterator[tuple[int, str]]:
    return ((cell, name) for cell, character in enumerate(text) for name in made.get(character, ()))


def _checked_names(game: Description, character: str, level: str) -> list[str]:
    names, line = game.mapping[character]
    for name in names:
        if game.require(line, name).keyword is None:
            raise game.types[name].line.error(
                f"'{name}' has no class, so {character!r} in {level} cannot make one."
            )
    return names
