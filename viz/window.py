"""The window: it shows frames above a line of hints, and reports keys and clicks."""

import os
from collections.abc import Sequence
from typing import Self

import pygame
from pygame import Surface, Vector2

from ..games import InputError
from .style import DARK, Point, canvas, printable, text_width, write

FRAMES_PER_SECOND = 60
_LINE_HEIGHT = 28
_QUIT_KEYS = (pygame.K_ESCAPE, pygame.K_q)
_LONGEST_FRAME = 0.1  # After a stall the game goes on from where it was, and does not rush.


class Window:
    """A context manager. `advice` ends the error that is raised when there is no display."""

    def __init__(self, advice: str) -> None:
        os.environ["SDL_VIDEO_X11_WMCLASS"] = "evoplay"  # A task bar would show the script's name.
        os.environ["SDL_MOUSE_FOCUS_CLICKTHROUGH"] = "1"  # Or the first click would only focus it.
        problem = InputError(f"there is no display to open a window on. {advice}")
        try:
            pygame.display.init()
        except pygame.error:
            raise problem from None
        if pygame.display.get_driver() in ("offscreen", "dummy", "evdev"):
            pygame.display.quit()
            raise problem
        if pygame.display.get_driver() == "x11":
            # SDL would copy each frame through OpenGL, which is slow with no graphics card.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.closed = False
        self._window: pygame.Window | None = None
        self._sheet = canvas((0, 0))
        self._shown_at = self._sheet.get_rect()
        self._clock = pygame.Clock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._window:
            self._window.destroy()
        pygame.display.quit()

    def key_changes(self) -> list[tuple[int, bool]]:
        """Each key that went down (True) or up since the last call. Esc and Q set `closed`."""
        keys = (each for each in self._events() if each.type in (pygame.KEYDOWN, pygame.KEYUP))
        return [(event.key, event.type == pygame.KEYDOWN) for event in keys]

    def presses(self) -> list[int | Point]:
        """Each key that went down and each point of the frame that was clicked, in order."""
        presses, area = list[int | Point](), self._shown_at
        for event in self._events():
            if event.type == pygame.KEYDOWN:
                presses.append(event.key)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                x, y = (Vector2(event.pos) - area.topleft) * self._sheet.width / max(area.width, 1)
                presses.append((x, y))
        return presses

    def _events(self) -> list[pygame.Event]:
        for event in (events := pygame.event.get()):
            self.closed |= event.type in (pygame.QUIT, pygame.WINDOWCLOSE)
            self.closed |= event.type == pygame.KEYDOWN and event.key in _QUIT_KEYS
        return events

    def present(self, frame: Surface, title: str, hints: Sequence[tuple[str, str]]) -> float:
        """Show a frame, and wait until the next is due. Returns the seconds since the last."""
        places = _flow([*hints, ("Esc", "quit")], frame.width)
        size = (frame.width, frame.height + _LINE_HEIGHT * (places[-1][3] + 1))
        if self._window is None:
            self._window = pygame.Window("Evoplay", size, resizable=True)
        if size != self._sheet.size:
            self._sheet, self._window.size = canvas(size), size
        title = printable(f"Evoplay: {title}" if title else "Evoplay")
        if title != self._window.title:
            self._window.title = title

        self._sheet.fill(DARK["cell"], (0, frame.height, *size))
        self._sheet.blit(frame)
        for key, effect, x, line in places:
            y = frame.height + _LINE_HEIGHT * (line + 0.5)
            end = write(self._sheet, key, (x, y), 12, DARK["ink"]).right
            write(self._sheet, effect, (end + 5, y), 12, DARK["muted"])

        screen = self._window.get_surface()
        self._shown_at = area = self._sheet.get_rect().fit(screen.get_rect())
        if screen.size == size:
            screen.blit(self._sheet)
        else:
            screen.fill(DARK["paper"])
            screen.blit(pygame.transform.smoothscale(self._sheet, area.size), area)
        self._window.flip()
        return min(self._clock.tick(FRAMES_PER_SECOND) / 1000, _LONGEST_FRAME)


def _flow(hints: Sequence[tuple[str, str]], width: int) -> list[tuple[str, str, int, int]]:
    """Each hint with its x and its line."""
    places, x, line = [], 16, 0
    for key, effect in hints:
        length = text_width(key + effect, 12) + 22
        if x + length > width:
            x, line = 16, line + 1
        places.append((key, effect, x, line))
        x += length
    return places
