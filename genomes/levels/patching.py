"""Levels of any VGDL game, patched together from its examples.

The examples also tell what a level needs: how many of each character, whether it has a frame of
walls, whether all of its floor is connected, and whether things keep to their own rows, as in a
side view. Every new level is repaired to match.
"""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import override

import numpy as np
from rapidfuzz.distance import Hamming
from scipy import ndimage

from ...games import GameSpec, InputError, Level
from ...games.memory import Array
from ...games.vgdl.analysis import whole_game
from ...games.vgdl.game import describe
from ...games.vgdl.level import read_level
from .designer import Designer

_FRAMED = 0.85  # If this share of the examples' edges is not floor, the edges are left alone.
_LAYERED = 0.75  # Rows are layers if they are at most this mixed, beside the columns.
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

        kinds = Counter(cell for each in self.examples for cell in each.ravel().tolist())
        made = {each: set(game.mapping[each][0] if each in game.mapping else ()) for each in kinds}
        self._avatars = [each for each in kinds if any(game.types[n].is_avatar for n in made[each])]
        scenery = whole_game(game).scenery
        others = sorted(kinds.keys() - self._avatars, key=lambda each: (-kinds[each], each))
        # The floor is the commonest character that makes nothing of consequence, if any does.
        self._floor = min(others, key=lambda each: bool(made[each] - scenery), default=" ")
        edge = np.concatenate([*map(_edge, self.examples)])
        sides = [*self._shape, *(side for each in self.examples for side in each.shape)]
        framed = (edge != self._floor).mean() >= _FRAMED and min(sides) > 2
        self._inside = np.s_[1:-1, 1:-1] if framed else np.s_[:, :]
        walls = [each for each in others if each != self._floor and (edge == each).mean() > 0.3]
        self._wall = walls[0] if framed and walls else None
        self._connected = bool(self._wall) and all(map(self._is_connected, self.examples))
        inner = [each[self._inside] for each in self.examples]
        mixed = [sum(_mixedness(np.rot90(each, turns)) for each in inner) for turns in (0, 1)]
        self._layered = mixed[0] < _LAYERED * mixed[1]
        self._things = [each for each in others if each not in (self._floor, self._wall)]
        self._counts = {thing: self._usual_count(thing) for thing in self._things}

    def _is_connected(self, level: Array) -> bool:
        return bool((level[self._pockets(level)] == self._floor).all())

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
    def constraints(self, examples: Iterable[Mapping[str, float]]) -> list[str]:
        """A win takes a walk between opposite corners, if that of any example does."""
        longest = max((each["moves"] for each in examples), default=0)
        return [f"moves>={min(sum(self._shape), longest)}", "idle_wins=0", "idle_life>=20"]

    @override
    def fresh(self) -> Array:
        """Cutting a level to size may well break it, so those that nearly fit are preferred."""
        misfits = [np.abs(np.subtract(each.shape, self._shape)).sum() for each in self.examples]
        [level] = random.choices(self.examples, [1 / (1 + each) for each in misfits])
        for axis, size in enumerate(self._shape):
            have = level.shape[axis]
            inner = range(1, have - 1) or range(have)
            if size <= have:
                chosen = sorted(random.sample(inner, max(size - 2, 0)))
            else:
                chosen = sorted([*inner, *random.choices(inner, k=size - 2 - len(inner))])
            level = level.take([0, *chosen, have - 1][:size], axis)
        return self._changed(level, round((4 + level.size // 15) ** random.random()))

    @override
    def mutate(self, level: Array) -> Array:
        return self._changed(level, random.randint(1, 4 + level.size // 100))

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
        rows, columns = _window(room, size)
        from_rows, from_columns = _window(source, size)
        if self._layered:
            top = round(rows.start * (len(source) - size[0]) / max(len(room) - size[0], 1))
            from_rows = slice(top, top + size[0])
        patch = source[from_rows, from_columns]
        room[rows, columns] = patch[:, ::-1] if random.random() < 0.5 else patch

    def _move(self, room: Array) -> None:
        """Each kind of thing is as likely, so that a lone key moves as often as a crowd of gems."""
        present = [each for each in (*self._avatars, *self._things) if each in room]
        if present:
            thing = random.choice(present)
            old = _any_cell(room == thing)
            if self._add(room, thing):
                room[old] = self._floor

    def _restock(self, room: Array) -> None:
        if self._things:
            thing = random.choice(self._things)
            if random.random() < 0.5:
                self._add(room, thing)
            elif thing in room:
                room[_any_cell(room == thing)] = self._floor

    def _add(self, room: Array, thing: str) -> bool:
        """Put one on the floor, if there is any. Among layers it joins others of its kind."""
        free = room == self._floor
        if self._layered:
            heights = [np.nonzero(each == thing)[0] / len(each) for each in self.examples]
            usual = (np.concatenate(heights) * len(room) + 0.5).astype(int)
            own = np.nonzero(room == thing)[0]
            free &= np.isin(np.arange(len(room)), own if len(own) else usual)[:, None]
        if free.any():
            room[_any_cell(free)] = thing
        return bool(free.any())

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
            room = level if kinds is self._avatars else level[self._inside]
            for _ in range(min(count - most, np.isin(room, kinds).sum())):
                room[_any_cell(np.isin(room, kinds))] = self._floor
            for _ in range(least - count):
                if (
                    not self._add(level[self._inside], random.choice(kinds))
                    and kinds is self._avatars
                ):
                    level[len(level) // 2, level.shape[1] // 2] = kinds[0]
        return level

    @override
    def distance(self, one: str, other: str) -> float:
        """The share of cells that differ."""
        return Hamming.distance(one, other) / (self._shape[0] * self._shape[1])


def _edge(level: Array) -> Array:
    return np.concatenate([level[0], level[-1], level[:, 0], level[:, -1]])


def _mixedness(level: Array) -> float:
    """The chance that two cells of one row differ."""
    return float(np.mean([(row[:, None] != row).mean() for row in level[:100, :100]]))


def _window(level: Array, size: Sequence[int]) -> tuple[slice, ...]:
    corner = (random.randint(0, side - part) for side, part in zip(level.shape, size, strict=True))
    return tuple(slice(first, first + part) for first, part in zip(corner, size, strict=True))


def _any_cell(among: Array) -> tuple[int, int]:
    return divmod(int(random.choice(np.flatnonzero(among))), among.shape[1])
