"""The interface of an evolutionary algorithm, and the registry of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from ..games.errors import InputError, suggest
from ..games.memory import Array
from ..games.settings import Settings
from ..genomes import Network
from ..genomes.lessons import Pupil
from .task import Contenders, Players, Task

# Each algorithm's name, and its class. Ours are imported only when they are used.
ALGORITHMS: dict[str, str | type[Runnable]] = {
    "neat": "neat:Neat",
    "neat-python": "neat.original:OriginalNeat",
    "cma": "weights:CmaWeights",
    "ga": "weights:GaWeights",
    "es": "weights:EsWeights",
    "gp": "gp:GeneticProgramming",
    "a2c": "actor_critic:ActorCritic",
    "tune": "tuning:Tune",
    "coevolve": "coevolution:Coevolve",
    "levels": "levels.search:LevelSearch",
}


class Runnable:
    """What an experiment needs to know of anything in `ALGORITHMS`."""

    Options: ClassVar[type[Settings]]
    """The `[algorithm]` section of an experiment."""
    defaults: ClassVar[Mapping[str, Any]] = {}
    """Keys of other sections, dotted, for which it has defaults of its own."""
    evolves: ClassVar[type[Settings]] = Network
    """The kind of its genomes."""
    crowns_the_latest: ClassVar[bool] = False
    """Whether its latest finalist is the champion, whatever it scores."""


class Algorithm(Runnable, ABC):
    """Proposes players and learns from their episodes. The caller plays them.

    All its randomness comes from `seed`. `start` is a genome to begin from.
    """

    explores: ClassVar[bool] = False
    """Whether its players act at random, so that only `finalists` show what it has learnt."""
    keeps_front: bool = False
    """Whether the run keeps the fittest genome of each size."""
    finished: bool = False
    """Whether a rule of its own ends the run."""

    @abstractmethod
    def __init__(self, options: Any, task: Task, seed: int, start: Any) -> None: ...

    @abstractmethod
    def ask(self) -> Players:
        """This generation. It stays the same until `tell`."""

    @abstractmethod
    def tell(self, endings: Array) -> dict[str, float]:
        """Learn from `Ending` records [player, level, episode]. Returns figures to log."""

    def finalists(self, players: Players, fitness: Array) -> Contenders:
        """If results vary, those that play again for the title. It is asked after `tell`."""
        assert not isinstance(players, Pupil)
        return players.take(np.argsort(-fitness, kind="stable")[:2].tolist())

    def measure(self, play: Callable[[Players], Array]) -> dict[str, float]:
        """Further figures to log after a retest. `play` gives endings on the retest's seeds."""
        return {}

    @abstractmethod
    def save(self) -> dict[str, Array]:
        """The state between two generations, in arrays that later generations leave alone."""

    @abstractmethod
    def restore(self, saved: Mapping[str, Array]) -> None:
        """Go on from `save`'s result. Raises `ValueError` or `LookupError` if it is damaged."""


def algorithm_class(name: str) -> type[Runnable]:
    if name not in ALGORITHMS:
        raise InputError(f"unknown algorithm '{name}'. {suggest(name, ALGORITHMS)}")
    kind = ALGORITHMS[name]
    return resolve_name(f"{__package__}.{kind}") if isinstance(kind, str) else kind
