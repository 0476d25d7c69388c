"""An episode to look at."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..games import Game, Moment
from ..genomes import Network, Program


@dataclass(frozen=True)
class Show:
    """An episode that can be played again and again, and what to draw beside it."""

    game: Game
    moments: Callable[[], Iterator[Moment]]
    """Starts the episode afresh. Each call gives the same moments, and at least one."""
    title: str = ""
    controller: Network | Program | None = None
    """The one whose values the moments carry. It is drawn as the overlay."""
    players: tuple[str, ...] = ()
    """What to call those who play, side by side."""
