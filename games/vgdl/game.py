"""VGDL games behind the game contract."""

import glob
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import override

import numpy as np

from ..catalogue import GRID_GAMES, bundled_games, natural_order
from ..errors import InputError
from ..files import user_path
from ..game import Game, GameSpec, Kernels, Level, Sprite
from ..memory import Array
from ..state import State
from . import layout, senses, tick
from .glance import glance
from .level import read_level
from .looks import Piece, Scene, SpriteType, sprite_types
from .parser import Description
from .sprites import list_live
from .syntax import Finding
from .tables import MAX_NEW_SPRITES, Tables
from .view import ViewOptions, plan_glance, plan_view

KERNELS = Kernels(tick.start, tick.step, tick.legal, senses.observe, senses.decide, glance=glance)

describe = lru_cache(16)(Description)  # A search for levels builds one game thousands of times.


class GridGame(Game):
    """A game written in VGDL, played tick for tick as GVGAI plays it."""

    class Options(ViewOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        pass

    controller_keys = tuple(ViewOptions.model_fields)
    actions = outputs = layout.ACTIONS

    block_size: int
    """The side of a cell, and of every sprite, in pixels."""
    width: int
    height: int
    """The level's size in cells."""
    types: dict[str, SpriteType]
    """Every type that has a class, in drawing order."""
    type_names: list[str]
    """The name of each type by its number in the tables."""

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        options = self.Options.parse(spec.settings, "game.")
        description = describe(spec.name, spec.source)
        board = read_level(description, level)
        self.tables = tables = Tables(description, board)
        self.block_size, self.width, self.height = board.block, board.width, board.height
        self.types = sprite_types(description)
        self.type_names = tables.names
        repeated = {tables.names[number] for number in np.flatnonzero(tables.counts > 1)}
        self.stochastic = tables.analysis.is_stochastic(repeated)
        self.inputs, view = plan_view(tables, options)
        self.outlook, sight = plan_glance(tables, self.types)
        self._pinned = tables.pin(view | sight)
        self.connect(KERNELS.addresses(), self._pinned, tables.capacity)

    @classmethod
    @override
    def named_levels(cls, spec: GameSpec) -> dict[str, Path]:
        bundled = spec.name in bundled_games()
        file = GRID_GAMES / f"{spec.name}.txt" if bundled else user_path(spec.name)
        siblings = file.parent.glob(f"{glob.escape(file.stem)}_lvl[0-9]*.txt")
        return {each.stem: each for each in sorted(siblings, key=lambda f: natural_order(f.stem))}

    @classmethod
    @override
    def default_levels(cls, spec: GameSpec) -> list[str]:
        if levels := list(cls.named_levels(spec)):
            return levels
        Description(spec.name, spec.source)  # A file that is no game at all has a better message.
        raise InputError(
            f"{spec.name}: this game has no levels. Name one, "
            f"or save it beside the game as {Path(spec.name).stem}_lvl0.txt."
        )

    @override
    def failure(self) -> InputError:
        cause, kind = self.tables.failure.tolist()
        what = {
            layout.TOO_MANY_SPRITES: f"creates '{self.type_names[kind]}' sprites",
            layout.TOO_MANY_TIMERS: "adds timers",
        }[cause]
        return InputError(
            f"{self.spec.name} on {self.level.name}: the game {what} without end. It has reached "
            f"the sprite limit: {MAX_NEW_SPRITES:,} more sprites and timers than it began with."
        )

    @override
    def sprites(self, state: State) -> list[Sprite]:
        names = self.type_names
        return [Sprite(names[kind], x, y) for kind, x, y in self.live(state)[0].tolist()]

    def live(self, state: State) -> tuple[Array, Array]:
        """The live sprites as arrays: (index into `type_names`, x, y) [n, 3], and facing [n, 2]."""
        room = len(self.tables.board.types) + len(state.buffer) // layout.Sprite.size
        places, facings = np.empty((room, 3), np.int32), np.empty((room, 2))
        count = list_live(self._pinned.address, state.address, places, facings)
        return places[:count], facings[:count]

    def belongings(self, state: State) -> tuple[dict[str, int], int]:
        """The avatar's resources, without the zeros, and its health."""
        offset, names = self._avatar_offset(state), self.tables.resources
        held = np.frombuffer(state.buffer, np.int32, len(names), offset + layout.Sprite.size)
        resources = {name: each for name, each in zip(names, held.tolist(), strict=True) if each}
        return resources, int(layout.Sprite.view(state.buffer, offset).health)

    def scene(self, state: State) -> Scene:
        """All that a picture of a state needs."""
        places, facings = self.live(state)
        pieces = [
            Piece(self.types[self.type_names[kind]], x, y, (right, down))
            for (kind, x, y), (right, down) in zip(places.tolist(), facings.tolist(), strict=True)
        ]
        pieces.sort(key=lambda piece: piece.type.draw_order)
        own = layout.Sprite.view(state.buffer, self._avatar_offset(state))
        facing = float(own.face_x), float(own.face_y)
        avatar = Piece(self.types[self.type_names[own.kind]], int(own.x), int(own.y), facing)
        return Scene(pieces, avatar, *self.belongings(state))

    def _avatar_offset(self, state: State) -> int:
        return int(layout.World.view(state.buffer).avatar)


def lint(spec: GameSpec, levels: Iterable[Level] = ()) -> list[Finding]:
    """All that GVGAI would ignore in silence in a game and its levels.

    Raises `InputError` if the game cannot be played on one of them.
    """
    description = Description(spec.name, spec.source)
    findings = list(description.findings)
    for level in levels:
        board = read_level(description, level)
        Tables(description, board)
        findings += board.findings
    return findings
