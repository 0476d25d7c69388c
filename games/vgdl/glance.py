"""The grid games' `glance`: what GVGAI shows an agent, and no more. Hidden types are left out."""

from ..glance import Glance, mix
from ..memory import Address, at, rows, u64
from .grid import distance, nearest
from .layout import Rules, World, bit, claim_scratch, extras, found, kind_of, roster_of, slot


def glance(rules_address: Address, state: Address, out: Address) -> int:
    rules, world, sight = at(Rules, rules_address), at(World, state), at(Glance, out)
    avatar, holdings = slot(world, world.avatar), rows(sight.holdings)
    sight.form, sight.stance = avatar.kind, int(avatar.face_x) + 3 * int(avatar.face_y)
    holdings[0] = avatar.health
    for purse in range(rules.purses):
        holdings[u64(1 + purse)] = extras(rules, avatar)[u64(purse)]
    for row in range(rules.visible.length):
        kind, seen = rows(rules.visible)[u64(row)], rows(sight.types)[u64(row)]
        roster = roster_of(rules, world, kind)
        places, offset = int(roster.fallen), roster.first
        while offset:
            sprite = slot(world, offset)
            places += mix(sprite.x, sprite.y)
            offset = sprite.next
        seen.places, seen.count = places, roster.tiles + roster.loose
        seen.touched = world.touched & bit(kind) != 0
        if sight.measuring and seen.count and claim_scratch(rules, world):
            nearest(rules, world, kind_of(rules, kind).alone, avatar.x, avatar.y)
            seen.distance = distance(avatar.x, avatar.y, found(rules, world, 0)) / rules.block
    return 0
