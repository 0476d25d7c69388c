"""Where sprites are, and finding them by family and by place.

Tiles are listed cell by cell in the rules. Loose sprites hang in buckets by the cell of their top
left corner; far-apart cells may share a bucket. Searches list sprites in the scratch, from `start`
and in the order of their family, and return where the list ends.
"""

import numpy as np

from ..compiling import inlined, kernel
from ..memory import address, array_at, at, rows, u64
from .layout import (
    Family,
    Rules,
    Sprite,
    World,
    bit,
    deaths,
    found,
    items,
    kind_of,
    list_room,
    roster_of,
    scratch,
    slot,
    stamp,
)

FAR = 1 << 40  # Beyond any distance.
_FEW = 8  # Up to this many sprites are quicker to go through than the buckets around a point.


@inlined
def cell(rules: Rules, position: int) -> int:
    """The column or row of a coordinate. Off the screen it may be one out, but it never falls."""
    return position * rules.inverse >> 32


@inlined
def overlap(rules: Rules, x: int, y: int, sprite: Sprite) -> bool:
    """Whether a sprite at (x, y) would overlap `sprite`."""
    return abs(sprite.x - x) < rules.block and abs(sprite.y - y) < rules.block


@inlined
def distance(x: int, y: int, sprite: Sprite) -> int:
    return abs(sprite.x - x) + abs(sprite.y - y)


@inlined
def stands(world: World, tile: Sprite) -> bool:
    """Whether a tile is still in its type's list."""
    death = deaths(world)[u64(tile.mark)]
    return death == 0 or death == stamp(world)


@inlined
def census(rules: Rules, world: World, family: Family) -> tuple[int, int]:
    """How many tiles and how many loose sprites a family has."""
    tiles = loose = 0
    for kind in items(rules, family.members):
        roster = roster_of(rules, world, kind)
        tiles += roster.tiles
        loose += roster.loose
    return tiles, loose


@inlined
def _buckets(rules: Rules, world: World) -> np.ndarray:
    return array_at(np.int32, address(world) + rules.buckets_offset, rules.bucket_mask + 1)


@inlined
def _bucket(rules: Rules, column: int, row: int) -> int:
    return (row * rules.bucket_stride + column) & rules.bucket_mask


@inlined
def unlink(rules: Rules, world: World, sprite: Sprite) -> None:
    """Take a sprite out of its bucket."""
    if sprite.before:
        slot(world, sprite.before).after = sprite.after
    else:
        _buckets(rules, world)[u64(sprite.bucket)] = sprite.after
    if sprite.after:
        slot(world, sprite.after).before = sprite.before


@kernel
def place(rules: Rules, world: World, sprite: Sprite, x: int, y: int) -> None:
    """Put a loose sprite at (x, y). Every change of position goes through here."""
    sprite.x, sprite.y = x, y
    x, y = sprite.x, sprite.y  # They may have wrapped round.
    world.stirred |= bit(sprite.kind)
    column, row, span = cell(rules, x), cell(rules, y), rules.block - 1
    across = min(max(column + cell(rules, x + span), 0), 2 * rules.width - 1)
    down = min(max(row + cell(rules, y + span), 0), 2 * rules.height - 1)
    sprite.near = rows(rules.near)[u64(down * 2 * rules.width + across)]
    bucket = _bucket(rules, column, row)
    if bucket != sprite.bucket:
        if sprite.bucket >= 0:
            unlink(rules, world, sprite)
        buckets, offset = _buckets(rules, world), address(sprite) - address(world)
        sprite.bucket, sprite.before, sprite.after = bucket, 0, buckets[u64(bucket)]
        if sprite.after:
            slot(world, sprite.after).before = offset
        buckets[u64(bucket)] = offset


@inlined
def gather_near(rules: Rules, world: World, family: Family, mask: int, start: int) -> int:
    """List a family's sprites. Unless `mask` is 0, only those that may overlap such tiles."""
    out, end = scratch(rules, world), start
    for kind in items(rules, family.members):
        roster = roster_of(rules, world, kind)
        if roster.tiles:
            span = kind_of(rules, kind).tiles
            for number in range(span.start, span.start + span.length):
                tile = rows(rules.tiles)[u64(number)]
                if (mask == 0 or tile.near & mask) and stands(world, tile):
                    out[u64(end)] = address(tile)
                    end += 1
        offset = roster.first
        while offset:
            sprite = slot(world, offset)
            if mask == 0 or sprite.near & mask:
                out[u64(end)] = address(sprite)
                end += 1
            offset = sprite.next
    return end


@kernel
def gather(rules: Rules, world: World, family: Family, start: int) -> int:
    """List all of a family's sprites."""
    return gather_near(rules, world, family, 0, start)


@inlined
def gather_aside(rules: Rules, world: World, family: Family) -> tuple[int, int]:
    """List a family for an effect, clear of the two lists of its rule. Gives the start and end."""
    start = 2 * list_room(rules, world)
    return start, gather(rules, world, family, start)


@inlined
def tiles_in_cell(
    rules: Rules, world: World, family: Family, column: int, row: int, start: int
) -> int:
    """List a family's tiles in one cell of the level, in no order."""
    end = start
    if rows(rules.near)[u64(4 * row * rules.width + 2 * column)] & family.mask:
        starts, index = rows(rules.cell_starts), row * rules.width + column
        for entry in range(starts[u64(index)], starts[u64(index + 1)]):
            tile = rows(rules.tiles)[u64(rows(rules.cell_tiles)[u64(entry)])]
            if items(rules, family.ranks)[u64(tile.kind)] >= 0 and stands(world, tile):
                scratch(rules, world)[u64(end)] = address(tile)
                end += 1
    return end


@inlined
def tiles_within(
    rules: Rules, world: World, family: Family, x: int, y: int, reach: int, start: int
) -> int:
    """List a family's tiles that are less than `reach` from (x, y) on both axes, in no order."""
    left = max(cell(rules, x - reach + rules.block), 0)
    right = min(cell(rules, x + reach - 1) + 1, rules.width)
    top = max(cell(rules, y - reach + rules.block), 0)
    end = start
    for row in range(top, min(cell(rules, y + reach - 1) + 1, rules.height)):
        for column in range(left, right):
            end = tiles_in_cell(rules, world, family, column, row, end)
    return end


@inlined
def loose_within(
    rules: Rules, world: World, family: Family, x: int, y: int, reach: int, count: int, start: int
) -> int:
    """The same for the family's loose sprites, of which there are `count`."""
    out, end = scratch(rules, world), start
    if count <= _FEW:
        for kind in items(rules, family.members):
            offset = roster_of(rules, world, kind).first
            while offset:
                sprite = slot(world, offset)
                if abs(sprite.x - x) < reach and abs(sprite.y - y) < reach:
                    out[u64(end)] = address(sprite)
                    end += 1
                offset = sprite.next
        return end
    left, right = cell(rules, x - reach + 1), cell(rules, x + reach - 1) + 1
    for row in range(cell(rules, y - reach + 1), cell(rules, y + reach - 1) + 1):
        for column in range(left, right):
            offset = _buckets(rules, world)[u64(_bucket(rules, column, row))]
            while offset:
                sprite = slot(world, offset)
                if (
                    abs(sprite.x - x) < reach
                    and abs(sprite.y - y) < reach
                    and items(rules, family.ranks)[u64(sprite.kind)] >= 0
                    and cell(rules, sprite.x) == column
                    and cell(rules, sprite.y) == row
                ):
                    out[u64(end)] = address(sprite)
                    end += 1
                offset = sprite.after
    return end


@inlined
def _order(rules: Rules, family: Family, sprite: Sprite) -> int:
    return (items(rules, family.ranks)[u64(sprite.kind)] << 32) + sprite.serial


@kernel
def sort(rules: Rules, world: World, family: Family, start: int, end: int) -> None:
    """Put a list in the order of `family`. Shell's sort suits both pairs and great heaps."""
    out, gap = scratch(rules, world), end - start
    while gap > 1:
        gap = gap // 3 + 1
        for index in range(start + gap, end):
            moved, hole = out[u64(index)], index
            order = _order(rules, family, at(Sprite, moved))
            while hole - gap >= start:
                other = found(rules, world, hole - gap)
                if _order(rules, family, other) <= order:
                    break
                out[u64(hole)] = address(other)
                hole -= gap
            out[u64(hole)] = moved


@inlined
def keep_nearest(rules: Rules, world: World, x: int, y: int, count: int) -> tuple[int, int, int]:
    """Cut the list at 0 down to its nearest. Gives their count and distance, and the next one."""
    kept, least, beyond = 0, FAR, FAR
    for index in range(count):
        sprite = found(rules, world, index)
        away = distance(x, y, sprite)
        if away < least:
            kept, least, beyond = 0, away, least
        if away == least:
            scratch(rules, world)[u64(kept)] = address(sprite)
            kept += 1
        else:
            beyond = min(beyond, away)
    return kept, least, beyond


@kernel
def nearest(rules: Rules, world: World, family: Family, x: int, y: int) -> tuple[int, int]:
    """List at 0 a family's sprites nearest to (x, y). Also gives a least distance for the rest.

    The search widens round the point until it would be quicker to look at every sprite.
    """
    tiles, loose = census(rules, world, family)
    cells = 2
    while 4 * cells * cells < tiles + loose:
        reach = cells * rules.block
        count = tiles_within(rules, world, family, x, y, reach, 0) if tiles else 0
        count = loose_within(rules, world, family, x, y, reach, loose, count)
        count, least, beyond = keep_nearest(rules, world, x, y, count)
        if least < reach:
            sort(rules, world, family, 0, count)
            return count, min(beyond, reach)
        cells *= 2
    count, _, beyond = keep_nearest(rules, world, x, y, gather(rules, world, family, 0))
    return count, beyond
