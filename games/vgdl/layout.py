"""How a grid game's rules and states lie in memory.

A sprite is either a *tile* or *loose*. Tiles are the level's own sprites of types that never move
or change. Their records lie in the rules, and a state holds only the tick at which each mortal one
died. Loose sprites have a slot in the state, and refer to each other by offset, with 0 for none.
A type's list is its tiles and then its loose sprites, both in order of creation.

    World | a Roster a type | a Note a rule | deaths of tiles | buckets | slots | free | scratch

Copies end with the slots. The scratch holds lists of sprites' addresses while a kernel runs.
"""

import numpy as np

from ..compiling import inlined
from ..contract import FULL, Header
from ..memory import (
    Address,
    Bool,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Struct,
    Table,
    address,
    array_at,
    at,
    rows,
    u64,
)

NIL, UP, LEFT, DOWN, RIGHT, USE = range(6)  # Actions. The first five also serve as directions.
ACTIONS = ("nil", "up", "left", "down", "right", "use")

NOBODY = 0  # The type that stands for an absent name. It has no class and an empty family.
NO_STYPE = -1  # The `stype` of a sprite whose class has no such parameter.
TOO_MANY_SPRITES, TOO_MANY_TIMERS = range(2)  # Causes of failure.


class Span(Struct):
    """A run of rows in a table: `Rules.lists`, unless a field says otherwise."""

    start: Int32
    length: Int32


class Vector(Struct):
    x: Float64
    y: Float64


class Family(Struct):
    """An ordered set of types, less those that can have no sprites."""

    mask: Int64  # The `bit` of each member.
    members: Span
    ranks: Span  # For every type, its place among the members, or -1.


class Sprite(Struct):
    """One sprite. In a slot it is followed by its `extras`, and perhaps a `Pursuit`."""

    x: Int32
    y: Int32
    last_x: Int32  # The previous position.
    last_y: Int32
    face_x: Float64
    face_y: Float64
    speed: Float64
    near: Int64  # The `bit` of each type of tile that it may overlap.
    next: Int32  # In its type's list, or among the free slots.
    serial: Int32  # Rises in order of creation.
    bucket: Int32  # Its bucket, and its neighbours there.
    before: Int32
    after: Int32
    mark: Int32  # Where a state keeps its `death`, counted in int16.
    rest: Int32
    health: Int32
    count: Int32  # What a spawner has spawned, or a wanderer's run.
    death: Int16  # A loose sprite's `mark` points here.
    age: Int16  # Updates finished. The sprite is fresh while this is 0.
    kind: Int16
    stype: Int16
    held: Int8  # A wanderer's direction.
    oriented: Bool
    downed: Bool
    tile: Bool


class Pursuit(Struct):
    """What a hunter remembers. Stalkers and chasers each say how they use it."""

    quarry: Int32
    x: Int32
    y: Int32
    seen_x: Int32
    seen_y: Int32
    clearance: Int32
    has_quarry: Bool
    has_seen: Bool


class Timer(Struct):
    """An entry of the timer queue. It takes a slot, as a sprite does."""

    next: Int32
    due: Int32
    rule: Int32


class Roster(Struct):
    """The sprites of one exact type. The counts include doomed and downed ones."""

    tiles: Int32
    loose: Int32
    first: Int32
    last: Int32
    downed: Int32
    doomed_tiles: Int32
    doomed_loose: Int32
    eldest: Int32  # The serial of the first loose sprite that the type ever had.
    fallen: Int64  # A hash of the places of its tiles that have died.


class Note(Struct):
    """What a state remembers about one rule."""

    shielded: Int16  # The `stamp` of the last tick in which it was shielded.
    touching: Bool  # Whether it may have found sprites to act on when it last ran.
    declined: Bool  # Whether the line's last attempt to collect a resource failed.


class World(Struct):
    """The fixed part of a state."""

    head: Header
    stirred: Int64  # The `bit` of each type with a sprite that moved or appeared in this tick.
    stirred_before: Int64  # The same for the previous tick.
    touched: Int64  # The `bit` of each type in this tick's collisions of the `Rules.own` types.
    avatar: Int32
    serial: Int32  # That of the newest sprite.
    free: Int32  # The first free slot.
    timers: Int32  # The head of the queue.
    bookmark: Int32  # The timer behind which the last was queued, or 0.
    any_doomed: Bool
    stopped: Bool  # Whether a `StopCounter` holds the other terminations back.


class Kind(Struct):
    """One type. The fields from `prob` on are the parameters of its class."""

    template: Sprite
    family: Family
    alone: Family  # The exact type.
    rivals: Family  # While these have a sprite, the singleton rule refuses a new one.
    relatives: Span  # The whole family but for the type itself.
    tiles: Span  # In `Rules.tiles`.
    actions: Span  # The legal actions of an avatar, and the same as a mask.
    action_mask: Int32
    behaviour: Int32  # The number of its class's kernel.
    purse: Int32  # As a resource: its place in the `extras`, and its cap.
    cap: Int32
    has_class: Bool
    is_avatar: Bool
    is_resource: Bool
    static: Bool
    idle: Bool  # An update changes nothing, unless the sprite has just moved or appeared.
    prob: Float64
    spreadprob: Float64
    epsilon: Float64
    spawnorientation: Vector
    stype_list: Span
    stypes_list: Span
    stype_missile_list: Span
    ammo_list: Span
    stype1: Int32
    spawn_behind: Int32
    cooldown: Int32
    time_to_live: Int32
    limit_health_points: Int32
    limit: Int32
    value: Int32
    total: Int32
    cons: Int32
    max_distance: Int32
    min_ammo: Int32
    ammo_cost: Int32
    rotate_in_place: Bool
    fleeing: Bool
    random_target: Bool
    needs_sight: Bool
    erratic: Bool


class Rule(Struct):
    """One effect on one pair of names. The fields from `score_change` on are its parameters."""

    first: Family
    second: Family
    first_type: Int32
    effect: Int32  # The number of its kernel.
    line: Int32  # The first rule that came from the same line. They share its `Note.declined`.
    extra: Int32  # Where sprites remember when this line last acted on them.
    deferred: Int32  # The rule that `addTimer` queues.
    shields: Span  # The rules that `shieldFrom` may skip.
    disturbs: Bool  # One application can bring other pairs of its sprites together.
    score_change: Int32
    score_change_if_killed: Int32
    value: Float64
    prob: Float64
    offset: Float64
    not_stype_list: Span
    stype: Int32
    stype_to: Int32
    stype_other: Int32
    stype_count: Int32
    estype: Int32
    resource: Int32
    held_resource: Int32
    limit: Int32
    spend: Int32
    geq: Int32
    leq: Int32
    timer: Int32
    next_execution: Int32
    sign: Int8  # Tells apart two words that mirror each other.
    side: Int8
    repeating: Bool
    pixel_perfect: Bool
    align: Bool
    orient: Bool
    subtract: Bool
    step_back: Bool
    kill_resource: Bool
    kill_second: Bool
    force_orientation: Bool
    take_orientation: Bool


class Ending(Struct):
    """One termination, with its parameters."""

    test: Int32  # The number of its kernel.
    stype: Int32
    stype1: Int32
    stype2: Int32
    stype3: Int32
    limit: Int32
    sub_types_num: Int32
    min: Bool
    win: Bool
    unstoppable: Bool


class Placement(Struct):
    """A sprite of the level."""

    kind: Int32
    x: Int32
    y: Int32


class Sense(Struct):
    """One of a controller's inputs that is not a cell of the grid."""

    what: Int32
    kind: Int32
    scale: Float64


class Rules(Struct):
    """A game and one of its levels."""

    kinds: Table[Kind]
    interactions: Table[Rule]  # Timer, edge and collision rules as they run, then deferred ones.
    endings: Table[Ending]
    lists: Table[Int32]
    cast: Table[Placement]  # The loose sprites that an episode starts with.
    tiles: Table[Sprite]  # Type by type.
    cell_tiles: Table[Int32]  # The numbers of the tiles, cell by cell.
    cell_starts: Table[Int32]  # For each cell and one more, where its `cell_tiles` start.
    near: Table[Int64]  # `Sprite.near` for each position, on and between the lines of the grid.
    stops: Table[Int32]  # For each cell, its number in `routes`, or -1 if it is blocked.
    neighbours: Table[Int32]  # The four stops beside each stop, or -1.
    routes: Table[Int8]  # The first move between each two stops. Kernels fill it in as they play.
    failure: Table[Int32]  # The cause and its type. Only a kernel that fails writes here.
    layers: Table[Int32]  # The type of each layer that a controller sees.
    senses: Table[Sense]
    visible: Table[Int32]  # The type of each row of a planner's glance.
    own: Int64  # The `bit` of each type of avatar and of shot.
    apply: Int64  # The address of the function that runs any effect.
    inverse: Int64  # A little over 2**32 / block.
    listed: Span  # The types in the update order.
    updated: Span  # Those of them that have a turn: no avatars, and none that are only tiles.
    stalkers: Span
    block: Int32
    width: Int32  # In cells.
    height: Int32
    stop_count: Int32
    wall: Int32  # The type of that name.
    first_edge: Int32  # Where each sort of rule starts in `interactions`.
    first_collision: Int32
    first_deferred: Int32
    notes_offset: Int32
    buckets_offset: Int32
    bucket_mask: Int32
    bucket_stride: Int32  # From one row of cells to the next.
    slots_offset: Int32
    slots_limit: Int32  # The offset beyond which there are too many sprites.
    slot_size: Int32
    extras: Int32  # How many a sprite has, and how many of them are resources.
    purses: Int32
    listable_tiles: Int32  # How many tiles a list in the scratch may need room for.
    view_rows: Int32
    view_columns: Int32
    view_centred: Bool


class _Byte(Struct):
    value: Int8


WORLD_SIZE, SPRITE_SIZE = World.size, Sprite.size
SCRATCH_LISTS = 3


@inlined
def bit(kind: int) -> int:
    """A type's bit in a mask. Types may share one, so a mask can only rule things out."""
    return np.int64(1) << (kind & 63)  # pyright: ignore[reportReturnType]


@inlined
def stamp(world: World) -> int:
    """A number for this tick that is never 0."""
    return world.head.tick + 1


@inlined
def kind_of(rules: Rules, kind: int) -> Kind:
    return rows(rules.kinds)[u64(kind)]


@inlined
def items(rules: Rules, span: Span) -> np.ndarray:
    return array_at(np.int32, rules.lists.address + 4 * span.start, span.length)


@inlined
def roster_of(rules: Rules, world: World, kind: int) -> Roster:
    return array_at(Roster, address(world) + WORLD_SIZE, rules.kinds.length)[u64(kind)]


@inlined
def note_of(rules: Rules, world: World, rule: int) -> Note:
    start = address(world) + rules.notes_offset
    return array_at(Note, start, rules.interactions.length)[u64(rule)]


@inlined
def slot(world: World, offset: int) -> Sprite:
    """The loose sprite at `offset`. It goes through an array so that bounds checks cover it."""
    return at(Sprite, address(array_at(_Byte, address(world), world.head.used)[u64(offset)]))


@inlined
def legal_actions(rules: Rules, world: World) -> np.ndarray:
    return items(rules, kind_of(rules, slot(world, world.avatar).kind).actions)


@inlined
def deaths(world: World) -> np.ndarray:
    """At each sprite's `mark`, the `stamp` of the tick that doomed it, or 0."""
    return array_at(np.int16, address(world), world.head.used >> 1)


@inlined
def extras(rules: Rules, sprite: Sprite) -> np.ndarray:
    """A loose sprite's resources, then its stamps for the lines that act once a tick."""
    return array_at(np.int32, address(sprite) + SPRITE_SIZE, rules.extras)


@inlined
def list_room(rules: Rules, world: World) -> int:
    """The length of a list that can hold any family."""
    return rules.listable_tiles + (world.head.capacity >> 6)  # No slot is under 64 bytes.


@inlined
def scratch_offset(rules: Rules, world: World) -> int:
    return world.head.capacity - 8 * SCRATCH_LISTS * list_room(rules, world)


@inlined
def claim_scratch(rules: Rules, world: World) -> bool:
    """Whether the scratch is clear of the slots. A copy in a tight buffer gets the fault `FULL`."""
    clear = world.head.used <= scratch_offset(rules, world)
    if not clear:
        world.head.fault = FULL
    return clear


@inlined
def scratch(rules: Rules, world: World) -> np.ndarray:
    start = address(world) + scratch_offset(rules, world)
    return array_at(np.int64, start, SCRATCH_LISTS * list_room(rules, world))


@inlined
def found(rules: Rules, world: World, place: int) -> Sprite:
    """The sprite that is listed at `place` in the scratch."""
    start: Address = scratch(rules, world)[u64(place)]
    return at(Sprite, start)
