"""A tournament's results: win rates, and places and points as in the GVGAI competition."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from ..evo.matches import Ending
from ..games import Outcome
from ..games.files import replacing
from .evaluation import Tally

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
OVERALL = "all games"


@dataclass(frozen=True)
class Standing(Tally):
    """One agent's results, in one game or in all."""

    agent: str
    game: str
    place: int
    """Agents that cannot be told apart share one."""
    points: int


def rank(endings: Mapping[str, Mapping[str, Sequence[Ending]]]) -> dict[str, list[Standing]]:
    """From endings [game][agent], the standings of each game and of `OVERALL`, the best first."""
    standings = {game: _rank_game(game, played) for game, played in endings.items()}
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
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["game", "agent", *fields, "win_rate_low", "win_rate_high"])
        for row in (row for table in standings.values() for row in table):
            figures = [getattr(row, name) for name in fields]
            writer.writerow([_as_text(row.game), _as_text(row.agent), *figures, *row.interval])


def _as_text(name: str) -> str:
    """A spreadsheet would take some names for formulas."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
