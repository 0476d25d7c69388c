"""A tournament's results: win rates, ratings, and places and points as in the GVGAI competition."""

import csv
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from ..evo.matches import Ending
from ..games import Outcome
from ..games.files import replacing
from .evaluation import Tally
from .ratings import ratings

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
OVERALL = "all games"

type Meetings = Mapping[tuple[str, str], Sequence[Ending]]
"""How each agent's games against each opponent ended for it."""
type CrossTable = dict[str, dict[str, Tally]]


@dataclass(frozen=True)
class Standing(Tally):
    """One agent's results, in one game or in all."""

    agent: str
    game: str
    place: int
    """Agents that cannot be told apart share one."""
    points: int
    rating: float | None = None
    """In a game of two players, on Elo's scale, with a mean of 1,500."""
    rating_margin: float | None = None
    """Half the width of the rating's 95% interval."""


def rank(
    endings: Mapping[str, Mapping[str, Sequence[Ending]]], meetings: Mapping[str, Meetings] = {}
) -> dict[str, list[Standing]]:
    """From endings [game][agent], the standings of each game and of `OVERALL`, the best first.

    `meetings` has the games of two players once more, by pairs.
    """
    standings = {
        game: _rank_duels(game, played, meetings[game])
        if game in meetings
        else _rank_game(game, played)
        for game, played in endings.items()
    }
    agents = list(next(iter(endings.values())))
    rows = [row for table in standings.values() for row in table]
    merits = {}
    for agent in agents:
        own = [row for row in rows if row.agent == agent]
        places = [row.place for row in own]
        merits[agent] = (sum(row.points for row in own), *map(places.count, range(1, len(agents))))
    standings[OVERALL] = [
        Standing.of(
            [each for played in endings.values() for each in played[agent]],
            agent=agent,
            game=OVERALL,
            place=place,
            points=merits[agent][0],
        )
        for agent, place in _places(merits).items()
    ]
    return standings


def _rank_game(game: str, played: Mapping[str, Sequence[Ending]]) -> list[Standing]:
    """By win rate, then score, and then time: quick wins and late losses are better."""
    merits = {
        agent: (
            fmean(each.outcome == Outcome.WIN for each in endings),
            fmean(each.score for each in endings),
            fmean(each.ticks * (-1 if each.outcome == Outcome.WIN else 1) for each in endings),
        )
        for agent, endings in played.items()
    }
    return [
        Standing.of(played[agent], agent=agent, game=game, place=place, points=_points(place))
        for agent, place in _places(merits).items()
    ]


def _rank_duels(
    game: str, played: Mapping[str, Sequence[Ending]], meetings: Meetings
) -> list[Standing]:
    """By score. All meet equally often, so the ratings come in the same order."""
    points = [
        [sum(each.score for each in meetings.get((agent, other), ())) for other in played]
        for agent in played
    ]
    rated = dict(zip(played, np.transpose(ratings(np.array(points))).tolist(), strict=True))
    merits = {agent: (sum(row),) for agent, row in zip(played, points, strict=True)}
    return [
        Standing.of(
            played[agent],
            duel=True,
            agent=agent,
            game=game,
            place=place,
            points=_points(place),
            rating=rated[agent][0],
            rating_margin=rated[agent][1],
        )
        for agent, place in _places(merits).items()
    ]


def cross_table(agents: Sequence[str], meetings: Collection[Meetings]) -> CrossTable:
    """Each agent's results against each other one, over all the games of two players."""
    return {
        agent: {
            other: Tally.of([each for game in meetings for each in game[agent, other]], duel=True)
            for other in agents
            if other != agent
        }
        for agent in (agents if meetings else ())
    }


def _places(merits: Mapping[str, tuple[float, ...]]) -> dict[str, int]:
    order = sorted(merits, key=merits.__getitem__, reverse=True)
    return {agent: 1 + sum(each > merits[agent] for each in merits.values()) for agent in order}


def _points(place: int) -> int:
    return POINTS[place - 1] if place <= len(POINTS) else 0


def write_csv(standings: Mapping[str, Sequence[Standing]], path: Path) -> None:
    fields = (
        "place",
        "points",
        "episodes",
        "wins",
        "draws",
        "mean_score",
        "mean_steps",
        "win_rate",
    )
    figures = attrgetter("game", "agent", *fields)
    rows = [
        [*figures(row), *row.interval, row.rating, row.rating_margin]
        for table in standings.values()
        for row in table
    ]
    last = "win_rate_low", "win_rate_high", "rating", "rating_margin"
    _write([["game", "agent", *fields, *last], *rows], path)


def write_cross_table(table: CrossTable, path: Path) -> None:
    fields = "episodes", "wins", "draws", "mean_score"
    rows = [
        [agent, opponent, *attrgetter(*fields)(tally), *(tally.score_interval or ())]
        for agent, row in table.items()
        for opponent, tally in row.items()
    ]
    _write([["agent", "opponent", *fields, "score_low", "score_high"], *rows], path)


def _write(rows: list[list[Any]], path: Path) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(as_text, row) for row in rows)


def as_text(cell: Any) -> Any:
    """A spreadsheet would take some names for formulas."""
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_risky else cell
