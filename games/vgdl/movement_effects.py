"""Effects that move and turn sprites. `effects` says what all effects share."""

from ..compiling import inlined, kernel
from ..memory import u64
from .draws import draw_below, draw_direction, draw_double
from .grid import gather_aside, place
from .keywords import EFFECTS, Named, Trait, Use
from .layout import (
    DOWN,
    NO_STYPE,
    Rule,
    Rules,
    Sprite,
    World,
    extras,
    found,
    items,
    kind_of,
    roster_of,
    slot,
    stamp,
)
from .motion import course, displaced, heading, shift, step, step_along
from .sprites import kill

_PUSHED = Trait.PAIRED | Trait.CHANGES


@inlined
def _revert(rules: Rules, world: World, sprite: Sprite) -> None:
    if displaced(sprite):
        place(rules, world, sprite, sprite.last_x, sprite.last_y)


@EFFECTS.add("stepBack", Trait.REVERTS, pixelPerfect=False)
@kernel
def step_back(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    right, down = a.x - a.last_x, a.y - a.last_y
    if rule.pixel_perfect and right and not down:
        place(rules, world, a, b.x - rules.block if right > 0 else b.x + rules.block, a.y)
    elif rule.pixel_perfect and down and not right:
        place(rules, world, a, a.x, b.y - rules.block if down > 0 else b.y + rules.block)
    else:
        _revert(rules, world, a)
    return rule.score_change


@EFFECTS.add("undoAll", Trait.GLOBAL | Trait.REVERTS, notStype=Named(Use.READ, many=True))
@kernel
def undo_all(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    for kind in items(rules, rules.listed):
        offset = roster_of(rules, world, kind).first
        for spared in items(rules, rule.not_stype_list):
            if spared == kind:
                offset = 0
        while offset:
            _revert(rules, world, slot(world, offset))
            offset = slot(world, offset).next
    return rule.score_change


@EFFECTS.add("bounceForward", _PUSHED)
@kernel
def bounce_forward(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    x, y = course(b)
    x, y = -x if x * b.face_x < 0 else x, -y if y * b.face_y < 0 else y
    step_along(rules, world, a, x, y, b.speed)
    a.face_x, a.face_y = x, y
    return rule.score_change


@EFFECTS.add("pullWithIt", _PUSHED | Trait.ONCE, pixelPerfect=False)
@kernel
def pull_with_it(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    if extras(rules, a)[u64(rule.extra)] != stamp(world):
        extras(rules, a)[u64(rule.extra)] = stamp(world)
        x, y = course(b)
        shift(rules, world, a, x, y, b.speed)
        if rule.pixel_perfect:
            place(rules, world, a, b.x, b.y)
    return rule.score_change


@EFFECTS.add("reverseDirection", Trait.CHANGES)
@kernel
def reverse_direction(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    a.face_x, a.face_y = -a.face_x, -a.face_y
    return rule.score_change


@EFFECTS.add("turnAround", Trait.CHANGES)
@kernel
def turn_around(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    _revert(rules, world, a)
    for _ in range(2):
        a.rest = kind_of(rules, a.kind).cooldown
        step(rules, world, a, DOWN)
    return reverse_direction(rules, world, rule, a, b)


@EFFECTS.add("flipDirection", Trait.CHANGES | Trait.RANDOM)
@kernel
def flip_direction(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    a.face_x, a.face_y = heading(draw_direction(world))
    return rule.score_change


@EFFECTS.add("wrapAround", Trait.CHANGES, offset=0.0)
@kernel
def wrap_around(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    """The facing says where the sprite comes back in, whichever edge it crossed."""
    x, y, block = a.x, a.y, rules.block
    inset, far_inset = rule.offset * block, block * (1 + rule.offset)
    if a.face_x:
        x = int(inset if a.face_x > 0 else rules.width * block - far_inset)
    elif a.face_y:
        y = int(inset if a.face_y > 0 else rules.height * block - far_inset)
    place(rules, world, a, x, y)
    a.rest = 0
    return rule.score_change


@EFFECTS.add("attractGaze", _PUSHED, prob=1.0, align=False)
@kernel
def attract_gaze(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    if a.oriented and b.oriented and draw_double(world) < rule.prob:
        a.face_x, a.face_y = b.face_x, b.face_y
        if rule.align:
            sideways = abs(a.face_x) == 1 and a.face_y == 0
            place(rules, world, a, a.x if sideways else b.x, b.y if sideways else a.y)
    return rule.score_change


@EFFECTS.add("align", _PUSHED, orient=True)
@kernel
def align(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    place(rules, world, a, b.x, b.y)
    if rule.orient:
        a.face_x, a.face_y = b.face_x, b.face_y
    return rule.score_change


@EFFECTS.add("teleportToExit", _PUSHED | Trait.TELEPORTS)
@kernel
def teleport_to_exit(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    if b.stype != NO_STYPE:
        start, end = gather_aside(rules, world, kind_of(rules, b.stype).alone)
        if end > start:
            door = found(rules, world, start + draw_below(world, end - start))
            place(rules, world, a, door.x, door.y)
            a.rest = 0
            if door.oriented:
                a.face_x, a.face_y = door.face_x, door.face_y
        else:
            kill(rules, world, a)
    return rule.score_change


@EFFECTS.add("halfSpeed", Trait.CHANGES)
@kernel
def half_speed(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    a.speed /= 2
    return rule.score_change


_SPED = Named(Use.CHANGED, required=True)


@EFFECTS.add("setSpeedForAll", Trait.GLOBAL, stype=_SPED, value=0.0)
@EFFECTS.add("increaseSpeedToAll", Trait.GLOBAL, {"sign": 1}, stype=_SPED, value=0.1)
@EFFECTS.add("decreaseSpeedToAll", Trait.GLOBAL, {"sign": -1}, stype=_SPED, value=0.1)
@kernel
def change_speeds(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    for index in range(*gather_aside(rules, world, kind_of(rules, rule.stype).family)):
        sprite = found(rules, world, index)
        sprite.speed = max(sprite.speed + rule.sign * rule.value, 0.0) if rule.sign else rule.value
    return rule.score_change
