"""One frame of a show: the scene, the bar above it and the overlay beside it."""

from collections import deque
from dataclasses import replace

import pygame
from pygame import Rect, Surface

from ..games import Moment, Outcome, State
from ..genomes import Network
from .overlay import PANEL_WIDTH, Overlay
from .painter import SCENE_SIZE
from .painters import painter_for
from .rule_panel import RulePanel
from .show import Show
from .style import DARK, Point, canvas, shortened, text_width, write

BAR_HEIGHT = 44
HOLD_SECONDS = 1.5  # How long the end of an episode stays in view.

_ENDINGS = {
    Outcome.WIN: "Won!",
    Outcome.LOSS: "Lost",
    Outcome.TIMEOUT: "Out of time",
    Outcome.DRAW: "Drawn",
    Outcome.NONE: "Stopped",
}


def _winner(state: State) -> int | None:
    if state.outcome == Outcome.LOSS and state.game.sides:
        return 1
    return 0 if state.outcome == Outcome.WIN else None


def _ending(state: State) -> str:
    if state.game.sides and (winner := _winner(state)) is not None:
        return f"{state.game.sides[winner].capitalize()} wins"
    return _ENDINGS[state.outcome]


class Renderer:
    """Draws the frames of windows, GIFs and videos alike.

    `overlay` says whether to show what the agent thinks: its controller's panel, or its trails.
    """

    def __init__(self, show: Show, overlay: bool = True) -> None:
        self.painter = painter_for(show.game)
        self.painter.players = show.players
        self._show, self._trails = show, overlay
        self._title = show.title or f"{show.game.spec.name}: {show.game.level.name}"
        self._overlay: Overlay | RulePanel | None = None
        if overlay and (own := show.controller):
            is_network = isinstance(own, Network)
            self._overlay = Overlay(own, show.game) if is_network else RulePanel(own, show.game)
        width, height = self.painter.size
        self.size = (width + (PANEL_WIDTH if self._overlay else 0), BAR_HEIGHT + height)
        self._frame = canvas(self.size)
        self._scene = self._frame.subsurface((0, BAR_HEIGHT), (width, height))

    def draw(self, moment: Moment, ended: bool = False) -> Surface:
        """The frame for `moment`, with the outcome if `ended`. The next call reuses it."""
        self.painter.paint(self._scene, moment if self._trails else replace(moment, trails=()))
        self._bar(self._frame, moment.state, self._title)
        if self._overlay:
            self._frame.blit(self._overlay.draw(moment), (self._scene.width, BAR_HEIGHT))
        if ended:
            winner = _winner(moment.state)
            is_glad = winner is not None and self.painter.person in (None, winner)
            self.announce(_ending(moment.state), "lit" if is_glad else "ink")
        return self._frame

    def in_scene(self, point: Point) -> Point:
        """Where a point of the frame lies in the painter's scene."""
        return point[0], point[1] - BAR_HEIGHT

    def announce(self, text: str, colour: str = "ink") -> None:
        """Put a sign over the scene that was last drawn."""
        board = Rect(0, 0, text_width(text, 32) + 64, 64)
        board.center = self.painter.sign_at or (self._scene.width // 2, 96)
        pygame.draw.rect(self._scene, DARK["paper"], board, border_radius=14)
        pygame.draw.rect(self._scene, DARK[colour], board, 2, border_radius=14)
        write(self._scene, text, board.center, 32, DARK[colour], "middle")

    def prompt(self, text: str) -> None:
        """Put a note at the top of the scene that was last drawn, where it hides little."""
        board = Rect(0, 2, text_width(text, 14) + 28, 24)
        board.centerx = self._scene.width // 2
        pygame.draw.rect(self._scene, DARK["lit"], board, border_radius=12)
        write(self._scene, text, board.center, 14, DARK["paper"], "middle")

    def still(self) -> Surface:
        """The painter's picture of the whole show, under a bar that says how it ended."""
        picture = self.painter.still(self._show.moments())
        state = deque(self._show.moments(), maxlen=1)[0].state
        sheet = canvas((max(picture.width, SCENE_SIZE[0]), BAR_HEIGHT + picture.height))
        sheet.blit(picture, picture.get_rect(midtop=(sheet.width // 2, BAR_HEIGHT)))
        self._bar(sheet, state, f"{_ending(state)}  ·  {self._title}")
        return sheet

    def _bar(self, surface: Surface, state: State, title: str) -> None:
        surface.fill(DARK["paper"], (0, 0, surface.width, BAR_HEIGHT))
        readings, progress = self.painter.readings(state), self.painter.progress(state)
        if progress is not None:
            done = min(max(progress, 0), 1)
            readings = [*readings, ("done", f"{int(100 * done)}%")]
            surface.fill(DARK["cell"], (0, BAR_HEIGHT - 4, surface.width, 4))
            surface.fill(DARK["lit"], (0, BAR_HEIGHT - 4, surface.width * done, 4))
        x, y = surface.width, BAR_HEIGHT // 2 - 1
        for label, value in reversed(readings):
            # Room for a few more digits keeps the labels still while the values grow.
            x -= max(52, text_width(value, 16) + 12)
            write(surface, value, (x, y), 16, DARK["ink"])
            x = write(surface, label, (x - 6, y + 1), 12, DARK["muted"], "end").left
        write(surface, shortened(title, 16, x - 32), (16, y), 16, DARK["ink"])
