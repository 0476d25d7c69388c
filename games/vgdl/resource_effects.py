"""Effects on resources and health. `effects` says what all effects share."""

from ..compiling import kernel
from .keywords import EFFECTS, Named, Trait, Use
from .layout import Rule, Rules, Sprite, World, items, kind_of, note_of, roster_of, slot
from .sprites import amount, doom, kill, set_amount

_COLLECTS = Trait.PAIRED | Trait.COLLECTS | Trait.REMOVES | Trait.CHANGES_SECOND
_RESOURCE = Named(Use.HELD, required=True)


@EFFECTS.add("collectResource", _COLLECTS, killResource=True)
@kernel
def collect(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    """If `a` is no `Resource`, the rule scores as its line last did."""
    kind, note = kind_of(rules, a.kind), note_of(rules, world, rule.line)
    if kind.is_resource:
        held = amount(rules, b, a.kind)
        note.declined = held >= kind.cap
        if not note.declined:
            set_amount(rules, b, a.kind, min(held + kind.value, kind.cap))
            if rule.kill_resource:
                doom(rules, world, a)
    return 0 if note.declined else rule.score_change


@EFFECTS.add("collectResourceIfHeld", _COLLECTS, heldResource=_RESOURCE, value=1, killResource=True)
@kernel
def collect_if_held(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    kind, note = kind_of(rules, a.kind), note_of(rules, world, rule.line)
    if kind.is_resource:
        total = amount(rules, b, a.kind) + kind.value
        entitled = amount(rules, b, rule.held_resource) >= rule.value
        note.declined = not entitled or total > kind.cap
        if not note.declined:
            set_amount(rules, b, a.kind, total)
        if entitled and rule.kill_resource:
            kill(rules, world, a)
    return 0 if note.declined else rule.score_change


@EFFECTS.add(
    "changeResource",
    Trait.PAIRED | Trait.CHANGES | Trait.REMOVES_SECOND,
    resource=_RESOURCE,
    value=1,
    killResource=False,
)
@kernel
def change_resource(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    total = amount(rules, a, rule.resource) + int(rule.value)
    if total > kind_of(rules, rule.resource).cap:
        return 0
    set_amount(rules, a, rule.resource, max(total, 0))
    if rule.kill_resource:
        doom(rules, world, b)
    return rule.score_change


@EFFECTS.add("addHealthPoints", Trait.CHANGES, value=1, killSecond=False)
@kernel
def add_health(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    if a.health + rule.value >= kind_of(rules, a.kind).limit_health_points:
        return 0
    return add_health_to_max(rules, world, rule, a, b)


@EFFECTS.add("addHealthPointsToMax", Trait.CHANGES, value=1, killSecond=False)
@kernel
def add_health_to_max(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    a.health = min(a.health + int(rule.value), kind_of(rules, a.kind).limit_health_points)
    if rule.kill_second:
        kill(rules, world, b)
    return rule.score_change


@EFFECTS.add(
    "subtractHealthPoints",
    Trait.CHANGES,
    value=1,
    limit=0,
    scoreChangeIfKilled=0,
    stype=Named(Use.CHANGED),
)
@kernel
def subtract_health(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    victim = a
    for kind in items(rules, kind_of(rules, rule.stype).family.members):
        first = roster_of(rules, world, kind).first
        if first:
            victim = slot(world, first)
    victim.health -= int(rule.value)
    if victim.health > rule.limit:
        return rule.score_change
    kill(rules, world, victim)
    return rule.score_change_if_killed
