"""A user's game that is a plain Python class. The guide to your own games describes one."""

import copy
import random
from collections.abc import Sequence
from typing import Any, override

import numpy as np

from .contract import Header
from .errors import InputError, suggest
from .game import GameSpec, Inputs, Level, Sprite
from .interpreted import InterpretedGame
from .memory import Array
from .state import OUTCOMES, State


class HeaderRandom(random.Random):
    """Draws from a state's header, so that copying and reseeding a state cover its chance too."""

    head: Header

    @override
    def random(self) -> float:
        return self.getrandbits(53) / (1 << 53)

    @override
    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for _ in range(0, k, 32):  # Knuth's 64-bit congruential generator: its top half is good.
            self.head.random = (
                self.head.random * 6364136223846793005 + 1442695040888963407
            ) % 2**64
            bits = bits << 32 | self.head.random >> 32
        return bits >> (-k % 32)

    def __deepcopy__(self, memo: object) -> HeaderRandom:
        return self  # A world may keep it. It always draws for the state that is being played.


class PlainGame(InterpretedGame):
    """Plays instances of `rules`, the user's class. Each instance is one state."""

    rules: Any

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        rules = self.rules
        for name in ("actions", "step", "observe"):
            if not getattr(rules, name, None):
                raise InputError(f"{spec.name}: the class needs `{name}`. See `evoplay validate`.")
        self._random = HeaderRandom()
        self.actions = self.outputs = tuple(map(str, rules.actions))
        self.stochastic = bool(getattr(rules, "stochastic", True))
        first = self.start()
        count = np.size(self.worlds[first.address].observe())
        names = getattr(rules, "inputs", None) or [f"input {number}" for number in range(count)]
        self.inputs = names if isinstance(names, Inputs) else Inputs(extras=tuple(map(str, names)))

    @override
    def begin(self, head: Header, seed: int) -> Any:
        world = self.rules(self.level.text, self._lend(head))
        self._report(world, head)
        return world

    @override
    def advance(self, world: Any, head: Header, action: int) -> None:
        self._lend(head)
        world.step(action)
        self._report(world, head)

    def _lend(self, head: Header) -> random.Random:
        self._random.head, self._random.gauss_next = head, None  # pyright: ignore[reportAttributeAccessIssue]
        return self._random

    def _report(self, world: Any, head: Header) -> None:
        self.set_score(head, getattr(world, "score", None))
        outcome = getattr(world, "outcome", None) or "none"
        if outcome not in OUTCOMES:
            hint = suggest(str(outcome), OUTCOMES)
            raise InputError(f"{self.spec.name}: {outcome!r} is no outcome. {hint}")
        head.outcome = OUTCOMES.index(outcome)
        head.x, head.y = getattr(world, "position", (0, 0))

    @override
    def look(self, world: Any) -> Array:
        values = np.ravel(world.observe())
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
        if len(valid) != len(actions) or not (actions or getattr(world, "outcome", None)):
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
