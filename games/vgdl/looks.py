"""What a picture of a grid game needs to know, with no image files."""

from dataclasses import dataclass
from typing import NamedTuple

from ..glance import Category
from .keywords import CLASSES, Trait, Use
from .parser import Description, Phrase


@dataclass(frozen=True)
class SpriteType:
    """A type that has a class, and so can have sprites."""

    name: str
    sprite_class: str
    parents: tuple[str, ...]  # From the top down.
    category: Category
    color: str  # As the game wrote it, such as "LIGHTBLUE", or "" for none.
    img: str
    invisible: bool  # It is not drawn.
    hidden: bool  # It is drawn, but agents do not see it.
    shrinkfactor: float
    draw_order: int  # Higher ones cover lower ones.


class Piece(NamedTuple):
    """A live sprite. Its position is that of its top left corner, in pixels."""

    type: SpriteType
    x: int
    y: int
    facing: tuple[float, float]  # Rightward and downward, or (0, 0).


@dataclass(frozen=True)
class Scene:
    """A state as it looks."""

    pieces: list[Piece]  # In drawing order.
    avatar: Piece  # It is among the pieces unless it has been killed.
    resources: dict[str, int]  # What the avatar holds, without the zeros.
    health: int


def sprite_types(game: Description) -> dict[str, SpriteType]:
    """The types by name, in drawing order."""
    listed = game.update_order()
    order = [name for name in game.types if name not in listed] + listed
    phrases = {name: phrase for name in order if (phrase := game.types[name].phrase)}
    weapons = [phrase for name, phrase in phrases.items() if game.types[name].is_avatar]
    shots = {name for phrase in weapons for name in phrase.names(Use.MADE)}
    return {
        name: SpriteType(
            name=name,
            sprite_class=phrase.keyword.name,
            parents=game.types[name].ancestors,
            category=_category(phrase, name in shots),
            color=phrase.values["color"],
            img=phrase.values["img"],
            invisible=phrase.values["invisible"],
            hidden=phrase.values["hidden"],
            shrinkfactor=phrase.values["shrinkfactor"],
            draw_order=place,
        )
        for place, (name, phrase) in enumerate(phrases.items())
    }


def _category(phrase: Phrase, is_shot: bool) -> Category:
    fits = {
        Category.AVATAR: phrase.keyword.name not in CLASSES,
        Category.RESOURCE: "is_resource" in phrase.keyword.fixed,
        Category.PORTAL: phrase.values["portal"],
        Category.NPC: phrase.has(Trait.NPC),
        Category.STATIC: phrase.has(Trait.STATIC),
        Category.FROM_AVATAR: is_shot,
    }
    return next((category for category in fits if fits[category]), Category.MOVABLE)
