"""What the pictures need to know about one kind of game."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Container, Iterable, Set
from typing import NamedTuple

import pygame
from pygame import Surface

from ..games import Game, Moment, State
from .style import Point, canvas, shortened

SCENE_SIZE = (640, 512)

type Stamp = tuple[Surface, tuple[int, int]]
"""A picture that is used again and again, and where its corner goes."""


class Collage(NamedTuple):
    """A whole level as it begins, in a form that a page can store cheaply and draw quickly."""

    size: tuple[int, int]
    background: str
    stamps: list[Stamp]
    cell: int
    """The pixels to a unit of a header's `x` and `y`."""
    offset: tuple[float, float]
    """From there to the middle of the player."""


class Painter(ABC):
    """Draws one level, and turns keys into actions. `painters.PAINTERS` lists the subclasses.

    A film skips states and a window repeats them, so a picture must not rely on earlier ones.
    """

    size = SCENE_SIZE
    sign_at: tuple[int, int] | None = None
    """The centre of signs such as the outcome's, if the usual place would hide too much."""
    players: tuple[str, ...] = ()
    """What to call those who play the sides."""
    person: int | None = None
    """The side that a person plays, in a game of two."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def paint(self, surface: Surface, moment: Moment) -> None:
        """Cover `surface`, which has the painter's `size`, with the scene and the trails."""

    def still(self, moments: Iterable[Moment]) -> Surface:
        """One picture, of any size, that tells the whole episode. By default, its last scene."""
        surface = canvas(self.size)
        self.paint(surface, Moment(deque(moments, maxlen=1)[0].state))
        return surface

    def collage(self) -> Collage:
        """Only games whose levels can evolve need this."""
        raise NotImplementedError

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

    def press(self, state: State, key: int) -> list[int]:
        """In a game of two, the legal actions that a key stands for. The game waits for them."""
        number = key - pygame.K_0
        return [number] if number < 10 and number in state.legal_actions() else []

    def click(self, state: State, point: Point) -> list[int]:
        """Likewise, for a click on the scene."""
        return []
