"""Which painter draws which kind of game."""

from collections.abc import Callable
from typing import Any

from ..games import Game
from .grid import GridPainter
from .gym import gym_painter
from .painter import Painter
from .plain import PlainPainter
from .platformer import PlatformerPainter
from .skirmish import SkirmishPainter

PAINTERS: dict[str, Callable[[Any], Painter]] = {
    "platformer": PlatformerPainter,
    "skirmish": SkirmishPainter,
    "vgdl": GridPainter,
    "gym": gym_painter,
}


def painter_for(game: Game) -> Painter:
    return PAINTERS.get(game.spec.kind, PlainPainter)(game)
