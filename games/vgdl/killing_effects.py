"""Effects that kill sprites, or shield them. `effects` says what all effects share."""

from ..compiling import inlined, kernel
from ..memory import rows, u64
from .grid import gather_aside
from .keywords import EFFECTS, Named, Trait, Use
from .layout import Rule, Rules, Sprite, World, found, items, kind_of, note_of, stamp
from .motion import course, displaced
from .sprites import amount, doomed, kill, set_amount

_DUEL = Trait.PAIRED | Trait.REMOVES
_HOLDS = {"resource": Named(Use.HELD, required=True), "limit": 0}


@inlined
def _kill_if(rules: Rules, world: World, rule: Rule, sprite: Sprite, condition: bool) -> int:
    if condition:
        kill(rules, world, sprite)
    return rule.score_change if condition else 0


@EFFECTS.add("killSprite", Trait.REMOVES)
@kernel
def kill_sprite(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    kill(rules, world, a)
    return rule.score_change


@EFFECTS.add("killBoth", _DUEL | Trait.REMOVES_SECOND)
@kernel
def kill_both(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    kill(rules, world, a)
    kill(rules, world, b)
    return rule.score_change


@EFFECTS.add("killIfAlive", _DUEL)
@kernel
def kill_if_alive(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    if not doomed(world, b):
        kill(rules, world, a)
    return rule.score_change


@EFFECTS.add("killAll", Trait.GLOBAL, stype=Named(Use.REMOVED, required=True))
@kernel
def kill_all(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    for index in range(*gather_aside(rules, world, kind_of(rules, rule.stype).alone)):
        kill(rules, world, found(rules, world, index))
    return rule.score_change


@EFFECTS.add("killIfHasMore", Trait.REMOVES, {"sign": 1}, **_HOLDS)
@EFFECTS.add("killIfHasLess", Trait.REMOVES, {"sign": -1}, **_HOLDS)
@kernel
def kill_if_has(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    surplus = amount(rules, a, rule.resource) - rule.limit
    return _kill_if(rules, world, rule, a, rule.sign * surplus >= 0)


@EFFECTS.add("killIfOtherHasMore", _DUEL | Trait.CHANGES_SECOND, subtract=False, **_HOLDS)
@kernel
def kill_if_other_has_more(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    surplus = amount(rules, b, rule.resource) - rule.limit
    if surplus >= 0 and rule.subtract:
        set_amount(rules, b, rule.resource, surplus)
    return _kill_if(rules, world, rule, a, surplus >= 0)


@EFFECTS.add("killIfFromAbove", _DUEL)
@kernel
def kill_if_from_above(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    from_above = b.y > b.last_y and a.last_y > b.last_y + rules.block // 2
    return _kill_if(rules, world, rule, a, from_above)


@EFFECTS.add("killIfFrontal", _DUEL, {"sign": 1})
@EFFECTS.add("killIfNotFrontal", _DUEL, {"sign": -1})
@kernel
def kill_by_course(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    (a_x, a_y), (b_x, b_y) = course(a), course(b)
    frontal = a_x + b_x == 0 and a_y + b_y == 0
    return _kill_if(rules, world, rule, a, not displaced(a) or frontal == (rule.sign > 0))


@EFFECTS.add("shieldFrom", Trait.SHIELDS, stype=Named(Use.READ, required=True), ftype="")
@kernel
def shield_from(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    """The shield covers all sprites of `a`'s exact type, in rules that name just that type."""
    for number in items(rules, rule.shields):
        if rows(rules.interactions)[u64(number)].first_type == a.kind:
            note_of(rules, world, number).shielded = stamp(world)
    return rule.score_change
