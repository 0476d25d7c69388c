"""What happens when sprites meet the player, or are hit by a shell or a fireball."""

from ..compiling import inlined, kernel
from ..contract import LOSS
from ..memory import f32
from .layout import (
    BULLET,
    FIRE,
    FIREBALL,
    LARGE,
    LIFE,
    MUSHROOM,
    PLANT,
    SHELL,
    SMALL,
    SPIKY,
    WALKER,
    Body,
    Rules,
    World,
    body,
    create,
)
from .motion import gain_coin, sweep_vertically
from .player import JUMP_SPEED
from .sprites import move

FREEZE_FRAMES = 9  # The game stands still while the player grows or shrinks.


@inlined
def touches_player(world: World, sprite: Body) -> bool:
    reach = 12 if sprite.kind <= SPIKY else 8 if sprite.kind == PLANT else 16
    return sprite.kind != FIREBALL and _overlap(world.player, sprite, reach)


@inlined
def _overlap(first: Body, second: Body, reach: int) -> bool:
    return abs(first.x - second.x) < reach and -second.height < first.y - second.y < first.height


@kernel
def meet_player(rules: Rules, world: World, sprite: Body) -> None:
    """Settle a contact between a sprite and the player."""
    player, kind = world.player, sprite.kind
    walking = player.grounded and world.was_grounded
    from_above = player.vy > 0 and player.y - sprite.y <= 0 and not walking
    if kind > SHELL:
        sprite.removed = True
        _take_item(world, kind)
    elif from_above and kind != SPIKY and kind != PLANT:
        _bounce(rules, world, sprite)
        _stomp(rules, world, sprite)
    elif kind == SHELL and sprite.facing == 0:  # A kick.
        sprite.facing, world.shield = player.facing, 1
    else:
        _harm(world)


@inlined
def _take_item(world: World, kind: int) -> None:
    if world.dead:
        return
    promised = LARGE if kind == MUSHROOM else FIRE
    if kind == LIFE:
        world.lives += 1
    elif world.mode < promised:
        world.mode, world.freeze = promised, FREEZE_FRAMES
    else:
        gain_coin(world)


@inlined
def _bounce(rules: Rules, world: World, sprite: Body) -> None:
    if not world.dead:
        player = world.player
        sweep_vertically(rules, world, player, sprite.y - f32(sprite.height) / f32(2) - player.y)
        world.boost, world.shield = 8, 1
        player.vy, player.grounded = f32(8) * JUMP_SPEED, False


@inlined
def _stomp(rules: Rules, world: World, sprite: Body) -> None:
    if sprite.kind == SHELL:
        sprite.facing = world.player.facing if sprite.facing == 0 else 0
        if sprite.facing == 0:
            sprite.momentum = 0
    elif sprite.winged:
        sprite.winged, sprite.vy = False, f32(0)
    else:
        sprite.removed = True
        world.kills += sprite.kind != BULLET
        if sprite.kind != WALKER and sprite.kind != BULLET:
            shell = create(rules, world, SHELL, sprite.x, sprite.y, 0)
            shell.home, shell.vy = sprite.home, f32(-5)
            move(rules, world, shell)


@inlined
def _harm(world: World) -> None:
    if world.dead or world.shield > 0:
        return
    if world.mode == SMALL:
        world.dead, world.head.outcome = True, LOSS
    else:
        world.mode -= 1
        world.shield, world.freeze = 32, FREEZE_FRAMES


@kernel
def attack(rules: Rules, world: World, index: int) -> None:
    """Test the rolling shell or the fireball at `index` against the roster."""
    attacker = body(rules, world, index)
    for other in range(world.roster):
        target = body(rules, world, other)
        if attacker.removed:
            return
        if other == index or target.removed or target.kind > SHELL:
            continue
        if not _overlap(attacker, target, 16):
            continue
        if attacker.kind == SHELL:
            attacker.removed, target.removed = target.kind == SHELL, True
            world.kills += 1
        elif target.kind == SHELL:
            attacker.removed, target.removed = True, target.facing == 0
        else:
            attacker.removed, target.removed = True, target.kind != SPIKY and target.kind != BULLET
            world.kills += target.removed
