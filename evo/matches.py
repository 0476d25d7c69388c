"""Whole episodes of agents: planners, or evolved networks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .. import games
from ..games import OUTCOMES, Game, GameSpec, InputError, Level, Moment, Outcome
from ..games.settings import Settings
from ..genomes.episodes import EpisodeSettings, play
from ..genomes.network import Network
from ..genomes.wiring import pack
from .planners import Budget, Planner, planner_class


class Agent(Settings):
    """All that is needed to make an agent in another process."""

    label: str
    """What the user called it."""
    planner: str = ""
    """A planner's name or `file.py:name`. With none, the agent is `network` itself."""
    options: dict[str, Any] = {}
    budget: Budget = Budget()
    network: Network | None = None
    """A champion's network, or the one that a planner's rollouts follow."""
    episode: EpisodeSettings = EpisodeSettings()
    """A planner heeds only `max_ticks`."""

    def require_fit(self, game: Game) -> None:
        """Raise `InputError` unless it can play `game`."""
        try:
            if self.planner:
                planner_class(self.planner).require_fit(game)
        except InputError as error:
            raise InputError(f"{self.label} cannot play {error}") from None
        network, shape = self.network, (len(game.inputs), len(game.outputs))
        if network and (network.inputs, network.outputs) != shape:
            raise InputError(
                f"{self.label}: its network has {network.inputs} inputs and {network.outputs} "
                f"outputs, but {game.spec.name} has {shape[0]} and {shape[1]} with these settings."
            )

    def new_planner(self, game: Game, seed: int) -> Planner:
        kind = planner_class(self.planner)
        return kind(game, kind.Options.parse(self.options), self.budget, seed, self.network)


def perform(agent: Agent, game: Game, seed: int, trails: bool = False) -> Iterator[Moment]:
    """A planner's episode, one tick at a time, and if asked with what it is considering."""
    planner, state, action = agent.new_planner(game, seed), game.start(seed), None
    while state.outcome == Outcome.NONE and state.tick < agent.episode.max_ticks:
        chosen = planner.act(state)
        yield Moment(state, action, trails=planner.trails() if trails else ())
        state.step(action := chosen)
    yield Moment(state, action)


class Match(NamedTuple):
    """One episode, by its places in a `Programme`."""

    agent: int
    venue: int
    seed: int


class Ending(NamedTuple):
    outcome: Outcome
    score: float
    ticks: int


@dataclass(frozen=True)
class Programme:
    """Some agents, and the levels of games that they may meet on. `scheduler` can run it."""

    agents: list[Agent]
    venues: list[tuple[GameSpec, Level]]
    _built: dict[int, Game] = field(default_factory=dict[int, Game], init=False)

    def game(self, venue: int) -> Game:
        if venue not in self._built:
            self._built.clear()  # Matches come level by level, and a large level takes much memory.
            self._built[venue] = games.build(*self.venues[venue])
        return self._built[venue]

    def check(self) -> None:
        """Raise `InputError` unless every agent can play everywhere."""
        for venue in range(len(self.venues)):
            for agent in self.agents:
                agent.require_fit(self.game(venue))

    def warm_up(self) -> None:
        for agent in self.agents:
            if agent.planner:
                agent.new_planner(self.game(0), 0).rehearse(self.game(0).start())

    def do(self, job: Match, check: Callable[[], None] = lambda: None) -> Ending:
        agent, game = self.agents[job.agent], self.game(job.venue)
        if not agent.planner and agent.network:
            [[end]] = play(game, pack([agent.network]), np.array([job.seed]), agent.episode, check)
            return Ending(OUTCOMES[end["outcome"]], float(end["score"]), int(end["steps"]))
        moments = perform(agent, game, job.seed)
        state = next(moments).state
        for _ in moments:
            check()
        return Ending(state.outcome, state.score, state.tick)

    def __reduce__(self) -> tuple[Any, ...]:
        return Programme, (self.agents, self.venues)  # Built games hold addresses.
