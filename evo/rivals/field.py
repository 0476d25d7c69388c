"""The board as the side to move sees it, and the ways across it."""

import numpy as np

from ...games.compiling import inlined, kernel
from ...games.contract import Engine
from ...games.memory import Address, Float64, Int16, Int64, Pinned, Struct, Table, at, rows, u64
from ...games.skirmish import Skirmish
from ...games.skirmish.layout import (
    BEACON,
    CRYSTAL,
    NO_WAY,
    NOTHING,
    PASS,
    RAM,
    RIDGE,
    SPEED,
    Piece,
    Rules,
    World,
    piece_on,
    steps_between,
)
from ...games.skirmish.legality import is_open

_MOST_READINGS = 32


class Field(Struct):
    """`survey` fills the first three tables with squares, and counts them."""

    own: Table[Int16]  # Standing units.
    foes: Table[Int16]  # Standing units and crystals.
    fallen: Table[Int16]  # Of both sides.
    landmarks: Table[Int16]  # Beacons and ridges.
    readings: Table[Float64]  # What `sensors.sense` last found.
    own_count: Int64
    foe_count: Int64
    fallen_count: Int64
    side: Int64
    state: Int64
    engine: Int64


def new_field(game: Skirmish) -> Pinned:
    ground = game.board.ground
    return Pinned(
        Field,
        **{name: np.zeros(len(ground), np.int16) for name in ("own", "foes", "fallen")},
        landmarks=np.flatnonzero(np.isin(ground, (BEACON, RIDGE))),
        readings=np.zeros(_MOST_READINGS),
        engine=game.engine,
    )


@inlined
def rules_of(field: Field) -> Rules:
    return at(Rules, at(Engine, field.engine).rules)


@inlined
def world_of(field: Field) -> World:
    return at(World, field.state)


@inlined
def piece_at(field: Field, square: int) -> Piece:
    return piece_on(rules_of(field), world_of(field), square)


@inlined
def listed(squares: Table[Int16], place: int) -> int:
    return rows(squares)[u64(place)]


@kernel
def survey(field: Field, state: Address, side: int) -> None:
    field.state, field.side = state, side
    rules, world = rules_of(field), world_of(field)
    own = foes = fallen = 0
    for place in range(rules.squares):
        square = rules.squares - 1 - place if side else place  # So that both break ties alike.
        piece = piece_on(rules, world, square)
        if piece.kind == NOTHING:
            continue
        if piece.health == 0:
            rows(field.fallen)[u64(fallen)] = square
            fallen += 1
        elif piece.side != side:
            rows(field.foes)[u64(foes)] = square
            foes += 1
        elif piece.kind != CRYSTAL:
            rows(field.own)[u64(own)] = square
            own += 1
    field.own_count, field.foe_count, field.fallen_count = own, foes, fallen


@inlined
def order(field: Field, source: int, target: int) -> int:
    """The action that sends the unit on `source` to, or against, `target`."""
    return 1 + source * rules_of(field).squares + target


@inlined
def card_order(field: Field, card: int, target: int) -> int:
    return order(field, rules_of(field).squares + card - RAM, target)


@inlined
def around(rules: Rules, square: int, place: int) -> int:
    """Of all squares by their distance from `square`, the one at `place`."""
    return rows(rules.by_distance)[u64(square * rules.squares + place)]


@inlined
def count_within(rules: Rules, square: int, distance: int) -> int:
    return rows(rules.within)[u64(4 * square + distance)]


@kernel
def steps_to_crystal(field: Field, square: int, owner: int) -> int:
    """The walk to the nearest crystal that `owner` still has."""
    rules, least = rules_of(field), NO_WAY
    for place in range(rules.crystals.length):
        crystal = listed(rules.crystals, place)
        piece = piece_at(field, crystal)
        if piece.kind == CRYSTAL and piece.side == owner:
            least = min(least, steps_between(rules, square, crystal))
    return least


@kernel
def walk_towards(field: Field, source: int, goal: int) -> int:
    """The walk that ends nearest to `goal`, or `PASS` if none gets nearer."""
    rules, speed = rules_of(field), SPEED[u64(piece_at(field, source).kind)]
    best, least = PASS, steps_between(rules, source, goal)
    for place in range(1, count_within(rules, source, speed)):
        square = around(rules, source, place)
        left = steps_between(rules, square, goal)
        is_near = left < least and steps_between(rules, source, square) <= speed
        if is_near and is_open(piece_at(field, square), field.side):
            best, least = order(field, source, square), left
    return best
