"""A person plays from the keyboard."""

import pygame

from ..games import Game, Moment, Outcome, State, replay
from .renderer import Renderer
from .show import Show
from .window import Window


class Keyboard:
    """Keys as a game sees them: each press and each release lasts at least one tick."""

    def __init__(self) -> None:
        self._down: set[int] = set()
        self._pending: list[tuple[int, bool]] = []

    def change(self, key: int, down: bool) -> None:
        self._pending.append((key, down))

    def tick(self) -> set[int]:
        """The keys that are down in the next tick."""
        first: dict[int, bool] = {}
        later = []
        for key, down in self._pending:
            if key in first:
                later.append((key, down))
            else:
                first[key] = down
        self._pending = later
        self._down = {key for key in self._down | first.keys() if first.get(key, True)}
        return self._down


def play(game: Game, seed: int = 0) -> State:
    """Let a person play until they close the window. Returns the state that they left.

    The game waits for their first key, so that they can look it over.
    Raises `InputError` if there is no display.
    """
    with Window("Play on a desktop, or film an agent with `watch --out FILE.gif`.") as window:
        renderer = Renderer(Show(game, lambda: replay(game, (), seed)))
        painter, keyboard = renderer.painter, Keyboard()
        hints = [*painter.hints(), ("P", "pause"), ("R", "restart")]
        state, paused, waiting, owed = game.start(seed), False, True, 0.0
        while not window.closed:
            frame = renderer.draw(Moment(state), ended=state.outcome != Outcome.NONE)
            if paused and state.outcome == Outcome.NONE:
                renderer.announce("Paused")
            elif waiting:
                renderer.prompt("Press a key to start")
            owed += window.present(frame, game.level.name, hints) * game.ticks_per_second
            for key, down in window.key_changes():
                keyboard.change(key, down)
                if down and key == pygame.K_p:
                    paused = not paused
                elif down and key == pygame.K_r:
                    state, paused, waiting, owed = game.start(seed), False, True, 0.0
                elif down:
                    waiting = False
            ticks, owed = divmod(owed, 1)
            for _ in range(int(ticks)):
                legal = state.legal_actions()
                action = painter.action(keyboard.tick(), legal)
                if not (paused or waiting) and action in legal:
                    state.step(action)
        return state
