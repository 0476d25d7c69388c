"""The base of the agents that play Skirmish by rules."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, override

from ...games import Game, InputError, State
from ...games.settings import Settings
from ...games.skirmish import Skirmish
from ..planners.planner import Planner
from .field import new_field


class Sketch(NamedTuple):
    """A labelled tree, for `inspect` to print and draw."""

    label: str
    children: Sequence[Sketch] = ()
    colour: str = "muted"


class Rival(Planner):
    """A subclass writes `choose`, which reads `state`. It makes no search, so it has no budget."""

    looks_ahead = False
    state: State
    side: int | None = None
    """Known from its first action on."""

    @classmethod
    @override
    def require_fit(cls, game: Game, options: Settings) -> None:
        if not isinstance(game, Skirmish):
            raise InputError(f"{game.spec.name}: its rules are for Skirmish. Add --game skirmish.")
        try:
            cls.require_files(game, options)
        except InputError as error:
            raise InputError(f"{game.spec.name} with {error}") from None

    @classmethod
    def require_files(cls, game: Skirmish, options: Any) -> None:
        """Hook: raise `InputError` unless the files that it reads are fit for `game`."""

    @classmethod
    def sketch(cls, options: Any) -> Sketch:
        """Hook: its rules, domain or cases."""
        return Sketch(cls.__name__)

    def begin_turn(self) -> None:
        """Hook: it is called before each turn's first choice."""

    @override
    def _prepare(self, state: State) -> None:
        assert isinstance(self.game, Skirmish)
        self.field, self._next_tick = new_field(self.game), -1
        self.prepare()

    @override
    def _decide(self, state: State) -> int:
        self.state, self.side = state, state.player
        if state.tick != self._next_tick:
            self.begin_turn()
        self._next_tick = state.tick + 1 if state.actions_left > 1 else -1
        return self.choose()

    @override
    def _interruptibly[T](self, work: Callable[[State], T], state: State) -> T:
        return work(state)
