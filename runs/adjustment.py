"""Fitting the difficulty to an agent, or to a person."""

import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from ..evo import scheduler
from ..evo.levels.adjusting import PlayerModel
from ..evo.matches import Match, Programme, Venue
from ..games import Game, Outcome, State
from ..games.catalogue import Name
from ..games.files import user_path
from ..games.settings import Record, Settings
from ..genomes import EpisodeSettings
from . import proofs
from .agents import find_agent, stored_game

PLAYER_FILE = "player.json"
CLOSE = 0.1  # A win rate this near the target ends the search.
_REPLAYS = 2  # A level that seems near gets this many times the episodes again.


class Terms(Settings):
    target: float = Field(gt=0, lt=1)
    episodes: int = Field(default=1, ge=1, le=100_000)
    tries: int = Field(default=1, ge=1, le=1000)
    seed: int = Field(default=0, ge=0)


@dataclass(frozen=True)
class Try:
    level: Path
    expected: float
    """The win rate that the model gave it beforehand."""
    wins: int
    episodes: int
    win_rate: float


@dataclass(frozen=True)
class Adjustment:
    level: Path
    """Of those tried, the one that came nearest."""
    win_rate: float
    target: float
    reached: bool
    """Whether that is within 0.1 of the target."""
    tries: list[Try]


def adjust(
    run: Name,
    agent: str,
    *,
    target: float = 0.6,
    episodes: int = 40,
    tries: int = 5,
    game: Name | None = None,
    calls: int | None = None,
    ms: float | None = None,
    seed: int = 0,
    workers: int = 0,
    callback: Callable[[Try], None] = lambda each: None,
) -> Adjustment:
    """Find a level of `run` that `agent` wins about this often, by letting it try a few."""
    Terms.parse({"target": target, "episodes": episodes, "tries": tries, "seed": seed})
    offered, player = proofs.proofs_in(run), find_agent(agent, calls, ms)
    files, model = [*offered], PlayerModel([each.measures for each in offered.values()], target)
    spec, dice = stored_game(run, offered[files[0]].game, game), np.random.default_rng(seed)
    tried: dict[int, Try] = {}

    def play(number: int, count: int) -> None:
        venue = Venue(spec, offered[files[number]].level, EpisodeSettings().max_ticks)
        (programme := Programme([player], [venue])).check()
        matches = [Match(0, 0, each) for each in dice.integers(2**31, size=count).tolist()]
        with closing(scheduler.finished(programme, matches, workers)) as finished:
            wins = sum(ending.outcome == Outcome.WIN for _, ending in finished)
        expected = tried[number].expected if number in tried else model.win_rates()[number]
        model.record(number, wins, count)
        level = proofs.level_file(files[number], offered[files[number]])
        won, played = int(model.wins[number]), int(model.games[number])
        tried[number] = Try(level, float(expected), won, played, won / played)
        callback(tried[number])

    play(model.offer(), episodes)
    while True:
        number, best = min(tried.items(), key=lambda item: _miss(item[1], target))
        is_last, miss = len(tried) == min(tries, len(files)), _miss(best, target)
        # With no other level left to try, a further one is worth a second look.
        if best.episodes == episodes and miss <= (3 if is_last else 1.5) * CLOSE:
            play(number, _REPLAYS * episodes)  # The nearest of several is often so by luck.
        elif is_last or miss <= CLOSE:
            return Adjustment(best.level, best.win_rate, target, miss <= CLOSE, [*tried.values()])
        else:
            play(model.offer(barred=tried), episodes)


def _miss(each: Try, target: float) -> float:
    return round(abs(each.win_rate - target), 9)


class History(Record):
    """A person's games."""

    format: Literal[1] = 1
    games: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = {}
    """Wins and losses, by the level's name."""


class Coach:
    """Offers a person one level after another. Their games are remembered in the folder."""

    def __init__(self, run: Name, target: float, game: Name | None = None) -> None:
        Terms.parse({"target": target})
        self._run, self._game, self.file = run, game, user_path(run) / PLAYER_FILE
        self._proofs = [*proofs.proofs_in(run).values()]
        self._model = PlayerModel([each.measures for each in self._proofs], target)
        self.history = History.load(self.file) if self.file.exists() else History()
        for number, proof in enumerate(self._proofs):
            wins, losses = self.history.games.get(proof.level.name, (0, 0))
            self._model.record(number, wins, wins + losses)
        self._offered = 0

    def offer(self) -> Game:
        self._offered = self._model.offer(fresh=True)
        return proofs.build(self._run, self._proofs[self._offered], self._game)

    def record(self, state: State) -> None:
        """Learn from a finished game on the level that was last offered."""
        won, name = state.outcome == Outcome.WIN, self._proofs[self._offered].level.name
        wins, losses = self.history.games.get(name, (0, 0))
        self._model.record(self._offered, won, 1)
        self.history = History(games=self.history.games | {name: (wins + won, losses + (not won))})
        self.history.save(self.file)


def play(run: Name, target: float, seed: int | None) -> None:
    from .. import viz
    from . import terminal

    with terminal.working():
        coach = Coach(run, target)
        viz.play(coach.offer(), random.getrandbits(31) if seed is None else seed, coach)
    wins, losses = np.array([(0, 0), *coach.history.games.values()]).sum(axis=0)
    if wins + losses:
        print(f"You have won {wins} of {wins + losses} games. {coach.file} remembers them.")
