"""The three ways to move: a shift by some pixels, a step in a direction, and drift."""

import math

from ..compiling import inlined, kernel
from .grid import place
from .layout import DOWN, LEFT, RIGHT, UP, Kind, Rules, Sprite, World, kind_of


@inlined
def heading(direction: int) -> tuple[int, int]:
    """The vector of a direction or an action."""
    right = int(direction == RIGHT) - int(direction == LEFT)
    return right, int(direction == DOWN) - int(direction == UP)


@kernel
def unit(x: float, y: float) -> tuple[float, float]:
    length = math.sqrt(x * x + y * y)
    return (x / length, y / length) if length else (0.0, 0.0)


@inlined
def course(sprite: Sprite) -> tuple[float, float]:
    """The direction in which a sprite has moved since its update began."""
    return unit(float(sprite.x - sprite.last_x), float(sprite.y - sprite.last_y))


@inlined
def displaced(sprite: Sprite) -> bool:
    return sprite.x != sprite.last_x or sprite.y != sprite.last_y


@inlined
def begin_update(sprite: Sprite) -> None:
    sprite.last_x, sprite.last_y = sprite.x, sprite.y
    sprite.rest += 1


@inlined
def shift(rules: Rules, world: World, sprite: Sprite, x: float, y: float, speed: float) -> None:
    """Move `speed` blocks along (x, y), if the sprite has rested. Parts of a pixel are lost."""
    pixels = int(speed * rules.block) or int(sprite.speed)
    if pixels and (x or y) and sprite.rest >= kind_of(rules, sprite.kind).cooldown:
        sprite.rest = 0
        place(rules, world, sprite, sprite.x + int(x * pixels), sprite.y + int(y * pixels))


@inlined
def drift(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    """Move along the facing, except in the first update."""
    if sprite.oriented and sprite.age and sprite.speed and not kind.static:
        shift(rules, world, sprite, sprite.face_x, sprite.face_y, sprite.speed)


@inlined
def step_along(
    rules: Rules, world: World, sprite: Sprite, x: float, y: float, speed: float
) -> None:
    """Move along (x, y), or only turn that way if the sprite rotates in place."""
    turns = sprite.oriented and kind_of(rules, sprite.kind).rotate_in_place
    if turns and (x or y) and (sprite.face_x != x or sprite.face_y != y):
        sprite.face_x, sprite.face_y = x, y
    else:
        shift(rules, world, sprite, x, y, speed or sprite.speed or 1.0)


@kernel
def step(rules: Rules, world: World, sprite: Sprite, direction: int) -> None:
    """Step in a direction of the compass, at the sprite's own speed."""
    x, y = heading(direction)
    step_along(rules, world, sprite, float(x), float(y), sprite.speed)
