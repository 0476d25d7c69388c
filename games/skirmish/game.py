"""Skirmish behind the game contract."""

from pathlib import Path
from typing import NamedTuple, override

import numpy as np
from pydantic import Field

from ..game import Game, GameSpec, Inputs, Kernels, Level, Sprite
from ..glance import Outlook
from ..memory import Array, Pinned, padded
from ..settings import Settings
from ..state import State
from . import counting, legality, senses, turns
from .board import parse
from .layout import (
    CARDS,
    CRYSTAL,
    FEATURES,
    GATE,
    KINDS,
    NO_WAY,
    NOTHING,
    PASS,
    PIECES_AT,
    PILES_AT,
    RAM,
    SIDES,
    Piece,
    Pile,
    Rules,
    World,
)

KERNELS = Kernels(
    turns.start,
    turns.step,
    legality.legal,
    senses.observe,
    senses.decide,
    features=counting.features,
)


class Order(NamedTuple):
    """An action other than a pass. It plays `card`, or else the unit on `source` acts."""

    card: int | None
    source: int | None
    target: int


class Position(NamedTuple):
    """A copy of all that the players can see."""

    pieces: Array  # A `Piece` record for each square.
    piles: Array  # `Pile` records [side, kind].
    turn: int  # Each side's turns count from 1.


class Skirmish(Game):
    """Two sides, five actions a turn: destroy the enemy's crystals."""

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        actions: int = Field(default=5, ge=1, le=25)
        """The actions in a turn. Blue's first turn has half as many, rounded up."""
        turns: int = Field(default=30, ge=1, le=1000)
        """Each side's turns. After the last, the side with more crystal health wins."""

    sides = SIDES
    features = {name: counting.MEANINGS[name] for name in FEATURES}
    ticks_per_second = 1.25

    def __init__(self, spec: GameSpec, level: Level) -> None:
        super().__init__(spec, level)
        self.options = options = self.Options.parse(spec.settings, "game.")
        self.board = board = parse(level)
        squares = [board.name(square) for square in range(len(board.ground))]
        cards = [kind.name for kind in KINDS[RAM:CARDS]]
        sources = [*squares, *cards]
        self.actions = ("pass", *(f"{source}>{to}" for source in sources for to in squares))
        self.outputs = (*(f"from {each}" for each in sources), *(f"to {each}" for each in squares))
        extras = (*(f"{card} cards" for card in cards), "actions left")
        self.inputs = Inputs(senses.LAYERS, board.height, board.width, None, extras)
        self.outlook = Outlook(turn=options.actions)

        size = padded(PIECES_AT + board.pieces.nbytes)
        rules = Pinned(
            Rules,
            ground=board.ground,
            pieces=board.pieces,
            neighbours=board.neighbours,
            steps=board.steps,
            distances=board.distances,
            by_distance=board.distances.argsort(stable=True),
            within=(board.distances[..., None] <= np.arange(4)).sum(axis=1),
            crystals=np.flatnonzero(board.pieces["kind"] == CRYSTAL),
            gates=np.flatnonzero(board.ground >= GATE),
            squares=len(squares),
            state_size=size,
            longest_walk=board.steps[board.steps < NO_WAY].max(),
            actions=options.actions,
            turns=2 * options.turns,
        )
        self.connect(KERNELS.addresses(), rules, size)

    @classmethod
    @override
    def named_levels(cls, spec: GameSpec) -> dict[str, Path]:
        files = sorted(Path(__file__).with_name("maps").glob("*.txt"))
        return {file.stem.partition("-")[2]: file for file in files}

    @override
    def sprites(self, state: State) -> list[Sprite]:
        """Such as ('blue_ram', column, row), or 'fallen_blue_ram'."""
        return [
            Sprite(
                f"{'' if health else 'fallen_'}{SIDES[side]}_{KINDS[kind].name}",
                *reversed(divmod(square, self.board.width)),
            )
            for square, (kind, side, health, _) in enumerate(self.position(state).pieces.tolist())
            if kind != NOTHING
        ]

    def position(self, state: State) -> Position:
        buffer = state.buffer.copy()
        pieces = np.frombuffer(buffer, Piece.dtype, len(self.board.ground), PIECES_AT)
        piles = np.frombuffer(buffer, Pile.dtype, 2 * CARDS, PILES_AT).reshape(2, CARDS)
        return Position(pieces, piles, min(World.view(buffer).turn // 2 + 1, self.options.turns))

    def order(self, action: int) -> Order | None:
        """The parts of an action. A pass has none."""
        if action == PASS:
            return None
        squares = len(self.board.ground)
        source, target = divmod(action - 1, squares)
        if source < squares:
            return Order(None, source, target)
        return Order(RAM + source - squares, None, target)
