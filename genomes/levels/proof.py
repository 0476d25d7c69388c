"""A level with the actions that win it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from ...games import Game, GameSpec, Level, Moment, display, replay
from ...games.settings import Record

type Action = Annotated[int, Field(ge=0, lt=2**15)]
type Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Proof(Record):
    """It holds its game and its level, so it replays anywhere."""

    layout = {}  # With an indent, each action would take a line.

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

    def _repr_html_(self) -> str:
        facts = {name: f"{value:.3g}" for name, value in self.measures.items()}
        picture = display.picture(self) or self.level._repr_html_()
        return display.table([{"level": self.level.name, **facts}]) + picture
