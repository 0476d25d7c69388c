"""A person plays a game of two against an agent."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

import pygame

from ..games import Moment, Outcome, State
from .renderer import Renderer
from .show import Show
from .window import Window

type NewGame = Callable[[], tuple[State, Callable[[State], int]]]
"""Gives a first state, and the opponent that chooses its actions in that game."""
type Ended = Callable[[State], None]


class Duel:
    """One sitting, apart from its window. `side` is the person's, and `ended` hears of each end."""

    def __init__(
        self, new_game: NewGame, side: int, opponent: str, ended: Ended | None = None
    ) -> None:
        self._new_game, self._side, self._ended = new_game, side, ended
        self._mind = ThreadPoolExecutor(1)
        self.restart()
        game, players = (
            self.moment.state.game,
            ("you", opponent) if side == 0 else (opponent, "you"),
        )
        title = f"{' against '.join(players)}: {game.level.name}"
        self.renderer = Renderer(Show(game, lambda: iter([self.moment]), title, players=players))
        self.renderer.painter.person = side

    def restart(self) -> None:
        state, self._opponent = self._new_game()
        self.moment, self._waited, self._earlier = Moment(state), 0.0, list[Moment]()
        self._choice: Future[int] | None = None

    @property
    def is_over(self) -> bool:
        return self.moment.state.outcome != Outcome.NONE

    @property
    def awaits_person(self) -> bool:
        return self.moment.state.player == self._side and not self.is_over

    def pass_time(self, seconds: float, patience: float | None = None) -> None:
        """The opponent's actions come one by one, at a pace that can be followed.

        If it thinks for longer than `patience` seconds, it goes on in the background.
        """
        if not (self.awaits_person or self.is_over):
            self._waited += seconds * self.moment.state.game.ticks_per_second
            if self._waited >= 1:
                state = self.moment.state
                self._choice = self._choice or self._mind.submit(self._opponent, state.copy())
                if wait([choice := self._choice], patience).done:
                    self._choice, self._earlier = None, []
                    self._step(choice.result())

    def click(self, point: tuple[float, float]) -> None:
        if self.awaits_person:
            self._play(
                self.renderer.painter.click(self.moment.state, self.renderer.in_scene(point))
            )

    def press(self, key: int) -> None:
        if self.awaits_person:
            self._play(self.renderer.painter.press(self.moment.state, key))
        if key == pygame.K_r:
            self.restart()
        elif key in (pygame.K_u, pygame.K_BACKSPACE) and self.awaits_person and self._earlier:
            self.moment = self._earlier.pop()
        elif key == pygame.K_SPACE:
            self._waited = 1.0

    def _play(self, actions: list[int]) -> None:
        for action in actions:
            self._earlier.append(Moment(self.moment.state.copy(), turn=self.moment.turn))
            self._step(action)

    def _step(self, action: int) -> None:
        self.moment, self._waited = self.moment.after(action), 0.0
        if self.is_over and self._ended:
            self._ended(self.moment.state)


def duel(
    new_game: NewGame, side: int = 0, opponent: str = "agent", ended: Ended | None = None
) -> State:
    """Let a person play `side` until they close the window. Returns the state that they left.

    Raises `InputError` if there is no display.
    """
    with Window("Play on a desktop, or film two agents with `watch --out FILE.gif`.") as window:
        sitting = Duel(new_game, side, opponent, ended)
        hints = [
            *sitting.renderer.painter.hints(),
            ("U", "undo"),
            ("Space", "hurry the opponent"),
            ("R", "new game"),
        ]
        while not window.closed:
            frame = sitting.renderer.draw(sitting.moment, ended=sitting.is_over)
            seconds = window.present(frame, sitting.moment.state.game.level.name, hints)
            sitting.pass_time(seconds, patience=0.005)
            for event in window.presses():
                if isinstance(event, int):
                    sitting.press(event)
                else:
                    sitting.click(event)
        return sitting.moment.state
