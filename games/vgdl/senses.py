"""What a controller sees and does: the grid games' `observe` and `decide`."""

import numpy as np

from ..compiling import inlined, kernel
from ..contract import strongest
from ..memory import Address, address, array_at, at, rows, u64
from .grid import nearest, tiles_in_cell
from .layout import (
    Rules,
    Sense,
    Sprite,
    World,
    claim_scratch,
    found,
    kind_of,
    legal_actions,
    roster_of,
    slot,
)
from .sprites import amount

X, Y, FACING_X, FACING_Y, HEALTH, HOLDS, FORM, NEAREST_X, NEAREST_Y, NEARNESS = range(10)


def observe(
    rules_address: Address, state: Address, wanted_address: Address, count: int, out: Address
) -> int:
    """A cell of a layer is 1 if it holds the middle of a sprite of that type, and otherwise 0."""
    rules, world = at(Rules, rules_address), at(World, state)
    if not claim_scratch(rules, world):
        return 0
    wanted, values = array_at(np.int32, wanted_address, count), array_at(np.float32, out, count)
    avatar, area = slot(world, world.avatar), rules.view_rows * rules.view_columns
    cells, place = area * rules.layers.length, 0
    while place < count and wanted[place] < cells:
        layer, end = wanted[place] // area, place
        while end < count and wanted[end] < (layer + 1) * area:
            end += 1
        _see_layer(rules, world, layer, wanted_address + 4 * place, end - place, out + 4 * place)
        place = end

    sought, right, down = -1, 0, 0
    for index in range(place, count):
        sense = rows(rules.senses)[wanted[index] - cells]
        if sense.what >= NEAREST_X and sense.kind != sought:  # Three inputs share one search.
            sought = sense.kind
            if nearest(rules, world, kind_of(rules, sought).alone, avatar.x, avatar.y)[0]:
                other = found(rules, world, 0)
                right, down = other.x - avatar.x, other.y - avatar.y
        values[index] = _feel(rules, world, avatar, sense, right, down)
    return 0


@inlined
def _middle(rules: Rules, sprite: Sprite) -> tuple[int, int]:
    """The cell that holds the middle of a sprite."""
    half = rules.block // 2
    return (sprite.x + half) // rules.block, (sprite.y + half) // rules.block


@kernel
def _see_layer(
    rules: Rules, world: World, layer: int, wanted_address: Address, count: int, out: Address
) -> None:
    """Tiles are looked up for each wanted cell. Loose sprites each look for their cell."""
    wanted, values = array_at(np.int32, wanted_address, count), array_at(np.float32, out, count)
    kind, columns = rows(rules.layers)[layer], rules.view_columns
    roster, first = roster_of(rules, world, kind), layer * rules.view_rows * columns
    left = top = 0
    if rules.view_centred:
        column, row = _middle(rules, slot(world, world.avatar))
        left, top = column - columns // 2, row - rules.view_rows // 2
    for place in range(count):
        values[place] = 0
        if roster.tiles:
            down, right = divmod(wanted[place] - first, columns)
            column, row = left + right, top + down
            if 0 <= column < rules.width and 0 <= row < rules.height:
                alone = kind_of(rules, kind).alone
                values[place] = tiles_in_cell(rules, world, alone, column, row, 0) > 0
    offset = roster.first
    while offset:
        sprite = slot(world, offset)
        column, row = _middle(rules, sprite)
        if 0 <= column - left < columns and 0 <= row - top < rules.view_rows and not sprite.downed:
            index, low, high = first + (row - top) * columns + column - left, 0, count - 1
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if wanted[u64(middle)] < index else (low, middle)
            if wanted[low] == index:
                values[low] = 1
        offset = sprite.next


@inlined
def _feel(rules: Rules, world: World, avatar: Sprite, sense: Sense, right: int, down: int) -> float:
    """One extra input. The nearest sprite of its type, if there is one, is at (right, down)."""
    what = sense.what
    if what <= Y:
        return (avatar.x if what == X else avatar.y) * sense.scale - 1
    if what <= FACING_Y:
        return avatar.face_x if what == FACING_X else avatar.face_y
    if what <= HOLDS:
        return (
            avatar.health if what == HEALTH else amount(rules, avatar, sense.kind)
        ) * sense.scale
    if what == FORM:
        return 1.0 if avatar.kind == sense.kind else 0.0
    roster, away = roster_of(rules, world, sense.kind), abs(right) + abs(down)
    if roster.tiles + roster.loose == 0:
        return 0.0
    if what == NEARNESS:
        return rules.block / max(away, rules.block)
    return (right if what == NEAREST_X else down) / max(away, 1)


def decide(rules_address: Address, state: Address, outputs: Address) -> int:
    """The legal action whose output is highest."""
    rules, world = at(Rules, rules_address), at(World, state)
    actions = legal_actions(rules, world)
    return strongest(outputs, address(actions), len(actions))
