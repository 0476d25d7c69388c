"""A level with the actions that win it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from ...games import Game, GameSpec, InputError, Level, Moment, replay
from ...games.files import read_json, replacing
from ...games.settings import Settings

MAX_CHARACTERS = 20_000_000

type Action = Annotated[int, Field(ge=0, lt=2**15)]
type Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Proof(Settings):
    """It holds its game and its level, so it replays anywhere."""

    format: Literal[1] = 1
    proves: Literal["win"] = "win"
    """What tells its file from a champion's."""
    game: GameSpec
    level: Level
    seed: Seed
    actions: list[Action]
    """One for each tick."""
    measures: dict[str, float]

    def moments(self, game: Game) -> Iterator[Moment]:
        return replay(game, self.actions, self.seed)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read and check a proof's file. This runs none of its content."""
        values = read_json(Path(path), MAX_CHARACTERS)
        try:
            return cls.parse(values)
        except InputError as error:
            raise InputError(f"{path}: this is not a usable proof: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as temporary:
            temporary.write_text(self.model_dump_json() + "\n", encoding="utf-8")
