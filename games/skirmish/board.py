"""Reading a map's text, one character a square, and measuring the ways across it."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from ..errors import InputError
from ..game import Level
from ..memory import Array
from .layout import (
    BEACON,
    CRYSTAL,
    GATE,
    GRASS,
    HEALTH,
    HEXER,
    MENDER,
    NO_SQUARE,
    NO_WAY,
    PROWLER,
    RAM,
    RIDGE,
    ROCK,
    SIDES,
    SLINGER,
    THICKET,
    Piece,
)

MAX_COLUMNS, MAX_ROWS = 16, 12

_GROUNDS = {".": GRASS, "#": ROCK, "*": BEACON, "^": RIDGE, "~": THICKET, "G": GATE, "g": GATE + 1}
_BLUE = {"C": CRYSTAL, "R": RAM, "S": SLINGER, "M": MENDER, "H": HEXER, "P": PROWLER}
_PIECES = {letter: (kind, 0) for letter, kind in _BLUE.items()}
_PIECES |= {letter.lower(): (kind, 1) for letter, kind in _BLUE.items()}


@dataclass(frozen=True)
class Board:
    """A parsed map. Squares are numbered row by row, and `layout.Rules` explains the tables."""

    width: int
    height: int
    ground: Array
    pieces: Array
    neighbours: Array
    steps: Array
    distances: Array

    def name(self, square: int) -> str:
        """Such as 'c2': the third column, in the second row from the top."""
        row, column = divmod(square, self.width)
        return f"{ascii_lowercase[column]}{row + 1}"


def parse(level: Level) -> Board:
    lines = _lines(level)
    text, width = "".join(lines.values()), len(next(iter(lines.values())))
    ground = np.array([_GROUNDS.get(letter, GRASS) for letter in text], np.int8)
    pieces = np.zeros(len(text), Piece.dtype)
    for square, letter in enumerate(text):
        kind, side = _PIECES.get(letter, (0, 0))
        pieces[square] = kind, side, HEALTH[kind], 0

    row, column = np.divmod(np.arange(len(text)), width)
    distances = abs(row - row[:, None]) + abs(column - column[:, None])
    walled = np.where(ground == ROCK, NO_SQUARE, np.arange(len(text))).reshape(-1, width)
    walled = np.pad(walled, 1, constant_values=NO_SQUARE)
    turns = (0, 1), (1, 0), (0, -1), (-1, 0)
    neighbours = np.stack([walled[1 + row + down, 1 + column + right] for down, right in turns], 1)
    steps = _walks(distances, ground != ROCK)
    board = Board(width, len(lines), ground, pieces, neighbours, steps, distances)
    _require_playable(level, board, list(lines))
    return board


def _lines(level: Level) -> dict[int, str]:
    """The map's rows, by their line numbers."""
    every = [line.rstrip() for line in level.text.split("\n")]
    filled = [number for number, line in enumerate(every, 1) if line]
    if not filled:
        raise InputError(f"{level.name}, line 1: the map is empty.")
    lines, width = dict[int, str](), len(every[filled[0] - 1])
    for number in range(filled[0], filled[-1] + 1):
        line = lines[number] = every[number - 1]
        place = f"{level.name}, line {number}"
        for column, letter in enumerate(line[:MAX_COLUMNS], 1):
            if letter not in _GROUNDS and letter not in _PIECES:
                raise InputError(
                    f"{place}: {letter!r} in column {column} is no square or piece. "
                    f"Use one of {' '.join([*_GROUNDS, *_PIECES])}."
                )
        if len(line) > MAX_COLUMNS or len(lines) > MAX_ROWS:
            raise InputError(
                f"{place}: the map is too large. The limit is {MAX_COLUMNS} columns "
                f"and {MAX_ROWS} rows."
            )
        if len(line) != width:
            raise InputError(f"{place}: this row is {len(line)} wide, but the first is {width}.")
    return lines


def _walks(distances: Array, passable: Array) -> Array:
    """The steps between all pairs of squares, by Floyd and Warshall's method."""
    steps = np.where((distances <= 1) & passable & passable[:, None], distances, NO_WAY)
    for middle in range(len(steps)):
        steps = np.minimum(steps, steps[:, middle, None] + steps[middle])
    return steps


def _require_playable(level: Level, board: Board, numbers: list[int]) -> None:
    for side, name in enumerate(SIDES):
        crystals = (board.pieces["kind"] == CRYSTAL) & (board.pieces["side"] == side)
        gates = board.ground == GATE + side
        for found, what, letter in (crystals, "crystal", "Cc"[side]), (gates, "gate", "Gg"[side]):
            if not found.any():
                raise InputError(
                    f"{level.name}, lines {numbers[0]} to {numbers[-1]}: {name} has no {what}. "
                    f"Put a '{letter}' on the map."
                )
    needed = np.flatnonzero((board.pieces["kind"] == CRYSTAL) | (board.ground >= GATE))
    for square in needed[board.steps[needed[0], needed] == NO_WAY].tolist():
        raise InputError(
            f"{level.name}, line {numbers[square // board.width]}: rocks cut {board.name(square)} "
            f"off from {board.name(needed[0])}. Leave a way between all gates and crystals."
        )
