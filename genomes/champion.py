"""The best controller of a run, with all that is needed to play it again."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..games import GameSpec, Inputs, Level, display
from ..games.settings import Record
from .episodes import EpisodeSettings
from .genome import Genome, fits, is_controller
from .network import MAX_INPUTS, Network
from .program import Program
from .strategy import Strategy

MAX_CHARACTERS = Record.most_characters
SHIPPED = Path(__file__).with_name("champions")


class Champion(Record):
    """A genome, what it was trained on, and what it earned there."""

    layout = {"indent": 1, "exclude_none": True}

    format: Literal[1] = 1
    algorithm: str
    generation: int
    """The generation that it comes from, counted from 1."""
    fitness: float
    """Its mean fitness on `levels` and `seeds`, with no bonus from the search."""
    solved: bool
    """Whether it won all those episodes."""
    game: GameSpec
    episode: EpisodeSettings
    seeds: list[list[Annotated[int, Field(ge=0, lt=2**63)]]]
    """The episodes' seeds, for each level."""
    inputs: Inputs
    outputs: tuple[str, ...]
    network: Network | None = None
    program: Program | None = None
    strategy: Strategy | None = None
    levels: list[Level] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        counts = {len(row) for row in self.seeds}
        if len(self.seeds) != len(self.levels) or len(counts) > 1 or 0 in counts:
            raise ValueError("each level must have the same number of seeds, and at least one")
        if [self.network, self.program, self.strategy].count(None) != 2:
            raise ValueError("it must have one of the keys network, program and strategy")
        inputs = self.inputs
        row, column = inputs.centre or (0, 0)
        centred = not inputs.centre or (0 <= row < inputs.rows and 0 <= column < inputs.columns)
        if not (0 <= inputs.rows <= MAX_INPUTS and 0 <= inputs.columns <= MAX_INPUTS and centred):
            raise ValueError("the grid of inputs has an impossible shape")
        if not fits(self.genome, inputs.cells + len(inputs.extras), len(self.outputs)):
            raise ValueError("it does not fit the named inputs and outputs")
        if not (is_controller(self.genome) or self.episode.agent):
            raise ValueError("it names no `episode.agent`, and cannot play by itself")
        return self

    @property
    def genome(self) -> Genome:
        genome = self.network or self.program or self.strategy
        assert genome is not None
        return genome

    def _repr_html_(self) -> str:
        names = [level.name for level in self.levels]
        facts = {
            "algorithm": self.algorithm,
            "generation": f"{self.generation:,}",
            "game": self.game.name,
            "levels": ", ".join(names) if len(names) <= 5 else f"{len(names):,}",
            "fitness": f"{self.fitness:,.6g}",
            "solved": "yes" if self.solved else "no",
        }
        return display.table([facts]) + display.picture(self)

    @model_validator(mode="before")
    @classmethod
    def _refuse_a_proof(cls, values: Any) -> Any:
        if isinstance(values, dict) and "proves" in values:
            raise ValueError("it is a level's proof. Try `watch`, `play`, `adjust` or `report`")
        return values


def shipped_champions() -> dict[str, Path]:
    """The champions that come with Evoplay, by name."""
    return {file.stem: file for file in sorted(SHIPPED.glob("*.json"))}
