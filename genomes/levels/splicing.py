"""Platformer levels, spliced from stretches of their examples.

Two stretches are joined only at a *seam*: a pair of columns that both have, with no pipe in it. So
any three columns in a row also stand so in an example, and nothing is cut in half or left hanging.
The examples are also used mirrored, and on higher ground.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import override

import numpy as np
from rapidfuzz.distance import Levenshtein

from ...games import GameSpec, InputError, Level
from ...games.memory import Array
from ...games.platformer.level import MAX_ROWS, characters
from .designer import Designer, as_array

type Columns = list[str]  # Each from the top down.
type Seam = tuple[str, str]

WIDTH = 150
_LEEWAY = 1.15  # A level may be this much wider, since it can end only at a seam.
_PIPES, _MARKERS, _ENEMIES, _FOOTINGS = set("tT<>[]"), set("MF"), set("gEGrRkKyY"), set("X%#")
_MIRROR = str.maketrans("<>[]", "><][")
_LIFTS = (0, 0, 1, 2)  # The unchanged height is twice as likely.
_CALM = 10  # Columns at the start that no enemy is added to.
_ATTEMPTS = 300


class Splicer(Designer):
    descriptors = ("leniency", "linearity")
    spacing = 0.2

    def __init__(
        self, spec: GameSpec, examples: Sequence[Level], width: int | None, height: int | None
    ) -> None:
        if height:
            raise InputError("algorithm.height: platformer levels are as high as their examples.")
        read = [characters(level) for level in examples]
        rows = min(max(map(len, read)), MAX_ROWS)
        self.examples = [
            np.pad(each, ((rows - len(each), 0), (0, 0)), constant_values="-") for each in read
        ]
        self._least = width or WIDTH
        self._most = round(_LEEWAY * self._least) + 4
        self._openings: list[Columns] = []
        self._endings: dict[Seam, list[Columns]] = defaultdict(list)
        self._places: dict[Seam, list[tuple[Columns, int]]] = defaultdict(list)
        for example in self.examples:
            self._learn(_columns(example))
        self._enemies = [each for level in read for each in level.flat if each in _ENEMIES]

    def _learn(self, columns: Columns) -> None:
        marked = {
            mark: at for at, each in enumerate(columns) for mark in _MARKERS.intersection(each)
        }
        first, last = marked.get("M", 0) + 1, marked.get("F", len(columns) - 1)
        body = [each.replace("M", "-").replace("F", "-") for each in columns[first:last]]
        if seams := _seams(body):
            self._openings.append(columns[: first + seams[0] + 1])
            self._endings[_seam(body, seams[-1])].append(columns[first + seams[-1] + 1 :])
        for version in _versions(body):
            for at in _seams(version):
                self._places[_seam(version, at)].append((version, at))

    @override
    def constraints(self, examples: Iterable[Mapping[str, float]]) -> list[str]:
        return ["reflex_wins=0"]

    @override
    def fresh(self) -> Array:
        for _ in range(_ATTEMPTS if self._openings else 0):
            if level := self._continued(random.choice(self._openings), []):
                return _array(level)
        raise InputError(
            "the example levels have too little in common, even with themselves, to be spliced "
            f"into {self._least} columns. Give more of them, or longer ones, with --level."
        )

    def _continued(self, head: Columns, tail: Columns, gap: int = 0) -> Columns | None:
        """`head`, about `gap` new columns and `tail`, whose first two columns are a seam.

        With no tail, it goes on to an ending. Gives None if it comes to a dead end.
        """
        level, stay = head.copy(), 0
        goal = (tail[0], tail[1]) if tail else None
        rest = max(len(tail) - 2, 0)
        due = max(len(head) + gap, self._least - rest)
        source, at = [], 0
        while len(level) + rest <= self._most:
            here = level[-2], level[-1]
            if goal == here and len(level) >= due:
                return level + tail[2:]
            if not goal and here in self._endings:
                whole = level + random.choice(self._endings[here])
                if self._least <= len(whole) <= self._most:
                    return whole
            if here in self._places and (stay <= 0 or at + 8 > len(source)):
                source, at = random.choice(self._places[here])
                stay = random.randint(8, 28)
            at, stay = at + 1, stay - 1
            if at >= len(source):
                return None
            level.append(source[at])
        return None

    def _joints(self, columns: Columns) -> list[int]:
        """The seams between the start and the flag."""
        marked = [at for at, each in enumerate(columns) if "M" in each or "F" in each]
        first = max((at for at in marked if "M" in columns[at]), default=0)
        last = min((at for at in marked if "F" in columns[at]), default=len(columns) - 1)
        return [at for at in range(first + 2, last) if _seam(columns, at) in self._places]

    @override
    def mutate(self, level: Array) -> Array:
        columns = _columns(level)
        for _ in range(random.randint(1, 3)):
            columns = self._rebuilt(columns)
        if random.random() < 0.4:
            columns = self._restocked(columns)
        return _array(columns)

    def _rebuilt(self, columns: Columns) -> Columns:
        """One stretch gives way to new ones."""
        joints = self._joints(columns)
        for _ in range(_ATTEMPTS if joints else 0):
            first = random.choice(joints)
            wanted = first + random.randint(len(columns) // 10, len(columns) // 3)
            last = min(joints, key=lambda at: abs(at - wanted))
            gap = last - first - random.randint(0, 12)
            if new := self._continued(columns[: first + 1], columns[last - 1 :], gap):
                return new
        return columns

    def _restocked(self, columns: Columns) -> Columns:
        """Some enemies go, or else more come, each to the middle of an open, level floor."""
        columns, share = columns.copy(), random.uniform(0.1, 0.5)
        adding = self._enemies and random.random() < 0.6
        for at in range(_CALM, len(columns) - _CALM):
            own, before, after = columns[at], columns[at - 1], columns[at + 1]
            if random.random() > share:
                continue
            if not adding:
                cells = zip(own, before, strict=True)
                columns[at] = "".join(_bare(each, beside) for each, beside in cells)
            elif columns[at - 2] == before == own == after and not _ENEMIES.intersection(own):
                floors = [row for row in range(3, len(own)) if own[row] in _FOOTINGS]
                if rows := [row for row in floors if own[row - 3 : row] == "---"]:
                    row = random.choice(rows) - 1
                    columns[at] = own[:row] + random.choice(self._enemies) + own[row + 1 :]
        return columns

    @override
    def mate(self, one: Array, other: Array) -> tuple[Array, Array]:
        first, second = _columns(one), _columns(other)
        return _array(self._crossed(first, second)), _array(self._crossed(second, first))

    def _crossed(self, left: Columns, right: Columns) -> Columns:
        """The start of one and the end of the other, with a short new stretch between them."""
        ends, starts = self._joints(left), self._joints(right)
        for _ in range(_ATTEMPTS if ends and starts else 0):
            end = random.choice(ends[len(ends) // 4 : len(ends) - len(ends) // 4])
            wanted = len(right) - len(left) + end + random.randint(0, 20)
            start = min(starts, key=lambda at: abs(at - wanted))
            if new := self._continued(left[: end + 1], right[start - 1 :]):
                return new
        return self._rebuilt(left)

    @override
    def distance(self, one: str, other: str) -> float:
        """The edit distance over columns, as a share of the wider level's."""
        return Levenshtein.normalized_distance(_word(one), _word(other))


def _bare(cell: str, beside: str) -> str:
    return cell if cell not in _ENEMIES else "|" if beside == "|" else "-"


def _seam(columns: Columns, at: int) -> Seam:
    return columns[at - 1], columns[at]


def _seams(columns: Columns) -> list[int]:
    return [at for at in range(1, len(columns)) if _PIPES.isdisjoint(columns[at - 1] + columns[at])]


def _versions(body: Columns) -> Iterator[Columns]:
    """A level that has room overhead is lifted by repeating its lowest row."""
    for lift in _LIFTS:
        if all(set(each[: lift + 3]) == {"-"} for each in body) or not lift:
            lifted = [each[lift:] + each[-1] * lift for each in body]
            yield lifted
            yield [each.translate(_MIRROR) for each in reversed(lifted)]


def _columns(level: Array) -> Columns:
    return np.ascontiguousarray(level.T).view(f"U{len(level)}").ravel().tolist()


def _array(columns: Columns) -> Array:
    return np.array(columns).view("U1").reshape(len(columns), -1).T


_LETTERS: dict[str, str] = {}


@lru_cache(20_000)
def _word(text: str) -> str:
    """A letter for each column, since edit distances between strings are the quickest."""
    columns = _columns(as_array(text))
    return "".join(_LETTERS.setdefault(each, chr(len(_LETTERS))) for each in columns)
