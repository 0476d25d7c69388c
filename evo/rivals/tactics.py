"""The tactics that all these opponents share. Each gives one legal action, or else `PASS`.

A tactic takes one whole number, its amount.
"""

import re
from typing import NamedTuple

import numpy as np

from ...games.compiling import inlined, kernel
from ...games.memory import u64
from ...games.skirmish.layout import (
    BEACON,
    BLADE,
    BLADED,
    BLAST,
    CRYSTAL,
    DAMAGE,
    FURTHEST,
    HEALTH,
    HEX,
    HEXED,
    HEXER,
    MENDER,
    NEAREST,
    NO_SQUARE,
    NO_WAY,
    PASS,
    PROWLER,
    RAM,
    RIDGE,
    SHIELD,
    SHIELDED,
    SLINGER,
    SPEED,
    THICKET,
    TONIC,
    ground_at,
    neighbour,
    pile_of,
    stands_for,
    steps_between,
)
from ...games.skirmish.legality import is_open, may_act, may_play
from .field import (
    Field,
    around,
    card_order,
    count_within,
    listed,
    order,
    piece_at,
    rules_of,
    steps_to_crystal,
    walk_towards,
    world_of,
)


class Tactic(NamedTuple):
    """`wording` has a place for the amount, in `measure`, from `least` to `most`."""

    wording: str
    measure: str
    least: int
    usual: int
    most: int


TACTICS = {
    "fighters": Tactic("field up to {} units, fighters first", "units", 1, 3, 8),
    "shooters": Tactic("field up to {} units, shooters first", "units", 1, 3, 8),
    "equip": Tactic("equip a unit that has {} health or more", "health", 1, 5, 9),
    "heal": Tactic("heal a unit that has {} health or less", "health", 0, 3, 8),
    "blast": Tactic("blast {} or more pieces at once", "pieces", 1, 1, 3),
    "stomp": Tactic("step on a fallen enemy within {} steps", "steps", 1, 3, 6),
    "slay": Tactic("fell an enemy this turn, sparing {} actions", "spare", 0, 0, 3),
    "attack": Tactic("attack the weakest within {} walks", "walks", 0, 1, 4),
    "defend": Tactic("attack intruders within {} steps of a crystal", "steps", 1, 3, 6),
    "rush": Tactic("rush a crystal within {} walks", "walks", 0, 4, 8),
    "beacon": Tactic("hold a beacon within {} steps", "steps", 1, 6, 12),
    "ridge": Tactic("hold a ridge within {} steps", "steps", 1, 2, 6),
    "retreat": Tactic("pull back a unit that has {} health or less", "health", 1, 3, 12),
    "advance": Tactic("advance to {} steps from a crystal", "steps", 1, 4, 8),
}
(
    FIGHTERS,
    SHOOTERS,
    EQUIP,
    HEAL,
    BOMBARD,
    STOMP,
    SLAY,
    ATTACK,
    DEFEND,
    RUSH,
    HOLD_BEACON,
    HOLD_RIDGE,
    RETREAT,
    ADVANCE,
) = range(len(TACTICS))

NAMES = tuple(TACTICS)
LEAST, USUAL, MOST = np.array([each[2:] for each in TACTICS.values()]).T

_FIGHTERS_FIRST = (PROWLER, RAM, SLINGER, MENDER, HEXER)
_SHOOTERS_FIRST = (SLINGER, MENDER, HEXER, PROWLER, RAM)
_ANY = 1000


def worded(tactic: int, amount: int) -> str:
    """Such as 'attack the weakest within 1 walk'."""
    text = TACTICS[NAMES[tactic]].wording.format(amount).replace("within 0 walks", "in range")
    return re.sub(r"\b(1 \w+)s\b", r"\1", text.replace(", sparing 0 actions", ""))


@kernel
def propose(field: Field, tactic: int, amount: int) -> int:
    """The tactic's next action on a surveyed field."""
    if tactic <= SHOOTERS:
        return _deploy(field, tactic == SHOOTERS) if field.own_count < amount else PASS
    if tactic == EQUIP:
        return _equip(field, amount)
    if tactic == HEAL:
        return _heal(field, amount)
    if tactic == BOMBARD:
        return _blast(field, amount)
    if tactic == STOMP:
        return _stomp(field, amount)
    if tactic <= RUSH:
        return strike(field, tactic, amount)[0]
    if tactic <= HOLD_RIDGE:
        return _hold(field, BEACON if tactic == HOLD_BEACON else RIDGE, amount)
    return _retreat(field, amount) if tactic == RETREAT else _advance(field, amount)


@kernel
def _deploy(field: Field, shooters: bool) -> int:
    rules = rules_of(field)
    for card in _SHOOTERS_FIRST if shooters else _FIGHTERS_FIRST:
        for place in range(rules.gates.length):
            gate = listed(rules.gates, rules.gates.length - 1 - place if field.side else place)
            if may_play(rules, world_of(field), card, gate):
                return card_order(field, card, gate)
    return PASS


@kernel
def _equip(field: Field, health: int) -> int:
    """Gear goes to the unit that is furthest forward."""
    best, least = PASS, _ANY
    for card in BLADE, SHIELD:
        for place in range(field.own_count):
            square = listed(field.own, place)
            is_fit = piece_at(field, square).health >= health
            if is_fit and may_play(rules_of(field), world_of(field), card, square):
                steps = steps_to_crystal(field, square, 1 - field.side)
                if steps < least:
                    best, least = card_order(field, card, square), steps
    return best


@kernel
def _heal(field: Field, health: int) -> int:
    """The worst hurt comes first. A mender in range saves the tonic."""
    rules, best, least = rules_of(field), PASS, health + 1
    for place in range(field.fallen_count + field.own_count):
        own = place - field.fallen_count
        square = listed(field.fallen, place) if own < 0 else listed(field.own, own)
        piece = piece_at(field, square)
        if piece.side != field.side or piece.health >= min(least, HEALTH[u64(piece.kind)]):
            continue
        if may_play(rules, world_of(field), TONIC, square):
            best, least = card_order(field, TONIC, square), piece.health
        for other in range(field.own_count):
            source = listed(field.own, other)
            is_mender = piece_at(field, source).kind == MENDER
            if is_mender and may_act(rules, world_of(field), source, square):
                best, least = order(field, source, square), piece.health
    return best


@kernel
def _blast(field: Field, victims: int) -> int:
    if pile_of(world_of(field), field.side, BLAST).held == 0:
        return PASS
    best, most = PASS, 0
    for place in range(field.foe_count):
        target, caught = listed(field.foes, place), 1
        for direction in range(4):
            square = neighbour(rules_of(field), target, direction)
            if square != NO_SQUARE and piece_at(field, square).health:
                caught += piece_at(field, square).side != field.side
        worth = 32 * caught - piece_at(field, target).health
        if caught >= victims and worth > most:
            best, most = card_order(field, BLAST, target), worth
    return best


@kernel
def _stomp(field: Field, steps: int) -> int:
    for place in range(field.fallen_count):
        square = listed(field.fallen, place)
        if piece_at(field, square).side != field.side:
            action = _send_nearest(field, square, steps, -1)
            if action != PASS:
                return action
    return PASS


@kernel
def _hold(field: Field, ground: int, steps: int) -> int:
    """Take a free square of this kind, or else hit the enemy that stands on one."""
    best = PASS
    for place in range(field.landmarks.length):
        square = listed(
            field.landmarks, field.landmarks.length - 1 - place if field.side else place
        )
        piece = piece_at(field, square)
        if ground_at(rules_of(field), square) != ground:
            continue
        if is_open(piece, field.side):
            action = _send_nearest(field, square, steps, ground)
            if action != PASS:
                return action
        elif best == PASS and stands_for(piece, 1 - field.side):
            best = _best_blow(field, square, steps // 2)[0]
    return best


@kernel
def _send_nearest(field: Field, goal: int, steps: int, kept: int) -> int:
    """Units on a beacon, or on the ground `kept`, stay where they are."""
    rules, best, least = rules_of(field), NO_SQUARE, steps + 1
    for place in range(field.own_count):
        source = listed(field.own, place)
        is_free = ground_at(rules, source) not in (BEACON, kept)
        if is_free and steps_between(rules, source, goal) < least:
            best, least = source, steps_between(rules, source, goal)
    return PASS if best == NO_SQUARE else walk_towards(field, best, goal)


@kernel
def strike(field: Field, tactic: int, amount: int) -> tuple[int, int]:
    """Go for the target that takes the fewest actions to fell. Gives the first, and how many."""
    walks = amount if tactic in (ATTACK, RUSH) else _ANY
    best, least = PASS, world_of(field).head.left - amount + 1 if tactic == SLAY else _ANY
    for place in range(field.foe_count):
        target = listed(field.foes, place)
        if (piece_at(field, target).kind == CRYSTAL) != (tactic == RUSH):
            continue
        if tactic != DEFEND or steps_to_crystal(field, target, field.side) <= amount:
            action, cost = _best_blow(field, target, walks)
            if cost < least:
                best, least = action, cost
    return best, least


@kernel
def _best_blow(field: Field, target: int, most_walks: int) -> tuple[int, int]:
    """The first action of the quickest way for one unit to fell `target`, and how many it takes."""
    rules, health = rules_of(field), piece_at(field, target).health
    striker, stand, least = NO_SQUARE, NO_SQUARE, _ANY
    for unit in range(field.own_count):
        source = listed(field.own, unit)
        kind = u64(piece_at(field, source).kind)
        first = count_within(rules, target, NEAREST[kind] - 1)
        for place in range(first, count_within(rules, target, FURTHEST[kind])):
            square = around(rules, target, place)
            steps = steps_between(rules, source, square)
            if steps >= min(NO_WAY, SPEED[kind] * min(most_walks, least - 2) + 1):
                continue
            if square == source or is_open(piece_at(field, square), field.side):
                damage = _usual_damage(field, source, square, target)
                cost = _divided_up(steps, SPEED[kind]) + _divided_up(health, damage)
                if cost < least:
                    striker, stand, least = source, square, cost
    if striker == NO_SQUARE:
        return PASS, _ANY
    action = (
        order(field, stand, target) if striker == stand else walk_towards(field, striker, stand)
    )
    return action, _ANY if action == PASS else least


@inlined
def _divided_up(total: int, part: int) -> int:
    return (total + part - 1) // part


@inlined
def _usual_damage(field: Field, source: int, stand: int, target: int) -> int:
    """An estimate, which leaves out shoves and flanking."""
    rules, unit, victim = rules_of(field), piece_at(field, source), piece_at(field, target)
    damage = DAMAGE[u64(unit.kind)] + (unit.marks & BLADED != 0)
    damage += ground_at(rules, stand) == RIDGE
    damage += HEX * (victim.marks & HEXED != 0 or (unit.kind == HEXER and victim.kind != CRYSTAL))
    return max(damage - (victim.marks & SHIELDED != 0) - (ground_at(rules, target) == THICKET), 1)


@kernel
def _retreat(field: Field, health: int) -> int:
    for place in range(field.own_count):
        source = listed(field.own, place)
        if piece_at(field, source).health <= health:
            action = _walk_to_within(field, source, field.side, 1)
            if action != PASS:
                return action
    return PASS


@kernel
def _advance(field: Field, steps: int) -> int:
    """The hindmost unit moves up."""
    best, most = NO_SQUARE, steps
    for place in range(field.own_count):
        source = listed(field.own, place)
        away = steps_to_crystal(field, source, 1 - field.side)
        if away > most and ground_at(rules_of(field), source) not in (BEACON, RIDGE):
            best, most = source, away
    return PASS if best == NO_SQUARE else _walk_to_within(field, best, 1 - field.side, steps)


@kernel
def _walk_to_within(field: Field, source: int, owner: int, steps: int) -> int:
    """A walk towards one of `owner`'s crystals, which stops `steps` short of it."""
    rules, best, least = rules_of(field), PASS, steps_to_crystal(field, source, owner)
    speed = SPEED[u64(piece_at(field, source).kind)]
    for place in range(1, count_within(rules, source, speed) if least > steps else 0):
        square = around(rules, source, place)
        if steps_between(rules, source, square) <= speed and is_open(
            piece_at(field, square), field.side
        ):
            away = steps_to_crystal(field, square, owner)
            if steps <= away < least:
                best, least = order(field, source, square), away
    return best
