"""A game on one level, as Python sees it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from . import contract, display
from .compiling import address_of
from .contract import Engine, Header
from .errors import InputError
from .glance import Feature, Outlook
from .memory import Address, Array, Pinned, padded
from .settings import Settings
from .state import State

MAX_STATE_BYTES = 1 << 28


class GameSpec(Settings):
    """All that is needed to build a game in another process, or years later."""

    kind: str
    """The key of the game's class in the catalogue."""
    name: str
    """What the user calls the game."""
    source: str = ""
    """The rules, for a game that is defined by a text."""
    settings: dict[str, Any] = {}
    """The values of the class's `Options`."""

    @property
    def runs_code(self) -> bool:
        """Whether building the game imports a module that the user named."""
        return self.kind == "python" or (self.kind == "gym" and self.name.count(":") > 1)


class Level(Settings):
    """A level's text, and the name or path that it was loaded by."""

    name: str
    text: str

    def _repr_html_(self) -> str:
        return display.tiles(self.name, self.text)


class Sprite(NamedTuple):
    """Something in the game, at a position in the game's own pixels."""

    kind: str
    x: float
    y: float


@dataclass(frozen=True)
class Inputs:
    """What a controller can observe: each layer's grid row by row, and then the extras."""

    layers: tuple[str, ...] = ()
    rows: int = 0
    columns: int = 0
    centre: tuple[int, int] | None = None  # The player's (row, column), if the grid follows it.
    extras: tuple[str, ...] = ()

    @property
    def cells(self) -> int:
        """How many inputs come from the grids."""
        return len(self.layers) * self.rows * self.columns

    def __len__(self) -> int:
        return self.cells + len(self.extras)

    def cell(self, index: int) -> tuple[int, int, int]:
        """The layer, row and column of a grid input."""
        layer, rest = divmod(index, self.rows * self.columns)
        return layer, *divmod(rest, self.columns)

    def appeal(self, nearness: float) -> Array:
        """How likely each input is to matter: less by `nearness` for each cell from the player."""
        cells = np.ones((len(self.layers), self.rows, self.columns))
        if self.centre is not None:
            rows, columns = np.indices(cells.shape[1:])
            cells *= nearness ** np.hypot(rows - self.centre[0], columns - self.centre[1] - 1)
        return np.concatenate([cells.ravel(), np.ones(len(self.extras))])

    def name(self, index: int) -> str:
        """Describe an input, such as 'tiles: 2 right, 1 down'."""
        if index >= self.cells:
            return self.extras[index - self.cells]
        layer, row, column = self.cell(index)
        if self.centre is None:
            return f"{self.layers[layer]}: column {column}, row {row}"
        offsets = ((column - self.centre[1], "left", "right"), (row - self.centre[0], "up", "down"))
        words = [f"{abs(by)} {less if by < 0 else more}" for by, less, more in offsets if by]
        return f"{self.layers[layer]}: {', '.join(words) or 'here'}"


class Kernels(NamedTuple):
    """A game's functions. The `contract` module says what each does."""

    start: Callable[[Address, Address, int], int]
    step: Callable[[Address, Address, int], int]
    legal: Callable[[Address, Address, Address], int]
    observe: Callable[[Address, Address, Address, int, Address], int]
    decide: Callable[[Address, Address, Address], int]
    moves: Callable[[Address, Address, Address], int] | None = None
    glance: Callable[[Address, Address, Address], int] | None = None
    features: Callable[[Address, Address, Address], int] | None = None

    def addresses(self) -> dict[str, Address]:
        """Compile the functions, or load them from the cache."""
        wide = {"observe": contract.FIVE_ARGUMENTS}
        return {
            name: address_of(function, wide.get(name, contract.THREE_ARGUMENTS))
            for name, function in self._asdict().items()
            if function
        }


class Game(ABC):
    """One level of one game. A subclass builds the rules and names its kernels.

    Its constructor calls this one, sets the attributes below, and ends with `connect`.
    """

    class Options(Settings):
        """The `[game]` section of an experiment."""

    episode_defaults: ClassVar[Mapping[str, Any]] = {}
    """The values of the `[episode]` section that suit this game."""

    controller_keys: ClassVar[Collection[str]] = ()
    """The keys of `Options` that change only what a controller sees and does, and not the game."""

    sides: ClassVar[tuple[str, ...]] = ()
    """The names of the two players. A game of one player has none."""

    features: ClassVar[Mapping[str, Feature]] = {}
    """What the kernel `features` writes, in order. Planners value a state by their weighted sum."""

    actions: tuple[str, ...]
    """The names of the actions. `State.step` takes an index into them."""
    inputs: Inputs
    outputs: tuple[str, ...]
    """The names of a controller's outputs."""
    stochastic: bool = True
    """Whether the seed can change what happens."""
    copyable: bool = True
    outlook: Outlook = Outlook()
    ticks_per_second: float = 10
    """The pace at which people watch and play."""

    def __init__(self, spec: GameSpec, level: Level) -> None:
        self.spec = spec
        self.level = level

    def connect(self, functions: Mapping[str, Address], rules: Pinned | None, size: int) -> None:
        """Join the rules to the functions. `size` is the bytes that a new state needs at least."""
        self._rules = rules
        functions = {"moves": functions["legal"], **functions}
        self._engine = Pinned(Engine, rules=rules.address if rules else 0, **functions)
        self.engine: Address = self._engine.address
        self.capacity = self.first_capacity = size

    @classmethod
    def named_levels(cls, spec: GameSpec) -> dict[str, Path]:
        """The levels that come with the game, by the names that `--level` takes."""
        return {}

    @classmethod
    def default_levels(cls, spec: GameSpec) -> list[str]:
        """Which of the named levels are played when the user gives none."""
        return list(cls.named_levels(spec))[:1]

    @classmethod
    def generate(cls, spec: GameSpec, seed: int, difficulty: float) -> str:
        """The text of a new level, for a `difficulty` from 0 to 1."""
        raise InputError(f"{spec.name} has no generator of levels. Name some with --level.")

    @classmethod
    def vary(cls, spec: GameSpec, level: Level, seed: int, share: float) -> str:
        """The text of a level like `level`, with about this share of it changed."""
        raise InputError(f"{spec.name} cannot vary its levels. Set training.vary=0.")

    @abstractmethod
    def sprites(self, state: State) -> list[Sprite]:
        """What `State.sprites` returns."""

    def start(self, seed: int = 0) -> State:
        """Begin an episode."""
        return State.begin(self, seed)

    def allocate(self, count: int = 1, capacity: int = 0) -> Array:
        """Buffers for `count` states, one a row, each marked with its capacity."""
        buffers = np.zeros((count, padded(capacity or self.capacity)), np.uint8)
        buffers[:, : Header.size].view(Header.dtype)["capacity"] = buffers.shape[1]
        return buffers

    def recover(self, fault: int) -> None:
        """Deal with a kernel's fault, so that the caller can allocate anew and play again."""
        if fault in (contract.FAILED, contract.CROWDED):
            raise self.failure()
        if fault == contract.ILLEGAL:
            raise InputError(f"{self.spec.name}: the game refused an action that it had listed.")
        if fault == contract.NOT_A_NUMBER:
            raise InputError(f"{self.spec.name}: the score must always be a finite number.")
        if self.capacity >= MAX_STATE_BYTES:
            raise self.outgrown()
        self.capacity *= 2

    def outgrown(self) -> InputError:
        limit = f"{MAX_STATE_BYTES >> 20} MiB"
        return InputError(f"{self.spec.name}: a state has outgrown the limit of {limit}.")

    def failure(self) -> BaseException:
        """The error to raise after one of the game's kernels has set `FAILED` or `CROWDED`."""
        return RuntimeError(f"{self.spec.name}: a kernel of the game reported a failure.")

    def __repr__(self) -> str:
        return f"<Game {self.spec.name} on {self.level.name}>"

    def _repr_html_(self) -> str:
        return display.picture(self) or display.tiles(self.level.name, self.level.text)
