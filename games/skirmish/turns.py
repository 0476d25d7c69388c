"""The course of a game: its start, each step, the change of turn, and its end."""

from ..chance import derive_seed
from ..compiling import kernel
from ..contract import DRAW, HEADER_SIZE, ILLEGAL, LOSS, NONE, WIN
from ..memory import Address, at, clear_bytes, copy_bytes, rows, u64
from .counting import recount
from .deeds import act, mark, play_card, remove, wound
from .layout import (
    BEACON_DAMAGE,
    BLADE,
    CARDS,
    CRYSTAL,
    DECK,
    HAND,
    HEXED,
    NO_SQUARE,
    PASS,
    PIECES_AT,
    RAM,
    Count,
    Piece,
    Rules,
    World,
    count_of,
    is_unit,
    piece_on,
    pile_of,
)
from .legality import is_legal

_PIECE_SIZE = Piece.size


def start(rules_address: Address, state: Address, seed: int) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    world.head.used = rules.state_size
    clear_bytes(state + HEADER_SIZE, world.head.used - HEADER_SIZE)
    copy_bytes(state + PIECES_AT, rules.pieces.address, rules.squares * _PIECE_SIZE)
    for side in range(2):
        for card in range(CARDS):
            pile_of(world, side, card).stacked = DECK[card]
        _draw(world, side)
    world.head.left = (rules.actions + 1) // 2  # Blue's short first turn pays for its head start.
    recount(rules, world)
    _judge(rules, world)
    return 0


def step(rules_address: Address, state: Address, action: int) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    if action != PASS:
        source, target = divmod(action - 1, rules.squares)
        if not is_legal(rules, world, source, target):
            world.head.fault = ILLEGAL
            return 0
        if source < rules.squares:
            act(rules, world, source, target)
        else:
            play_card(rules, world, RAM + source - rules.squares, target)
        _judge(rules, world)
    world.head.left -= 1
    if world.head.left == 0 and world.head.outcome == NONE:
        _change_turn(rules, world)
        _judge(rules, world)
    return 0


@kernel
def _change_turn(rules: Rules, world: World) -> None:
    side, other = world.head.player, 1 - world.head.player
    if count_of(world, side).fallen or count_of(world, other).hexed:
        for square in range(rules.squares):
            piece = piece_on(rules, world, square)
            if piece.marks & HEXED:
                mark(rules, world, square, piece.marks & ~HEXED)
            elif is_unit(piece.kind) and piece.side == side and piece.health == 0:
                remove(rules, world, square)
    _draw(world, side)
    world.turn += 1
    if world.turn < rules.turns:
        world.head.player, world.head.left = other, rules.actions
        for _ in range(count_of(world, other).beacons):
            _shine(rules, world, side)


@kernel
def _shine(rules: Rules, world: World, victim: int) -> None:
    """A beacon burns the weakest of the victim's crystals."""
    weakest, least = NO_SQUARE, 1 << 8
    for place in range(rules.crystals.length):
        square = rows(rules.crystals)[u64(place)]
        piece = piece_on(rules, world, square)
        if piece.kind == CRYSTAL and piece.side == victim and piece.health < least:
            weakest, least = square, piece.health
    if weakest != NO_SQUARE:
        wound(rules, world, weakest, BEACON_DAMAGE)


@kernel
def _draw(world: World, side: int) -> None:
    """Fill the hand, and draw on until it has a unit.

    No order is stored. Each card follows from the header's random state and from how many are
    left, so a seed fixes the whole deck, and a reseeded copy shuffles what remains.
    """
    held = units = stacked = 0
    for card in range(RAM, CARDS):
        pile = pile_of(world, side, card)
        held, stacked = held + pile.held, stacked + pile.stacked
        units += pile.held * (card < BLADE)
    while stacked and (held < HAND or units == 0):
        place, card = derive_seed(world.head.random, 2 * stacked + side) % stacked, RAM
        while place >= pile_of(world, side, card).stacked:
            place, card = place - pile_of(world, side, card).stacked, card + 1
        pile = pile_of(world, side, card)
        pile.held, pile.stacked = pile.held + 1, pile.stacked - 1
        held, stacked, units = held + 1, stacked - 1, units + (card < BLADE)


@kernel
def _judge(rules: Rules, world: World) -> None:
    head, lead = world.head, world.blue.crystal_health - world.orange.crystal_health
    head.score = head.progress = lead
    if _is_beaten(world.orange):
        head.outcome = WIN
    elif _is_beaten(world.blue):
        head.outcome = LOSS
    elif world.turn >= rules.turns:
        head.outcome = WIN if lead > 0 else LOSS if lead < 0 else DRAW


@kernel
def _is_beaten(count: Count) -> bool:
    return count.crystals == 0 or (count.health == 0 and count.reserves == 0)
