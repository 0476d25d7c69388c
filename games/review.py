"""What can be said of a level beyond playing it: its measures, and why it cannot be won."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from . import contract
from .compiling import entry
from .contract import Engine, Header
from .game import Game, Level
from .memory import Address, Array, Struct, address, at, copy_bytes

# The kinds of game that know more than `Review` does.
REVIEWS = {"platformer": "platformer.review:PlatformReview", "vgdl": "vgdl.review:GridReview"}


class Measure(NamedTuple):
    """What a number means, and the range that it usually has in levels like this one."""

    meaning: str
    low: float
    high: float


class Review:
    """It suits any game, and so knows little. A subclass adds what its own game's rules tell."""

    layout: type[Struct] = Header
    """The part of each state that `deeds` reads."""
    is_still: bool = False
    """Whether a thorough glance tells apart all states that have different futures, but for the
    time left. A search that runs out of new states then shows that the level cannot be won."""
    detours: int = 0
    """A bit for each action that the shortest route is first sought without."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def scales(self) -> dict[str, Measure]:
        """Every measure of `shape`, `deeds` and `reflexes`."""
        return {"ticks": Measure("How long the winning run takes.", 0, 1000)}

    def shape(self) -> dict[str, float]:
        """The measures of the level itself."""
        return {}

    def deeds(self, states: Array) -> dict[str, float]:
        """The measures of a winning run, from its `trace`."""
        return {"ticks": len(states) - 1}

    def obstacle(self) -> str | None:
        """Why no play can win, if that is certain."""
        return None

    def calmed(self) -> Level | None:
        """The level without its enemies, if a shortest route can be sought there."""
        return None

    def reflexes(self) -> dict[str, float]:
        """The measures of how players fare who never look at the level."""
        return {}

    def trace(self, actions: Sequence[int] | Array, seed: int) -> Array:
        """The `layout` of the first state, and of the state after each action."""
        game, plan = self.game, np.array(actions, np.int32)
        states = np.zeros((len(plan) + 1, self.layout.size), np.uint8)
        while fault := _trace(game.engine, game.allocate(), seed, plan, states):
            game.recover(fault)
        return states.view(self.layout.dtype)[:, 0]


def headers(states: Array) -> Array:
    """The `Header` records of a trace."""
    return states if states.dtype == Header.dtype else states["head"]


def review(game: Game) -> Review:
    known = REVIEWS.get(game.spec.kind)
    return resolve_name(f"{__package__}.{known}")(game) if known else Review(game)


@entry
def _trace(engine_address: Address, scratch: Array, seed: int, plan: Array, out: Array) -> int:
    engine, state = at(Engine, engine_address), address(scratch)
    contract.start(engine, state, seed)
    for tick in range(len(out)):
        if tick:
            contract.step(engine, state, plan[tick - 1])
        copy_bytes(address(out[tick]), state, out.shape[1])
    return at(Header, state).fault
