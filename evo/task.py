"""What a population is asked to play."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import games
from ..games import Game, GameSpec, InputError, Inputs, Level
from ..games.memory import Array
from ..genomes.controllers import Controllers
from ..genomes.episodes import Ending, EpisodeSettings, play
from ..genomes.network import Network
from ..genomes.wiring import pack
from .interrupts import keeping_ctrl_c

# Each use of a run's seed has its own stream, so that none can foresee another's episodes.
TRAINING, RETESTING, EVALUATION = range(1, 4)


@dataclass(frozen=True)
class Task:
    """A game, its levels and the terms of an episode. It can be sent to another process."""

    spec: GameSpec
    levels: tuple[Level, ...]
    episode: EpisodeSettings

    @cached_property
    def games(self) -> list[Game]:
        """One for each level."""
        first, *others = built = [games.build(self.spec, level) for level in self.levels]
        for game in others:
            if game.inputs != first.inputs:
                raise InputError(
                    f"{game.level.name}: a controller would see other inputs here than on "
                    f"{first.level.name}. Use levels of one size, or a view of a fixed size."
                )
        return built

    @property
    def inputs(self) -> Inputs:
        return self.games[0].inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.games[0].outputs

    @property
    def stochastic(self) -> bool:
        return any(game.stochastic for game in self.games)

    def fits(self, network: Network) -> bool:
        return (network.inputs, network.outputs) == (len(self.inputs), len(self.outputs))

    def seeds(self, episodes: int, seed: int, stream: int, generation: int = 0) -> Array:
        """Episode seeds [level, episode]. Asking for more episodes keeps the earlier ones."""
        words = np.random.SeedSequence(seed, spawn_key=(stream, generation))
        drawn = words.generate_state(episodes * len(self.levels)) >> 1
        return np.array(drawn.reshape(episodes, -1).T, np.int64, order="C")

    def play(
        self, controllers: Controllers, seeds: Array, check: Callable[[], None] = lambda: None
    ) -> Array:
        """`Ending` records [controller, level, episode], for `seeds` [level, episode]."""
        endings = np.empty((len(controllers), *seeds.shape), Ending.dtype)
        with keeping_ctrl_c(self.games[0], check) as check:
            for level, game in enumerate(self.games):
                endings[:, level] = play(game, controllers, seeds[level], self.episode, check)
        return endings

    def warm_up(self) -> None:
        """Build the games and load the kernels, by playing one tick."""
        idle = Network(inputs=len(self.inputs), outputs=len(self.outputs), nodes=[], links=[])
        play(self.games[0], pack([idle]), np.zeros(1, np.int64), EpisodeSettings(max_ticks=1))

    def __reduce__(self) -> tuple[Any, ...]:
        return Task, (self.spec, self.levels, self.episode)  # Built games hold addresses.
