"""The sprite classes that sit, fly, flicker and spawn. Each kernel is one update of one sprite."""

from ..compiling import inlined, kernel
from ..memory import at
from .draws import draw_below, draw_bits, draw_direction, draw_double
from .keywords import CLASSES, DIRECTIONS, STILL, Direction, Named, Trait, Use
from .layout import NOBODY, RIGHT, UP, Kind, Rules, Sprite, World, items
from .motion import drift, heading, step
from .sprites import create, kill

_FIXTURE = Trait.PASSIVE | Trait.STATIC
_BOMBER = Trait.ORIENTED | Trait.NPC
_SPAWNS = {"prob": 1.0, "total": 0, "spawnorientation": STILL}
_FACES_RIGHT = _SPAWNS | {"orientation": DIRECTIONS["RIGHT"]}
_CHILD = Named(Use.MADE, required=True)
_CHILDREN = Named(Use.MADE, many=True, required=True)


@CLASSES.add("Immovable", _FIXTURE)
@CLASSES.add("Door", _FIXTURE, portal=True)
@CLASSES.add("Portal", _FIXTURE, portal=True, stype=Named(Use.READ))
@CLASSES.add("Conveyor", _FIXTURE | Trait.ORIENTED)
@CLASSES.add("Passive", Trait.PASSIVE)
@CLASSES.add("Resource", Trait.PASSIVE, {"is_resource": True}, value=1, limit=2)
@CLASSES.add("Missile", Trait.PASSIVE | Trait.ORIENTED, speed=1.0)
@inlined
def basic_update(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    drift(rules, world, kind, sprite)
    if 0 <= kind.time_to_live <= sprite.age:
        kill(rules, world, sprite)


@CLASSES.add(
    "RandomMissile", Trait.ORIENTED | Trait.RANDOM, speed=1.0, orientation=Direction(-1, -1)
)
@kernel
def random_missile(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    if sprite.face_x == -1 and sprite.face_y == -1:
        sprite.face_x, sprite.face_y = heading(draw_direction(world))
    drift(rules, world, kind, sprite)


@CLASSES.add("Flicker", limit=1)
@CLASSES.add("OrientedFlicker", Trait.ORIENTED, limit=1)
@kernel
def flicker(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    basic_update(rules, world, kind, sprite)
    if sprite.age > kind.limit:
        kill(rules, world, sprite)


@CLASSES.add("Spreader", limit=1, spreadprob=1.0, stype=Named(Use.MADE))
@kernel
def spreader(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    """Spread in the second update. With no `stype`, it spreads its own type."""
    flicker(rules, world, kind, sprite)
    if sprite.age == 1:
        child = sprite.kind if sprite.stype == NOBODY else sprite.stype
        for direction in range(UP, RIGHT + 1):
            if draw_double(world) < kind.spreadprob:
                right, down = heading(direction)
                x, y = sprite.last_x + right * rules.block, sprite.last_y + down * rules.block
                create(rules, world, child, x, y, 0)


@CLASSES.add("SpawnPoint", Trait.STATIC, stype=_CHILD, **_SPAWNS)
@CLASSES.add("Bomber", _BOMBER, stype=_CHILD, **_FACES_RIGHT)
@CLASSES.add(
    "SpawnPointMultiSprite", Trait.STATIC | Trait.ORIENTED, stypes=_CHILDREN, **_FACES_RIGHT
)
@kernel
def spawner(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    clock = world.head.tick
    first_clock = clock - sprite.age
    lucky = draw_bits(world, 24) * 2.0**-24 < kind.prob
    if lucky and (first_clock + clock) % kind.cooldown == 0:
        several = items(rules, kind.stypes_list)
        for place in range(max(len(several), 1)):
            child_kind = several[place] if len(several) else sprite.stype
            new = create(rules, world, child_kind, sprite.x, sprite.y, 0)
            if new:
                sprite.count += 1
                child, given = at(Sprite, new), kind.spawnorientation
                if given.x or given.y:
                    child.face_x, child.face_y = given.x, given.y
                elif not (child.face_x or child.face_y):
                    child.face_x, child.face_y = sprite.face_x, sprite.face_y
    basic_update(rules, world, kind, sprite)
    if 0 < kind.total <= sprite.count:
        kill(rules, world, sprite)


@CLASSES.add("RandomBomber", _BOMBER | Trait.RANDOM, speed=1.0, stype=_CHILD, **_FACES_RIGHT)
@kernel
def random_bomber(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    step(rules, world, sprite, draw_direction(world))
    spawner(rules, world, kind, sprite)


@CLASSES.add(
    "BomberRandomMissile",
    _BOMBER | Trait.RANDOM,
    stype=Named(Use.READ),
    stypeMissile=_CHILDREN,
    **_FACES_RIGHT,
)
@kernel
def mixed_bomber(rules: Rules, world: World, kind: Kind, sprite: Sprite) -> None:
    choices = items(rules, kind.stype_missile_list)
    sprite.stype = choices[draw_below(world, len(choices))]
    spawner(rules, world, kind, sprite)
