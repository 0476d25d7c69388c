"""The camera, and the sprites that come and go with it."""

from ..compiling import inlined, kernel
from ..contract import LOSS
from ..memory import f32, rows
from .layout import BULLET, FIREBALL, NO_HOME, PLANT, Body, Rules, Window, World, body, create
from .sprites import move

VIEW = f32(256)  # The camera's width and height, in pixels.
MARGIN = f32(64)  # How far beside the view a sprite lives on.


@inlined
def camera(position: float, cells: int) -> float:
    """The view's left or top edge, for a player at `position` on an axis that is `cells` long."""
    edge = position - f32(128)
    if edge + VIEW > 16 * cells:
        edge = f32(16 * cells - 256)
    return max(edge, f32(0))


@inlined
def despawn(rules: Rules, world: World, camera_x: float) -> int:
    """Remove the sprites that are far from the view. Returns how many fireballs remain."""
    fireballs = 0
    for index in range(world.roster):
        sprite = body(rules, world, index)
        if _is_far(rules, sprite, camera_x):
            sprite.removed = True
            world.kills += sprite.kind <= BULLET and sprite.y > 288
        elif sprite.kind == FIREBALL:
            fireballs += 1
    if _is_far(rules, world.player, camera_x):
        world.player.removed, world.dead, world.head.outcome = True, True, LOSS
    return fireballs


@inlined
def _is_far(rules: Rules, sprite: Body, camera_x: float) -> bool:
    beside = sprite.x < camera_x - MARGIN or sprite.x > camera_x + VIEW + MARGIN
    return beside or sprite.y > 16 * rules.height + 32


@inlined
def spawn(rules: Rules, world: World, camera_x: float, camera_y: float) -> None:
    """Wake the enemies whose homes have just come near the view, and fire the cannons."""
    left, right = int(camera_x) // 16 - 1, int(camera_x + VIEW) // 16 + 1
    top, bottom = int(camera_y) // 16 - 1, int(camera_y + VIEW) // 16 + 1
    old = world.window
    firing = world.ticks % 100 == 0
    same_rows = top == old.top and bottom == old.bottom
    if firing or not same_rows or left < old.left or right > old.right:
        for column in range(left, right + 1):
            if firing or not same_rows or not old.left <= column <= old.right:
                _spawn_column(rules, world, column, top, bottom, firing)
    old.left, old.right, old.top, old.bottom = left, right, top, bottom


@kernel
def _spawn_column(
    rules: Rules, world: World, column: int, top: int, bottom: int, firing: bool
) -> None:
    inside = min(max(column, 0), rules.width - 1)  # An edge cannon also fires from beyond the edge.
    x, player_x = f32(16 * column + 8), world.player.x
    side = -1 if x > player_x + f32(16) else 1 if x < player_x - f32(16) else 0
    first = rows(rules.first_home)
    for index in range(first[inside], first[inside + 1]):
        home = rows(rules.homes)[index]
        if not top <= home.row <= bottom:
            continue
        y = f32(16 * home.row + 15)
        newly_near = column == inside and not _holds(world.window, column, home.row)
        if home.kind != NO_HOME and newly_near and not _is_out(rules, world, index):
            enemy = create(rules, world, int(home.kind), x, y, side if side else 1)
            enemy.home, enemy.winged = index, home.winged
            if home.kind == PLANT:
                enemy.x, enemy.y, enemy.vy = x + f32(9), y + f32(3), f32(-1)
            move(rules, world, enemy)
        if home.fires and firing and side:
            move(rules, world, create(rules, world, BULLET, x + f32(8 * side), y, side))


@inlined
def _holds(window: Window, column: int, row: int) -> bool:
    return window.left <= column <= window.right and window.top <= row <= window.bottom


@inlined
def _is_out(rules: Rules, world: World, home: int) -> bool:
    """Whether this home's enemy, or its shell, is in the roster."""
    for index in range(world.roster):  # noqa: SIM110 (kernels have no generators)
        if body(rules, world, index).home == home:
            return True
    return False
