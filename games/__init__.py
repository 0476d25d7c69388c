"""Games: rules, levels, states and replays.

`load` gives a `Game` on one level, and `Game.start` a `State` that can be stepped and copied.
"""

from .catalogue import (
    build,
    bundled_games,
    configure,
    find_game,
    find_levels,
    game_class,
    generate_level,
    identify_game,
    load,
)
from .errors import InputError
from .game import Game, GameSpec, Inputs, Level, Sprite
from .replay import Moment, Trail, replay
from .state import OUTCOMES, Outcome, Rollouts, State

__all__ = [
    "OUTCOMES",
    "Game",
    "GameSpec",
    "InputError",
    "Inputs",
    "Level",
    "Moment",
    "Outcome",
    "Rollouts",
    "Sprite",
    "State",
    "Trail",
    "build",
    "bundled_games",
    "configure",
    "find_game",
    "find_levels",
    "game_class",
    "generate_level",
    "identify_game",
    "load",
    "replay",
]
