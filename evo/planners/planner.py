"""The base of every planner."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from ...games import Game, InputError, Outcome, State, Trail
from ...games.contract import HEADER_SIZE
from ...games.errors import suggest
from ...games.reasons import Reason
from ...games.settings import Settings
from ...genomes.controllers import Controllers
from .budget import DEFAULT_TURN_CALLS, UNLIMITED, Budget
from .model import Model, among

_rehearsed: set[object] = set()


class Thought(NamedTuple):
    """A plan under consideration: its moves from the model's state, and its favour from 0 to 1."""

    moves: Sequence[int]
    weight: float


class WeighingOptions(Settings):
    weights: dict[str, Annotated[float, Field(ge=-1000, le=1000)]] = {}
    """Other weights for the game's features, as in `weights.health=2`."""


class Planner(ABC):
    """Plays one episode. A subclass writes `choose`, and whichever of the other hooks it needs.

    All its randomness comes from `seed`. `guide` is a controller for rollouts to follow, and
    `formula` is one for a tree search to select by.
    """

    class Options(Settings):
        """What may follow the planner's name, as in `rhea:length=20`."""

    looks_ahead: ClassVar[bool] = True
    """Whether it needs a game that can be copied."""
    bears_chance: ClassVar[bool] = True
    bears_opponent: ClassVar[bool] = True
    untuned: ClassVar[tuple[str, ...]] = ("nodes",)
    """The settings that `tune` leaves alone unless told otherwise. `nodes` only caps memory."""
    repeat: int = 1
    """For how many ticks a choice is held. They all go to thinking about the next one."""
    last_tick: int = UNLIMITED
    """When the episode will be cut short, if the game has not ended by then."""
    turn_length: int = 1
    played: int = 0
    """How many of this turn's actions lie behind it. With one player, each action is a turn."""

    def __init__(
        self,
        game: Game,
        options: Settings | None = None,
        budget: Budget | None = None,
        seed: int = 0,
        guide: Controllers | None = None,
        formula: Controllers | None = None,
    ) -> None:
        self.options: Any = options or self.Options()
        self.require_fit(game, self.options)
        self.game, self.budget, self.guide = game, budget or Budget(), guide
        self.formula = formula
        if game.sides and not (self.budget.calls or self.budget.ms):
            self.budget = Budget(calls=DEFAULT_TURN_CALLS)
        self.random = np.random.default_rng(seed % 2**64)
        weights = self.options.weights if isinstance(self.options, WeighingOptions) else {}
        self.model = Model(game, int(self.random.integers(2**63)), weights)
        self._action = self._held_for = 0
        self._expected: bytes | None = None
        self._ready = False

    @classmethod
    def require_fit(cls, game: Game, options: Settings) -> None:
        """Raise `InputError` unless this kind of planner can play `game` with these settings."""
        if game.sides and not cls.bears_opponent:
            raise InputError(f"{game.spec.name}: this agent is for one player. Try `emcts`.")
        if game.sides and getattr(options, "repeat", 1) != 1:
            raise InputError(f"{game.spec.name}: with two players, `repeat` must be 1.")
        known = game.features
        for name in options.weights if isinstance(options, WeighingOptions) else ():
            if name not in known:
                hint = suggest(name, known) or "It has none, and planners weigh its progress."
                raise InputError(f"{game.spec.name}: the game has no feature '{name}'. {hint}")
        if cls.looks_ahead and not game.copyable:
            raise InputError(
                f"{game.spec.name}: a planner plays ahead on copies of the game, and the states "
                "of this game cannot be copied. Evolve a controller for it with `evoplay run neat`."
            )
        if game.stochastic and not cls.bears_chance:
            own = ", or if it has none, set `stochastic = False` in its class"
            raise InputError(
                f"{game.spec.name}: this agent needs a game without chance, and this one has it. "
                f"Try `general`{own if game.spec.kind == 'python' else ''}."
            )

    @classmethod
    def settled(cls, game: Game, options: Any) -> Any:
        """Hook: `options`, with the defaults that depend on the game filled in."""
        return options

    @classmethod
    def learns(cls, options: Any) -> bool:
        """Hook: whether its games must be played in order, with `conclude` and `succeed`."""
        return False

    @classmethod
    def files(cls, options: Any) -> list[Path]:
        """Hook: the files that it reads."""
        return []

    def conclude(self, state: State) -> None:  # noqa: B027
        """Hook: learn from the last state of its episode."""

    def succeed(self, earlier: Any) -> None:  # noqa: B027
        """Hook: before its episode, take over what the planner of the last one has learnt."""

    def play_out(self, other: Planner, state: State, max_ticks: int) -> bool:
        """Hook: play at once the very game that `act` would, moving first. Says whether it did."""
        return False

    def reason(self) -> Reason | None:
        """Hook: why it made its last choice, for `watch` to show in Skirmish."""
        return None

    def prepare(self) -> None:  # noqa: B027
        """Hook: set up before the first tick. The model has the budget of several decisions."""

    def think(self) -> None:  # noqa: B027
        """Hook: search until the budget is spent. It is called in every tick."""

    @abstractmethod
    def choose(self) -> int:
        """The action to play from `model.state`. It may use what is left of the budget."""

    def part_of_budget(self) -> float:
        """Hook: the share of a turn's budget that its next action may spend."""
        return 1 / self.turn_length

    def thoughts(self) -> list[Thought]:
        """Hook: the plans behind the last choice, the favourite first, for `watch` to draw."""
        return []

    def load_kernels(self) -> None:  # noqa: B027
        """Hook: call any kernels that the first two ticks may not. Only a stand-in is asked."""

    def rehearse(self, state: State) -> None:
        """Compile or load the kernels, with a stand-in, so that no real decision waits for them."""
        guides = self.guide, self.formula
        role = type(self), type(self.game), repr(self.options), *map(type, guides)
        if role not in _rehearsed:
            stand_in = type(self)(self.game, self.options, Budget(calls=100), 0, *guides)
            if state.outcome == Outcome.NONE:
                stand_in.act(state)
                stand_in.act(state)
                stand_in.load_kernels()
                _rehearsed.add(role)

    def set_up(self, state: State) -> None:
        """Get ready to play from `state`. The first `act` does this if nobody has."""
        self._require_own(state)
        if self.budget.ms:
            self.rehearse(state)
        self._ready = True
        self._interruptibly(self._prepare, state)

    def _prepare(self, state: State) -> None:
        self.model.begin(state, self.budget.for_set_up())
        self.prepare()
        self.model.fields["repeat"] = self.repeat

    def act(self, state: State) -> int:
        """The action to play. Call it in each tick in which this planner is to move.

        One decision's budget goes to each tick, or with two players, to each whole turn.
        """
        self._require_own(state)
        if state.outcome != Outcome.NONE:
            raise InputError(f"{self.game.spec.name}: the game is over, so there is no action.")
        if not self._ready:
            self.set_up(state)
        collecting = gc.isenabled()
        gc.disable()  # A full collection takes longer than most budgets.
        try:
            return self._interruptibly(self._decide, state)
        finally:
            if collecting:
                gc.enable()

    def _require_own(self, state: State) -> None:
        if state.game is not self.game:
            raise InputError(
                f"this planner was made for {self.game!r}, and the state comes from another game "
                "object. Make a new planner for each episode."
            )

    def _interruptibly[T](self, work: Callable[[State], T], state: State) -> T:
        """A kernel cannot hear Ctrl-C, so a long decision gets a thread that can be halted."""
        if not self.budget.is_long:
            return work(state)
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(work, state)
            try:
                return future.result()
            finally:
                while not future.done():
                    self.model.halt()
                    wait([future], 0.01)

    def _decide(self, state: State) -> int:
        if self._held_for and self._action not in state.legal_actions():
            self._held_for = 0
        if self._expected is None or self._expected != _contents(state):
            self.turn_length = state.actions_left
        self.played = self.turn_length - state.actions_left
        self.model.begin(state, self.budget, self._held_for, self._action, self.part_of_budget())
        if self.model.state.outcome == Outcome.NONE:
            self.think()
        if self._held_for == 0:
            self._action, self._held_for = self._checked(self.choose(), state), self.repeat
        self._held_for, self._expected = self._held_for - 1, None
        if state.actions_left > 1:  # If any other state comes next, the turn is planned afresh.
            (following := state.copy()).step(self._action)
            self._expected = _contents(following)
        return self._action

    def _checked(self, action: int, state: State) -> int:
        if action not in self.model.moves and action not in state.legal_actions():
            raise InputError(
                f"{type(self).__name__} chose {action!r} at tick {state.tick}, "
                f"and the legal actions are {state.legal_actions()}."
            )
        return int(action)

    def trails(self) -> list[Trail]:
        """Where each of its `thoughts` leads, in one possible future. A whole side has no trail."""
        return [] if self.game.sides else [self._trail(each) for each in self.thoughts()]

    def _trail(self, thought: Thought) -> Trail:
        twin = self.model.state.copy()
        twin.on_steps = None
        points = [(twin.header.x, twin.header.y)]
        for action in np.repeat(thought.moves, self.repeat).tolist():
            if twin.outcome != Outcome.NONE:
                break
            try:
                twin.step(among(self.model.moves_in(twin), action))
            except InputError:  # This future meets a limit of the game.
                break
            points.append((twin.header.x, twin.header.y))
        return Trail(np.array(points), thought.weight, twin.outcome)


def _contents(state: State) -> bytes:
    return state.actions_left.to_bytes() + state.buffer[HEADER_SIZE : state.header.used].tobytes()


def ranked(plans: Sequence[Sequence[int]], most: int = 12) -> list[Thought]:
    """Thoughts for plans that come best first."""
    return [Thought(plan, 1 / (1 + place)) for place, plan in enumerate(plans[:most])]
