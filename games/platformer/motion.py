"""Moving through tiles, and what happens to the tiles that are touched."""

from ..compiling import inlined, kernel
from ..memory import f32
from .layout import (
    FLOWER,
    LIFE,
    MUSHROOM,
    PLANT,
    PLAYER,
    RED_TURTLE,
    SHELL,
    SMALL,
    Body,
    Rules,
    World,
    body,
    cell,
    change_tile,
    create,
    traits_at,
)
from .tiles import BREAKS, COLLECTED, DOWNWARD, GIVES, GIVES_COIN, GIVES_LIFE, PLAIN, UPWARD

HALF_WIDTH = f32(4)
LONGEST_STEP = f32(8)


@kernel
def gain_coin(world: World) -> None:
    if not world.dead:
        world.coins += 1
        world.lives += world.coins % 100 == 0


@kernel
def sweep_sideways(rules: Rules, world: World, sprite: Body, distance: float) -> bool:
    """Move a sprite along x, in steps of at most 8 pixels. Returns whether it was blocked."""
    height = f32(sprite.height)
    while distance != 0:
        step = min(max(distance, -LONGEST_STEP), LONGEST_STEP)
        distance -= step
        x, y = sprite.x + step, sprite.y
        front = cell(x + HALF_WIDTH if step > 0 else x - HALF_WIDTH)
        blocked = False
        for probe_y in (y - height, y - height / f32(2), y):
            blocked |= _probe(rules, world, sprite, front, cell(probe_y), PLAIN, True)
        if sprite.kind == RED_TURTLE and sprite.grounded:  # It turns at a ledge.
            blocked |= not traits_at(rules, world, front, _next_cell(y)) & DOWNWARD
        if blocked:
            if step > 0:
                sprite.x = f32(16 * _next_cell(sprite.x + HALF_WIDTH) - 5)
            else:
                sprite.x = f32(16 * cell(sprite.x - HALF_WIDTH) + 4)
            return True
        sprite.x = x
    return False


@kernel
def sweep_vertically(rules: Rules, world: World, sprite: Body, distance: float) -> None:
    """Move a sprite along y, in steps of at most 8 pixels, until it lands or hits its head."""
    while distance != 0:
        step = min(max(distance, -LONGEST_STEP), LONGEST_STEP)
        distance -= step
        y = sprite.y + step
        if step < 0 and hits_head(rules, world, sprite, y):
            sprite.y = f32(16 * cell(sprite.y - f32(sprite.height)) + sprite.height)
            sprite.vy = f32(0)
            if sprite.kind == PLAYER:
                world.boost = 0
            return
        if step > 0 and _lands(rules, world, sprite, y):
            feet = sprite.y - f32(1) if sprite.kind == PLAYER else sprite.y
            sprite.y = f32(16 * _next_cell(feet) - 1)
            sprite.grounded = True  # vy is kept, and is what finds the ground in the next frame.
            return
        sprite.y = y


@kernel
def hits_head(rules: Rules, world: World, sprite: Body, y: float) -> bool:
    """Whether the sprite's head would be blocked with its feet at `y`."""
    row = cell(y - f32(sprite.height))
    for x in (sprite.x, sprite.x - HALF_WIDTH, sprite.x + HALF_WIDTH):
        if _probe(rules, world, sprite, cell(x), row, UPWARD, False):
            return True
    return False


@inlined
def _lands(rules: Rules, world: World, sprite: Body, y: float) -> bool:
    left, right = cell(sprite.x - HALF_WIDTH), cell(sprite.x + HALF_WIDTH)
    feet, beneath = cell(y), cell(y + f32(1))
    return (
        _probe(rules, world, sprite, left, feet, PLAIN, False)
        or _probe(rules, world, sprite, right, feet, PLAIN, False)
        or _probe(rules, world, sprite, left, beneath, DOWNWARD, False)
        or _probe(rules, world, sprite, right, beneath, DOWNWARD, False)
    )


@inlined
def _next_cell(position: float) -> int:
    return int(position / f32(16) + f32(1))


@inlined
def _probe(
    rules: Rules, world: World, sprite: Body, column: int, row: int, kind: int, sideways: bool
) -> bool:
    """Whether a cell blocks this `kind` of probe. Probing collects coins and strikes blocks."""
    traits = traits_at(rules, world, column, row)
    if not traits or (column == cell(sprite.x) and row == cell(sprite.y)):
        return False
    if traits & COLLECTED and sprite.kind == PLAYER:
        _collect(rules, world, column, row)
    if not traits & kind:
        return False
    if traits & (BREAKS | GIVES):
        if sprite.kind == PLAYER and kind == UPWARD:
            _strike(rules, world, column, row, traits, world.mode != SMALL)
        elif sprite.kind == SHELL and sideways:
            _strike(rules, world, column, row, traits, True)
    return True


@kernel
def _collect(rules: Rules, world: World, column: int, row: int) -> None:
    change_tile(rules, world, column, row)
    gain_coin(world)


@kernel
def _strike(rules: Rules, world: World, column: int, row: int, traits: int, strong: bool) -> None:
    _jolt(rules, world, column, row - 1)
    if strong or traits & GIVES:
        change_tile(rules, world, column, row)
    if traits & GIVES_COIN:
        gain_coin(world)
    elif traits & GIVES:
        kind = LIFE if traits & GIVES_LIFE else MUSHROOM if world.mode == SMALL else FLOWER
        rise(create(rules, world, kind, f32(16 * column + 9), f32(16 * row + 8), 1))


@inlined
def rise(item: Body) -> bool:
    """Lift an item a pixel further out of its block. Returns False once it is out."""
    if item.count >= (8 if item.kind == FLOWER else 9):
        return False
    item.count += 1
    item.y -= f32(1)
    return True


@kernel
def _jolt(rules: Rules, world: World, column: int, row: int) -> None:
    """Shake whatever lies on a struck block."""
    if traits_at(rules, world, column, row) & COLLECTED:
        _collect(rules, world, column, row)
    for index in range(world.roster):
        sprite = body(rules, world, index)
        half = f32(2) if sprite.kind == PLANT else HALF_WIDTH
        beside = sprite.x + half <= 16 * column or sprite.x - half >= 16 * column + 16
        if sprite.removed or beside or cell(sprite.y - f32(1)) != row:
            continue
        if sprite.kind <= PLANT:
            sprite.removed = True
        elif sprite.kind in (SHELL, MUSHROOM, LIFE):
            sprite.facing, sprite.vy = -world.player.facing, f32(-10)
