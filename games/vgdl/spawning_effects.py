"""Effects that create and transform sprites. `effects` says what all effects share."""

from ..compiling import inlined, kernel
from ..memory import Address, address, at
from .draws import draw_below, draw_double
from .grid import census, gather_aside, overlap
from .keywords import EFFECTS, Named, Trait, Use
from .layout import (
    DOWN,
    LEFT,
    NIL,
    RIGHT,
    UP,
    Rule,
    Rules,
    Sprite,
    World,
    extras,
    found,
    items,
    kind_of,
)
from .motion import heading
from .sprites import amount, create, doom, kill, set_amount
from .timers import queue

_MADE = Named(Use.MADE, required=True)
_SPAWNS = {"stype": _MADE, "prob": 1.0}
_SPAWNS_IF = _SPAWNS | {"resource": Named(Use.HELD, required=True), "limit": 0}
_REPLACES = {"forceOrientation": False, "killSecond": False}


@EFFECTS.add("cloneSprite", Trait.CLONES)
@kernel
def clone(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    create(rules, world, a.kind, a.x, a.y, 0)
    return rule.score_change


@EFFECTS.add("spawn", **_SPAWNS)
@EFFECTS.add("spawnIfHasMore", Trait.CHANGES, {"sign": 1}, spend=0, **_SPAWNS_IF)
@EFFECTS.add("spawnIfHasLess", Trait.PLAIN, {"sign": -1}, **_SPAWNS_IF)
@kernel
def spawn(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    """Plain `spawn` asks for no resource, and scores even when the draw fails."""
    held = amount(rules, a, rule.resource) if rule.sign else 0
    if draw_double(world) >= rule.prob or rule.sign * (held - rule.limit) < 0:
        return 0 if rule.sign else rule.score_change
    create(rules, world, rule.stype, a.x, a.y, 0)
    if rule.sign > 0:
        set_amount(rules, a, rule.resource, max(held - rule.spend, 0))
    return rule.score_change


@EFFECTS.add("spawnBehind", Trait.PAIRED, {"side": NIL, "step_back": True}, **_SPAWNS)
@EFFECTS.add("spawnAbove", Trait.PAIRED, {"side": UP}, stepBack=False, **_SPAWNS)
@EFFECTS.add("spawnBelow", Trait.PAIRED, {"side": DOWN}, stepBack=False, **_SPAWNS)
@EFFECTS.add("spawnLeft", Trait.PAIRED, {"side": LEFT}, stepBack=False, **_SPAWNS)
@EFFECTS.add("spawnRight", Trait.PAIRED, {"side": RIGHT}, stepBack=False, **_SPAWNS)
@kernel
def spawn_beside(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    x, y = (b.last_x, b.last_y) if rule.step_back else (b.x, b.y)
    if draw_double(world) < rule.prob and not (rule.step_back and overlap(rules, x, y, b)):
        right, down = heading(rule.side)
        create(rules, world, rule.stype, x + right * rules.block, y + down * rules.block, 0)
    return rule.score_change


@EFFECTS.add("addTimer", Trait.GLOBAL | Trait.DEFERS, ftype="", timer=-1, repeating=False)
@kernel
def add_timer(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    queue(rules, world, rule.deferred, world.head.tick + rule.timer)
    return rule.score_change


@kernel
def _succeed(rules: Rules, world: World, old: Sprite, kind: int, forced: int) -> Address:
    """Put a new sprite in the place of `old`, with its resources. Returns it, or 0 if refused."""
    made = create(rules, world, kind, old.x, old.y, forced)
    if made:
        new = at(Sprite, made)
        new.last_x, new.last_y = old.last_x, old.last_y
        for purse in range(0 if old.tile else rules.purses):
            extras(rules, new)[purse] = max(extras(rules, old)[purse], 0)
        if kind_of(rules, kind).is_avatar and kind_of(rules, old.kind).is_avatar:
            world.avatar = made - address(world)
            doom(rules, world, old)
        else:
            kill(rules, world, old)
    return made


@kernel
def _replace(
    rules: Rules, world: World, rule: Rule, old: Sprite, b: Sprite, kind: int, forced: int
) -> None:
    made = _succeed(rules, world, old, kind, forced)
    if made:
        new = at(Sprite, made)
        new.health = old.health
        aimless = new.oriented and old.oriented and not (new.face_x or new.face_y)
        if aimless or rule.force_orientation:
            new.face_x, new.face_y = old.face_x, old.face_y
        if rule.kill_second:
            doom(rules, world, b)


@EFFECTS.add("transformTo", Trait.REMOVES, stype=_MADE, **_REPLACES)
@kernel
def transform(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    if not a.downed:
        _replace(rules, world, rule, a, b, rule.stype, 0)
    return rule.score_change


@EFFECTS.add(
    "transformToAll",
    Trait.GLOBAL,
    stype=Named(Use.REMOVED, required=True),
    stypeTo=_MADE,
    **_REPLACES,
)
@kernel
def transform_all(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    for index in range(*gather_aside(rules, world, kind_of(rules, rule.stype).alone)):
        _replace(rules, world, rule, found(rules, world, index), b, rule.stype_to, 1)
    return rule.score_change


@EFFECTS.add(
    "transformIfCount",
    Trait.PAIRED | Trait.REMOVES,
    stype=_MADE,
    stypeCount=Named(Use.READ, required=True),
    estype=Named(Use.MADE),
    geq=0,
    leq=10_000,
    **_REPLACES,
)
@kernel
def transform_if_count(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    tiles, loose = census(rules, world, kind_of(rules, rule.stype_count).family)
    holds = rule.geq <= tiles + loose <= rule.leq
    _replace(rules, world, rule, a, b, rule.stype if holds else rule.estype, 1)
    return rule.score_change if holds else 0


@EFFECTS.add(
    "transformToRandomChild",
    Trait.REMOVES | Trait.RANDOM,
    stype=Named(Use.PICKED, required=True),
    **_REPLACES,
)
@kernel
def transform_at_random(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    choices = items(rules, kind_of(rules, rule.stype).relatives)
    if len(choices):
        _replace(rules, world, rule, a, b, choices[draw_below(world, len(choices))], 0)
    return rule.score_change


@inlined
def _succeed_facing(rules: Rules, world: World, old: Sprite, kind: int) -> Address:
    made = _succeed(rules, world, old, kind, 0)
    new = at(Sprite, made)
    if made and old.oriented and new.oriented:
        new.face_x, new.face_y = old.face_x, old.face_y
    return made


@EFFECTS.add(
    "transformToSingleton",
    Trait.PAIRED | Trait.REMOVES,
    stype=Named(Use.MADE | Use.REMOVED, required=True),
    stype_other=_MADE,
    takeOrientation=False,
)
@kernel
def transform_to_singleton(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    for index in range(*gather_aside(rules, world, kind_of(rules, rule.stype).alone)):
        _succeed_facing(rules, world, found(rules, world, index), rule.stype_other)
    made = _succeed_facing(rules, world, a, rule.stype)
    if made and rule.take_orientation:
        new = at(Sprite, made)
        new.oriented, new.face_x, new.face_y = True, -b.face_x, -b.face_y
    return rule.score_change
