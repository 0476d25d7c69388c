"""What stands round a grid game's board: the avatar's holdings, and the key to the types."""

from collections.abc import Mapping

import numpy as np
from pygame import Surface

from ..games.vgdl import GridGame
from .grid_icons import icon
from .grid_looks import Look, Shape, mere_groups
from .style import DARK, Point, canvas, shortened, text_width, write

HOLDINGS_HEIGHT = 28
_ICON, _LINE, _MARGIN, _TEXT = 16, 20, 14, 11
_KEY_LINES, _MORE_WIDTH = 3, 56
_HEALTH = Look(Shape.HEART, "RED")


def key_sheet(game: GridGame, looks: Mapping[str, Look], width: int) -> Surface:
    """Each type's icon and name. If there are too many, the ground and absent types go first."""
    places, facings = game.live(game.start())
    kinds, firsts = np.unique(places[:, 0], return_index=True)
    present = {
        game.type_names[kind]: tuple(facing)
        for kind, facing in zip(kinds.tolist(), facings[firsts].tolist(), strict=True)
    }
    unused = (mere_groups(game) | {"wall"}) - present.keys()
    names = [name for name in looks if name not in unused]

    def rank(name: str) -> tuple[bool, ...]:
        shape = looks[name].shape
        return shape == Shape.GROUND, name not in present, shape != Shape.AVATAR

    sheet = canvas((width, _LINE * _KEY_LINES + _MARGIN))
    x, line = _MARGIN, 0
    for number, name in enumerate(sorted(names, key=rank)):
        text = shortened(name, _TEXT, 110)
        end = x + _ICON + text_width(text, _TEXT) + _MARGIN
        if line < _KEY_LINES - 1 and end > width:
            x, line = _MARGIN, line + 1
        y = _MARGIN // 2 + _LINE * line + _LINE // 2
        if line == _KEY_LINES - 1 and x > _MARGIN and end > width - _MORE_WIDTH:
            write(sheet, f"+{len(names) - number} more", (x, y), _TEXT, DARK["muted"])
            break
        facing = present.get(name, (int(looks[name].shape == Shape.DART), 0))
        x = _entry(sheet, looks[name], text, (x, y), "muted", facing)
    return sheet.subsurface(0, 0, width, _LINE * (line + 1) + _MARGIN)


def draw_holdings(
    surface: Surface, looks: Mapping[str, Look], resources: Mapping[str, int], health: int
) -> None:
    """A row along the top of `surface`."""
    x, y = _MARGIN, HOLDINGS_HEIGHT // 2
    if health > 0:
        x = _entry(surface, _HEALTH, f"health {health}", (x, y), "ink")
    for name, count in resources.items():
        x = _entry(surface, looks.get(name), f"{shortened(name, _TEXT, 80)} {count}", (x, y), "ink")


def _entry(
    surface: Surface,
    look: Look | None,
    text: str,
    at: tuple[int, int],
    ink: str,
    facing: Point = (0, 0),
) -> int:
    """An icon and its text. Returns where the next entry goes."""
    x, y = at
    if look:
        image = icon(look._replace(scale=max(look.scale, 0.7)), _ICON, facing)
        x = surface.blit(image, (x, y - _ICON // 2)).right + 4
    return write(surface, text, (x, y), _TEXT, DARK[ink]).right + _MARGIN - 4
