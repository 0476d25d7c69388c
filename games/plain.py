"""A user's game that is a plain Python class. The guide to your own games describes one."""

import copy
import inspect
import random
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, ClassVar, Self, override

import numpy as np

from .contract import Header
from .errors import InputError, suggest
from .game import GameSpec, Inputs, Level, Sprite
from .interpreted import InterpretedGame
from .memory import Array
from .state import OUTCOMES, State


class HeaderRandom(random.Random):
    """Draws from a state's header, so that copying and reseeding a state cover its chance too."""

    word = 0

    @contextmanager
    def drawing_for(self, head: Header) -> Generator[Self]:
        self.word, self.gauss_next = head.random, None
        yield self
        head.random = self.word
        self.word ^= 2**64 - 1  # Draws outside a step must not foretell the next step's.

    @override
    def random(self) -> float:
        return self.getrandbits(53) / (1 << 53)

    @override
    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for _ in range(0, k, 32):  # Knuth's 64-bit congruential generator: its top half is good.
            self.word = (self.word * 6364136223846793005 + 1442695040888963407) % 2**64
            bits = bits << 32 | self.word >> 32
        return bits >> (-k % 32)

    def __deepcopy__(self, memo: object) -> HeaderRandom:
        return self  # A world may keep it. It always draws for the state that is being played.


def _outcome(world: Any) -> Any:
    return getattr(world, "outcome", None) or "none"


class PlainGame(InterpretedGame):
    """Plays instances of `rules`, the user's class. Each instance is one state."""

    rules: Any
    # A game that never ends by itself would otherwise take many minutes for one generation.
    episode_defaults: ClassVar[Mapping[str, Any]] = {"max_ticks": 2000}

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        try:
            inspect.signature(self.rules).bind("level", "random")
        except TypeError:
            raise self._needs("`__init__(self, level, random)`") from None
        for method in ("step", "observe"):
            if not callable(getattr(self.rules, method, None)):
                raise self._needs(f"the method `{method}`")
        self._random = HeaderRandom()
        first = self.start()
        world = self.worlds[first.address]
        actions = getattr(world, "actions", ())
        if isinstance(actions, str) or not isinstance(actions, Collection) or not len(actions):
            raise self._needs("`actions`, a list of names")
        self.actions = self.outputs = tuple(map(str, actions))
        self.stochastic = bool(getattr(world, "stochastic", True))
        count = len(self._numbers(world))
        names = getattr(world, "inputs", None) or [f"input {number}" for number in range(count)]
        self.inputs = names if isinstance(names, Inputs) else Inputs(extras=tuple(map(str, names)))
        self.look(world)
        try:
            self.duplicate(world)
        except TypeError:  # It holds something like a generator or an open file.
            self.copyable = False

    def _needs(self, what: str) -> InputError:
        return InputError(f"{self.spec.name}: the class needs {what}.")

    @override
    def begin(self, head: Header, seed: int) -> Any:
        with self._random.drawing_for(head) as chance:
            world = self.rules(self.level.text, chance)
        self._report(world, head)
        return world

    @override
    def advance(self, world: Any, head: Header, action: int) -> None:
        with self._random.drawing_for(head):
            world.step(action)
        self._report(world, head)

    def _report(self, world: Any, head: Header) -> None:
        self.set_score(head, getattr(world, "score", None))
        outcome = _outcome(world)
        if outcome not in OUTCOMES:
            hint = suggest(str(outcome), OUTCOMES)
            raise InputError(f"{self.spec.name}: {outcome!r} is no outcome. {hint}")
        head.outcome = OUTCOMES.index(outcome)
        head.x, head.y = getattr(world, "position", (0, 0))

    def _numbers(self, world: Any) -> Array:
        seen = world.observe()
        with suppress(ValueError):  # Rows of different lengths.
            if (values := np.ravel(seen)).size and values.dtype.kind in "biuf":
                return values
        raise InputError(f"{self.spec.name}: `observe` must give numbers, not {seen!r:.60}.")

    @override
    def look(self, world: Any) -> Array:
        values = self._numbers(world)
        if len(values) != len(self.inputs):
            raise InputError(
                f"{self.spec.name}: `observe` gave {len(values)} numbers, "
                f"and the game has {len(self.inputs)} inputs."
            )
        return values

    @override
    def choices(self, world: Any) -> Sequence[int]:
        if not hasattr(world, "legal_actions"):
            return super().choices(world)
        actions = list(world.legal_actions())
        valid = set(actions) & set(range(len(self.actions)))
        if len(valid) != len(actions) or (not actions and _outcome(world) == "none"):
            raise InputError(
                f"{self.spec.name}: `legal_actions` gave {actions}. "
                "It must give one or more different indices into `actions`."
            )
        return actions

    @override
    def duplicate(self, world: Any) -> Any:
        return copy.deepcopy(world)

    @override
    def sprites(self, state: State) -> list[Sprite]:
        world = self.worlds[state.address]
        return [Sprite(*each) for each in world.sprites()] if hasattr(world, "sprites") else []
