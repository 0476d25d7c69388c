"""Pictures of episodes and networks. It takes data, and never runs a search.

A `Show` is an episode to look at: `watch` puts it in a window, and `save_film` in a file. `play`
lets a person play, and `duel` lets one face an agent. `save_diagram` and `describe` explain a
network or a program. `save_heat_map` and `save_curves` plot results. Only windows need a display.
"""

import os

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # pygame would greet on standard output.

from .diagram import save_diagram, save_tree
from .duelling import duel
from .film import save_film
from .heat_map import save_heat_map
from .outline import Outline, describe_program
from .playing import play
from .plots import save_curves
from .show import Show
from .summary import describe
from .watching import watch

__all__ = [
    "Outline",
    "Show",
    "describe",
    "describe_program",
    "duel",
    "play",
    "save_curves",
    "save_diagram",
    "save_film",
    "save_heat_map",
    "save_tree",
    "watch",
]
