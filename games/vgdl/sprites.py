"""The life of a sprite: creation, belongings, death and removal. Also a list of the living."""

from ..compiling import entry, inlined, kernel
from ..contract import CROWDED, FULL
from ..glance import mix
from ..memory import Address, Array, address, at, clear_bytes, copy_bytes, rows, u64
from .grid import census, place, unlink
from .layout import (
    SPRITE_SIZE,
    TOO_MANY_SPRITES,
    Rules,
    Sprite,
    World,
    deaths,
    extras,
    kind_of,
    roster_of,
    scratch_offset,
    slot,
    stamp,
)

_DEATH_OFFSET: int = Sprite.dtype.fields["death"][1]  # pyright: ignore[reportOptionalSubscript]


@inlined
def take_slot(rules: Rules, world: World, cause: int, kind: int) -> int:
    """The offset of a blank slot, or 0 after a fault. `cause` and `kind` explain a failure."""
    head, offset = world.head, world.free
    if offset:
        world.free = slot(world, offset).next
    elif head.fault == 0:
        if head.used >= rules.slots_limit:
            head.fault = CROWDED
            rows(rules.failure)[0], rows(rules.failure)[1] = cause, kind
        elif head.used + rules.slot_size > scratch_offset(rules, world):
            head.fault = FULL
        else:
            offset = head.used
            head.used += rules.slot_size
    if offset:
        clear_bytes(address(slot(world, offset)), rules.slot_size)
    return offset


@inlined
def free_slot(world: World, offset: int) -> None:
    slot(world, offset).next = world.free
    world.free = offset


@kernel
def create(rules: Rules, world: World, kind: int, x: int, y: int, forced: int) -> Address:
    """Add a sprite and return its address, or 0 if it is refused."""
    traits = kind_of(rules, kind)
    tiles, loose = census(rules, world, traits.rivals)
    if not traits.has_class or (tiles + loose and not forced):
        return 0
    offset = take_slot(rules, world, TOO_MANY_SPRITES, kind)
    if offset == 0:
        return 0
    new, roster = slot(world, offset), roster_of(rules, world, kind)
    copy_bytes(address(new), address(traits.template), SPRITE_SIZE)
    world.serial += 1
    new.serial, new.mark = world.serial, (offset + _DEATH_OFFSET) >> 1
    new.last_x, new.last_y = x, y
    place(rules, world, new, x, y)
    if roster.last:
        slot(world, roster.last).next = offset
    else:
        roster.first = offset
    roster.last = offset
    roster.loose += 1
    if roster.eldest == 0:
        roster.eldest = new.serial
    return address(new)


@inlined
def amount(rules: Rules, sprite: Sprite, resource: int) -> int:
    """How much of a resource a sprite holds."""
    return 0 if sprite.tile else extras(rules, sprite)[u64(kind_of(rules, resource).purse)]


@inlined
def set_amount(rules: Rules, sprite: Sprite, resource: int, value: int) -> None:
    extras(rules, sprite)[u64(kind_of(rules, resource).purse)] = value


@inlined
def doomed(world: World, sprite: Sprite) -> bool:
    return deaths(world)[u64(sprite.mark)] != 0


@kernel
def doom(rules: Rules, world: World, sprite: Sprite) -> None:
    """Have a sprite removed at the end of the tick, even an avatar."""
    if not doomed(world, sprite):
        deaths(world)[u64(sprite.mark)] = stamp(world)
        roster = roster_of(rules, world, sprite.kind)
        roster.doomed_tiles += sprite.tile
        roster.doomed_loose += not sprite.tile
        roster.fallen -= mix(sprite.x, sprite.y) if sprite.tile else 0
        world.any_doomed = True


@kernel
def kill(rules: Rules, world: World, sprite: Sprite) -> None:
    """Doom a sprite, or down an avatar: it then stays where it is for good, and still collides."""
    if not kind_of(rules, sprite.kind).is_avatar:
        doom(rules, world, sprite)
    elif not sprite.downed:
        sprite.downed = True
        roster_of(rules, world, sprite.kind).downed += 1


@kernel
def remove_doomed(rules: Rules, world: World) -> None:
    avatar = slot(world, world.avatar)
    if avatar.death:  # Doomed with no successor. A game needs its avatar, so it is downed instead.
        avatar.death = 0
        kill(rules, world, avatar)
    for kind in range(rules.kinds.length):
        roster = roster_of(rules, world, kind)
        roster.tiles -= roster.doomed_tiles
        offset, previous = roster.first if roster.doomed_loose else 0, 0
        roster.doomed_tiles = roster.doomed_loose = 0
        while offset:
            sprite = slot(world, offset)
            following = sprite.next
            if sprite.death:
                if previous:
                    slot(world, previous).next = following
                else:
                    roster.first = following
                if following == 0:
                    roster.last = previous
                roster.loose -= 1
                roster.downed -= sprite.downed
                unlink(rules, world, sprite)
                free_slot(world, offset)
            else:
                previous = offset
            offset = following
    world.any_doomed = False


@entry
def list_live(rules_address: Address, state: Address, places: Array, facings: Array) -> int:
    """Write each live sprite's (type, x, y) and facing, type by type, and return their count."""
    rules, world, count = at(Rules, rules_address), at(World, state), 0
    for kind in range(rules.kinds.length):
        span = kind_of(rules, kind).tiles
        for number in range(span.start, span.start + span.length):
            tile = rows(rules.tiles)[number]
            if deaths(world)[tile.mark] == 0:
                count = _list(tile, places, facings, count)
        offset = roster_of(rules, world, kind).first
        while offset:
            sprite = slot(world, offset)
            if not sprite.downed:
                count = _list(sprite, places, facings, count)
            offset = sprite.next
    return count


@inlined
def _list(sprite: Sprite, places: Array, facings: Array, row: int) -> int:
    places[row, 0], places[row, 1], places[row, 2] = sprite.kind, sprite.x, sprite.y
    facings[row, 0], facings[row, 1] = sprite.face_x, sprite.face_y
    return row + 1
