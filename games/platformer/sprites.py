"""How everything but the player moves."""

from ..compiling import inlined, kernel
from ..memory import f32, rows
from .layout import BULLET, FIREBALL, FLOWER, PLANT, SHELL, SPIKY, Body, Rules, World
from .motion import rise, sweep_sideways, sweep_vertically

HOP = f32(-10)


@kernel
def move(rules: Rules, world: World, sprite: Body) -> None:
    """One frame of a sprite's own behaviour."""
    kind = sprite.kind
    if kind == PLANT:
        _lurk(rules, world, sprite)
    elif kind == BULLET:
        sprite.x += f32(4 * sprite.facing)
    elif kind == FIREBALL:
        _bounce_along(rules, world, sprite)
    elif kind <= SPIKY or kind == SHELL or not (rise(sprite) or kind == FLOWER):
        _walk(rules, world, sprite)


@inlined
def _walk(rules: Rules, world: World, sprite: Body) -> None:
    is_shell = sprite.kind == SHELL
    if is_shell:
        if sprite.momentum:
            sprite.facing = sprite.momentum
        sprite.momentum, sprite.armed = sprite.facing, sprite.facing != 0
    speed = f32(11) if is_shell else f32(1.75)
    if sweep_sideways(rules, world, sprite, f32(sprite.facing) * speed):
        sprite.facing, sprite.momentum = -sprite.facing, 0
    sprite.grounded = False
    sweep_vertically(rules, world, sprite, sprite.vy)
    sprite.vy *= f32(0.95) if sprite.winged else f32(0.85)
    if not sprite.grounded:
        sprite.vy += f32(0.6) if sprite.winged else f32(2)
    elif sprite.winged:
        sprite.vy = HOP


@inlined
def _bounce_along(rules: Rules, world: World, fireball: Body) -> None:
    if sweep_sideways(rules, world, fireball, f32(8 * fireball.facing)):
        fireball.removed = True
        return
    fireball.grounded = False
    sweep_vertically(rules, world, fireball, fireball.vy)
    if fireball.grounded:
        fireball.vy = HOP * f32(0.95)
    else:
        fireball.vy = fireball.vy * f32(0.95) + f32(1.5)


@inlined
def _lurk(rules: Rules, world: World, plant: Body) -> None:
    """Rise from the pipe, wait, sink, and wait again until the player keeps its distance."""
    lowest = f32(16 * rows(rules.homes)[plant.home].row + 18)
    if plant.vy < 0 and lowest - plant.y > 20:
        plant.y = lowest - f32(20)
        plant.count += 1
        if plant.count > 40:
            plant.count, plant.vy = 0, f32(1)
    elif plant.vy > 0 and plant.y >= lowest:
        plant.y = lowest
        plant.count = min(plant.count + 1, 41)
        if plant.count > 40 and int(abs(world.player.x - plant.x)) > 24:
            plant.count, plant.vy = 0, f32(-1)
    plant.y += plant.vy
