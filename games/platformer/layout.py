"""How a platformer's rules and states lie in memory.

A state is a `World`, then one bit for each tile that can change, then the roster of sprites.
Positions are pixels, 16 to a cell, with y growing downward. A sprite's (x, y) is between its feet.
All physics is float32, rounded after every operation, so constants are wrapped in `f32`.
"""

from typing import Annotated

import numpy as np

from ..compiling import inlined, kernel
from ..contract import FULL, Header
from ..memory import (
    Bool,
    Float32,
    Int8,
    Int16,
    Int32,
    Struct,
    Table,
    address,
    array_at,
    at,
    clear_bytes,
    f32,
    rows,
)
from .tiles import CHANGES, GIVES, SOLID

LEFT, RIGHT, DOWN, RUN, JUMP = 1, 2, 4, 8, 16  # An action is a mask of these buttons.
BUTTONS = ("left", "right", "down", "run", "jump")

SMALL, LARGE, FIRE = range(3)
MODES = ("small", "large", "fire")

# Kinds of sprite. Those up to BULLET are enemies, and those up to SHELL do harm.
WALKER, RED_TURTLE, GREEN_TURTLE, SPIKY, PLANT, BULLET, SHELL = range(7)
MUSHROOM, FLOWER, LIFE, FIREBALL, PLAYER = range(7, 12)
KINDS = (
    *("walker", "red_turtle", "green_turtle", "spiky", "plant", "bullet", "shell"),
    *("mushroom", "flower", "life", "fireball", "player"),
)
NO_HOME = -1


class Body(Struct):
    """One sprite."""

    x: Float32
    y: Float32
    vy: Float32
    home: Int32  # The index of the home that it came from.
    count: Int16  # The moves of a rising item, or how long a plant has waited.
    kind: Int8
    height: Int8
    facing: Int8  # -1 for left, 1 for right, and 0 for a shell at rest.
    momentum: Int8  # The direction in which a shell last rolled.
    grounded: Bool
    winged: Bool
    armed: Bool  # A shell that rolled in this frame.
    removed: Bool


class Window(Struct):
    """The cells in which enemies spawn, both ends included."""

    left: Int32
    right: Int32
    top: Int32
    bottom: Int32


class World(Struct):
    """The fixed part of a state."""

    head: Header
    player: Body
    vx: Float32
    window: Window  # As it was in the previous tick.
    clock: Int32  # Milliseconds left, or 0 for no limit.
    ticks: Int32  # Frames that were not frozen.
    coins: Int32
    lives: Int32
    kills: Int32
    roster: Int32  # How many sprites are in play, the player aside.
    bodies: Int32  # The roster and, after it, the sprites created in this frame.
    mode: Int8
    freeze: Int8
    boost: Int8
    shield: Int8
    dead: Bool
    was_grounded: Bool
    crouching: Bool
    jump_ready: Bool
    fire_ready: Bool


class Home(Struct):
    """A cell that an enemy comes from, or a cannon's muzzle, or both."""

    row: Int32
    kind: Int8  # The enemy, or NO_HOME.
    winged: Bool
    fires: Bool


class Ledge(Struct):
    """A run of cells that can be stood on when the level begins."""

    left: Int32
    right: Int32  # The column after its last.
    row: Int32


class Rules(Struct):
    """A level and the settings that it is played with."""

    traits: Table[Annotated[int, np.uint8]]  # Of each cell, column by column.
    switches: Table[Int32]  # For each cell that can change, the number of its bit.
    homes: Table[Home]  # Column by column, each from the top.
    first_home: Table[Int32]  # For each column and one more, where its homes start.
    ledges: Table[Ledge]  # From left to right.
    first_ledge: Table[Int32]  # For each column, how many begin in or before it.
    offsets: Table[Int8]  # For each grid input, its column and row relative to the player.
    width: Int32
    height: Int32
    roster_offset: Int32  # Where a state's sprites start.
    clock: Int32
    start_x: Float32
    start_y: Float32
    goal_x: Float32
    view_radius: Int32
    mode: Int8
    releases_jump: Bool


WORLD_SIZE, BODY_SIZE = World.size, Body.size


@inlined
def cell(position: float) -> int:
    """The column or row of a coordinate. It rounds toward zero, so -15 is in cell 0."""
    return int(position / f32(16))


@inlined
def body(rules: Rules, world: World, index: int) -> Body:
    """A sprite of the roster, or one created in this frame."""
    return array_at(Body, address(world) + rules.roster_offset, world.bodies)[index]


@kernel
def create(rules: Rules, world: World, kind: int, x: float, y: float, facing: int) -> Body:
    """Add a sprite, which joins the roster at the end of the frame."""
    end = rules.roster_offset + world.bodies * BODY_SIZE
    if end + 2 * BODY_SIZE > world.head.capacity:  # Reordering the roster needs a free place.
        # The frame will be played again, so the last sprite can make way. There may be no room
        # after it at all, in a copy of a state from a larger buffer.
        world.head.fault = FULL
        end -= BODY_SIZE
    else:
        world.bodies += 1
    clear_bytes(address(world) + end, BODY_SIZE)
    new = at(Body, address(world) + end)
    new.kind, new.x, new.y, new.facing, new.home = kind, f32(x), f32(y), facing, NO_HOME
    new.height = 24 if kind in (RED_TURTLE, GREEN_TURTLE) else 8 if kind == FIREBALL else 12
    return new


@inlined
def traits_at(rules: Rules, world: World, column: int, row: int) -> int:
    """The traits of a cell now. Beyond the sides the edge columns repeat."""
    if not 0 <= row < rules.height:
        return 0
    index = min(max(column, 0), rules.width - 1) * rules.height + row
    traits = int(rows(rules.traits)[index])
    if traits & CHANGES:
        bit = rows(rules.switches)[index]
        if _switches(rules, world)[bit >> 3] & (1 << (bit & 7)):
            return SOLID if traits & GIVES else 0
    return traits


@kernel
def change_tile(rules: Rules, world: World, column: int, row: int) -> None:
    """Empty a cell or use up its block. A cell beyond the sides stays as it is."""
    if 0 <= column < rules.width:
        bit = rows(rules.switches)[column * rules.height + row]
        _switches(rules, world)[bit >> 3] |= 1 << (bit & 7)


@inlined
def _switches(rules: Rules, world: World) -> np.ndarray:
    return array_at(np.uint8, address(world) + WORLD_SIZE, rules.roster_offset - WORLD_SIZE)
