"""Playing agents over games, levels and shared seeds, with every episode kept as it ends."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from .. import games
from ..evo.matches import Agent, Ending, Match, Programme
from ..evo.planners import planner_class
from ..evo.scheduler import finished
from ..evo.task import Task
from ..games import InputError, Outcome
from ..games.catalogue import Name, names
from ..games.errors import suggest
from ..games.files import read_text, replacing, user_path
from ..games.settings import Settings
from ..games.user import code_digest
from .agents import champion_task, find_agent, find_champion, is_planner, new_task
from .duels import DEFAULT_OPPONENT, pairings, sides_of
from .evaluation import MAX_EPISODES, Progress, fresh_seeds, require_workers
from .experiment import code_files
from .folder import RESULTS, RunFolder
from .naming import short_names
from .standings import (
    OVERALL,
    CrossTable,
    Standing,
    cross_table,
    rank,
    write_cross_table,
    write_csv,
)

_RECORD = "episodes.jsonl"
_MAX_CHARACTERS = 1000 * MAX_EPISODES


@dataclass(frozen=True)
class Tournament:
    overall: list[Standing]
    """Each agent over all games, the best first."""
    games: dict[str, list[Standing]]
    folder: Path
    table: Path
    """The same as a CSV file."""
    heat_map: Path
    cross_table: CrossTable
    """With two players, each agent's results against each opponent."""


class _Line(Settings):
    """One episode in the folder's record."""

    format: Literal[1] = 1
    key: str
    """A hash of all that the episode depends on."""
    agent: str
    opponent: str | None = None
    game: str
    level: str
    seed: int
    outcome: Outcome
    score: float
    ticks: int = Field(ge=0, lt=2**63)

    @model_validator(mode="after")
    def _is_a_possible_score(self) -> Self:
        if self.opponent is not None and self.score not in (0, 0.5, 1):
            raise ValueError("a game of two players scores 0, 0.5 or 1")
        return self

    @property
    def ending(self) -> Ending:
        return Ending(self.outcome, self.score, self.ticks)


def tournament(
    agents: Name | Sequence[Name],
    *,
    game: Name | Sequence[Name] = (),
    level: Name | Sequence[Name] = (),
    episodes: int = 1,
    seed: int | None = None,
    calls: int | None = None,
    ms: float | None = None,
    workers: int = 0,
    out: Name | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    heat_maps: bool = True,
) -> Tournament:
    """Play every agent on the same `episodes` seeds of every level of every game.

    In a game of two, each pair meets `episodes` times on each level, rounded up so that each seed
    is played from both sides. A lone agent meets `greedy-action`.
    With no `game`, they play the first champion's game and levels, or else the platformer.
    The same call goes on where an earlier one stopped. With the same `out`, so does one that adds
    agents, games or episodes. Without `heat_maps`, no picture is drawn.
    """
    require_workers(workers)
    labels = list(dict.fromkeys(names(agents)))
    if not labels:
        raise InputError("a tournament needs at least one agent.")
    players = [find_agent(label, calls, ms) for label in labels]
    for player in players:
        player.require_no_memory("a tournament")
    champions = [label for label in labels if not is_planner(label)]
    if champions and not names(game):
        tasks = [
            champion_task(champions[0], find_champion(champions[0]), None, names(level), settings)
        ]
    else:
        tasks = _tasks(list(dict.fromkeys(names(game))), names(level), settings or {})
    if any(sides_of(task.spec) for task in tasks) and _needs_default(names(agents), out):
        players.append(find_agent(DEFAULT_OPPONENT, calls, ms))
    programme = Programme(players, [venue for task in tasks for venue in task.venues])
    pairs = math.comb(len(players), 2)
    entries = sum(pairs if sides_of(venue.spec) else len(players) for venue in programme.venues)
    if entries * episodes > MAX_EPISODES:
        raise InputError(f"a tournament can have at most {MAX_EPISODES:,} episodes.")
    programme.check()
    seeds = [row for task in tasks for row in fresh_seeds(task, episodes, seed).tolist()]
    keys = dict(_keys(programme, seeds))
    default = RESULTS / f"tournament-{_digest(*sorted(keys.values()))[:8]}"
    folder = RunFolder.create(default if out is None else user_path(out), "")
    with folder.locked():
        lines = _play(programme, keys, folder.path / _RECORD, workers, progress)
        played = {match: lines[key].ending for match, key in keys.items()}
        result = _ranked(programme, played, folder.path)
    if heat_maps:
        draw_heat_maps(result)
    return result


def _needs_default(labels: list[str], out: Name | None) -> bool:
    """Whether the default opponent joins: to meet a lone agent, or as it did so in this folder."""
    if len(set(labels)) == 1 and (len(labels) > 1 or labels == [DEFAULT_OPPONENT]):
        raise InputError(
            f"{labels[0]} would meet only itself. Name a second agent, or use `eval --opponent`."
        )
    if DEFAULT_OPPONENT in labels:
        return False
    if len(labels) == 1 or out is None or not (path := user_path(out) / _RECORD).is_file():
        return len(labels) == 1
    return f'"opponent":"{DEFAULT_OPPONENT}"' in read_text(path, _MAX_CHARACTERS)


def _tasks(wanted: list[str], levels: list[str], settings: Mapping[str, Any]) -> list[Task]:
    """With several games, a setting goes to those that have it."""
    if len(wanted) <= 1:
        return [new_task(wanted[0] if wanted else None, levels, settings)]
    if levels and levels != ["all"]:
        raise InputError(
            "--level names the levels of one game. With several games, use only 'all'."
        )
    options = [games.game_class(games.identify_game(name)).Options for name in wanted]
    known = [{f"game.{key}" for key in each.model_fields} for each in options]
    anywhere = set[str]().union(*known)
    for key in settings:
        if key.startswith("game.") and key not in anywhere:
            raise InputError(f"none of these games has the key '{key}'. {suggest(key, anywhere)}")
    return [
        new_task(name, levels, {key: settings[key] for key in settings.keys() - (anywhere - own)})
        for name, own in zip(wanted, known, strict=True)
    ]


def _keys(programme: Programme, seeds: list[list[int]]) -> Iterator[tuple[Match, str]]:
    """Every match, level by level, with the hash that it is recorded under."""
    agents = [_agent_digest(agent) for agent in programme.agents]
    for venue, (spec, level, max_ticks) in enumerate(programme.venues):
        terms = spec.model_dump_json(), level.model_dump_json(), str(max_ticks)
        place = _digest(*terms, _code(spec.name))
        for match in pairings(spec, venue, len(agents), seeds[venue]):
            others = [] if match.opponent is None else [agents[match.opponent]]
            yield match, _digest(agents[match.agent], place, str(match.seed), *others)


def _agent_digest(agent: Agent) -> str:
    kind = planner_class(agent.planner) if agent.planner else None
    files = kind.files(kind.Options.parse(agent.options)) if kind else []
    read = [sha256(file.read_bytes()).hexdigest() for file in files]
    return _digest(version("evoplay"), agent.model_dump_json(), _code(agent.planner), *read)


def _code(name: str) -> str:
    """A hash of the code of `file.py:name`, so that no episode from before an edit counts."""
    return "".join(map(code_digest, code_files(name)))


def _digest(*parts: str) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:24]


def _play(
    programme: Programme,
    keys: dict[Match, str],
    path: Path,
    workers: int,
    progress: Progress | None,
) -> dict[str, _Line]:
    """Play the matches that the record at `path` lacks, and add them to it."""
    lines = _read(path)
    if not lines.keys() <= set(keys.values()):
        raise InputError(
            f"{path.parent}: this folder holds a tournament of other agents, games or settings, "
            "or of an earlier version of their files. Choose another --out."
        )
    missing = [match for match, key in keys.items() if key not in lines]
    # A learner must go through the recorded games of an unfinished series again.
    learners = {place for place, agent in enumerate(programme.agents) if agent.learns}
    unfinished = {_series(each) for each in missing if learners & {each.agent, each.opponent}}
    missing = [each for each in keys if keys[each] not in lines or _series(each) in unfinished]
    with (
        path.open("a", encoding="utf-8") as file,
        closing(finished(programme, missing, programme.workers(workers))) as results,
    ):
        for match, ending in results if missing else ():
            if keys[match] in lines:
                continue
            spec, level, _ = programme.venues[match.venue]
            agent, key = programme.agents[match.agent].label, keys[match]
            where = {"game": spec.name, "level": level.name, "seed": match.seed}
            if match.opponent is not None:
                where["opponent"] = programme.agents[match.opponent].label
            lines[key] = _Line.parse({"key": key, "agent": agent, **where, **ending._asdict()})
            print(lines[key].model_dump_json(exclude_none=True), file=file, flush=True)
            if progress:
                progress(len(lines), len(keys))
    return lines


def _series(match: Match) -> tuple[int, frozenset[int | None]]:
    return match.venue, frozenset([match.agent, match.opponent])


def _read(path: Path) -> dict[str, _Line]:
    """The recorded episodes. A last line that a crash cut short is dropped from the file."""
    if not path.exists():
        return {}
    text, lines = read_text(path, _MAX_CHARACTERS), dict[str, _Line]()
    *whole, last = text.split("\n")
    with suppress(ValueError, RecursionError):
        json.loads(last)
        whole.append(last)
    for number, row in enumerate(whole, 1):
        try:
            if row.strip():
                line = _Line.parse(json.loads(row))
                lines[line.key] = line
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number}: this episode is damaged ({error}). Delete the line, and "
                "it will be played again."
            ) from None
    if last:
        with replacing(path) as temporary:
            temporary.write_text("".join(f"{row}\n" for row in whole), encoding="utf-8")
    return lines


def _ranked(programme: Programme, played: Mapping[Match, Ending], folder: Path) -> Tournament:
    endings = defaultdict[str, dict[str, list[Ending]]](lambda: defaultdict(list))
    meetings = defaultdict[str, dict[tuple[str, str], list[Ending]]](lambda: defaultdict(list))
    for match, ending in played.items():
        game, agent = programme.venues[match.venue].spec.name, programme.agents[match.agent].label
        endings[game][agent].append(ending)
        if match.opponent is not None:
            opponent = programme.agents[match.opponent].label
            endings[game][opponent].append(ending.for_opponent())
            meetings[game][agent, opponent].append(ending)
            meetings[game][opponent, agent].append(ending.for_opponent())
    standings = rank(endings, meetings)
    write_csv(standings, table := folder / "standings.csv")
    overall = standings.pop(OVERALL)
    if crossed := cross_table([row.agent for row in overall], meetings.values()):
        write_cross_table(crossed, folder / "cross-table.csv")
    return Tournament(overall, standings, folder, table, folder / "win-rates.png", crossed)


def draw_heat_maps(result: Tournament) -> None:
    from .. import viz  # Only now, so that workers never load a graphics library.

    agents = [row.agent for row in result.overall]
    shown = result.games | ({OVERALL: result.overall} if len(result.games) > 1 else {})
    rates = [{row.agent: row.win_rate for row in rows} for rows in shown.values()]
    shares = [[each[agent] for agent in agents] for each in rates]
    viz.save_heat_map(short_names(list(shown)), agents, shares, result.heat_map, "Win rates")
    if result.cross_table:
        scores = [
            [row[other].mean_score if other in row else math.nan for other in agents]
            for row in result.cross_table.values()
        ]
        title = "Each row's score against each column"
        viz.save_heat_map(agents, agents, scores, result.folder / "cross-table.png", title)
