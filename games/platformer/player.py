"""How the buttons move the player."""

from ..compiling import inlined, kernel
from ..contract import WIN
from ..memory import f32
from .layout import DOWN, FIRE, FIREBALL, JUMP, LEFT, RIGHT, RUN, SMALL, Rules, World, create
from .motion import hits_head, sweep_sideways, sweep_vertically
from .sprites import move

JUMP_SPEED = f32(-1.9)  # Times the boost that is left.


@kernel
def move_player(rules: Rules, world: World, buttons: int, fireballs: int) -> None:
    """One frame of the player, with `fireballs` already in flight."""
    player = world.player
    world.shield = max(world.shield - 1, 0)
    world.was_grounded = player.grounded
    if player.grounded:
        world.crouching = buttons & DOWN != 0 and world.mode != SMALL
    player.height = 12 if world.mode == SMALL or world.crouching else 24
    if abs(world.vx) > 2:
        player.facing = 1 if world.vx > 0 else -1

    _jump(rules, world, buttons & JUMP != 0)
    if not world.crouching:
        _steer(world, buttons)
    if world.mode == FIRE and buttons & RUN and world.fire_ready and fireballs < 2:
        x, y = player.x + f32(6 * player.facing), player.y - f32(20)
        fireball = create(rules, world, FIREBALL, x, y, int(player.facing))
        fireball.vy = f32(4)
        move(rules, world, fireball)
    world.fire_ready = not buttons & RUN
    world.jump_ready = player.grounded and not buttons & JUMP
    _travel(rules, world)


@inlined
def _jump(rules: Rules, world: World, held: bool) -> None:
    player = world.player
    if not held:
        world.boost = 0
    elif player.grounded and world.jump_ready:
        world.boost, player.vy, player.grounded = 7, f32(7) * JUMP_SPEED, False
        hits_head(rules, world, player, player.y - f32(4))  # It strikes, but the take-off stands.
    elif world.boost > 0:
        player.vy = f32(world.boost) * JUMP_SPEED
        world.boost -= 1


@inlined
def _steer(world: World, buttons: int) -> None:
    push = f32(1.2) if buttons & RUN else f32(0.6)
    if buttons & LEFT:
        world.vx -= push
        world.player.facing = -1
    if buttons & RIGHT:
        world.vx += push
        world.player.facing = 1


@inlined
def _travel(rules: Rules, world: World) -> None:
    player = world.player
    player.grounded = False
    if abs(world.vx) < 0.5 or sweep_sideways(rules, world, player, world.vx):
        world.vx = f32(0)
    sweep_vertically(rules, world, player, player.vy)
    if player.x < 0:
        player.x = world.vx = f32(0)
    if player.x > rules.goal_x:
        player.x, world.vx, world.head.outcome = rules.goal_x, f32(0), WIN
    world.vx *= f32(0.89)
    player.vy *= f32(0.85)
    if not player.grounded:
        player.vy += f32(3)
