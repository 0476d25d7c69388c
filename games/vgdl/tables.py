"""Compiling a game and a level to the tables that the kernels read."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from ..compiling import address_of
from ..contract import FIVE_ARGUMENTS
from ..errors import InputError
from ..game import MAX_STATE_BYTES
from ..memory import Array, Pinned, Struct, padded
from .analysis import analyse, is_oriented, whole_game
from .effects import apply
from .keywords import AVATARS, CLASSES, EFFECTS, TERMINATIONS, Named, Trait, Vocabulary
from .layout import (
    NIL,
    NO_STYPE,
    SCRATCH_LISTS,
    Ending,
    Kind,
    Note,
    Placement,
    Pursuit,
    Roster,
    Rule,
    Rules,
    Sprite,
    World,
    bit,
)
from .level import Board, rivals, type_numbers
from .parser import Description, Phrase
from .paths import path_table

MAX_NEW_SPRITES = 10_000  # How many more loose sprites and timers than at the start.
MAX_OPEN_CELLS = 10_000  # For a path table.

type Fields = dict[str, Any]


class Tables:
    """The rules of one level, and where things lie in its states."""

    def __init__(self, game: Description, board: Board) -> None:
        self.game, self.board = game, board
        self.numbers = type_numbers(game)
        self.names = list(self.numbers)
        self.counts = np.bincount(board.types, minlength=len(self.names))
        self.analysis = analyse(
            game, frozenset(self.names[at] for at in np.flatnonzero(self.counts))
        )
        self.analysis.check()
        self.whole = whole_game(game)
        self.resources = self.whole.resources()
        self._lists: list[int] = []
        self._spans: dict[tuple[int, ...], tuple[int, int]] = {}

        # Rules that can never apply are left out. Those that `addTimer` defers come last.
        self._rules = [rule for rule in game.rules if rule.first and self.analysis.can_apply(rule)]
        self._first_deferred = len(self._rules)
        self._rules += [rule.deferred for rule in self._rules if rule.deferred]
        self._once = list(
            dict.fromkeys(rule.phrase.line for rule in self._rules if rule.phrase.has(Trait.ONCE))
        )
        self._is_tile = self._of_types(self.analysis.tiles)[board.types]
        self._plan_state()

    def _of_types(self, names: Iterable[str]) -> Array:
        """For each type's number, whether it is one of `names`."""
        chosen = np.zeros(len(self.names), bool)
        chosen[[self.numbers[name] for name in names]] = True
        return chosen

    def _plan_state(self) -> None:
        board, analysis = self.board, self.analysis
        loose = int((~self._is_tile).sum())
        self._mortal = self._is_tile & self._of_types(analysis.mortal)[board.types]
        listable = self._is_tile & ~self._of_types(self.whole.scenery)[board.types]
        self._listable = int(listable.sum())
        self._notes_offset = World.size + len(self.names) * Roster.size
        # The first death is never set. All immortal tiles share it.
        self._deaths_offset = self._notes_offset + len(self._rules) * Note.size
        self._buckets_offset = padded(self._deaths_offset + 2 * (1 + int(self._mortal.sum())))
        wanted = min(board.width * board.height, max(8 * loose, 512 if analysis.created else 0))
        self._buckets = 1 << max(wanted - 1, 15).bit_length()
        self.slots_offset = self._buckets_offset + 4 * self._buckets
        hunts = any(phrase.has(Trait.HUNTS) for phrase in analysis.classes.values())
        self._extras = len(self.resources) + len(self._once)
        self.slot_size = padded(Sprite.size + 4 * self._extras + hunts * Pursuit.size)
        starting = loose + len(self.game.timer_rules)
        self._slots_limit = self.slots_offset + (starting + MAX_NEW_SPRITES) * self.slot_size
        # The scratch takes three eighths of any buffer, besides its room for tiles.
        needed = self.slots_offset + (starting + 32) * self.slot_size
        self.capacity = padded(2 * (needed + 8 * SCRATCH_LISTS * self._listable))
        if self.capacity > MAX_STATE_BYTES:
            raise InputError(
                f"{board.name}: a state with {loose:,} sprites that can change would need "
                f"{self.capacity >> 20:,} MiB. The limit is {MAX_STATE_BYTES >> 20} MiB."
            )

    def pin(self, view: Fields) -> Pinned:
        """Build the rules. `view` holds the fields that say what agents see."""
        game, board, analysis = self.game, self.board, self.analysis
        tile_counts = self.counts * self._of_types(analysis.tiles)
        spans = zip(np.cumsum(tile_counts) - tile_counts, tile_counts, strict=True)
        kinds = _pack(Kind, [self._kind(*each) for each in zip(self.names, spans, strict=True)])
        listed = [name for name in reversed(game.update_order()) if name in analysis.classes]
        loose = [name for name in listed if name not in analysis.tiles or name in analysis.created]
        cast = np.zeros((~self._is_tile).sum(), Placement.dtype)
        cast["kind"] = board.types[~self._is_tile]
        cast["x"], cast["y"] = self._positions(board.cells[~self._is_tile])
        timers = sum(map(self.analysis.can_apply, game.timer_rules))
        stalkers = (name for name, each in analysis.classes.items() if each.has(Trait.STALKS))
        self.failure = np.zeros(2, np.int32)
        fields = {
            "kinds": kinds,
            "interactions": _pack(Rule, self._rule_rows()),
            "endings": _pack(Ending, [self._ending(each) for each in game.terminations]),
            "listed": self._types(loose),
            "updated": self._types(name for name in loose if not game.types[name].is_avatar),
            "stalkers": self._types(stalkers),
        }
        return Pinned(
            Rules,
            **fields,
            **self._tile_tables(kinds),
            **self._path_tables(),
            **view,
            lists=self._lists,
            cast=cast,
            failure=self.failure,
            apply=address_of(apply, FIVE_ARGUMENTS),
            inverse=2**32 // board.block + 1,
            block=board.block,
            width=board.width,
            height=board.height,
            wall=self.numbers["wall"],
            first_edge=timers,
            first_collision=timers + sum(map(self.analysis.can_apply, game.edge_rules)),
            first_deferred=self._first_deferred,
            notes_offset=self._notes_offset,
            buckets_offset=self._buckets_offset,
            bucket_mask=self._buckets - 1,
            bucket_stride=board.width | 1,
            slots_offset=self.slots_offset,
            slots_limit=self._slots_limit,
            slot_size=self.slot_size,
            extras=self._extras,
            purses=len(self.resources),
            listable_tiles=self._listable,
        )

    def _span(self, values: Iterable[int]) -> tuple[int, int]:
        """Where these numbers lie in `Rules.lists`."""
        key = tuple(values)
        if key not in self._spans:
            self._spans[key] = len(self._lists), len(key)
            self._lists += key
        return self._spans[key]

    def _types(self, names: Iterable[str]) -> tuple[int, int]:
        return self._span(self.numbers[name] for name in names)

    def _family(self, names: Iterable[str]) -> tuple[Any, ...]:
        members = [self.numbers[name] for name in names if name in self.analysis.classes]
        mask, ranks = 0, [-1] * len(self.names)
        for rank, member in enumerate(members):
            mask |= bit(member)
            ranks[member] = rank
        return mask, self._span(members), self._span(ranks)

    def _parameters(self, phrase: Phrase) -> Fields:
        """A phrase's values by the names of their fields, with numbers for names."""
        fields: Fields = {}
        for key, value in phrase.values.items():
            default = phrase.keyword.defaults.get(key)
            if isinstance(default, Named) and default.many:
                fields[f"{_field(key)}_list"] = self._types(value)
            elif isinstance(default, Named):
                fields[_field(key)] = self.numbers[value]
            else:
                fields[_field(key)] = value
        return fields | dict(phrase.keyword.fixed)

    def _kind(self, name: str, tiles: tuple[int, int]) -> Fields:
        analysis, family = self.analysis, self.game.family(name)
        fields: Fields = {
            "family": self._family(family),
            "alone": self._family([name]),
            "rivals": self._family(rivals(self.game, name) if name else ()),
            "relatives": self._types(each for each in family if each != name),
            "tiles": tiles,
        }
        if name in self.resources:
            fields |= {"purse": self.resources.index(name), "cap": analysis.cap(name) or 0}
        if name not in analysis.classes:
            return fields
        phrase, is_avatar = analysis.classes[name], self.game.types[name].is_avatar
        fields |= self._parameters(phrase)
        actions = (NIL, *phrase.keyword.fixed.get("actions", ()))
        health, most = fields["health_points"], fields["max_health_points"]
        template = {
            "face_x": phrase.values["orientation"].x,
            "face_y": phrase.values["orientation"].y,
            "oriented": is_oriented(phrase),
            "speed": fields["speed"],
            "health": min(health, most) if most else health,
            "kind": self.numbers[name],
            "stype": fields.get("stype", NO_STYPE),
            "bucket": -1,
        }
        return fields | {
            "template": _pack(Sprite, [template])[0],
            "actions": self._span(actions),
            "action_mask": sum(1 << action for action in actions),
            "behaviour": _kernel_number(AVATARS if is_avatar else CLASSES, phrase),
            "cooldown": max(fields["cooldown"], 1),
            "has_class": True,
            "is_avatar": is_avatar,
            "static": phrase.has(Trait.STATIC),
            # With a longer cooldown, a sprite that can be pushed must keep counting its rest.
            "idle": name in analysis.tiles or (name in analysis.inert and fields["cooldown"] <= 1),
        }

    def _rule_rows(self) -> list[Fields]:
        rows: list[Fields] = []
        lines: dict[int, int] = {}
        deferred = self._first_deferred
        for number, rule in enumerate(self._rules):
            phrase = rule.phrase
            fields = self._parameters(phrase) | {
                "first": self._family(self.analysis.subjects(rule)),
                "second": self._family(self.game.family(rule.second)),
                "first_type": self.numbers[rule.first],
                "effect": _kernel_number(EFFECTS, phrase),
                "line": lines.setdefault(phrase.line.number, number),
                "deferred": deferred,
                "disturbs": self.analysis.disturbs(rule),
            }
            deferred += rule.deferred is not None
            if phrase.has(Trait.ONCE):
                fields["extra"] = len(self.resources) + self._once.index(phrase.line)
            if phrase.has(Trait.SHIELDS):
                shielded = phrase.values["stype"], phrase.values["ftype"]
                fields["shields"] = self._span(
                    place
                    for place, other in enumerate(self._rules)
                    if (other.second, other.phrase.keyword.name) == shielded
                )
            rows.append(fields)
        return rows

    def _ending(self, phrase: Phrase) -> Fields:
        return self._parameters(phrase) | {"test": _kernel_number(TERMINATIONS, phrase)}

    def _positions(self, cells: Array) -> tuple[Array, Array]:
        rows, columns = np.divmod(cells, self.board.width)
        return columns * self.board.block, rows * self.board.block

    def _tile_tables(self, kinds: Array) -> Fields:
        board = self.board
        types, cells = board.types[self._is_tile], board.cells[self._is_tile]
        masks = np.zeros(board.height * board.width, np.int64)
        np.bitwise_or.at(masks, cells, np.int64(1) << (types & 63))
        # Between two lines of the grid, a sprite overlaps the cells on both sides.
        near = masks.reshape(board.height, board.width).repeat(2, axis=0).repeat(2, axis=1)
        near[1:-1:2] |= near[2::2]
        near[:, 1:-1:2] |= near[:, 2::2]

        tiles = kinds["template"][types]
        tiles["x"], tiles["y"] = tiles["last_x"], tiles["last_y"] = self._positions(cells)
        tiles["near"], tiles["serial"], tiles["tile"] = masks[cells], np.arange(len(cells)), True
        mortal = self._mortal[self._is_tile]
        tiles["mark"] = self._deaths_offset // 2 + np.cumsum(mortal) * mortal
        by_type = np.argsort(types, kind="stable")
        return {
            "tiles": tiles[by_type],
            "cell_tiles": np.argsort(by_type),
            "cell_starts": np.searchsorted(cells, np.arange(len(masks) + 1)),
            "near": near,
        }

    def _path_tables(self) -> Fields:
        board, classes = self.board, self.analysis.classes
        if not any(phrase.has(Trait.ROUTED) for phrase in classes.values()):
            return {}
        solid = (name for name in self.game.obstacles if name in classes)
        blocks = self._of_types(name for name in solid if not classes[name].values["hidden"])
        blocked = np.zeros((board.height, board.width), bool)
        blocked.flat[board.cells[blocks[board.types]]] = True
        if (~blocked).sum() > MAX_OPEN_CELLS:
            raise InputError(
                f"{board.name}: the level is too large for sprites that follow paths. "
                f"The limit is {MAX_OPEN_CELLS:,} open cells."
            )
        sideways_only = len(classes[board.avatar].keyword.fixed["actions"]) == 3
        return path_table(blocked, sideways_only)


@cache
def _field(key: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key)


def _kernel_number(vocabulary: Vocabulary, phrase: Phrase) -> int:
    return vocabulary.kernels().index(phrase.keyword.kernel)


def _pack(layout: type[Struct], rows: list[Fields]) -> Array:
    """An array of structs. Values that no kernel reads have no field, and are left out."""
    array = np.zeros(len(rows), layout.dtype)
    known = set(layout.dtype.names or ())
    for record, fields in zip(array, rows, strict=True):
        for name, value in fields.items():
            if name in known:
                record[name] = value
    return array
