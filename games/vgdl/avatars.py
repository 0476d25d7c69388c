"""The avatar classes. Each kernel plays one action, which is `NIL` or one that the class lists."""

from ..compiling import kernel
from ..memory import at
from .grid import overlap
from .keywords import AVATARS, DIRECTIONS, Named, Trait, Use
from .layout import DOWN, LEFT, RIGHT, UP, USE, Kind, Rules, Sprite, World, items, roster_of
from .motion import course, displaced, drift, heading, step, unit
from .sprites import amount, create, set_amount

_WALKS = {"actions": (UP, LEFT, DOWN, RIGHT)}
_WALKS_AND_USES = {"actions": (UP, LEFT, DOWN, RIGHT, USE)}
_TURNS = {"orientation": DIRECTIONS["RIGHT"], "rotateInPlace": True}
_AMMO = Named(Use.HELD, many=True)
_SHOOTS = _TURNS | {"stype": Named(Use.MADE, many=True), "ammo": _AMMO}


@AVATARS.add("MovingAvatar", Trait.PLAIN, _WALKS)
@AVATARS.add("HorizontalAvatar", Trait.PLAIN, {"actions": (LEFT, RIGHT)})
@AVATARS.add("VerticalAvatar", Trait.PLAIN, {"actions": (UP, DOWN)})
@AVATARS.add("NullAvatar", Trait.PLAIN, {"actions": ()})
@kernel
def moving(rules: Rules, world: World, kind: Kind, avatar: Sprite, action: int) -> None:
    step(rules, world, avatar, action)


@AVATARS.add(
    "FlakAvatar",
    Trait.PLAIN,
    {"actions": (LEFT, RIGHT, USE)},
    stype=Named(Use.MADE, required=True),
    ammo=_AMMO,
    minAmmo=-1,
    ammoCost=1,
)
@kernel
def flak(rules: Rules, world: World, kind: Kind, avatar: Sprite, action: int) -> None:
    step(rules, world, avatar, action)
    if action == USE:
        ammo = items(rules, kind.ammo_list)
        held = amount(rules, avatar, ammo[0]) if len(ammo) else 0
        loaded = len(ammo) == 0 or held > max(kind.min_ammo, 0)
        if loaded and create(rules, world, avatar.stype, avatar.x, avatar.y, 0) and len(ammo):
            set_amount(rules, avatar, ammo[0], held - kind.ammo_cost)


@kernel
def _shoot(rules: Rules, world: World, kind: Kind, avatar: Sprite) -> None:
    """Fire the first weapon that has ammunition, or needs none."""
    weapons, ammo = items(rules, kind.stype_list), items(rules, kind.ammo_list)
    for place in range(len(weapons)):
        free = place >= len(ammo)
        if free or amount(rules, avatar, ammo[place]) > 0:
            right, down = unit(avatar.face_x, avatar.face_y)
            x, y = int(avatar.x + right * rules.block), int(avatar.y + down * rules.block)
            new = create(rules, world, weapons[place], x, y, 0)
            if new:
                shot = at(Sprite, new)
                if shot.oriented:
                    shot.face_x, shot.face_y = right, down
                if not free:
                    set_amount(rules, avatar, ammo[place], amount(rules, avatar, ammo[place]) - 1)
            return


@AVATARS.add("OrientedAvatar", Trait.ORIENTED, _WALKS, **_TURNS)
@AVATARS.add("ShootAvatar", Trait.ORIENTED, _WALKS_AND_USES, **_SHOOTS)
@kernel
def oriented(rules: Rules, world: World, kind: Kind, avatar: Sprite, action: int) -> None:
    step(rules, world, avatar, action)
    if displaced(avatar):
        avatar.face_x, avatar.face_y = course(avatar)
    if action == USE:
        _shoot(rules, world, kind, avatar)


@AVATARS.add("MissileAvatar", Trait.ORIENTED, _WALKS, **_TURNS)
@kernel
def missile(rules: Rules, world: World, kind: Kind, avatar: Sprite, action: int) -> None:
    drift(rules, world, kind, avatar)


@AVATARS.add("OngoingAvatar", Trait.ORIENTED, _WALKS, **_TURNS)
@AVATARS.add("OngoingShootAvatar", Trait.ORIENTED, _WALKS_AND_USES, **_SHOOTS)
@kernel
def ongoing(rules: Rules, world: World, kind: Kind, avatar: Sprite, action: int) -> None:
    right, down = heading(action)
    if right or down:
        avatar.face_x, avatar.face_y = right, down
    drift(rules, world, kind, avatar)
    if action == USE:
        _shoot(rules, world, kind, avatar)


@AVATARS.add(
    "OngoingTurningAvatar",
    Trait.ORIENTED | Trait.TRAILS,
    _WALKS,
    spawnBehind=Named(Use.MADE, default="wall"),
    **_TURNS,
)
@kernel
def turning(rules: Rules, world: World, kind: Kind, avatar: Sprite, action: int) -> None:
    """Turn by right angles and leave a trail: of walls, for all but the first of its type."""
    right, down = heading(action)
    if (right or down) and right * avatar.face_x + down * avatar.face_y == 0:
        avatar.face_x, avatar.face_y = right, down
    drift(rules, world, kind, avatar)
    if not overlap(rules, avatar.last_x, avatar.last_y, avatar):
        eldest = avatar.serial == roster_of(rules, world, avatar.kind).eldest
        trail = kind.spawn_behind if eldest else rules.wall
        create(rules, world, trail, avatar.last_x, avatar.last_y, 0)
