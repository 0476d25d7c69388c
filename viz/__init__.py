"""Pictures of episodes and networks. It takes data, and never runs a search.

A `Show` is an episode to look at: `watch` puts it in a window, and `save_film` in a file. `play`
lets a person play, and `duel` lets one face an agent. `save_diagram` and `describe` explain a
network, and `save_heat_map` draws a table of win rates. Only the windows need a display.
"""

import os

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # pygame would greet on standard output.

from .diagram import save_diagram
from .duelling import duel
from .film import save_film
from .heat_map import save_heat_map
from .playing import play
from .show import Show
from .summary import describe
from .watching import watch

__all__ = [
    "Show",
    "describe",
    "duel",
    "play",
    "save_diagram",
    "save_film",
    "save_heat_map",
    "watch",
]
