"""Choosing what agents see. It follows from the game's text, so all levels share it."""

from typing import Any, Literal

from pydantic import Field

from ..errors import InputError
from ..game import Inputs
from ..glance import Category, Outlook
from ..settings import Settings
from . import senses
from .analysis import is_oriented
from .layout import bit
from .level import MAX_SIDE
from .looks import SpriteType
from .parser import Type
from .tables import Tables

MAX_INPUTS = 1_000_000  # As many as a controller can have.


class ViewOptions(Settings):
    view: Literal["avatar", "level"] = "avatar"
    """Whether a controller's grid follows the avatar, or covers the whole level."""
    view_radius: int = Field(2, ge=0, le=20)
    """How many cells the `avatar` view has on each side of the avatar."""
    view_columns: int | None = Field(None, ge=1, le=MAX_SIDE)
    """The width of the `level` view, for levels that differ in size. By default, the level's."""
    view_rows: int | None = Field(None, ge=1, le=MAX_SIDE)
    """The height of the `level` view. By default, the level's."""
    senses_nearest: bool = True
    """Whether a controller senses the way to the nearest sprite of each type that it sees."""


def plan_view(tables: Tables, options: ViewOptions) -> tuple[Inputs, dict[str, Any]]:
    """The inputs, and the fields of `Rules` that give them."""
    game, board, analysis = tables.game, tables.board, tables.whole
    classes = {name: analysis.classes[name] for name in game.types if name in analysis.classes}
    avatars = {name: phrase for name, phrase in classes.items() if game.types[name].is_avatar}
    scenery = analysis.scenery
    shown = [
        name
        for name, phrase in classes.items()
        if not (phrase.values["hidden"] or phrase.values["invisible"] or name in scenery)
    ]
    others = [name for name in shown if name not in avatars]

    # Each extra input by its name: what is sensed, of which type, and its scale.
    extras: dict[str, tuple[int, str, float]] = {
        "x": (senses.X, "", 2 / (max(board.width - 1, 1) * board.block)),
        "y": (senses.Y, "", 2 / (max(board.height - 1, 1) * board.block)),
    }
    if any(map(is_oriented, avatars.values())):
        extras |= {
            "facing right": (senses.FACING_X, "", 1),
            "facing down": (senses.FACING_Y, "", 1),
        }
    if (health := max(_full_health(game.types[name]) for name in avatars)) > 0:
        extras["health"] = senses.HEALTH, "", 1 / health
    for name in tables.resources:
        extras[f"holds {name}"] = senses.HOLDS, name, 1 / max(analysis.cap(name) or 0, 1)
    if len(avatars) > 1:
        extras |= {f"is {name}": (senses.FORM, name, 1) for name in avatars}
    for name in others if options.senses_nearest else ():
        extras[f"nearest {name}: right"] = senses.NEAREST_X, name, 1
        extras[f"nearest {name}: down"] = senses.NEAREST_Y, name, 1
        extras[f"nearest {name}: closeness"] = senses.NEARNESS, name, 1

    if options.view == "avatar":
        radius = options.view_radius
        side = 2 * radius + 1
        inputs = Inputs(tuple(others), side, side, (radius, radius), tuple(extras))
    else:
        layers = tuple(name for name in classes if name in others or name in avatars)
        size = options.view_rows or board.height, options.view_columns or board.width
        inputs = Inputs(layers, *size, None, tuple(extras))
    if len(inputs) > MAX_INPUTS:
        raise InputError(
            f"{board.name}: the view is too large, with {len(inputs):,} inputs. The limit is "
            f"{MAX_INPUTS:,}. Set game.view=avatar, or lower game.view_columns and game.view_rows."
        )
    return inputs, {
        "layers": [tables.numbers[name] for name in inputs.layers],
        "senses": [(what, tables.numbers[name], scale) for what, name, scale in extras.values()],
        "view_rows": inputs.rows,
        "view_columns": inputs.columns,
        "view_centred": inputs.centre is not None,
    }


def plan_glance(tables: Tables, types: dict[str, SpriteType]) -> tuple[Outlook, dict[str, Any]]:
    """What planners are told, and the fields of `Rules` that a glance needs."""
    visible = [each for each in types.values() if not each.hidden]
    visible = [each for each in visible if each.category != Category.AVATAR]
    own = 0
    for name, each in types.items():
        if each.category in (Category.AVATAR, Category.FROM_AVATAR):
            own |= bit(tables.numbers[name])
    categories = tuple(each.category for each in visible)
    outlook = Outlook(categories, 1 + len(tables.resources), steady=True)
    return outlook, {"visible": [tables.numbers[each.name] for each in visible], "own": own}


def _full_health(avatar: Type) -> int:
    """The limit of its health if the game gives one, and otherwise what it starts with."""
    key = "limitHealthPoints" if "limitHealthPoints" in avatar.settings else "healthPoints"
    return avatar.phrase.values[key] if avatar.phrase else 0
