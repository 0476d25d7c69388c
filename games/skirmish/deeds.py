"""What a legal action does to the board."""

from ..compiling import kernel
from ..memory import address, clear_bytes, copy_bytes, u64
from .counting import IN, OUT, count_cards, count_piece, recount
from .layout import (
    BLADE,
    BLADED,
    BLAST,
    CRYSTAL,
    DAMAGE,
    FLANK,
    HEALTH,
    HEX,
    HEXED,
    HEXER,
    MENDING,
    NO_SQUARE,
    NOTHING,
    PROWLER,
    RAM,
    RIDGE,
    SHIELD,
    SHIELDED,
    SLAM,
    THICKET,
    TONIC,
    TONIC_MENDING,
    Piece,
    Rules,
    World,
    ground_at,
    is_unit,
    neighbour,
    piece_on,
    pile_of,
    stands_for,
)
from .legality import is_open

_PIECE_SIZE = Piece.size


@kernel
def act(rules: Rules, world: World, source: int, target: int) -> None:
    side, other = world.head.player, piece_on(rules, world, target)
    if is_open(other, side):
        _move(rules, world, source, target)
    elif other.side == side:
        _mend(rules, world, target, MENDING)
    else:
        _attack(rules, world, source, target)


@kernel
def play_card(rules: Rules, world: World, card: int, target: int) -> None:
    side, piece = world.head.player, piece_on(rules, world, target)
    pile_of(world, side, card).held -= 1
    count_cards(world, side, card, OUT)
    if card == BLAST:
        _hit(rules, world, target, DAMAGE[BLAST])
        for direction in range(4):
            square = neighbour(rules, target, direction)
            if square != NO_SQUARE and piece_on(rules, world, square).side != side:
                _hit(rules, world, square, DAMAGE[BLAST])
    elif card == TONIC:
        _mend(rules, world, target, TONIC_MENDING)
    elif card in (BLADE, SHIELD):
        mark(rules, world, target, piece.marks | (BLADED if card == BLADE else SHIELDED))
    else:
        remove(rules, world, target)
        piece.kind, piece.side, piece.health = card, side, HEALTH[u64(card)]
        count_piece(rules, world, target, IN)


@kernel
def _attack(rules: Rules, world: World, source: int, target: int) -> None:
    unit, victim = piece_on(rules, world, source), piece_on(rules, world, target)
    damage = DAMAGE[u64(unit.kind)] + (unit.marks & BLADED != 0)
    damage += ground_at(rules, source) == RIDGE
    if not is_unit(victim.kind):
        _hit(rules, world, target, damage)
    elif unit.kind == RAM:
        behind = _behind(rules, source, target)
        blocked = behind == NO_SQUARE or piece_on(rules, world, behind).kind != NOTHING
        _hit(rules, world, target, damage + SLAM * blocked)
        if not blocked:
            _move(rules, world, target, behind)
    else:
        flanks = unit.kind == PROWLER and _friends_round(rules, world, target) > 1
        _hit(rules, world, target, damage + FLANK * flanks)
        if unit.kind == HEXER and victim.health:
            mark(rules, world, target, victim.marks | HEXED)


@kernel
def _behind(rules: Rules, source: int, target: int) -> int:
    for direction in range(4):
        if neighbour(rules, source, direction) == target:
            return neighbour(rules, target, direction)
    return NO_SQUARE


@kernel
def _friends_round(rules: Rules, world: World, target: int) -> int:
    friends = 0
    for direction in range(4):
        square = neighbour(rules, target, direction)
        if square != NO_SQUARE:
            friends += stands_for(piece_on(rules, world, square), world.head.player)
    return friends


@kernel
def _hit(rules: Rules, world: World, square: int, damage: int) -> None:
    piece = piece_on(rules, world, square)
    damage += HEX * (piece.marks & HEXED != 0)
    damage -= (piece.marks & SHIELDED != 0) + (ground_at(rules, square) == THICKET)
    wound(rules, world, square, max(damage, 1))


@kernel
def wound(rules: Rules, world: World, square: int, damage: int) -> None:
    piece = piece_on(rules, world, square)
    count_piece(rules, world, square, OUT)
    piece.health = max(piece.health - damage, 0)
    if piece.health == 0:
        piece.marks &= ~HEXED
    count_piece(rules, world, square, IN)
    if piece.kind == CRYSTAL and piece.health == 0:
        remove(rules, world, square)
        recount(rules, world)  # The nearest crystal has changed for some units.


@kernel
def _mend(rules: Rules, world: World, square: int, health: int) -> None:
    piece = piece_on(rules, world, square)
    count_piece(rules, world, square, OUT)
    piece.health = min(piece.health + health, HEALTH[u64(piece.kind)])
    count_piece(rules, world, square, IN)


@kernel
def mark(rules: Rules, world: World, square: int, marks: int) -> None:
    count_piece(rules, world, square, OUT)
    piece_on(rules, world, square).marks = marks
    count_piece(rules, world, square, IN)


@kernel
def _move(rules: Rules, world: World, source: int, target: int) -> None:
    remove(rules, world, target)
    old, new = piece_on(rules, world, source), piece_on(rules, world, target)
    copy_bytes(address(new), address(old), _PIECE_SIZE)
    remove(rules, world, source)
    count_piece(rules, world, target, IN)


@kernel
def remove(rules: Rules, world: World, square: int) -> None:
    count_piece(rules, world, square, OUT)
    clear_bytes(address(piece_on(rules, world, square)), _PIECE_SIZE)
