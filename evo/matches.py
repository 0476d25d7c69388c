"""Whole episodes of agents: planners, or evolved controllers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import games
from ..games import OUTCOMES, Game, GameSpec, InputError, Level, Moment, Outcome, State
from ..games.reasons import Reason
from ..games.settings import Settings
from ..genomes import Network, Program
from ..genomes.episodes import EpisodeSettings, play
from ..genomes.genome import packed
from .interrupts import keeping_ctrl_c
from .planners import Budget, Planner, labels, planner_class
from .planners.guidance import GuidedOptions

_POINTS = {Outcome.WIN: 1.0, Outcome.DRAW: 0.5, Outcome.LOSS: 0.0}


class Agent(Settings):
    """All that is needed to make an agent in another process."""

    label: str
    """What the user called it."""
    planner: str = ""
    """A planner's name or `file.py:name`. With none, the agent is `controller` itself."""
    options: dict[str, Any] = {}
    budget: Budget = Budget()
    controller: Network | Program | None = None
    """A champion that plays, or the one that a planner's rollouts follow."""
    formula: Program | None = None
    """What a tree search selects by."""
    episode: EpisodeSettings = EpisodeSettings()
    """A champion's own terms. The venue's `max_ticks` overrules theirs."""
    view: dict[str, Any] = {}
    """The game settings that say what the controller sees and does."""

    @classmethod
    def named(cls, label: str, calls: int | None = None, ms: float | None = None) -> Agent:
        """A planner. The keys `calls` and `ms` among its settings replace the shared budget."""
        name, written = labels.split(label)
        kind, values = planner_class(name), dict[str, Any](written)
        if weights := [key for key in written if key.startswith("weights.")]:
            values["weights"] = {key.partition(".")[2]: values.pop(key) for key in weights}
        own = {key: values.pop(key) for key in Budget.model_fields if key in values}
        try:
            budget = Budget.parse(own or {"calls": calls, "ms": ms})
            options = kind.Options.parse(values, siblings=Budget.model_fields)
        except InputError as error:
            raise InputError(f"{label}: {error}") from None
        return cls(
            label=label, planner=name, options=options.model_dump(mode="json"), budget=budget
        )

    def build(self, spec: GameSpec, level: Level) -> Game:
        """The game, as its controller is used to seeing it."""
        own = {key: value for key, value in self.view.items() if key in spec.settings}
        return games.build(spec.model_copy(update={"settings": spec.settings | own}), level)

    def require_fit(self, game: Game) -> None:
        """Raise `InputError` unless it can play `game`."""
        try:
            if self.planner:
                kind = planner_class(self.planner)
                kind.require_fit(game, kind.Options.parse(self.options))
        except InputError as error:
            raise InputError(f"{self.label} cannot play {error}") from None
        if game.sides and not self.planner:
            raise InputError(f"{self.label}: a champion cannot play a game of two. Name a planner.")
        for part, key in (self.controller, "rollout"), (self.formula, "selection"):
            if part and self.planner and not {"rollout", key} <= self.options.keys():
                raise InputError(f"{self.label} takes no evolved `{key}`. Try `mcts`.")
        own, shape = self.controller, (len(game.inputs), len(game.outputs))
        if own and (own.inputs, own.outputs) != shape:
            raise InputError(
                f"{self.label}: its champion has {own.inputs} inputs and {own.outputs} "
                f"outputs, but {game.spec.name} has {shape[0]} and {shape[1]} with these settings."
            )

    @property
    def learns(self) -> bool:
        """Whether its games must be played in order."""
        if not self.planner:
            return False
        kind = planner_class(self.planner)
        return kind.learns(kind.Options.parse(self.options))

    def require_no_memory(self, where: str) -> None:
        if self.planner == "dynamic-scripting" and self.options["memory"]:
            raise InputError(
                f"{self.label}: {where} must be repeatable, so it takes no `memory`. "
                "To start from that file and leave it as it is, write rules=FILE."
            )

    def new_planner(self, game: Game, seed: int) -> Planner:
        kind = planner_class(self.planner)
        guides = (part and packed(part) for part in (self.controller, self.formula))
        return kind(game, kind.Options.parse(self.options), self.budget, seed, *guides)


@lru_cache(64)
def planner_named(label: str, calls: int | None, ms: float | None) -> Agent:
    """A planner that needs no champion's file, as a run's own planners must."""
    name, written = labels.split(label)
    is_guided = issubclass(planner_class(name).Options, GuidedOptions)
    if written.keys() & ({"weights", "rollout", "selection"} if is_guided else {"weights"}):
        raise InputError(f"{label}: within a run, a planner cannot load a champion.")
    (agent := Agent.named(label, calls, ms)).require_no_memory("a run")
    return agent


def built_in(label: str) -> str:
    """`label`, unless it names code. It may come from a saved file."""
    if labels.runs_code(label):
        raise InputError(f"{label}: an agent that is Python code can be named only by --agent.")
    return label


class Series:
    """Episodes in a row, through which an agent that learns keeps what it has learnt."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, Planner] = {}

    def planner(self, agent: Agent, who: Hashable, game: Game, seed: int) -> Planner:
        planner = agent.new_planner(game, seed)
        if planner.learns(planner.options):
            if who in self._latest:
                planner.succeed(self._latest[who])
            self._latest[who] = planner
        return planner


def _planners(
    agents: Sequence[Agent], game: Game, seed: int, series: Series | None, order: Sequence[int]
) -> list[Planner]:
    return [
        (series or Series()).planner(agent, order[side], game, seed + (side << 63))
        for side, agent in enumerate(agents)
    ]


def perform(
    agents: Sequence[Agent],
    game: Game,
    seed: int,
    max_ticks: int,
    trails: bool = False,
    series: Series | None = None,
    order: Sequence[int] = (0, 1),
    reasons: dict[int, Reason] | None = None,
) -> Iterator[Moment]:
    """The episode of a planner for each side, tick by tick, and if asked what they consider.

    `order` says who each agent is within `series`. `reasons` is filled in by tick.
    """
    return _moments(_planners(agents, game, seed, series, order), seed, max_ticks, trails, reasons)


def _moments(
    planners: Sequence[Planner],
    seed: int,
    max_ticks: int,
    trails: bool = False,
    reasons: dict[int, Reason] | None = None,
) -> Iterator[Moment]:
    game = planners[0].game
    state, action = game.start(seed), None
    for planner in planners:
        planner.last_tick = max_ticks
    while state.outcome == Outcome.NONE and state.tick < max_ticks:
        planner = planners[state.player]
        chosen = planner.act(state)
        if reasons is not None and (reason := planner.reason()):
            reasons[state.tick] = reason
        yield Moment(state, action, trails=planner.trails() if trails else ())
        state.step(action := chosen)
    for planner in planners:
        planner.conclude(state)
    yield Moment(state, action)


def finish(
    agents: Sequence[Agent],
    game: Game,
    seed: int,
    max_ticks: int,
    check: Callable[[], None],
    series: Series | None = None,
    order: Sequence[int] = (0, 1),
) -> State:
    """The last state of that episode."""
    planners = _planners(agents, game, seed, series, order)
    if game.sides and planners[0].play_out(planners[1], state := game.start(seed), max_ticks):
        return state
    moments = _moments(planners, seed, max_ticks)
    state = next(moments).state
    for _ in moments:
        check()
    return state


class Venue(NamedTuple):
    spec: GameSpec
    level: Level
    max_ticks: int


class Match(NamedTuple):
    """One episode, by its places in a `Programme`."""

    agent: int
    venue: int
    seed: int
    opponent: int | None = None
    """With two players, the agent that moves second."""


class Ending(NamedTuple):
    """How an episode went for its first player. With two, the score is 1, a half or 0."""

    outcome: Outcome
    score: float
    ticks: int

    @classmethod
    def of(cls, state: State) -> Ending:
        if not state.game.sides:
            return cls(state.outcome, state.score, state.tick)
        outcome = state.outcome if state.outcome in _POINTS else Outcome.DRAW  # Or cut short.
        return cls(outcome, _POINTS[outcome], state.tick)

    def for_opponent(self) -> Ending:
        return Ending(self.outcome.for_opponent(), 1 - self.score, self.ticks)


@dataclass(frozen=True)
class Programme:
    """Some agents, and the levels of games that they may meet on. `scheduler` can run it."""

    agents: list[Agent]
    venues: list[Venue]
    _built: dict[tuple[int, str], Game] = field(default_factory=dict, init=False)
    _series: dict[Hashable, Series] = field(default_factory=lambda: defaultdict(Series), init=False)

    def workers(self, wanted: int) -> int:
        """If an agent learns, one process plays all the games, in order."""
        return 1 if any(agent.learns for agent in self.agents) else wanted

    def game(self, agent: Agent, venue: int) -> Game:
        if (key := (venue, repr(agent.view))) not in self._built:
            if any(built != venue for built, _ in self._built):
                self._built.clear()  # Matches come level by level, and a level may be large.
            self._built[key] = agent.build(self.venues[venue].spec, self.venues[venue].level)
        return self._built[key]

    def check(self) -> None:
        """Raise `InputError` unless every agent can play everywhere."""
        memories = [
            Path(file).resolve() for each in self.agents if (file := each.options.get("memory"))
        ]
        if len(set(memories)) < len(memories):
            raise InputError("two agents have the same `memory`, and would overwrite each other's.")
        for venue in range(len(self.venues)):
            for agent in self.agents:
                agent.require_fit(self.game(agent, venue))

    def warm_up(self) -> None:
        for agent in self.agents:
            if agent.planner:
                game = self.game(agent, 0)
                with keeping_ctrl_c(game, lambda: None):
                    agent.new_planner(game, 0).rehearse(game.start())

    def do(self, job: Match, check: Callable[[], None] = lambda: None) -> Ending:
        agent, max_ticks = self.agents[job.agent], self.venues[job.venue].max_ticks
        game = self.game(agent, job.venue)
        with keeping_ctrl_c(game, check) as check:
            if not agent.planner and agent.controller:
                terms = agent.episode.model_copy(update={"max_ticks": max_ticks})
                [[end]] = play(game, packed(agent.controller), np.array([job.seed]), terms, check)
                return Ending(OUTCOMES[end["outcome"]], float(end["score"]), int(end["steps"]))
            order = [job.agent] if job.opponent is None else [job.agent, job.opponent]
            seated = [self.agents[each] for each in order]
            series = self._series[job.venue, *sorted(order)]
            return Ending.of(finish(seated, game, job.seed, max_ticks, check, series, order))

    def __reduce__(self) -> tuple[Any, ...]:
        return Programme, (self.agents, self.venues)  # Built games hold addresses.
