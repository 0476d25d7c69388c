"""Watching shows in a window."""

from collections.abc import Callable

import pygame

from .painter import SCENE_SIZE
from .renderer import BAR_HEIGHT, HOLD_SECONDS, Renderer
from .show import Show
from .style import DARK, canvas, write
from .window import Window

_SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
_FASTER = (pygame.K_UP, pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS)
_SLOWER = (pygame.K_DOWN, pygame.K_MINUS, pygame.K_KP_MINUS)
_ASK_EVERY = 0.2  # Seconds between calls of `next_show` while it has nothing.


def watch(next_show: Callable[[], Show | None]) -> None:
    """Play shows in a window until the user closes it.

    `next_show` is called at first and after each episode, and again while it returns None.
    Raises `InputError` if there is no display.
    """
    with Window("Save a film instead, with --out FILE.gif.") as window:
        viewer = _Viewer(next_show)
        seconds = 0.0
        while not window.closed:
            viewer.pass_time(seconds)
            seconds = viewer.present(window)
            for key, down in window.key_changes():
                if down:
                    viewer.press(key)


class _Playback:
    """How far one show has got."""

    def __init__(self, show: Show, overlay: bool) -> None:
        self.show = show
        self.renderer = Renderer(show, overlay)
        self.restart()

    def restart(self) -> None:
        self._moments = self.show.moments()
        self.moment, self.ended, self._owed = next(self._moments), False, 0.0

    def advance(self, ticks: float) -> None:
        whole, self._owed = divmod(self._owed + ticks, 1)
        for _ in range(int(whole)):
            moment = next(self._moments, None)
            self.moment, self.ended = moment or self.moment, moment is None


class _Viewer:
    """The user's settings, which last from one show to the next."""

    def __init__(self, next_show: Callable[[], Show | None]) -> None:
        self._next_show = next_show
        self._playback: _Playback | None = None
        self._paused, self._overlay, self._gear = False, True, _SPEEDS.index(1)
        self._wait = 0.0  # Seconds until the next show is asked for, once this one has ended.

    def pass_time(self, seconds: float) -> None:
        playback, speed = self._playback, _SPEEDS[self._gear]
        if self._paused and playback:
            return
        if playback and not playback.ended:
            playback.advance(seconds * speed * playback.show.game.ticks_per_second)
            self._wait = HOLD_SECONDS / max(speed, 1)
            return
        self._wait -= seconds
        if self._wait <= 0:
            self._wait = _ASK_EVERY
            if show := self._next_show():
                self._playback = _Playback(show, self._overlay)

    def press(self, key: int) -> None:
        playback = self._playback
        if key in (pygame.K_SPACE, pygame.K_p):
            self._paused = not self._paused
        elif key in _FASTER:
            self._gear = min(self._gear + 1, len(_SPEEDS) - 1)
        elif key in _SLOWER:
            self._gear = max(self._gear - 1, 0)
        elif playback and key in (pygame.K_RIGHT, pygame.K_PERIOD):
            self._paused = True
            playback.advance(1)
        elif playback and key == pygame.K_r:
            playback.restart()
        elif playback and key == pygame.K_o:
            self._overlay = not self._overlay
            playback.renderer = Renderer(playback.show, self._overlay)

    def present(self, window: Window) -> float:
        if playback := self._playback:
            frame = playback.renderer.draw(playback.moment, playback.ended)
        else:
            frame = canvas((SCENE_SIZE[0], BAR_HEIGHT + SCENE_SIZE[1]))
            message = "Waiting for something to show…"
            write(frame, message, frame.get_rect().center, 20, DARK["muted"], "middle")
        hints = [
            ("Space", "resume" if self._paused else "pause"),
            ("Right", "step"),
            ("Up/Down", f"speed ×{_SPEEDS[self._gear]:g}"),
            ("R", "restart"),
        ]
        if not (playback and playback.show.game.sides):  # Games of two have no overlay or trails.
            hints.append(("O", "overlay"))
        return window.present(frame, playback.show.title if playback else "", hints)
