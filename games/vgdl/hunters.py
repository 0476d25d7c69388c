"""The sprite classes that wander, chase, flee and stalk.

They choose a direction, and make their draws, in every tick, even if they must still rest.
"""

from ..compiling import inlined, kernel
from ..memory import address, at, rows, u64
from .draws import draw_below, draw_direction, draw_double
from .grid import census, distance, gather, keep_nearest, nearest, stands
from .keywords import CLASSES, Named, Trait, Use
from .layout import (
    NIL,
    RIGHT,
    SPRITE_SIZE,
    UP,
    Kind,
    Pursuit,
    Rules,
    Sprite,
    World,
    found,
    items,
    kind_of,
    roster_of,
    scratch,
    slot,
)
from .motion import drift, heading, step
from .paths import path_direction

_PURSUIT_SIZE = Pursuit.size
_NPC = Trait.NPC | Trait.RANDOM
_HUNTER = _NPC | Trait.HUNTS
_CHASES = {"speed": 1.0, "cons": 0, "stype": Named(Use.READ), "maxDistance": -1}
_STALKS = {"speed": 1.0, "stype1": Named(Use.READ)}


@inlined
def _pursuit(rules: Rules, sprite: Sprite) -> Pursuit:
    return at(Pursuit, address(sprite) + rules.slot_size - _PURSUIT_SIZE)


@inlined
def _wander(world: World, kind: Kind, sprite: Sprite) -> int:
    if sprite.count < kind.cons:
        sprite.count += 1
    else:
        sprite.count, sprite.held = 0, draw_direction(world)
    return sprite.held


@CLASSES.add("RandomNPC", _NPC, speed=1.0, cons=0)
@inlined
def wanderer(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    drift(rules, world, kind, sprite)
    step(rules, world, sprite, _wander(world, kind, sprite))


@kernel
def _targets(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> int:
    """List at 0 the nearest sprites of exactly `stype` or, if it has none, of its family.

    Tiles stay put, so a sole nearest one is remembered, with the place from which it was found and
    the distance from there to any other. That spares most searches.
    """
    sought, roster = kind_of(rules, sprite.stype), roster_of(rules, world, sprite.stype)
    family = sought.alone if roster.tiles + roster.loose else sought.family
    if kind.needs_sight:
        right, down = heading(sprite.held)
        count = 0
        for index in range(gather(rules, world, family, 0) if sprite.held else 0):
            other = found(rules, world, index)
            ahead = (other.x - sprite.x) * right + (other.y - sprite.y) * down
            if ahead == distance(sprite.x, sprite.y, other):
                scratch(rules, world)[count] = address(other)
                count += 1
        return keep_nearest(rules, world, sprite.x, sprite.y, count)[0]

    memory, only_tiles = _pursuit(rules, sprite), census(rules, world, family)[1] == 0
    if only_tiles and memory.has_quarry:
        tile = rows(rules.tiles)[u64(memory.quarry)]
        detour = distance(memory.x, memory.y, sprite) + distance(sprite.x, sprite.y, tile)
        if detour < memory.clearance and stands(world, tile):
            scratch(rules, world)[0] = address(tile)
            return 1
    count, clearance = nearest(rules, world, family, sprite.x, sprite.y)
    memory.has_quarry = only_tiles and count == 1
    if memory.has_quarry:
        memory.quarry = (address(found(rules, world, 0)) - rules.tiles.address) // SPRITE_SIZE
        memory.x, memory.y, memory.clearance = sprite.x, sprite.y, min(clearance, 1 << 30)
    return count


@inlined
def _options(sprite: Sprite, target: Sprite, fleeing: bool) -> int:
    """A bit for each direction in which one pixel brings `sprite` nearer, or takes it further."""
    nearer = (
        int(target.y < sprite.y)
        | int(target.x < sprite.x) << 1
        | int(target.y > sprite.y) << 2
        | int(target.x > sprite.x) << 3
    )
    return (nearer ^ 15 if fleeing else nearer) << UP


@kernel
def _chase(rules: Rules, world: World, kind: Kind, sprite: Sprite, targets: int) -> int:
    """Draw one of the options of all the listed targets. It is `NIL` if there are none."""
    count = 0
    for index in range(targets):
        options = _options(sprite, found(rules, world, index), kind.fleeing)
        for direction in range(UP, RIGHT + 1):
            count += options >> direction & 1
    if count:
        skipped = draw_below(world, count)
        for index in range(targets):
            options = _options(sprite, found(rules, world, index), kind.fleeing)
            for direction in range(UP, RIGHT + 1):
                skipped -= options >> direction & 1
                if skipped < 0:
                    return direction
    return NIL


@CLASSES.add("Chaser", _HUNTER, fleeing=False, **_CHASES)
@CLASSES.add("Fleeing", _HUNTER, fleeing=True, **_CHASES)
@CLASSES.add("LOSChaser", _HUNTER, {"needs_sight": True}, fleeing=False, **_CHASES)
@kernel
def chaser(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    drift(rules, world, kind, sprite)
    targets = _targets(rules, world, kind, sprite)
    limited = targets and kind.max_distance != -1
    if limited and distance(sprite.x, sprite.y, found(rules, world, 0)) > kind.max_distance:
        targets = 0
    direction = _chase(rules, world, kind, sprite, targets)
    step(rules, world, sprite, direction or _wander(world, kind, sprite))


@CLASSES.add("PathChaser", _HUNTER | Trait.ROUTED, speed=1.0, cons=0, stype=Named(Use.READ))
@kernel
def path_chaser(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    drift(rules, world, kind, sprite)
    if _targets(rules, world, kind, sprite):
        sprite.count, target = kind.cons, found(rules, world, 0)
        direction = path_direction(rules, sprite.x, sprite.y, target.x, target.y)
    else:
        direction = _wander(world, kind, sprite)
    step(rules, world, sprite, direction)


@kernel
def _quarries(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> int:
    """List at 0 the sprites of exactly `stype1` and then those of its family, so some come twice.

    Unless the choice is random, only the nearest are kept.
    """
    sought = kind_of(rules, kind.stype1)
    if kind.random_target:
        return gather(rules, world, sought.family, gather(rules, world, sought.alone, 0))
    count, _ = nearest(rules, world, sought.family, sprite.x, sprite.y)
    out, end = scratch(rules, world), count
    for exact_only in (True, False):
        for index in range(count):
            if not exact_only or found(rules, world, index).kind == kind.stype1:
                out[end] = out[index]
                end += 1
    for index in range(count, end):
        out[index - count] = out[index]
    return end - count


@inlined
def _erratic(world: World, kind: Kind) -> bool:
    """Whether to move at random. Classes with no `epsilon` make no draw."""
    return kind.erratic and draw_double(world) < kind.epsilon


@CLASSES.add("AlternateChaser", _NPC, **_STALKS)
@CLASSES.add("RandomAltChaser", _NPC, {"erratic": True}, epsilon=0.0, **_STALKS)
@kernel
def alternate_chaser(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    drift(rules, world, kind, sprite)
    targets = 0 if _erratic(world, kind) else _quarries(rules, world, kind, sprite)
    direction = _chase(rules, world, kind, sprite, targets)
    step(rules, world, sprite, direction or draw_direction(world))


@inlined
def _stalk(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> int:
    """The way to the quarry. The memory holds its position, and its offset while it can move."""
    memory = _pursuit(rules, sprite)
    if memory.quarry:
        memory.x, memory.y = slot(world, memory.quarry).x, slot(world, memory.quarry).y
    if not memory.has_quarry or distance(memory.x, memory.y, sprite) == 0:
        count = _quarries(rules, world, kind, sprite)
        if count == 0:
            return draw_direction(world)
        quarry = found(rules, world, draw_below(world, count) if kind.random_target else 0)
        memory.quarry = 0 if quarry.tile else address(quarry) - address(world)
        memory.has_quarry, memory.x, memory.y = True, quarry.x, quarry.y
    direction = path_direction(rules, sprite.x, sprite.y, memory.x, memory.y)
    if direction == NIL and memory.has_seen:
        return path_direction(rules, sprite.x, sprite.y, memory.seen_x, memory.seen_y)
    memory.has_seen, memory.seen_x, memory.seen_y = True, memory.x, memory.y
    return direction


_STALKER = _HUNTER | Trait.ROUTED | Trait.STALKS


@CLASSES.add("PathAltChaser", _STALKER, randomTarget=False, **_STALKS)
@CLASSES.add(
    "RandomPathAltChaser", _STALKER, {"erratic": True}, randomTarget=False, epsilon=0.0, **_STALKS
)
@kernel
def stalker(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    drift(rules, world, kind, sprite)
    erratic = _erratic(world, kind)
    direction = draw_direction(world) if erratic else _stalk(rules, world, kind, sprite)
    step(rules, world, sprite, direction)


@kernel
def remember_doomed_quarries(rules: Rules, world: World) -> None:
    """A quarry that is removed is still stalked, at the place where it was."""
    for kind in items(rules, rules.stalkers):
        offset = roster_of(rules, world, kind).first
        while offset:
            memory = _pursuit(rules, slot(world, offset))
            if memory.quarry and slot(world, memory.quarry).death:
                quarry = slot(world, memory.quarry)
                memory.quarry, memory.x, memory.y = 0, quarry.x, quarry.y
            offset = slot(world, offset).next
