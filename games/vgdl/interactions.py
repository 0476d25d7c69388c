"""Finding the sprites that each rule applies to: timer rules, edge rules and collision rules."""

from ..compiling import inlined, kernel
from ..contract import FIVE_ARGUMENTS
from ..memory import address, caller, rows, u64
from .grid import census, gather, gather_near, loose_within, overlap, sort, tiles_within
from .layout import (
    Family,
    Rule,
    Rules,
    Sprite,
    World,
    bit,
    found,
    items,
    kind_of,
    note_of,
    roster_of,
    scratch,
    slot,
    stamp,
)
from .sprites import doomed
from .timers import queue, take_due

_call = caller(FIVE_ARGUMENTS)
_SEARCH_COST = 8  # Of a search round one sprite, in tests of `Sprite.near`.


@inlined
def _apply(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    arguments = address(rules), address(world), address(rule), address(a), address(b)
    return _call(rules.apply, arguments)


@kernel
def run_timers(rules: Rules, world: World) -> None:
    """Run what is due. These rules always score in full, whatever their effects say."""
    while world.head.fault == 0:
        number = take_due(world)
        if number < 0:
            return
        rule = rows(rules.interactions)[number]
        if number >= rules.first_deferred:
            stand_in = slot(world, world.avatar)
            _apply(rules, world, rule, stand_in, stand_in)
            world.head.score += rule.score_change
        for kind in items(rules, rule.first.members):
            for index in range(gather(rules, world, kind_of(rules, kind).alone, 0)):
                sprite = found(rules, world, index)
                if not (doomed(world, sprite) or sprite.downed):
                    _apply(rules, world, rule, sprite, sprite)
                    world.head.score += rule.score_change
        if rule.repeating:
            queue(rules, world, number, world.head.tick + rule.timer)


@inlined
def _run_edge_rule(rules: Rules, world: World, rule: Rule) -> bool:
    """Returns whether any sprite was over the edge. Tiles never are."""
    right, bottom = (rules.width - 1) * rules.block, (rules.height - 1) * rules.block
    applied = False
    for kind in items(rules, rule.first.members):
        roster = roster_of(rules, world, kind)
        offset, last = roster.first, roster.last
        while offset:
            sprite = slot(world, offset)
            offset = sprite.next
            inside = 0 <= sprite.x <= right and 0 <= sprite.y <= bottom
            if not (inside or sprite.death or sprite.downed):
                applied = True
                world.head.score += _apply(rules, world, rule, sprite, sprite)
                if roster.last != last:  # GVGAI gives up on a list that grows as it is read.
                    break
    return applied


@inlined
def _touching(
    rules: Rules, world: World, family: Family, loose: int, sprite: Sprite, start: int
) -> int:
    """List in no order what overlaps `sprite`, itself included. The family has `loose` ones."""
    end = start
    if sprite.near & family.mask:
        end = tiles_within(rules, world, family, sprite.x, sprite.y, rules.block, end)
    if loose:
        end = loose_within(rules, world, family, sprite.x, sprite.y, rules.block, loose, end)
    return end


@kernel
def _touched(rules: Rules, world: World, family: Family, probes: int) -> int:
    """Replace the list at 0 with the family's sprites that any of those `probes` overlaps."""
    tiles, loose = census(rules, world, family)
    end = probes
    for index in range(probes):
        end = _touching(rules, world, family, loose, found(rules, world, index), end)
        if end - probes > tiles + loose:  # So many repeats could overrun the scratch.
            return gather(rules, world, family, 0)
    if end - probes > 1:
        sort(rules, world, family, probes, end)
    out, count = scratch(rules, world), 0
    for index in range(probes, end):
        if count == 0 or out[u64(index)] != out[u64(count - 1)]:
            out[u64(count)] = out[u64(index)]
            count += 1
    return count


@kernel
def _collide(rules: Rules, world: World, rule: Rule, firsts: int, loose: int) -> bool:
    """Apply a rule to each sprite listed at 0 and all it overlaps. Returns whether any does."""
    newest, touching = world.serial, False
    for index in range(firsts):
        a = found(rules, world, index)
        end = _touching(rules, world, rule.second, loose, a, firsts)
        if end - firsts > 1:
            sort(rules, world, rule.second, firsts, end)
        for other in range(firsts, end):
            b = found(rules, world, other)
            if address(b) != address(a) and b.serial <= newest:
                touching = True
                if doomed(world, a):
                    break
                if overlap(rules, a.x, a.y, b):
                    pair = bit(a.kind) | bit(b.kind)
                    world.touched |= pair if pair & rules.own else 0
                    world.head.score += _apply(rules, world, rule, a, b)
                    if world.head.fault:
                        return True
    return touching


@inlined
def _run_collision_rule(rules: Rules, world: World, rule: Rule) -> bool:
    """Returns whether any two sprites overlapped.

    First sprites that touch nothing are left out, by a search from whichever family is cheaper.
    """
    first_tiles, first_loose = census(rules, world, rule.first)
    if first_tiles + first_loose == 0:
        return False
    second_tiles, second_loose = census(rules, world, rule.second)
    if second_tiles + second_loose == 0:
        return False
    forward = first_tiles * _SEARCH_COST + first_loose * (_SEARCH_COST if second_loose else 1)
    backward = second_tiles * _SEARCH_COST + second_loose * (_SEARCH_COST if first_loose else 1)
    if forward <= backward:
        firsts = gather_near(rules, world, rule.first, 0 if second_loose else rule.second.mask, 0)
    else:
        probes = gather_near(rules, world, rule.second, 0 if first_loose else rule.first.mask, 0)
        firsts = _touched(rules, world, rule.first, probes) if probes else 0
    if firsts == 0:
        return False
    if rule.disturbs and firsts < first_tiles + first_loose:
        firsts = gather(rules, world, rule.first, 0)
    return _collide(rules, world, rule, firsts, second_loose)


@kernel
def run_contacts(rules: Rules, world: World) -> None:
    """Run the edge rules and then the collision rules.

    A rule that found nothing to do last time is skipped until one of its sprites stirs.
    """
    for number in range(rules.first_edge, rules.first_deferred):
        rule, note = rows(rules.interactions)[u64(number)], note_of(rules, world, number)
        stirred = (world.stirred | world.stirred_before) & (rule.first.mask | rule.second.mask)
        if not (stirred or note.touching):
            continue
        if number < rules.first_collision:
            note.touching = _run_edge_rule(rules, world, rule)
        elif note.shielded == stamp(world):
            note.touching = True
        else:
            note.touching = _run_collision_rule(rules, world, rule)
