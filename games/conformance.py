"""The contract checker: it plays a game at random and reports the promises that it breaks."""

import math
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import contract
from .compiling import entry
from .contract import Engine
from .game import Game
from .memory import Address, Array, address, at
from .state import OUTCOMES, Outcome, State


def breaches(game: Game, episodes: int = 4, ticks: int = 300) -> list[str]:
    """Each kind of breach that was found, once. An empty list means that the game passed."""
    found: dict[str, str] = {}
    for seed in range(episodes):
        for tick, breach in _episode(game, seed, ticks):
            found.setdefault(breach, f"{breach} (seed {seed}, tick {tick})")
    return list(found.values())


def _episode(game: Game, seed: int, ticks: int) -> Iterator[tuple[int, str]]:
    dice = random.Random(seed)
    state, again, other = game.start(seed), game.start(seed), game.start(seed + 1000)
    first_score, first_progress, progressed = state.score, state.header.progress, False
    while state.tick < ticks:
        tick = state.tick
        if not 0 <= state.header.outcome < len(OUTCOMES):
            yield tick, "the outcome is not one of the known codes"
            return
        yield from ((tick, breach) for breach in _look(state, dice))
        progressed |= state.header.progress != first_progress
        if state.score > first_score and not progressed:
            yield tick, "the score rose, but `progress`, which training rewards, never moved"
        # Once two episodes have parted, one's actions may be illegal in the other.
        if _summary(again) != _summary(state):
            yield tick, "the same seed and actions gave two different episodes"
            return
        if not game.stochastic and _summary(other) != _summary(state):
            yield tick, "the seed changes play, but `stochastic` is false"
            return
        if state.outcome != Outcome.NONE:
            return
        if not (legal := state.legal_actions()):
            yield tick, "there is no legal action, but the game has not ended"
            return
        if not all(0 <= action < len(game.actions) for action in legal):
            return  # `_look` has reported it.
        action = dice.choice(legal)
        if game.copyable and tick % 5 == 0:
            yield from ((tick, breach) for breach in _step_with_copy(state, action))
        else:
            state.step(action)
        again.step(action)
        if not game.stochastic:
            other.step(action)


def _summary(state: State) -> tuple[Any, ...]:
    return state.tick, repr(state.score), state.outcome, state.sprites(), state.observe().tobytes()


def _look(state: State, dice: random.Random) -> Iterator[str]:
    """What must hold of any one state."""
    game, head = state.game, state.header
    if not (math.isfinite(head.score) and math.isfinite(head.progress)):
        yield "the score or the progress is not a finite number"
    if not contract.HEADER_SIZE <= head.used <= head.capacity:
        yield "the header's `used` is outside the buffer"
    legal, everything = state.legal_actions(), state.observe()
    if len(set(legal) & set(range(len(game.actions)))) != len(legal):
        yield "the legal actions are not different indices into `actions`"
    if not np.isfinite(everything).all():
        yield "an input is not a finite number"
    count = len(everything)
    wanted = np.array(sorted(dice.sample(range(count), min(count, 20))), np.int32)
    if state.observe(wanted).tobytes() != everything[wanted].tobytes():
        yield "an input's value depends on which others are observed, or on observing"
    if state.outcome == Outcome.NONE and legal:
        moves = np.empty(len(game.actions), np.int32)
        count = _moves(game.engine, state.address, moves)
        if count < 1 or not set(moves[:count].tolist()) <= set(legal):
            yield "`moves` must give one or more of the legal actions"
        outputs = np.array([dice.uniform(-1, 1) for _ in game.outputs], np.float32)
        if state.decide(outputs) not in legal:
            yield "`decide` chose an action that is not legal"
        if len(game.actions) == 1:  # The decision itself may be the action. Leave a neutral one.
            state.decide(outputs * 0)


def _step_with_copy(state: State, action: int) -> Iterator[str]:
    before, twin = _summary(state), state.copy()
    twin.step(action)
    state.rollouts([[action]])
    if _summary(state) != before:
        yield "stepping a copy changed the original"
    state.step(action)
    if _summary(state) != _summary(twin):
        yield "a copy and its original parted after the same action"


@entry
def _moves(engine: Address, state: Address, out: Array) -> int:
    return contract.moves(at(Engine, engine), state, address(out))
