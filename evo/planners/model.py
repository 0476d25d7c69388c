"""The forward model, as a planner's Python code sees it."""

import time
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...games import Game, InputError, Outcome, State
from ...games.arena import arena
from ...games.chance import bits
from ...games.compiling import entry, kernel
from ...games.contract import FULL, Header
from ...games.errors import suggest
from ...games.game import MAX_STATE_BYTES
from ...games.memory import Address, Array, Pinned, at
from . import plans
from .budget import UNLIMITED, Budget, allow, has_budget, look_at_clock
from .plans import FITNESSES, Fitness
from .simulation import FOOTPRINTS, TRACE, Footprint, Simulation, footprint, list_moves

BUFFERS = 16
_CLOSING_SECONDS = 5e-5  # Kept back from a time budget, for the Python that ends a decision.


class Model:
    """Plays ahead from the state of the current decision, and counts what that costs."""

    state: State
    """A reseeded copy of the state to plan from. Its copies' steps count as calls."""
    moves: list[int]
    """The actions worth trying there."""
    repertoire: list[int]
    """The actions that a plan may need. Some games allow others later than they do now."""

    horizon: int = 0
    """With two players, how many steps past its own turn a search looks."""

    def __init__(self, game: Game, seed: int, weights: Mapping[str, float] = {}) -> None:
        """`weights` replace those that the game gives its features."""
        self.game = game
        self._moves = np.zeros(len(game.actions), np.int32)
        self._pinned = Pinned(
            Simulation,
            random=seed,
            engine=game.engine,
            moves=self._moves,
            footprints=np.zeros(FOOTPRINTS, Footprint.dtype),
            repeat=1,
            last_tick=UNLIMITED,
            two_players=bool(game.sides),
            trace=np.zeros(TRACE),
            weights=[weights.get(name, each.weight) for name, each in game.features.items()],
            features=np.zeros(len(game.features)),
        )
        self.address: Address = self._pinned.address
        self.fields = self._pinned.fields
        self._share, self._every_action = 1.0, [*range(len(game.actions))]
        self._count_steps = partial(_count_steps, self.fields)
        # Not the game's current capacity, or play would depend on what was played before.
        self._use(game.allocate(BUFFERS, 2 * game.first_capacity))

    def _use(self, buffers: Array) -> None:
        self._buffers = buffers
        self.fields["states"], self.fields["stride"] = buffers.ctypes.data, buffers.shape[1]

    def _grow(self) -> None:
        """Double the buffers. They keep their states, since a search may have one there."""
        larger = arena(2 * self._buffers.size, np.uint8).reshape(BUFFERS, -1)
        for old, new in zip(self._buffers, larger, strict=True):
            used = Header.view(old).used
            new[:used] = old[:used]
            Header.view(new).capacity = len(new)
        self._use(larger)

    def look_past_turn(self, steps: int | None) -> None:
        """Set the `horizon`. None is the opponent's whole turn."""
        if self.game.sides:
            self.horizon = self.game.outlook.turn if steps is None else steps

    def begin(
        self, state: State, budget: Budget, ahead: int = 0, action: int = 0, part: float = 1
    ) -> None:
        """Start a search from `state`, or from where `ahead` more ticks of `action` lead.

        It may spend this `part` of the budget.
        """
        began, self._share = time.thread_time_ns(), 1.0
        calls = int(part * budget.most_calls)
        time_left = part * 1e6 * (budget.ms or 0) - 1e9 * _CLOSING_SECONDS
        nanoseconds = max(int(time_left), 1) if budget.ms else 0
        self.state = state.copy() if self.game.copyable else state
        paid = min(ahead, calls)
        _begin(self.address, self.state.address, began, calls, nanoseconds, paid)
        for _ in range(paid):
            if self.state.outcome == Outcome.NONE and action in self.state.legal_actions():
                self.state.step(action)
        if self.game.copyable:
            self.state.on_steps = self._count_steps
        self.fields["root"] = self.state.address
        if self.game.sides:
            self.fields["last_tick"] = state.tick + state.actions_left + self.horizon
        self.moves = self.moves_in(self.state)
        self.repertoire = self.moves if self.game.outlook.steady else self._every_action

    @contextmanager
    def standing_at(self, state: State) -> Generator[None]:
        """Search from a later state for a while, for its player, and to the same horizon."""
        self.fields["root"] = state.address
        try:
            yield
        finally:
            self.fields["root"] = self.state.address

    def moves_in(self, state: State) -> list[int]:
        return self._moves[: self.run(_list_moves, state.address)].tolist()

    def halt(self) -> None:
        """End the decision, from another thread."""
        self.fields["meter"]["most_calls"] = self.fields["meter"]["limit"] = 0

    @property
    def spent(self) -> bool:
        """Whether the budget has run out."""
        return _is_spent(self.address)

    @property
    def calls(self) -> int:
        """The steps that this decision has played so far."""
        return int(self.fields["meter"]["calls"])

    @property
    def used(self) -> float:
        """The share of its budget that this decision has spent so far."""
        meter = self.fields["meter"]
        by_calls, most_time = self.calls / max(int(meter["most_calls"]), 1), int(meter["most_time"])
        elapsed = time.thread_time_ns() - int(meter["began"])
        return max(by_calls, elapsed / most_time) if most_time else by_calls

    def allow(self, share: float) -> None:
        """Let the decision use only this share of its budget, until it is allowed more."""
        self._share = share
        _allow(self.address, share)

    def use_policy(self, function: Address, data: Address) -> None:
        """Have rollouts call the C function `function(simulation, state, data)` for each action."""
        self.fields["policy"], self.fields["policy_data"] = function, data

    def evaluate(self, batch: ArrayLike, fitness: Fitness = "last", rollouts: int = 0) -> Array:
        """The value of each row of actions [n, length], each played on a fresh copy.

        The result is shorter than n if the budget runs out. An action that is not among the moves
        when its turn comes is replaced. `fitness` says which of the states on the way count, and
        `rollouts` adds the mean of that many random continuations, each half a plan long.
        """
        rows = np.ascontiguousarray(batch, np.int32)
        if rows.ndim != 2 or rows.shape[1] == 0:
            raise InputError(f"plans must have the shape [n, length], not {rows.shape}.")
        if fitness not in FITNESSES:
            raise InputError(f"there is no fitness '{fitness}'. {suggest(fitness, FITNESSES)}")
        values = np.empty(len(rows))
        return values[: self.run(plans.evaluate, rows, FITNESSES.index(fitness), rollouts, values)]

    def run[T](self, kernel: Callable[..., tuple[T, int]], *arguments: Any) -> T:
        """Call `kernel(simulation, *arguments)`, which returns a result and `Simulation.fault`.

        If a state outgrows its buffer, the kernel is called again with larger ones.
        """
        while True:
            result, fault = kernel(self.address, *arguments)
            if not fault:
                return result
            self.fields["fault"], capacity = 0, self._buffers.shape[1]
            if fault != FULL:
                self.game.recover(fault)
            if capacity >= MAX_STATE_BYTES:
                raise self.game.outgrown()
            self._grow()
            self.allow(self._share)


def among(moves: list[int], action: int) -> int:
    """What a plan's `action` is played as: itself, or if it is not a move, one that is."""
    return action if action in moves else moves[action % len(moves)]


def _count_steps(fields: Any, steps: int) -> None:
    fields["meter"]["calls"] += steps


@entry
def _begin(
    simulation: Address, state: Address, began: int, calls: int, nanoseconds: int, paid: int
) -> None:
    open_decision(at(Simulation, simulation), state, began, calls, nanoseconds, paid)


@kernel
def open_decision(
    sim: Simulation, state: Address, began: int, calls: int, nanoseconds: int, paid: int
) -> None:
    """Reseed the root, count the visit, and set the meter."""
    head = at(Header, state)
    head.random = bits(sim)
    here, meter = footprint(sim, state), sim.meter
    here.visits, here.last_tick = here.visits + 1, head.tick
    meter.calls, meter.began, meter.most_calls, meter.most_time = paid, began, calls, nanoseconds
    allow(meter, 1.0)


@entry
def _list_moves(simulation: Address, state: Address) -> tuple[int, int]:
    sim = at(Simulation, simulation)
    return list_moves(sim, state), sim.fault


@entry
def _allow(simulation: Address, share: float) -> None:
    allow(at(Simulation, simulation).meter, share)


@entry
def _is_spent(simulation: Address) -> bool:
    meter = at(Simulation, simulation).meter
    look_at_clock(meter)  # Python code takes time without taking steps.
    return not has_budget(meter)
