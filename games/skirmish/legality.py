"""Which actions are legal. Listing them and checking one both use `may_act` and `may_play`."""

import numpy as np

from ..compiling import inlined, kernel
from ..memory import Address, array_at, at, rows, u64
from .layout import (
    BLADE,
    BLADED,
    BLAST,
    CARDS,
    FURTHEST,
    GATE,
    HEALTH,
    MENDER,
    NEAREST,
    NOTHING,
    PASS,
    RAM,
    REACH,
    SHIELD,
    SHIELDED,
    SPEED,
    TONIC,
    Piece,
    Rules,
    World,
    ground_at,
    is_unit,
    piece_on,
    pile_of,
    stands_for,
    steps_between,
)


@inlined
def is_open(piece: Piece, side: int) -> bool:
    """Whether `side` may put a unit here. That finishes off a fallen enemy."""
    return piece.kind == NOTHING or (piece.health == 0 and piece.side != side)


@inlined
def _is_hurt(piece: Piece, side: int) -> bool:
    return is_unit(piece.kind) and piece.side == side and piece.health < HEALTH[u64(piece.kind)]


@inlined
def may_act(rules: Rules, world: World, source: int, target: int) -> bool:
    """Whether the standing unit on `source` can walk to, hit or mend what is on `target`."""
    unit, other = piece_on(rules, world, source), piece_on(rules, world, target)
    kind = u64(unit.kind)
    if is_open(other, unit.side):
        return steps_between(rules, source, target) <= SPEED[kind]
    distance = rows(rules.distances)[u64(source * rules.squares + target)]
    if not NEAREST[kind] <= distance <= FURTHEST[kind]:
        return False
    return other.side != unit.side or (unit.kind == MENDER and _is_hurt(other, unit.side))


@inlined
def may_play(rules: Rules, world: World, card: int, target: int) -> bool:
    side, piece = world.head.player, piece_on(rules, world, target)
    if pile_of(world, side, card).held == 0:
        return False
    if card == BLAST:
        return piece.health > 0 and piece.side != side
    if card == TONIC:
        return _is_hurt(piece, side)
    if card in (BLADE, SHIELD):
        return stands_for(piece, side) and not piece.marks & (BLADED if card == BLADE else SHIELDED)
    return ground_at(rules, target) == GATE + side and is_open(piece, side)


@kernel
def is_legal(rules: Rules, world: World, source: int, target: int) -> bool:
    if source >= rules.squares:
        return may_play(rules, world, RAM + source - rules.squares, target)
    is_own = stands_for(piece_on(rules, world, source), world.head.player)
    return is_own and may_act(rules, world, source, target)


def legal(rules_address: Address, state: Address, out: Address) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    squares, side = rules.squares, world.head.player
    actions = array_at(np.int32, out, 1 + (squares + CARDS - RAM) * squares)
    actions[0], count = PASS, 1
    for square in range(squares):
        piece = piece_on(rules, world, square)
        if piece.kind == NOTHING:
            continue
        if stands_for(piece, side):
            for place in range(1, rows(rules.within)[u64(4 * square + REACH[u64(piece.kind)])]):
                target = rows(rules.by_distance)[u64(square * squares + place)]
                actions[u64(count)] = 1 + square * squares + target
                count += may_act(rules, world, square, target)
        for item in range(BLADE, CARDS):
            actions[u64(count)] = 1 + (squares + item - RAM) * squares + square
            count += may_play(rules, world, item, square)
    for place in range(rules.gates.length):
        gate = rows(rules.gates)[u64(place)]
        for card in range(RAM, BLADE):
            actions[u64(count)] = 1 + (squares + card - RAM) * squares + gate
            count += may_play(rules, world, card, gate)
    return count
