"""Episodes in which a dense network tries things at random, and the gradient that they give.

The network has ReLU hidden nodes, and one more output than the game: its guess at what is to come.
Each other output is the log-odds of pressing that button.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..games import Game, contract
from ..games.chance import derive_seed, scramble, uniform
from ..games.compiling import entry, inlined, kernel
from ..games.contract import WIN, Engine, Header
from ..games.memory import (
    Address,
    Array,
    Float32,
    Float64,
    Int64,
    Pinned,
    Struct,
    Table,
    UInt64,
    address,
    array_at,
    at,
    copy_bytes,
    f32,
    rows,
    u64,
)
from .controllers import Controllers, sense
from .dense import Shape, add_rows, add_scaled, nonzero
from .episodes import Ending, EpisodeSettings, Terms, conclude, has_lost_patience, pin_terms

_TAPE = 256  # Decisions. A longer episode is learnt from in parts.
_FORESIGHT = 0.9  # GAE's lambda: how far it trusts what happened over what it had guessed.
_CRITIC = 0.3  # The weight of the guess's error.


class Lesson(Struct):
    random: UInt64
    think: Int64
    controller: Int64
    reads: Int64
    hidden: Int64
    layers: Int64
    buttons: Int64
    discount: Float64
    penalty: Float64
    curiosity: Float64
    pace: Float64  # The most progress that one decision usually makes.
    backward: Table[Float32]  # Each later layer's weights, transposed, from the last.
    # A row for each decision: the network's values, what was pressed, and then the reward.
    tape: Table[Float32]
    row: Int64
    wishes: Table[Float32]  # The slope of the gain by each output, and then by each hidden node.
    spare: Table[Float32]


@dataclass(frozen=True)
class Pupil:
    """It plays as one player does. Each of its endings sums up `episodes`, and has a gradient."""

    network: Controllers
    shape: Shape
    episodes: int
    aims: dict[str, float]
    """The `discount`, `penalty` and `curiosity` of a `Lesson`."""

    def __len__(self) -> int:
        return 1

    def span(self, first: int, end: int) -> Pupil:
        return self

    @cached_property
    def _backward(self) -> Array:
        _, *later = self.shape.split(self.network.data.view(np.float32)[-self.shape.weights :])
        return np.concatenate([matrix[:-1].T for matrix in reversed(later)], axis=None)

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        fields = [(name, Ending.dtype[name]) for name in Ending.dtype.names or ()]
        return np.dtype([*fields, ("gradient", np.float32, self.shape.weights)], align=True)

    def play(
        self, game: Game, seeds: Array, settings: EpisodeSettings, check: Callable[[], None]
    ) -> Array:
        network, shape, buttons = self.network, self.shape, len(game.outputs)
        [values] = network.words(1)
        lesson = Pinned(
            Lesson,
            think=network.think_address(),
            controller=network.data.ctypes.data,
            reads=shape.reads,
            hidden=shape.hidden,
            layers=shape.layers,
            buttons=buttons,
            pace=game.outlook.pace * settings.repeat,
            backward=self._backward,
            tape=np.empty((_TAPE + 1, values + buttons + 1), np.float32),
            row=values + buttons + 1,
            wishes=np.empty(shape.outputs + shape.layers * shape.hidden, np.float32),
            spare=np.empty(values, np.float32),
            **self.aims,
        )
        pinned_terms = pin_terms(settings)
        results, endings = np.zeros(len(seeds), self.dtype), np.zeros(self.episodes, Ending.dtype)
        for result, seed in zip(results, seeds.tolist(), strict=True):
            check()
            terms = lesson.address, pinned_terms.address, seed, endings, result["gradient"]
            while fault := _learn(game.engine, game.allocate(), *terms):
                game.recover(fault)
            result["fitness"], result["steps"] = endings["fitness"].mean(), endings["steps"].sum()
            result["outcome"] = endings["outcome"][0]
        return results[None]


@entry
def _learn(
    engine_address: Address,
    buffer: Array,
    lesson_address: Address,
    terms_address: Address,
    seed: int,
    endings: Array,
    gradient: Array,
) -> int:
    engine, lesson, state = at(Engine, engine_address), at(Lesson, lesson_address), address(buffer)
    head, terms = at(Header, state), at(Terms, terms_address)
    lesson.random, gradient[:] = scramble(seed), 0
    for episode in range(len(endings)):
        contract.start(engine, state, derive_seed(seed, episode))
        furthest, improved_at, count = head.progress, 0, 0
        while contract.playing(state) and head.tick < terms.max_ticks:
            row = _row(lesson, count)
            sense(engine, state, lesson.think, lesson.controller, address(row))
            if count == _TAPE:
                _look_back(lesson, count, row[lesson.reads + lesson.buttons], gradient)
                copy_bytes(lesson.tape.address, address(row), 4 * lesson.row)
                row, count = _row(lesson, 0), 0
            before = head.progress
            action = contract.decide(engine, state, _try_buttons(lesson, row))
            for _ in range(terms.repeat):
                contract.step(engine, state, action)
            row[-1], count = (
                (head.progress - before) / lesson.pace * (1 - lesson.discount),
                count + 1,
            )
            if head.progress > furthest:
                furthest, improved_at = head.progress, head.tick
            elif has_lost_patience(terms, head.tick, improved_at):
                break
        if head.fault:
            break
        _look_back(lesson, count, 1.0 if head.outcome == WIN else -lesson.penalty, gradient)
        conclude(endings[episode], head, terms)
    return head.fault


@inlined
def _row(lesson: Lesson, number: int) -> Array:
    return array_at(np.float32, lesson.tape.address + 4 * number * lesson.row, lesson.row)


@inlined
def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@inlined
def _try_buttons(lesson: Lesson, row: Array) -> Address:
    """Press each at its own odds. Of those pressed, the likeliest has the highest output."""
    outputs = row[lesson.row - lesson.buttons - 1 :]
    for button in range(lesson.buttons):
        chance = _chance(row[lesson.reads + button])
        outputs[button] = chance if uniform(lesson) < chance else chance - 1
    return address(outputs)


@kernel
def _look_back(lesson: Lesson, count: int, future: float, gradient: Array) -> None:
    """Favour what was pressed where things went better than the network had guessed."""
    buttons, wishes, advantage = lesson.buttons, rows(lesson.wishes), 0.0
    for number in range(count - 1, -1, -1):
        row = _row(lesson, number)
        guess = row[lesson.reads + buttons]
        advantage = row[-1] + lesson.discount * (future + _FORESIGHT * advantage) - guess
        future, wishes[buttons] = guess, _CRITIC * advantage
        for button in range(buttons):
            tried = row[lesson.row - buttons - 1 + button]
            chance = tried if tried > 0 else tried + 1
            doubt = -chance * (1 - chance) * row[lesson.reads + button]  # The slope of entropy.
            wishes[button] = advantage * ((tried > 0) - chance) + lesson.curiosity * doubt
        _propagate(lesson, row, gradient)


@inlined
def _propagate(lesson: Lesson, row: Array, gradient: Array) -> None:
    """Pass the outputs' wishes back through each layer, and add up what they ask of its weights."""
    hidden, outputs, end = lesson.hidden, lesson.buttons + 1, len(gradient)
    every = array_at(np.float32, lesson.wishes.address, lesson.wishes.length)
    wishes, backward, spare = every[:outputs], lesson.backward.address, lesson.spare.address
    for layer in range(lesson.layers):  # From the last hidden one.
        sources = row[lesson.reads + outputs + (lesson.layers - 1 - layer) * hidden :][:hidden]
        end = _add_products(gradient, end, sources, wishes, spare)
        earlier = every[outputs + layer * hidden :][:hidden]
        earlier[:] = 0
        backward = add_rows(earlier, wishes, backward, spare)
        for node in range(u64(hidden)):
            earlier[node] = earlier[node] if sources[node] else f32(0)
        wishes = earlier
    _add_products(gradient, end, row[: lesson.reads], wishes, spare)


@kernel
def _add_products(gradient: Array, end: int, sources: Array, wishes: Array, spare: Address) -> int:
    """Add to the layer whose weights lie before `end`. Returns where they start."""
    width = len(wishes)
    start = end - (len(sources) + 1) * width
    for source in nonzero(sources, spare):
        add_scaled(gradient[start + source * width :], sources[source], wishes)
    add_scaled(gradient[end - width :], f32(1), wishes)  # The biases.
    return start
