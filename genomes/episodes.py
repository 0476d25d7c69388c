"""Whole episodes of controllers, played inside one kernel, and the fitness that they earn."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from pydantic import Field

from ..games import contract
from ..games.compiling import entry, inlined, kernel
from ..games.contract import WIN, Engine, Header
from ..games.game import Game
from ..games.memory import (
    Address,
    Array,
    Float32,
    Float64,
    Int8,
    Int32,
    Int64,
    Pinned,
    Struct,
    address,
    at,
    clear_bytes,
    copy_bytes,
)
from ..games.replay import Moment
from ..games.settings import Settings
from .controllers import Controller, Controllers, act

_STEPS_A_CALL = 50_000  # Ctrl-C waits until a kernel returns.


class EpisodeSettings(Settings):
    """How a controller plays an episode, and what it earns.

    Fitness is the game's progress, less `tick_cost` for each tick, plus `win_bonus` for a win.
    """

    repeat: int = Field(default=1, ge=1, le=10_000)
    """How many ticks each decision is held for."""
    patience: int = Field(default=0, ge=0, le=10**9)
    """Give up after this many ticks without progress. 0 means never."""
    patience_growth: float = Field(default=0.0, ge=0)
    """Further patience for each tick played."""
    max_ticks: int = Field(default=100_000, ge=1, le=10**9)
    """Give up after this many ticks in any case."""
    win_bonus: float = Field(default=1000.0, ge=-1e15, le=1e15)
    """Fitness for winning."""
    tick_cost: float = Field(default=0.0, ge=-1e15, le=1e15)
    """Fitness lost for each tick."""
    samples: int = Field(default=2, ge=1, le=10_000)
    """In a game of chance, the episodes a level that each genome plays. The seeds keep changing."""
    retests: int = Field(default=30, ge=1, le=10_000)
    """In a game of chance, the further episodes a level on which a champion is chosen."""
    agent: str = ""
    """A planner that plays. What evolves is then its rollout policy, formula or settings."""
    calls: int | None = Field(default=None, ge=1, le=10**8)
    """That planner's steps for each decision. Default: 300, or with two players 10,000 a turn."""
    ms: float | None = Field(default=None, ge=0.1, le=60_000)
    """Its milliseconds for each decision. A run on such a budget does not repeat exactly."""


class Terms(Struct):
    """`EpisodeSettings` for kernels."""

    repeat: Int64
    patience: Int64
    patience_growth: Float64
    max_ticks: Int64
    win_bonus: Float64
    tick_cost: Float64


class _Tape(Struct):
    """Where to record each decision's inputs and outputs. Recording stops at `end`."""

    next: Int64
    end: Int64
    every_input: Int64  # The address of the numbers 0 to `inputs` - 1.
    inputs: Int64
    outputs: Int64


_NO_TAPE = Pinned(_Tape)


class Ending(Struct):
    """How an episode went."""

    fitness: Float64
    score: Float64
    x: Float32  # Where the player was at the end, in cells.
    y: Float32
    steps: Int32
    outcome: Int8


def play(
    game: Game,
    controllers: Controllers,
    seeds: Array,
    settings: EpisodeSettings,
    between_calls: Callable[[], None] = lambda: None,
) -> Array:
    """Play each controller on each seed. Returns `Ending` records [controller, seed]."""
    return _play(game, controllers, seeds, settings, between_calls, _NO_TAPE)


def mean_fitness(endings: Array) -> Array:
    """Each controller's fitness, from `Ending` records [controller, ...].

    The sum is taken in order, so that it does not depend on how many controllers there are.
    """
    each = endings["fitness"].reshape(len(endings), -1)
    return each.cumsum(axis=1)[:, -1] / each.shape[1]


def record(
    game: Game, controllers: Controllers, seed: int, settings: EpisodeSettings, steps: int
) -> Array:
    """Play the first of `controllers` again, in an episode that is known to take `steps`.

    Returns a float32 row for each decision: all of the game's inputs, and then the outputs.
    """
    inputs, outputs = len(game.inputs), len(game.outputs)
    rows = np.zeros((-(-steps // settings.repeat), inputs + outputs), np.float32)
    every_input, start = np.arange(inputs, dtype=np.int32), rows.ctypes.data
    tape = Pinned(
        _Tape,
        next=start,
        end=start + rows.nbytes,
        every_input=every_input.ctypes.data,
        inputs=inputs,
        outputs=outputs,
    )
    _play(game, controllers.span(0, 1), np.array([seed]), settings, lambda: None, tape)
    return rows


def pin_terms(settings: EpisodeSettings) -> Pinned:
    return _pin(**{name: getattr(settings, name) for name in Terms.dtype.names or ()})


@lru_cache(maxsize=16)
def _pin(**terms: float) -> Pinned:
    return Pinned(Terms, **terms)


def _play(
    game: Game,
    controllers: Controllers,
    seeds: Array,
    settings: EpisodeSettings,
    between_calls: Callable[[], None],
    tape: Pinned,
) -> Array:
    endings = np.zeros((len(controllers), len(seeds)), Ending.dtype)
    terms = pin_terms(settings)
    values = controllers.allocate_values()
    places = controllers.data.ctypes.data + controllers.starts
    players = controllers.think_address(), places, values
    state, done = game.allocate(), 0
    while done < endings.size:
        between_calls()
        done, fault = _play_some(
            game.engine, state, *players, seeds, terms.address, tape.address, endings, done
        )
        if fault:
            game.recover(fault)
            state = game.allocate()
    return endings


def perform(
    game: Game, controllers: Controllers, seed: int, settings: EpisodeSettings
) -> Iterator[Moment]:
    """The episode that `play` gives the first of `controllers`, one tick at a time."""
    [[ending]] = play(game, controllers.span(0, 1), np.array([seed]), settings)
    think, values = controllers.think_address(), controllers.allocate_values()
    state, action, seen = game.start(seed), 0, None
    yield Moment(state)
    for tick in range(ending["steps"]):
        if tick % settings.repeat == 0:
            seen = state.observe()
            action = _act(game.engine, state.address, think, controllers.data, values)
        state.step(action)
        yield Moment(state, action, values.copy(), seen)


@entry
def _act(engine: Address, state: Address, think: Address, controller: Array, values: Array) -> int:
    return act(at(Engine, engine), state, think, address(controller), address(values))


@entry
def _play_some(
    engine: Address,
    buffer: Array,
    think: Address,
    controllers: Array,
    values: Array,
    seeds: Array,
    terms_address: Address,
    tape_address: Address,
    endings: Array,
    done: int,
) -> tuple[int, int]:
    """Go on from episode number `done` for a short while. Returns the new count, and any fault."""
    state, terms, steps = address(buffer), at(Terms, terms_address), 0
    head, tape = at(Header, state), at(_Tape, tape_address)
    rewound = tape.next
    while done < endings.size and steps < _STEPS_A_CALL:
        row, column = divmod(done, len(seeds))
        contract.start(at(Engine, engine), state, seeds[column])
        _play_one(at(Engine, engine), state, think, controllers[row], address(values), terms, tape)
        if head.fault:
            tape.next = rewound
            break
        conclude(endings[row, column], head, terms)
        steps += head.tick + 1
        done += 1
    return done, head.fault


@kernel
def conclude(ending: Ending, head: Header, terms: Terms | EpisodeSettings) -> None:
    """Fill in the ending of an episode whose last state has this header."""
    bonus = terms.win_bonus if head.outcome == WIN else 0.0
    ending.fitness = head.progress - terms.tick_cost * head.tick + bonus
    ending.score, ending.steps, ending.outcome = head.score, head.tick, head.outcome
    ending.x, ending.y = head.x, head.y


@kernel
def _play_one(
    engine: Engine,
    state: Address,
    think: Address,
    controller: Address,
    values: Address,
    terms: Terms,
    tape: _Tape,
) -> None:
    head = at(Header, state)
    clear_bytes(values, 4 * at(Controller, controller).values)
    furthest, improved_at, action, held = head.progress, 0, 0, 0
    while contract.playing(state) and head.tick < terms.max_ticks:
        if held == 0:
            action, held = act(engine, state, think, controller, values), terms.repeat
            if tape.next < tape.end:
                contract.observe(engine, state, tape.every_input, tape.inputs, tape.next)
                outputs = values + 4 * at(Controller, controller).reads
                copy_bytes(tape.next + 4 * tape.inputs, outputs, 4 * tape.outputs)
                tape.next += 4 * (tape.inputs + tape.outputs)
        contract.step(engine, state, action)
        held -= 1
        if head.progress > furthest:
            furthest, improved_at = head.progress, head.tick
        elif has_lost_patience(terms, head.tick, improved_at):
            return


@inlined
def has_lost_patience(terms: Terms, tick: int, improved_at: int) -> bool:
    return 0 < terms.patience <= tick - improved_at - terms.patience_growth * tick
