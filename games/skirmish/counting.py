"""Keeping each side's `Count` up to date, so that valuing a state never scans the board.

Whatever changes a piece counts it out first, and counts it in again afterwards.
"""

import numpy as np

from ..compiling import kernel
from ..glance import Feature
from ..memory import Address, address, array_at, at, clear_bytes, rows, u64
from .layout import (
    BEACON,
    BLADED,
    CARDS,
    CRYSTAL,
    FEATURE_COUNT,
    HEXED,
    NOTHING,
    RAM,
    RIDGE,
    SHIELDED,
    THICKET,
    Rules,
    World,
    count_of,
    ground_at,
    is_unit,
    piece_on,
    pile_of,
    steps_between,
)

IN, OUT = 1, -1

MEANINGS = {
    "crystals": Feature(8, "Crystals. Each feature is the agent's own count less the enemy's."),
    "rams": Feature(7, "Standing rams."),
    "slingers": Feature(11, "Standing slingers."),
    "menders": Feature(11, "Standing menders."),
    "hexers": Feature(11, "Standing hexers."),
    "prowlers": Feature(10, "Standing prowlers."),
    "crystal_health": Feature(0.8, "The health of crystals."),
    "health": Feature(1, "The health of units on the board."),
    "fallen": Feature(6, "Fallen units, which can still be revived."),
    "hexed": Feature(-1.5, "Hexed units."),
    "gear": Feature(4, "Blades and shields on standing units."),
    "beacons": Feature(3, "Units on beacons."),
    "ridges": Feature(1, "Units on ridges."),
    "thickets": Feature(1, "Units in thickets."),
    "advance": Feature(0.2, "The steps by which units have come nearer to an enemy crystal."),
    "reserves": Feature(16, "Units in the hand and the deck."),
    "items": Feature(3, "Other cards in the hand and the deck."),
}


@kernel
def count_piece(rules: Rules, world: World, square: int, sign: int) -> None:
    piece = piece_on(rules, world, square)
    count = count_of(world, piece.side)
    if piece.kind == CRYSTAL:
        count.crystals += sign
        count.crystal_health += sign * piece.health
    elif piece.health:
        array_at(np.int16, address(count), FEATURE_COUNT)[u64(piece.kind)] += sign
        count.health += sign * piece.health
        count.hexed += sign * (piece.marks & HEXED != 0)
        count.gear += sign * ((piece.marks & BLADED != 0) + (piece.marks & SHIELDED != 0))
        ground = ground_at(rules, square)
        count.beacons += sign * (ground == BEACON)
        count.ridges += sign * (ground == RIDGE)
        count.thickets += sign * (ground == THICKET)
        count.advance += sign * _advance(rules, world, square, piece.side)
    elif piece.kind != NOTHING:
        count.fallen += sign


@kernel
def _advance(rules: Rules, world: World, square: int, side: int) -> int:
    """How much nearer this square is to an enemy crystal than the map's longest walk."""
    nearest = rules.longest_walk
    for place in range(rules.crystals.length):
        site = rows(rules.crystals)[u64(place)]
        crystal = piece_on(rules, world, site)
        if crystal.kind == CRYSTAL and crystal.side != side:
            nearest = min(nearest, steps_between(rules, square, site))
    return rules.longest_walk - nearest


@kernel
def count_cards(world: World, side: int, card: int, more: int) -> None:
    if is_unit(card):
        count_of(world, side).reserves += more
    else:
        count_of(world, side).items += more


@kernel
def recount(rules: Rules, world: World) -> None:
    clear_bytes(address(world.blue), 2 * 2 * FEATURE_COUNT)
    for square in range(rules.squares):
        count_piece(rules, world, square, IN)
    for side in range(2):
        for card in range(RAM, CARDS):
            pile = pile_of(world, side, card)
            count_cards(world, side, card, pile.held + pile.stacked)


def features(rules_address: Address, state: Address, out: Address) -> int:
    world, values = at(World, state), array_at(np.float32, out, FEATURE_COUNT)
    blue = array_at(np.int16, address(world.blue), FEATURE_COUNT)
    orange = array_at(np.int16, address(world.orange), FEATURE_COUNT)
    for place in range(FEATURE_COUNT):
        values[place] = blue[place] - orange[place]
    return 0
