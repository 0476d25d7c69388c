"""A case base, and its file."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self
from zipfile import ZipFile

import numpy as np
from pydantic import Field, model_validator

from ...games import InputError
from ...games.memory import Array
from ...games.settings import Settings
from . import strategies
from .advice import Adviser
from .forest import Forest
from .observing import TRAITS, WIDTH
from .terms import Terms

SHIPPED = Path(__file__).with_name("shipped")
MOST_CLUSTERS = 20
_MOST_BYTES = 50_000_000  # Of all that is read. The observations behind the cases never are.

_Share = Annotated[float, Field(ge=0, le=1)]
_Name = Annotated[str, Field(max_length=80, pattern=r"^[\w ,:-]+$")]


class Cluster(Settings):
    name: _Name
    share: _Share
    traits: list[float] = Field(min_length=len(TRAITS), max_length=len(TRAITS))
    scores: list[_Share]
    """Of each strategy against it, when kept up for a whole game."""
    stand_in: list[float]
    """The strategy of its most typical member."""


class About(Settings):
    format: Literal["evoplay-cases"]
    version: Literal[1]
    terms: Terms
    games: int
    observations: int
    strategies: dict[_Name, list[float]] = Field(min_length=1, max_length=200)
    clusters: list[Cluster] = Field(min_length=1, max_length=MOST_CLUSTERS)
    """The commonest first."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        table = np.array([*self.strategies.values(), *(each.stand_in for each in self.clusters)])
        if (table != table.clip(strategies.LOWEST, strategies.HIGHEST)).any():
            raise ValueError("a strategy is out of range")
        if table.shape[1] != len(strategies.KEYS):
            raise ValueError("a strategy has the wrong length")
        if any(len(cluster.scores) != len(self.strategies) for cluster in self.clusters):
            raise ValueError("a cluster lacks the score of a strategy")
        return self

    def summary(self) -> str:
        return f"{self.observations:,} observations of {self.games:,} games on {self.terms.level}"


@dataclass(frozen=True)
class CaseBase:
    about: About
    adviser: Adviser

    @cached_property
    def scores(self) -> Array:
        """[cluster, strategy]."""
        return np.array([cluster.scores for cluster in self.about.clusters])

    def arrays(self) -> dict[str, Array]:
        """What `load` reads."""
        arrays = {"about": np.frombuffer(self.about.model_dump_json().encode(), np.uint8)}
        _, general, classifier, _, particular = self.adviser
        for number, forest in enumerate([classifier, general, *particular]):
            arrays |= {f"questions{number}": forest.questions, f"cases{number}": forest.cases}
        return arrays

    @staticmethod
    def load(path: Path) -> CaseBase:
        try:
            status = path.stat()
            return _load(path.absolute(), status.st_mtime_ns, status.st_size)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or 'the file is damaged'}.") from None
        except Exception as error:  # Damage makes zipfile, zlib and NumPy raise a dozen kinds.
            raise InputError(
                f"{path}: the file is damaged, or is no case base ({str(error).strip('.')})."
            ) from None


@lru_cache(8)
def _load(path: Path, *_stamp: int) -> CaseBase:
    with ZipFile(path) as archive:
        room = _MOST_BYTES

        def read(name: str) -> Array:
            nonlocal room
            if (room := room - archive.getinfo(f"{name}.npy").file_size) < 0:
                raise ValueError(f"its cases take over {_MOST_BYTES:,} bytes")
            with archive.open(f"{name}.npy") as file:
                return np.lib.format.read_array(file, allow_pickle=False)

        def forest(number: int, width: int, outcomes: int) -> Forest:
            found = Forest(read(f"questions{number}"), read(f"cases{number}"), width)
            if found.cases.shape[1] != outcomes:
                raise ValueError("its cases have the wrong shape")
            return found

        about = About.parse(json.loads(read("about").tobytes()))
        count = len(about.clusters)
        general, *particular = (forest(number, WIDTH, 1) for number in range(1, count + 2))
        classifier = forest(0, WIDTH + len(TRAITS), count)
    scripts = strategies.scripts(np.array([*about.strategies.values()]))
    stand_ins = strategies.scripts(np.array([each.stand_in for each in about.clusters]))
    return CaseBase(about, Adviser(scripts, general, classifier, stand_ins, particular))
