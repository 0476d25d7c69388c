"""What a population is asked to play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import games
from ..games import Game, GameSpec, InputError, Inputs, Level
from ..games.memory import Array
from ..genomes import Genome, Network, Strategy
from ..genomes.controllers import Controllers
from ..genomes.episodes import Ending, EpisodeSettings, play
from ..genomes.genome import fits, is_controller, packed
from ..genomes.lessons import Pupil
from .interrupts import keeping_ctrl_c
from .lineups import Entrant, Lineup
from .matches import Agent, Venue, planner_named
from .syllabus import WINDOW, TrainingSettings

if TYPE_CHECKING:
    from .levels.appraisal import Candidates

type Contenders = Controllers | Lineup
"""Players that can be champions."""
type Players = Contenders | Pupil
type Job = Players | Candidates
"""What a task can be asked to play."""

# Each use of a run's seed has its own stream, so that none can foresee another's episodes.
TRAINING, RETESTING, EVALUATION, TESTING = range(1, 5)


@dataclass(frozen=True)
class Task:
    """A game, its levels and the terms of an episode. It can be sent to another process."""

    spec: GameSpec
    levels: tuple[Level, ...]
    episode: EpisodeSettings
    training: TrainingSettings = field(default_factory=TrainingSettings)

    @cached_property
    def games(self) -> list[Game]:
        """One for each level."""
        first, *others = built = [games.build(self.spec, level) for level in self.levels]
        for game in others:
            _require_same_inputs(game, first)
        return built

    def game(self, level: int | Level) -> Game:
        """The game on one of its own levels, by number, or on any other."""
        return self.games[level] if isinstance(level, int) else self._build(level)

    @cached_property
    def _build(self) -> Callable[..., Game]:
        return lru_cache(2 * WINDOW)(
            lambda level: _require_same_inputs(games.build(self.spec, level), self.games[0])
        )

    @property
    def venues(self) -> list[Venue]:
        return [Venue(self.spec, level, self.episode.max_ticks) for level in self.levels]

    @property
    def inputs(self) -> Inputs:
        return self.games[0].inputs

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.games[0].outputs

    @cached_property
    def stochastic(self) -> bool:
        """Whether the seed can change an episode."""
        return bool(self.episode.agent) or any(game.stochastic for game in self.games)

    @property
    def varies(self) -> bool:
        """Whether a genome may do otherwise in the next generation."""
        return self.stochastic or self.training.changes_levels(len(self.levels))

    def fits(self, genome: Genome) -> bool:
        return fits(genome, len(self.inputs), len(self.outputs))

    def agent(self, label: str) -> Agent:
        """A planner, on the budget of this task's episodes."""
        return planner_named(label, self.episode.calls, self.episode.ms)

    def agent_with(self, genome: Genome) -> Agent:
        """The planner that `genome` is, or is a part of."""
        if isinstance(genome, Strategy):
            return self.agent(genome.agent)
        part = "controller" if is_controller(genome) else "formula"
        return self.agent(self.episode.agent).model_copy(update={part: genome})

    def players_for(self, genomes: Sequence[Genome]) -> Contenders:
        """They play by themselves, or as parts of `episode.agent`. Only one can do the former."""
        if not self.episode.agent:
            [genome] = genomes
            assert not isinstance(genome, Strategy)
            return packed(genome)
        return Lineup([Entrant(self.agent_with(each), self._opponents(each)) for each in genomes])

    def _opponents(self, genome: Genome) -> list[Agent]:
        faces = isinstance(genome, Strategy) and genome.opponent
        return [self.agent(faces)] if faces else []

    def seeds(
        self, episodes: int, seed: int, stream: int, generation: int = 0, levels: int = 0
    ) -> Array:
        """Episode seeds [level, episode]. Asking for more episodes keeps the earlier ones."""
        words = np.random.SeedSequence(seed, spawn_key=(stream, generation))
        drawn = words.generate_state(episodes * (levels or len(self.levels))) >> 1
        return np.array(drawn.reshape(episodes, -1).T, np.int64, order="C")

    def play(
        self,
        players: Job,
        seeds: Array,
        levels: Sequence[int | Level] = (),
        check: Callable[[], None] = lambda: None,
    ) -> Array:
        """`Ending` records [player, level, episode], for `seeds` [level, episode].

        With no `levels`, it plays all its own. Players with a `dtype` give records of their own.
        """
        endings = np.empty((len(players), *seeds.shape), getattr(players, "dtype", Ending.dtype))
        with keeping_ctrl_c(self.games[0], check) as check:
            for row, game in enumerate(map(self.game, levels) if levels else self.games):
                if not isinstance(players, Controllers):
                    endings[:, row] = players.play(game, seeds[row], self.episode, check)
                else:
                    endings[:, row] = play(game, players, seeds[row], self.episode, check)
        return endings

    def warm_up(self, players: Players | None = None) -> None:
        """Build the games and load the kernels, by playing two ticks."""
        game, seeds, brief = self.games[0], np.zeros(1, np.int64), EpisodeSettings(max_ticks=2)
        if isinstance(players, Lineup | Pupil):
            players.span(0, 1).play(game, seeds, brief, lambda: None)
        elif not game.sides:
            idle = Network(inputs=len(self.inputs), outputs=len(self.outputs), nodes=[], links=[])
            play(game, players.span(0, 1) if players else packed(idle), seeds, brief)

    def __reduce__(self) -> tuple[Any, ...]:
        # Built games hold addresses.
        return Task, (self.spec, self.levels, self.episode, self.training)


def _require_same_inputs(game: Game, first: Game) -> Game:
    if game.inputs != first.inputs and not game.sides:
        raise InputError(
            f"{game.level.name}: a controller would see other inputs here than on "
            f"{first.level.name}. Use levels of one size, or a view of a fixed size."
        )
    return game
