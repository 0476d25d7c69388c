"""The map and the rules that a case base holds for."""

from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from ...games.settings import Settings
from ...games.skirmish import Skirmish, layout
from .observing import TRAITS
from .sensors import SENSORS
from .tactics import TACTICS


def _digest(*parts: Any) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:16]


class Terms(Settings):
    """What the games were played under."""

    level: str = Field(max_length=10_000)
    board: str
    settings: dict[str, int]
    rules: str

    @classmethod
    def of(cls, game: Skirmish) -> Self:
        board = game.board
        numbers = layout.KINDS, layout.HAND, layout.SLAM, layout.FLANK, layout.HEX, layout.MENDING
        numbers += layout.TONIC_MENDING, layout.BEACON_DAMAGE
        return cls(
            level=Path(game.level.name).name,
            board=_digest(board.width, board.ground.tolist(), board.pieces.tolist()),
            settings=game.options.model_dump(),
            rules=_digest(numbers, layout.FEATURES, SENSORS, [*TACTICS], [*TRAITS]),
        )

    def difference(self, other: Terms) -> str:
        """Why cases from these terms say nothing about the others, if that is so."""
        if self.board != other.board:
            return f"it is for another map, {self.level!r}, and this is {other.level!r}"
        for key, value in other.settings.items():
            if self.settings.get(key) != value:
                return f"it is for game.{key}={self.settings.get(key)}, and this game has {value}"
        return "it is for another version of the rules" * (self.rules != other.rules)
