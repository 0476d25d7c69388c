"""A person plays from the keyboard."""

from typing import Protocol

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


class Coach(Protocol):
    """Chooses each next level from how the games so far have ended."""

    def record(self, state: State) -> None: ...
    def offer(self) -> Game: ...


def play(game: Game, seed: int = 0, coach: Coach | None = None) -> State:
    """Let a person play until they close the window. Returns the state that they left.

    The game waits for their first key, so that they can look it over.
    Raises `InputError` if there is no display.
    """
    with Window("Play on a desktop, or film an agent with `watch --out FILE.gif`.") as window:
        state = _play_level(window, game, seed, coach)
        while coach and not window.closed:
            state = _play_level(window, coach.offer(), seed := seed + 1, coach)
        return state


def _play_level(window: Window, game: Game, seed: int, coach: Coach | None) -> State:
    """Until the window closes, or the person asks the coach for another."""
    renderer = Renderer(Show(game, lambda: replay(game, (), seed)))
    painter, keyboard = renderer.painter, Keyboard()
    hints = [*painter.hints(), ("P", "pause"), ("R", "restart")]
    hints += [("Enter", "next level")] * bool(coach)
    state, paused, waiting, owed = game.start(seed), False, True, 0.0
    while not window.closed:
        ended = state.outcome != Outcome.NONE
        frame = renderer.draw(Moment(state), ended)
        if paused and not ended:
            renderer.announce("Paused")
        elif waiting:
            renderer.prompt("Press a key to start")
        elif ended and coach:
            renderer.prompt("Press Enter for the next level")
        owed += window.present(frame, game.level.name, hints) * game.ticks_per_second
        for key, down in window.key_changes():
            keyboard.change(key, down)
            if down and key == pygame.K_p:
                paused = not paused
            elif down and key == pygame.K_r:
                state, paused, waiting, owed = game.start(seed), False, True, 0.0
            elif down and key == pygame.K_RETURN and coach and not waiting:
                if state.outcome == Outcome.NONE:  # Giving up counts as a loss.
                    coach.record(state)
                return state
            elif down:
                waiting = False
        ticks, owed = divmod(owed, 1)
        for _ in range(int(ticks)):
            legal = state.legal_actions()
            action = painter.action(keyboard.tick(), legal)
            if not (paused or waiting) and state.outcome == Outcome.NONE and action in legal:
                state.step(action)
                if coach and state.outcome != Outcome.NONE:
                    coach.record(state)
    return state
