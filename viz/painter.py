"""What the pictures need to know about one kind of game."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Container, Iterable, Set

import pygame
from pygame import Surface

from ..games import Game, Moment, State
from .style import canvas, shortened

SCENE_SIZE = (640, 512)


class Painter(ABC):
    """Draws one level, and turns keys into actions. `painters.PAINTERS` lists the subclasses.

    A film skips states and a window repeats them, so a picture must not rely on earlier ones.
    """

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def paint(self, surface: Surface, moment: Moment) -> None:
        """Cover `surface`, which has the size `SCENE_SIZE`, with the scene and the trails."""

    def still(self, moments: Iterable[Moment]) -> Surface:
        """One picture, of any size, that tells the whole episode. By default, its last scene."""
        surface = canvas(SCENE_SIZE)
        self.paint(surface, Moment(deque(moments, maxlen=1)[0].state))
        return surface

    def readings(self, state: State) -> list[tuple[str, str]]:
        """The labels and values for the bar above the scene."""
        return [("score", f"{state.score:g}"), ("tick", str(state.tick))]

    def progress(self, state: State) -> float | None:
        """How much of the level is done, from 0 to 1, if the game has such a measure."""
        return None

    def hints(self) -> list[tuple[str, str]]:
        """The keys that a person plays with, and what they do."""
        actions = self.game.actions[:10]
        return [(str(number), shortened(name, 12, 80)) for number, name in enumerate(actions)]

    def action(self, keys: Set[int], legal: Container[int]) -> int:
        """The action for the pygame keys that are down. It is called once a tick.

        With no key it is the first action. The game waits while the action is not legal.
        """
        numbers = (number for number in range(10) if number in legal)
        return next((number for number in numbers if pygame.K_0 + number in keys), 0)
