"""Finding the champion that a user names, and the task that it is to play."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import games
from ..evo.task import Task
from ..games import GameSpec, InputError
from ..games.catalogue import Name
from ..games.errors import suggest
from ..genomes import Champion, EpisodeSettings, shipped_champions

CHAMPION_FILE = "champion.json"


def find_champion(agent: Name) -> Champion:
    """Load a run folder's champion, a champion file, or a shipped champion by its name."""
    name, path, shipped = os.fspath(agent), Path(agent).expanduser(), shipped_champions()
    if (path / CHAMPION_FILE).is_file():
        return Champion.load(path / CHAMPION_FILE)
    if path.is_file():
        return Champion.load(path)
    if name in shipped:
        return Champion.load(shipped[name])
    if path.is_dir():
        raise InputError(f"{name}: this folder holds no {CHAMPION_FILE}. Name one run's folder.")
    neighbours = [str(file.parent) for file in path.parent.glob(f"*/{CHAMPION_FILE}")]
    hint = suggest(name, [*shipped, *neighbours])
    raise InputError(f"{name}: no such run folder, champion file or shipped champion. {hint}")


def stored_game(owner: Name, stored: GameSpec, game: Name | None) -> GameSpec:
    """The game of a saved file, or `game` in its place. A file alone never gets code run."""
    if game is None:
        if stored.runs_code:
            raise InputError(
                f"{owner}: its game, {stored.name}, is Python code, and a saved file never runs "
                "code by itself. If you trust that code, name it with --game."
            )
        return stored
    spec = games.identify_game(game)
    return spec.model_copy(update={"settings": stored.settings if spec.kind == stored.kind else {}})


def champion_task(
    agent: Name,
    champion: Champion,
    game: Name | None = None,
    levels: Sequence[Name] = (),
    settings: Mapping[str, Any] | None = None,
) -> Task:
    """What the champion was trained on, except where the user asks for something else.

    `settings` has dotted keys of the `[game]` and `[episode]` sections.
    """
    spec = stored_game(agent, champion.game, game)
    sections = {"game": dict(spec.settings), "episode": dict(champion.episode)}
    for key, value in (settings or {}).items():
        section, _, rest = key.partition(".")
        if section not in sections:
            raise InputError(f"'{key}' cannot be set here. Use the keys of game or episode.")
        sections[section][rest] = value
    spec = games.configure(spec, sections["game"])
    same_game = (spec.kind, spec.source) == (champion.game.kind, champion.game.source)
    chosen = champion.levels if same_game and not levels else games.find_levels(spec, levels)
    task = Task(spec, tuple(chosen), EpisodeSettings.parse(sections["episode"], "episode."))
    require_fit(agent, champion, task)
    return task


def require_fit(agent: Name, champion: Champion, task: Task) -> None:
    network = champion.network
    if (network.inputs, network.outputs) != (len(task.inputs), len(task.outputs)):
        raise InputError(
            f"{agent}: its network has {network.inputs} inputs and {network.outputs} outputs, but "
            f"{task.spec.name} has {len(task.inputs)} and {len(task.outputs)} with these settings. "
            f"It was trained on {champion.game.name} with {champion.game.settings}."
        )
