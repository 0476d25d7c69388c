"""The game's numbers, and how its rules and states lie in memory.

A state is a `World`, each side's `Pile`s, and then a `Piece` for each square, row by row.
"""

from typing import NamedTuple

import numpy as np

from ..compiling import inlined
from ..contract import Header
from ..memory import Int8, Int16, Int64, Struct, Table, address, array_at, rows, u64

SIDES = ("blue", "orange")

GROUNDS = ("grass", "rock", "beacon", "ridge", "thicket", "blue gate", "orange gate")
GRASS, ROCK, BEACON, RIDGE, THICKET, GATE = range(6)  # A side's own gate is `GATE + side`.


class Kind(NamedTuple):
    """A piece or a card. It can hit from `nearest` to `furthest` squares away."""

    name: str
    cards: int = 0  # In each deck.
    health: int = 0
    speed: int = 0
    nearest: int = 0
    furthest: int = 0
    damage: int = 0


KINDS = (
    Kind("nothing"),
    Kind("ram", cards=2, health=12, speed=2, nearest=1, furthest=1, damage=2),
    Kind("slinger", cards=2, health=8, speed=2, nearest=2, furthest=3, damage=2),
    Kind("mender", cards=2, health=8, speed=2, nearest=1, furthest=2, damage=2),
    Kind("hexer", cards=2, health=8, speed=2, nearest=1, furthest=2, damage=1),
    Kind("prowler", cards=2, health=9, speed=3, nearest=1, furthest=1, damage=3),
    Kind("blade", cards=2),
    Kind("shield", cards=2),
    Kind("tonic", cards=2),
    Kind("blast", cards=2, damage=3),
    Kind("crystal", health=24),
)
NOTHING, RAM, SLINGER, MENDER, HEXER, PROWLER, BLADE, SHIELD, TONIC, BLAST, CRYSTAL = range(11)
CARDS = CRYSTAL  # Every kind before it has a pile, and that of `NOTHING` stays empty.
DECK, HEALTH, SPEED, NEAREST, FURTHEST, DAMAGE = np.array([kind[1:] for kind in KINDS]).T.copy()
REACH = np.maximum(SPEED, FURTHEST)

HAND = 5
SLAM, FLANK, HEX = 2, 2, 2  # Further damage.
MENDING, TONIC_MENDING, BEACON_DAMAGE = 4, 6, 2
BLADED, SHIELDED, HEXED = 1, 2, 4  # A piece's marks.

PASS = 0  # Any other action is 1 + source * squares + target. Card k is the source squares + k - 1.
NO_SQUARE, NO_WAY = -1, 127


class Piece(Struct):
    """What is on a square. A unit with no health has fallen."""

    kind: Int8
    side: Int8
    health: Int8
    marks: Int8


class Pile(Struct):
    """One side's cards of one kind."""

    held: Int8
    stacked: Int8


class Count(Struct):
    """What one side has. Blue's count less orange's gives the features that agents weigh."""

    crystals: Int16
    rams: Int16  # Standing units, in the order of their kinds.
    slingers: Int16
    menders: Int16
    hexers: Int16
    prowlers: Int16
    crystal_health: Int16
    health: Int16
    fallen: Int16
    hexed: Int16
    gear: Int16
    beacons: Int16
    ridges: Int16
    thickets: Int16
    advance: Int16
    reserves: Int16
    items: Int16


class World(Struct):
    head: Header
    blue: Count
    orange: Count
    turn: Int16  # Both sides' turns count, from 0.


class Rules(Struct):
    """A table of pairs of squares is indexed by first * squares + second."""

    ground: Table[Int8]
    pieces: Table[Piece]  # As the game begins.
    neighbours: Table[Int16]  # Four for each square. A rock or the edge is `NO_SQUARE`.
    steps: Table[Int8]  # Of pairs: the walk round the rocks, or `NO_WAY`.
    distances: Table[Int8]  # Of pairs: along rows and columns.
    by_distance: Table[Int16]  # Each square's row lists all squares, the nearest first,
    within: Table[Int16]  # and its four numbers here say how many lie within 0 to 3.
    crystals: Table[Int16]  # Their squares.
    gates: Table[Int16]
    squares: Int64
    state_size: Int64
    longest_walk: Int64
    actions: Int64  # In a turn.
    turns: Int64  # Of both sides together.


FEATURES = Count.dtype.names or ()
FEATURE_COUNT = len(FEATURES)
PILES_AT = World.size
PIECES_AT = PILES_AT + 2 * CARDS * Pile.size


@inlined
def count_of(world: World, side: int) -> Count:
    return array_at(Count, address(world.blue), 2)[u64(side)]


@inlined
def pile_of(world: World, side: int, card: int) -> Pile:
    return array_at(Pile, address(world) + PILES_AT, 2 * CARDS)[u64(side * CARDS + card)]


@inlined
def piece_on(rules: Rules, world: World, square: int) -> Piece:
    return array_at(Piece, address(world) + PIECES_AT, rules.squares)[u64(square)]


@inlined
def ground_at(rules: Rules, square: int) -> int:
    return rows(rules.ground)[u64(square)]


@inlined
def neighbour(rules: Rules, square: int, direction: int) -> int:
    return rows(rules.neighbours)[u64(4 * square + direction)]


@inlined
def steps_between(rules: Rules, first: int, second: int) -> int:
    return rows(rules.steps)[u64(first * rules.squares + second)]


@inlined
def is_unit(kind: int) -> bool:
    return RAM <= kind <= PROWLER


@inlined
def stands_for(piece: Piece, side: int) -> bool:
    """Whether this is a unit of `side` that has not fallen."""
    return is_unit(piece.kind) and piece.side == side and piece.health > 0
