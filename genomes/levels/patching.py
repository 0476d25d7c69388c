"""Levels of any VGDL game, patched together from its examples.

The examples also tell what a level needs: how many of each character, whether it has a frame of
walls, and whether all of its floor is connected. Every new level is repaired to match.
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import override

import numpy as np
from rapidfuzz.distance import Hamming
from scipy import ndimage

from ...games import GameSpec, InputError, Level
from ...games.memory import Array
from ...games.vgdl.game import describe
from ...games.vgdl.level import read_level
from .designer import Designer

_FRAMED = 0.85  # The share of the examples' edges that one character must fill to be a frame.
_SMALLEST = 5


class Patcher(Designer):
    descriptors = ("moves", "density")
    spacing = 0.05

    def __init__(
        self, spec: GameSpec, examples: Sequence[Level], width: int | None, height: int | None
    ) -> None:
        game = describe(spec.name, spec.source)
        self.examples = []
        for level in examples:
            across = read_level(game, level).width
            rows = [list(row[:across].ljust(across)) for row in level.text.strip("\n").split("\n")]
            self.examples.append(np.array(rows))
        usual = Counter(each.shape for each in self.examples).most_common(1)[0][0]
        self._shape = (height or usual[0], width or usual[1])
        if min(self._shape) < min(_SMALLEST, *usual):
            raise InputError(f"a level must be at least {_SMALLEST} cells wide and high.")

        edges = Counter(cell for each in self.examples for cell in _edge(each).tolist())
        wall, count = edges.most_common(1)[0]
        kinds = Counter(cell for each in self.examples for cell in each.ravel().tolist())
        placed = {symbol: names for symbol, (names, _) in game.mapping.items() if symbol in kinds}
        self._avatars = [
            symbol
            for symbol, names in placed.items()
            if any(game.types[name].is_avatar for name in names)
        ]
        # The floor is the commonest of the characters that make least.
        plain = [each for each in kinds if each not in self._avatars] or [" "]
        is_wall = "wall" in placed.get(wall, ()) or (
            len(plain) > 1 and kinds[wall] < kinds.total() / 2
        )
        self._wall = wall if is_wall and count >= _FRAMED * edges.total() else None
        self._floor = max(plain, key=lambda each: (each != self._wall, kinds[each]))
        self._connected = bool(self._wall) and all(map(self._is_connected, self.examples))
        self._things = sorted(kinds.keys() - {self._floor, self._wall, *self._avatars})
        self._counts = {thing: self._usual_count(thing) for thing in self._things}
        self._inside = np.s_[1:-1, 1:-1] if self._wall and min(self._shape) > 2 else np.s_[:, :]

    def _is_connected(self, level: Array) -> bool:
        return bool((self._pockets(level) & (level != self._floor)).sum() == 0)

    def _pockets(self, level: Array) -> Array:
        """The cells that walls cut off from the largest open area."""
        areas = np.zeros(level.shape, int)
        ndimage.label(level != self._wall, output=areas)
        return (areas > 0) & (areas != 1 + np.bincount(areas.ravel(), minlength=2)[1:].argmax())

    def _usual_count(self, thing: str) -> tuple[int, int]:
        """What every example has just once stays so. The rest goes with the area."""
        counts = np.array([(each == thing).sum() for each in self.examples])
        if (counts == 1).all():
            return 1, 1
        scaled = counts * np.prod(self._shape) / [each.size for each in self.examples]
        least = max(int(0.8 * scaled.min()), min(counts.min(), 2))
        return least, max(round(1.2 * np.median(scaled)), int(scaled.min()) + 1, 2)

    @override
    def constraints(self) -> list[str]:
        """A win takes as long as a walk between opposite corners."""
        return [f"moves>={sum(self._shape)}"]

    @override
    def fresh(self) -> Array:
        level = random.choice(self.examples)
        for axis, size in enumerate(self._shape):
            have = level.shape[axis]
            inner = range(1, have - 1) or range(have)
            if size <= have:
                chosen = sorted(random.sample(inner, max(size - 2, 0)))
            else:
                chosen = sorted([*inner, *random.choices(inner, k=size - 2 - len(inner))])
            level = level.take([0, *chosen, have - 1][:size], axis)
        return self._changed(level, random.randint(3, 4 + level.size // 15))

    @override
    def mutate(self, level: Array) -> Array:
        return self._changed(level, random.randint(2, 4 + level.size // 100))

    def _changed(self, level: Array, times: int) -> Array:
        level = level.copy()
        changes = self._paste, self._move, self._restock, self._rule
        for change in random.choices(changes, (3, 3, 1, 3 * bool(self._wall)), k=times):
            change(level[self._inside])
        return self._repaired(level)

    def _paste(self, room: Array) -> None:
        source = random.choice(self.examples)[self._inside]
        size = [
            min(random.randint(2, 5), *sides)
            for sides in zip(room.shape, source.shape, strict=True)
        ]
        patch = source[_window(source, size)]
        room[_window(room, size)] = patch[:, ::-1] if random.random() < 0.5 else patch

    def _move(self, room: Array) -> None:
        """Each kind of thing is as likely, so that a lone key moves as often as a crowd of gems."""
        present = [each for each in (*self._avatars, *self._things) if each in room]
        if present and self._floor in room:
            one, other = _any_cell(room == random.choice(present)), _any_cell(room == self._floor)
            room[one], room[other] = room[other], room[one]

    def _restock(self, room: Array) -> None:
        if self._things:
            thing = random.choice(self._things)
            old, new = random.sample((thing, self._floor), 2)
            if old in room:
                room[_any_cell(room == old)] = new

    def _rule(self, room: Array) -> None:
        """Draw or rub out a straight wall. It goes round whatever else is there."""
        size = random.sample((1, random.randint(2, max(2, max(room.shape) * 2 // 3))), 2)
        line = room[_window(room, np.minimum(size, room.shape).tolist())]
        new = self._wall if random.random() < 0.6 else self._floor
        line[(line == self._wall) | (line == self._floor)] = new

    @override
    def mate(self, one: Array, other: Array) -> tuple[Array, Array]:
        axis = random.randrange(2)
        cut = random.randint(one.shape[axis] // 4, one.shape[axis] * 3 // 4)
        before = np.indices(one.shape)[axis] < cut
        return self._repaired(np.where(before, one, other)), self._repaired(
            np.where(before, other, one)
        )

    def _repaired(self, level: Array) -> Array:
        if self._connected:
            level[self._pockets(level)] = self._wall
        for kinds, (least, most) in [
            (self._avatars, (1, 1)),
            *(([thing], counts) for thing, counts in self._counts.items()),
        ]:
            count = int(np.isin(level, kinds).sum())
            for _ in range(count - most):
                level[_any_cell(np.isin(level, kinds))] = self._floor
            for _ in range(least - count):
                free = level == self._floor
                if free.any() or kinds is self._avatars:
                    level[_any_cell(free if free.any() else ~free)] = random.choice(kinds)
        return level

    @override
    def distance(self, one: str, other: str) -> float:
        """The share of cells that differ."""
        return Hamming.distance(one, other) / (self._shape[0] * self._shape[1])


def _edge(level: Array) -> Array:
    return np.concatenate([level[0], level[-1], level[:, 0], level[:, -1]])


def _window(level: Array, size: Sequence[int]) -> tuple[slice, ...]:
    corner = (random.randint(0, side - part) for side, part in zip(level.shape, size, strict=True))
    return tuple(slice(first, first + part) for first, part in zip(corner, size, strict=True))


def _any_cell(among: Array) -> tuple[int, int]:
    return divmod(int(random.choice(np.flatnonzero(among))), among.shape[1])
