"""Endless original levels, built from left to right out of pieces that can each be passed."""

from collections.abc import Callable
from random import Random

ROWS, COLUMNS = 16, 150
_HIGHEST_GROUND = 7
_LEAP = 6  # A gap and a rise that add up to this can be jumped from a standstill.


def generate(seed: int, difficulty: float) -> str:
    """A level's text. `difficulty` runs from 0 to 1."""
    site = _Site(Random(seed), difficulty)
    pieces = [piece for piece, least in _PIECES if difficulty >= least]
    # Each level has tastes of its own, or all would be the same mixture.
    tastes = [site.dice.random() ** 2 for _ in pieces]
    site.put(site.ground(7) + 1, 1, "M")
    while len(site.columns) < COLUMNS:
        site.dice.choices(pieces, tastes)[0](site)
        site.ground(site.narrow(4, 7))
    site.put(site.ground(6) + 3, 1, "F")
    return "".join("".join(row) + "\n" for row in reversed([*zip(*site.columns, strict=True)]))


class _Site:
    """The level so far. Its columns are listed from the bottom up."""

    def __init__(self, dice: Random, difficulty: float) -> None:
        self.dice, self.difficulty = dice, difficulty
        self.columns: list[list[str]] = []
        self.height = dice.randint(1, 3)  # Of the ground.
        self.airy = dice.random() < 0.5  # Whether high ground is a platform, and not solid.

    def up_to(self, easy: int, hard: int) -> int:
        """A size from 1 to a limit that grows with the difficulty."""
        return self.dice.randint(1, round(easy + self.difficulty * (hard - easy)))

    def narrow(self, least: int, most: int) -> int:
        """A width to land on, which may be 2 less at the greatest difficulty."""
        return self.dice.randint(least - round(2 * self.difficulty), most)

    def perhaps(self, at_hardest: float) -> bool:
        return self.dice.random() < at_hardest * self.difficulty

    def ground(self, width: int) -> int:
        """Add level ground, and return its first column."""
        airy = self.airy and self.height > 1
        filling = "|" * (self.height - 1) + "%" if airy else "X" * self.height
        self.columns += [list(filling.ljust(ROWS, "-")) for _ in range(width)]
        return len(self.columns) - width

    def gap(self, width: int) -> int:
        self.columns += [["-"] * ROWS for _ in range(width)]
        return len(self.columns) - width

    def climb(self, most: int) -> None:
        """Let the next ground be up to `most` higher, or lower."""
        self.height = min(max(self.height + self.dice.randint(-4, most), 1), _HIGHEST_GROUND)

    def put(self, column: int, above: int, upwards: str) -> None:
        """Write cells upwards, from `above` cells over the ground."""
        start = self.height + above - 1
        self.columns[column][start : start + len(upwards)] = upwards[: ROWS - start]

    def enemy(self) -> str:
        kind = self.dice.choice("gggkkr" + "y" * (self.difficulty > 0.4))
        return kind.upper() if self.perhaps(0.3) else kind


def _patrol(site: _Site) -> None:
    width = site.dice.randint(5, 10)
    first, together = site.ground(width), site.perhaps(0.5)
    for number in range(site.up_to(1, 5)):
        offset = width - 1 - number if together else site.dice.randrange(2, width)
        site.put(first + offset, 1, site.enemy())


def _step(site: _Site) -> None:
    site.climb(site.up_to(2, 4))
    first = site.ground(3)
    if site.perhaps(0.4):
        site.put(first + 2, 1, site.enemy())


def _chasm(site: _Site) -> None:
    first = site.gap(width := 1 + site.up_to(1, 4))
    if site.dice.random() < 0.3:
        for column in range(first, first + width):
            site.put(column, 4, "o")
    site.climb(min(_LEAP - width, site.up_to(1, 4)))


def _islands(site: _Site) -> None:
    for _ in range(site.up_to(2, 4)):
        _chasm(site)
        site.ground(site.narrow(4, 5))
    _chasm(site)


def _pipes(site: _Site) -> None:
    for _ in range(site.up_to(1, 3)):
        first, height = site.ground(site.narrow(6, 7)), 1 + site.up_to(1, 3)
        site.put(first + 1, 1, "t" * (height - 1) + ("T" if site.perhaps(0.7) else "t"))
        site.put(first + 2, 1, "t" * height)


def _stairs(site: _Site) -> None:
    steps = range(1, 2 + site.up_to(1, 3))
    for height in steps:
        site.put(site.ground(1), 1, "#" * height)
    if site.perhaps(1.5):
        site.gap(site.up_to(2, 4))
    for height in reversed(steps):
        site.put(site.ground(1), 1, "#" * height)


def _cannon(site: _Site) -> None:
    site.put(site.ground(5) + 3, 1, "*" * site.up_to(2, 3))


def _shelter(site: _Site) -> None:
    """A row of blocks overhead, which cuts jumps short."""
    width, above = site.dice.randint(3, 8), site.dice.randint(3, 5)
    first = site.ground(width + 1)
    for column in range(first, first + width):
        site.put(column, above, site.dice.choice("SSSSCCQQ?U2"))
    if site.perhaps(1):
        site.put(first + width - 1, site.dice.choice((1, above + 1)), site.enemy())


def _terraces(site: _Site) -> None:
    """Platforms over the ground, from which enemies may drop."""
    width = site.dice.randint(7, 13)
    first = site.ground(width)
    for above in range(site.dice.randint(2, 4), 8, 3):
        for column in range(first, first + width):
            site.put(column, above, "%")
        if site.perhaps(1):
            site.put(first + width - 1, above + 1, site.enemy())
        first, width = first + 2, width - 4
        if width < 3:
            break


# Each piece, and the least difficulty at which it appears.
_PIECES: list[tuple[Callable[[_Site], None], float]] = [
    (_patrol, 0),
    (_step, 0),
    (_chasm, 0),
    (_pipes, 0),
    (_shelter, 0),
    (_stairs, 0.1),
    (_terraces, 0.2),
    (_islands, 0.3),
    (_cannon, 0.4),
]
