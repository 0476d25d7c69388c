"""Choosing a shape and a colour for each of a grid game's types, so that no two look alike."""

import re
from collections import Counter
from collections.abc import Set
from enum import Enum, auto
from typing import NamedTuple

from pygame import Color

from ..games.vgdl import Category, GridGame, SpriteType


class Shape(Enum):
    GROUND = auto()
    WALL = auto()
    TILE = auto()
    BELT = auto()
    DOOR = auto()
    PORTAL = auto()
    NEST = auto()
    BEAD = auto()
    GEM = auto()
    CRATE = auto()
    DART = auto()
    ROAMER = auto()
    HUNTER = auto()
    RUNAWAY = auto()
    CLOUD = auto()
    AVATAR = auto()
    BURST = auto()
    HEART = auto()


FILLS_CELL = (Shape.GROUND, Shape.WALL, Shape.TILE, Shape.BELT)


class Look(NamedTuple):
    shape: Shape
    colour: str  # A key of `COLOURS`.
    variant: int = 0  # How many earlier types have the same shape and colour.
    scale: float = 1

    def paint(self) -> Color:
        """The colour itself. Each variant turns it a little further, lighter or darker."""
        colour = Color(COLOURS[self.colour])
        if self.variant:
            hue, saturation, lightness, _ = colour.hsla
            turn = (self.variant + 1) // 2 * (-1) ** self.variant
            lightness = 30 + (lightness - 30 + 23 * self.variant) % 58
            colour = Color.from_hsla((hue + 14 * turn) % 360, min(saturation, 100), lightness, 100)
        return colour


# VGDL's names, in tones that suit a dark board. Types with no colour take them from the top.
COLOURS = {
    "RED": "#f0564f",
    "LIGHTBLUE": "#8fd3ff",
    "YELLOW": "#ffe14d",
    "GREEN": "#46b46a",
    "PINK": "#ff8fc0",
    "ORANGE": "#ff9838",
    "PURPLE": "#a678f0",
    "WHITE": "#f3f0fa",
    "CYAN": "#2fd0c5",
    "BLUE": "#3d82e8",
    "BROWN": "#a06e46",
    "LIGHTGREEN": "#b0ec84",
    "GRAY": "#9693ad",
    "GOLD": "#f0b429",
    "LIGHTORANGE": "#ffc58f",
    "LIGHTRED": "#ff8d85",
    "LIGHTYELLOW": "#fff4b8",
    "LIGHTGRAY": "#c9c7d8",
    "DARKBLUE": "#3f4fb5",
    "DARKGRAY": "#625e80",
    "BLACK": "#4a465f",
}
_SPARE_COLOURS = list(COLOURS)[:13]
_COLOUR_WORDS = {name.lower(): name for name in COLOURS} | {
    "water": "BLUE",
    "ice": "LIGHTBLUE",
    "fire": "RED",
    "lava": "RED",
    "grass": "GREEN",
    "tree": "GREEN",
    "dirt": "BROWN",
}
_USUAL_COLOURS = {
    Shape.WALL: ("DARKGRAY", "BROWN"),
    Shape.GROUND: ("DARKGRAY", "BLUE", "BROWN", "GREEN", "PURPLE"),
    Shape.AVATAR: ("PINK",),
}

# The first word that is part of a class's name gives its shape.
_CLASS_SHAPES = {
    "Conveyor": Shape.BELT,
    "Door": Shape.DOOR,
    "Portal": Shape.PORTAL,
    "SpawnPoint": Shape.NEST,
    "Bomber": Shape.CLOUD,
    "Chaser": Shape.HUNTER,
    "Fleeing": Shape.RUNAWAY,
    "NPC": Shape.ROAMER,
    "Missile": Shape.DART,
    "Flicker": Shape.BURST,
    "Spreader": Shape.BURST,
    "Resource": Shape.GEM,
    "Passive": Shape.CRATE,
}


def choose_looks(game: GridGame) -> dict[str, Look]:
    """The look of each visible type. It follows from the game's text, so all levels share it."""
    kinds = [kind for kind in game.types.values() if not kind.invisible]
    seen = set(game.inputs.layers)
    looks: dict[str, Look] = {}
    pairs, uses = Counter[tuple[Shape, str]](), Counter[str]()
    groups = mere_groups(game)
    for kind in sorted(kinds, key=lambda kind: (kind.name in groups, not _own_colour(kind))):
        shape = _shape(kind, seen)
        usual = (each for each in _USUAL_COLOURS.get(shape, ()) if not pairs[shape, each])
        spare = min(_SPARE_COLOURS, key=lambda each: (pairs[shape, each], uses[each]))
        colour = _own_colour(kind) or next(usual, spare)
        scale = min(max(kind.shrinkfactor, 0.4), 1)
        looks[kind.name] = Look(shape, colour, pairs[shape, colour], scale)
        pairs[shape, colour] += 1
        uses[colour] += 1
    return {kind.name: looks[kind.name] for kind in kinds}


def mere_groups(game: GridGame) -> set[str]:
    """The types that seem only to hold others, and to have no sprites of their own."""
    return {name for kind in game.types.values() for name in kind.parents} - {*game.inputs.layers}


def _own_colour(kind: SpriteType) -> str:
    """The colour that the game gives, or that a word in its name or image suggests."""
    if kind.color.upper() in COLOURS:
        return kind.color.upper()
    words = re.findall("[A-Z]?[a-z]+", f"{kind.name} {kind.img}")
    return next((_COLOUR_WORDS[w] for w in map(str.lower, words) if w in _COLOUR_WORDS), "")


def _shape(kind: SpriteType, seen: Set[str]) -> Shape:
    if kind.category == Category.AVATAR:
        return Shape.AVATAR
    for word, shape in _CLASS_SHAPES.items():
        if word in kind.sprite_class:
            return shape
    if "wall" in (kind.name, *kind.parents):  # The one type, besides the avatar, that VGDL names.
        return Shape.WALL
    if kind.shrinkfactor < 1:
        return Shape.BEAD
    return Shape.TILE if kind.name in seen else Shape.GROUND
