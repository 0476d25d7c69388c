"""Reading a level's text: one line a row, one character a cell."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..game import Level
from ..memory import Array
from .layout import GREEN_TURTLE, NO_HOME, PLANT, RED_TURTLE, SPIKY, WALKER
from .tiles import Tile

MAX_COLUMNS, MAX_ROWS, MAX_CELLS = 50_000, 1_000, 2_000_000

_TILES = {
    "X": Tile.GROUND,
    "#": Tile.STAIR,
    "D": Tile.USED,
    "S": Tile.BRICK,
    "C": Tile.COIN_BRICK,
    "U": Tile.POWER_BRICK,
    "L": Tile.LIFE_BRICK,
    "Q!": Tile.COIN_PRIZE,
    "?@": Tile.POWER_PRIZE,
    "2": Tile.HIDDEN_COIN,
    "1": Tile.HIDDEN_LIFE,
    "o": Tile.COIN,
    "%": Tile.PLATFORM,
    "|": Tile.BACKDROP,
    "B*": Tile.MUZZLE,
    "b": Tile.CANNON_BASE,
    "<": Tile.PIPE_TOP_LEFT,
    ">": Tile.PIPE_TOP_RIGHT,
    "[": Tile.PIPE_LEFT,
    "]": Tile.PIPE_RIGHT,
}
_ENEMIES = {"gEG": WALKER, "rR": RED_TURTLE, "kK": GREEN_TURTLE, "yY": SPIKY}
_WINGED = "GRKY"
_FLOORS = "X#DSCUQ!?@%B<>[]tT"  # What the start and the flag stand on when the level has none.


@dataclass(frozen=True)
class Terrain:
    """A parsed level. The arrays are indexed [row, column], and cells are (column, row)."""

    tiles: Array
    enemies: Array  # The kind of sprite that each cell is home to, or NO_HOME.
    winged: Array
    start: tuple[int, int]
    flag: tuple[int, int]


def parse(level: Level) -> Terrain:
    """Read a level. Unknown characters are empty cells, and short rows are padded."""
    text = characters(level)
    tiles = np.zeros(text.shape, np.uint8)
    enemies = np.full(text.shape, NO_HOME, np.int8)
    for symbols, tile in _TILES.items():
        tiles[_among(text, symbols)] = tile
    for symbols, kind in _ENEMIES.items():
        enemies[_among(text, symbols)] = kind

    column = text == "*"  # A cannon column fires unless it has another one or two rows up.
    for rows_up in (1, 2):
        tiles[rows_up:][column[rows_up:] & column[:-rows_up]] = Tile.CANNON_BASE
    _shape_pipes(text, tiles)
    enemies[(text == "T") & (tiles == Tile.PIPE_TOP_LEFT)] = PLANT

    flag_column, flag_row = flag = _marker(text, "F", text.shape[1] - 1)
    top = max(1, flag_row - 11)
    tiles[top : flag_row + 1, flag_column] = Tile.POLE
    tiles[top, flag_column] = Tile.POLE_TIP
    return Terrain(tiles, enemies, _among(text, _WINGED), _marker(text, "M", 0), flag)


def stretch(level: Level, seed: int, share: float) -> str:
    """The level with this share of its columns doubled or dropped. It may no longer be winnable."""
    text, dice = characters(level), np.random.default_rng(seed)
    width = text.shape[1]
    changed = (dice.random(width) < share) & ~_among(text, "MFtT<>[]").any(axis=0)
    changed[[0, -1]] = False  # They may be the start and the flag.
    text = np.repeat(text, np.where(changed, 2 * dice.integers(2, size=width), 1), axis=1)
    return "\n".join(text.view(f"U{text.shape[1]}").ravel().tolist())


def characters(level: Level) -> Array:
    """The level's text as an array [row, column]."""
    lines = [line.rstrip() for line in level.text.split("\n")]
    filled = [number for number, line in enumerate(lines) if line]
    if not filled:
        raise InputError(f"{level.name}: the level is empty.")
    lines = lines[filled[0] : filled[-1] + 1]
    width, height = max(map(len, lines)), len(lines)
    if height < 2:
        raise InputError(f"{level.name}: a level needs at least 2 rows, and this has one.")
    if width > MAX_COLUMNS or height > MAX_ROWS or width * height > MAX_CELLS:
        raise InputError(
            f"{level.name}: the level is too large, with {width:,} columns and {height:,} rows. "
            f"The limits are {MAX_COLUMNS:,} columns, {MAX_ROWS:,} rows and {MAX_CELLS:,} cells."
        )
    return np.array([line.ljust(width, "-") for line in lines]).view("U1").reshape(height, width)


def _among(text: Array, symbols: str) -> Array:
    wanted = np.zeros(128, bool)
    wanted[[*symbols.encode()]] = True
    return wanted.take(text.view(np.uint32), mode="clip")


def _shape_pipes(text: Array, tiles: Array) -> None:
    """Give each `t` and `T` its shape, which depends on the tile already chosen to its left."""
    pipe, last = _among(text, "tT"), text.shape[1] - 1
    for row, column in np.argwhere(pipe).tolist():
        right = column > 0 and int(tiles[row, column - 1]) in (Tile.PIPE_TOP_LEFT, Tile.PIPE_LEFT)
        below_top = row > 0 and bool(pipe[row - 1, column])
        if 0 < column < last and not pipe[row, column - 1] and not pipe[row, column + 1]:
            tiles[row, column] = Tile.NARROW_TOP + right + below_top
        else:
            tiles[row, column] = Tile.PIPE_TOP_LEFT + right + 2 * below_top


def _marker(text: Array, character: str, default_column: int) -> tuple[int, int]:
    """The last cell with `character`, or else the cell on the default column's lowest floor."""
    if found := np.argwhere(text == character).tolist():
        row, column = found[-1]
        return column, row
    floor = [each in _FLOORS for each in text[:, default_column].tolist()]
    standing = [row for row in range(len(floor) - 1) if floor[row + 1] and not floor[row]]
    return default_column, max(standing, default=-1)
