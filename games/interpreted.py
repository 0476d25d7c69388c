"""Games written in plain Python, behind the same function pointers as compiled ones.

A state's buffer holds only its header. The Python object that goes with it is kept in a table, by
the buffer's address, for as long as the buffer lives.
"""

import ctypes
import math
import weakref
from abc import abstractmethod
from collections.abc import Callable, Sequence
from hashlib import blake2b
from numbers import Real
from typing import Any, override

import numpy as np

from .contract import FAILED, Header
from .errors import InputError
from .game import Game, GameSpec, Level, Sprite
from .glance import Glance
from .memory import Address, Array
from .state import State

_REST_OFFSET: int = Glance.dtype.fields["rest"][1]  # pyright: ignore[reportOptionalSubscript]
_CHeader: Any = type(
    "_CHeader",
    (ctypes.Structure,),
    {
        "_fields_": [
            (name, np.ctypeslib.as_ctypes_type(Header.dtype[name]))
            for name in Header.dtype.names or ()
        ]
    },
)


class InterpretedGame(Game):
    """Subclasses write ordinary methods, and kernels call them back. `head` is a state's header."""

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        self.worlds: dict[Address, Any] = {}
        self._error: BaseException | None = None
        methods = {
            "start": (self._start, 3),
            "step": (self._step, 3),
            "legal": (self._legal, 3),
            "observe": (self._observe, 5),
            "decide": (self._decide, 3),
            "glance": (self._glance, 3),
            "copied": (self._copied, 3),
        }
        self._callbacks = {name: self._callback(*method) for name, method in methods.items()}
        functions = {
            name: ctypes.cast(callback, ctypes.c_void_p).value or 0
            for name, callback in self._callbacks.items()
        }
        self.connect(functions, None, Header.size)

    @abstractmethod
    def begin(self, head: Header, seed: int) -> Any:
        """A new episode's Python object, its *world*."""

    @abstractmethod
    def advance(self, world: Any, head: Header, action: int) -> None:
        """Play one tick, and keep the header up to date."""

    @abstractmethod
    def look(self, world: Any) -> Array:
        """All of the inputs."""

    def choices(self, world: Any) -> Sequence[int]:
        """The legal actions."""
        return range(len(self.actions))

    def choose(self, world: Any, outputs: list[float]) -> int:
        """The action that a controller's outputs stand for."""
        return max(self.choices(world), key=outputs.__getitem__)

    def duplicate(self, world: Any) -> Any:
        raise InputError(f"{self.spec.name}: the states of this game cannot be copied.")

    def release(self, world: Any) -> None:
        """Called when no state holds `world` any longer."""

    def set_score(self, head: Header, score: Any) -> None:
        if not isinstance(score, Real | np.floating) or not math.isfinite(score):
            raise InputError(
                f"{self.spec.name}: the score is {score!r} at tick {head.tick}. "
                "It must always be a finite number."
            )
        head.score = head.progress = float(score)

    @override
    def sprites(self, state: State) -> list[Sprite]:
        return []

    @override
    def allocate(self, count: int = 1, capacity: int = 0) -> Array:
        buffers = super().allocate(count, capacity)
        weakref.finalize(buffers, self._forget, [row.ctypes.data for row in buffers]).atexit = False
        return buffers

    @override
    def failure(self) -> BaseException:
        error, self._error = self._error, None
        return error or super().failure()

    def _forget(self, states: list[Address]) -> None:
        for state in states:
            if state in self.worlds:
                self.release(self.worlds.pop(state))

    def _callback(self, method: Callable[..., int | None], arguments: int) -> Any:
        """An exception cannot cross a kernel, so it is kept for the kernel's caller to raise."""

        def guarded(rules: Address, state: Address, *others: int) -> int:
            try:
                return method(state, *others) or 0
            except BaseException as error:
                self._error = self._error or error
                _CHeader.from_address(state).fault = FAILED
                return 0

        return ctypes.CFUNCTYPE(*[ctypes.c_int64] * (arguments + 1))(guarded)

    def _start(self, state: Address, seed: int) -> None:
        self._forget([state])
        self.worlds[state] = self.begin(_CHeader.from_address(state), seed)

    def _step(self, state: Address, action: int) -> None:
        self.advance(self.worlds[state], _CHeader.from_address(state), action)

    def _legal(self, state: Address, out: Address) -> int:
        actions = self.choices(self.worlds[state])
        (ctypes.c_int32 * len(actions)).from_address(out)[:] = actions
        return len(actions)

    def _observe(self, state: Address, wanted: Address, count: int, out: Address) -> None:
        values = self.look(self.worlds[state]).tolist()
        numbers = (ctypes.c_int32 * count).from_address(wanted)[:]
        (ctypes.c_float * count).from_address(out)[:] = [values[number] for number in numbers]

    def _decide(self, state: Address, outputs: Address) -> int:
        values = (ctypes.c_float * len(self.outputs)).from_address(outputs)[:]
        return self.choose(self.worlds[state], values)

    def _glance(self, state: Address, out: Address) -> None:
        """Only its inputs tell what a world holds, so states that look alike count as one."""
        digest = blake2b(self.look(self.worlds[state]).tobytes(), digest_size=8).digest()
        ctypes.memmove(out + _REST_OFFSET, digest, len(digest))

    def _copied(self, target: Address, source: Address) -> None:
        self.worlds[target] = self.duplicate(self.worlds[source])
