"""The grid games' `glance`: what GVGAI shows an agent, and no more. Hidden types are left out."""

from ..compiling import kernel
from ..glance import Glance, mix
from ..memory import Address, at, rows, u64
from .grid import distance, nearest
from .layout import (
    Rules,
    World,
    bit,
    claim_scratch,
    extras,
    found,
    kind_of,
    note_of,
    roster_of,
    slot,
)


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
    if sight.thorough:
        sight.rest = _all_that_matters(rules, world)
    return 0


@kernel
def _all_that_matters(rules: Rules, world: World) -> int:
    """A hash of all that can change the future of a game in which only the avatar acts."""
    digest = int(world.stopped)
    for rule in range(rules.interactions.length):
        digest = mix(digest, int(note_of(rules, world, rule).declined))
    for kind in range(rules.kinds.length):
        roster, cooldown = roster_of(rules, world, kind), kind_of(rules, kind).cooldown
        digest, offset = mix(mix(digest, kind), roster.fallen), roster.first
        while offset:
            sprite = slot(world, offset)
            timing = 4 * min(sprite.rest + 1, cooldown) + 2 * (sprite.age > 0) + sprite.downed
            for value in (sprite.x, sprite.y, sprite.health, sprite.count):
                digest = mix(digest, value)
            for fraction in (sprite.face_x, sprite.face_y, sprite.speed):
                digest = mix(digest, int(fraction * 2**30))
            digest = mix(mix(digest, sprite.stype), 2 * timing + sprite.oriented)
            for purse in range(rules.purses):
                digest = mix(digest, extras(rules, sprite)[u64(purse)])
            offset = sprite.next
    return digest
