"""A moment in an episode, as Python sees it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from . import contract
from .chance import derive_seed
from .compiling import entry
from .contract import Engine, Header
from .errors import InputError
from .memory import Address, Array, address, at, copy_bytes

if TYPE_CHECKING:
    from .game import Game, Sprite

_STEPS_A_CALL = 200_000  # Ctrl-C waits until a kernel returns.


class Outcome(StrEnum):
    """How a game ended for its first player. The order is that of a header's codes."""

    NONE = auto()
    WIN = auto()
    LOSS = auto()
    TIMEOUT = auto()
    DRAW = auto()

    def for_opponent(self) -> Outcome:
        return {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}.get(self, self)


OUTCOMES = tuple(Outcome)


@dataclass(frozen=True)
class Rollouts:
    """Where each of n plans ended. All three arrays have the shape [n]."""

    score: Array
    steps: Array
    outcome: Array  # Indices into `OUTCOMES`.


class State:
    """A game in progress. `Game.start` makes one."""

    on_steps: Callable[[int], None] | None = None
    """Is told how many steps this state and its copies play, so that a budget can count them."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._allocate()

    def _allocate(self) -> None:
        # The second buffer keeps the state from before a step, in case the step outgrows the first.
        self.buffer, self._spare = self.game.allocate(2)
        self.address: Address = self.buffer.ctypes.data
        self.header = Header.view(self.buffer)

    @classmethod
    def begin(cls, game: Game, seed: int) -> Self:
        """The first state of an episode."""
        state = cls(game)
        while fault := _start(game.engine, state.address, _as_int64(seed)):
            game.recover(fault)
            state._allocate()
        return state

    @property
    def tick(self) -> int:
        """How many steps have been played."""
        return int(self.header.tick)

    @property
    def score(self) -> float:
        return float(self.header.score)

    @property
    def outcome(self) -> Outcome:
        return OUTCOMES[self.header.outcome]

    @property
    def player(self) -> int:
        """Who moves next, from 0."""
        return int(self.header.player)

    @property
    def actions_left(self) -> int:
        """How many more steps `player` has in this turn. With one player, each step is a turn."""
        return int(self.header.left) if self.game.sides else 1

    def step(self, action: int) -> None:
        """Play the action with this index in `game.actions`. A finished game does not change."""
        game, action = self.game, operator.index(action)
        if not 0 <= action < len(game.actions):
            raise self._no_such_action(action)
        while fault := _step(game.engine, self.address, self._spare, action):
            if fault == contract.ILLEGAL:
                raise self._illegal(action, "now")
            if fault != contract.FULL or len(self.buffer) >= game.capacity:
                game.recover(fault)
            smaller = self.buffer
            self._allocate()
            _copy(game.engine, self.address, smaller.ctypes.data)
        if self.on_steps:
            self.on_steps(1)

    def copy(self) -> Self:
        """An exact and independent twin, random state included."""
        self._require_copies()
        twin = type(self)(self.game)
        twin.on_steps = self.on_steps
        if fault := _copy(self.game.engine, twin.address, self.address):
            self.game.recover(fault)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def legal_actions(self) -> list[int]:
        """The indices into `game.actions` that the player may choose from."""
        actions = np.empty(len(self.game.actions), np.int32)
        count = _legal(self.game.engine, self.address, actions)
        self._raise_fault()
        return actions[:count].tolist()

    def observe(self, wanted: ArrayLike | None = None) -> Array:
        """What a controller can see, as float32: all of `game.inputs`, or the `wanted` ones."""
        every = np.arange(len(self.game.inputs), dtype=np.int32)
        wanted = every if wanted is None else every[np.asarray(wanted)].ravel()
        if wanted is not every and (np.diff(wanted) <= 0).any():
            raise InputError("the numbers of the wanted inputs must rise.")
        values = np.zeros(len(wanted), np.float32)
        _observe(self.game.engine, self.address, wanted, values)
        self._raise_fault()
        return values

    def decide(self, outputs: ArrayLike) -> int:
        """The action that a controller's outputs, one for each of `game.outputs`, stand for."""
        values = np.array(outputs, np.float32).reshape(len(self.game.outputs))
        action = _decide(self.game.engine, self.address, values)
        self._raise_fault()
        return action

    def sprites(self) -> list[Sprite]:
        """Everything in play, as (kind, x, y)."""
        return self.game.sprites(self)

    def rollouts(self, plans: ArrayLike, seed: int = 0) -> Rollouts:
        """Play each row of `plans`, integers [n, length], on its own reseeded copy.

        A rollout stops when its game ends. This state does not change.
        """
        self._require_copies()
        game, plans = self.game, np.asarray(plans)
        if plans.ndim != 2 or (plans.size and plans.dtype.kind not in "iu"):
            found = f"{plans.dtype} of shape {plans.shape}"
            raise InputError(f"plans must be integers of shape [n, length], not {found}.")
        for action in (plans.min(initial=0), plans.max(initial=0)):
            if not 0 <= action < len(game.actions):
                raise self._no_such_action(action)
        count, seed = len(plans), _as_int64(seed)
        ends = Rollouts(np.empty(count), np.empty(count, np.int64), np.empty(count, np.int8))
        stride = max(1, _STEPS_A_CALL // max(1, plans.shape[1]))
        for first in range(0, count, stride):
            part = slice(first, first + stride)
            chunk = np.array(plans[part], np.int32, order="C")
            out = ends.score[part], ends.steps[part], ends.outcome[part]
            while True:
                terms = game.engine, self.address, game.allocate(), chunk, seed, first
                fault, row, place = _rollouts(*terms, *out)
                if not fault:
                    break
                if fault == contract.ILLEGAL:
                    raise self._illegal(chunk[row, place], f"at plans[{first + row}, {place}]")
                game.recover(fault)
        if self.on_steps:
            self.on_steps(int(ends.steps.sum()))
        return ends

    def _raise_fault(self) -> None:
        if fault := self.header.fault:
            self.header.fault = 0
            self.game.recover(fault)

    def _require_copies(self) -> None:
        if not self.game.copyable:
            raise InputError(f"{self.game.spec.name}: the states of this game cannot be copied.")

    def _no_such_action(self, action: int) -> InputError:
        name, last = self.game.spec.name, len(self.game.actions) - 1
        return InputError(f"{name} has no action {action}. Its actions are 0 to {last}.")

    def _illegal(self, action: int, when: str) -> InputError:
        return InputError(
            f"{self.game.spec.name}: action {action} ({self.game.actions[action]}) is illegal "
            f"{when}. `legal_actions` lists those that can be played."
        )

    def __repr__(self) -> str:
        return f"<State tick={self.tick} score={self.score:g} outcome={self.outcome}>"


def _as_int64(seed: int) -> int:
    return (operator.index(seed) + 2**63) % 2**64 - 2**63


@entry
def _start(engine: Address, state: Address, seed: int) -> int:
    contract.start(at(Engine, engine), state, seed)
    return at(Header, state).fault


@entry
def _step(engine: Address, state: Address, spare: Array, action: int) -> int:
    """Step, and on a fault put the state back as it was."""
    head = at(Header, state)
    used = head.used
    copy_bytes(address(spare), state, used)
    contract.step(at(Engine, engine), state, action)
    fault = head.fault
    if fault:
        copy_bytes(state, address(spare), used)
    return fault


@entry
def _copy(engine: Address, target: Address, source: Address) -> int:
    contract.copy(at(Engine, engine), target, source)
    return at(Header, target).fault


@entry
def _decide(engine: Address, state: Address, outputs: Array) -> int:
    return contract.decide(at(Engine, engine), state, address(outputs))


@entry
def _legal(engine: Address, state: Address, out: Array) -> int:
    return contract.legal(at(Engine, engine), state, address(out))


@entry
def _observe(engine: Address, state: Address, wanted: Array, out: Array) -> None:
    contract.observe(at(Engine, engine), state, address(wanted), len(wanted), address(out))


@entry
def _rollouts(
    engine_address: Address,
    root: Address,
    scratch: Array,
    plans: Array,
    seed: int,
    first: int,
    scores: Array,
    steps: Array,
    outcomes: Array,
) -> tuple[int, int, int]:
    """Play `plans`, which start at row `first` of the whole batch. Gives any fault, and where."""
    engine, state = at(Engine, engine_address), address(scratch)
    head = at(Header, state)
    for row in range(len(plans)):
        contract.copy(engine, state, root)
        contract.reseed(state, derive_seed(seed, first + row))
        played = 0
        while played < plans.shape[1] and contract.playing(state):
            contract.step(engine, state, plans[row, played])
            played += 1
        if head.fault:
            return head.fault, row, played - 1
        scores[row], steps[row], outcomes[row] = head.score, played, head.outcome
    return 0, 0, 0
