"""What `list`, `init` and the settings page say. All of it comes from the settings classes."""

import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from .. import games
from ..evo.algorithm import ALGORITHMS, algorithm_class
from ..evo.planners import AGENTS, planner_class
from ..evo.planners.registry import planners_in
from ..evo.syllabus import TrainingSettings
from ..games import InputError
from ..games.errors import suggest
from ..games.settings import Settings
from ..genomes import Champion, EpisodeSettings, shipped_champions
from . import experiment
from .experiment import AlgorithmSection, ExperimentFile, GameSection, Stop

type Listing = dict[str, dict[str, str]]

_FOR_CONTROLLERS = ("repeat", "patience", "win_bonus", "tick_cost")


def catalogue() -> Listing:
    """All that can be named on the command line, each with a description."""
    champions = {name: Champion.load(file) for name, file in shipped_champions().items()}
    return {
        "games": {name: _describe_game(name) for name in games.bundled_games()},
        "algorithms": {name: _first_line(algorithm_class(name).__doc__) for name in ALGORITHMS},
        "agents": {name: _first_line(planner_class(name).__doc__) for name in AGENTS},
        "presets": {
            name: _first_line(file.read_text(encoding="utf-8"))
            for name, file in experiment.presets().items()
        },
        "champions": {
            name: f"Plays {each.game.name}: {_trained_on(each)}."
            for name, each in champions.items()
        },
    }


def _trained_on(champion: Champion) -> str:
    names = [level.name for level in champion.levels]
    return ", ".join(names) if len(names) <= 5 else f"chosen on {len(names)} levels"


def _describe_game(name: str) -> str:
    spec = games.identify_game(name)
    kind = games.game_class(spec)
    return (
        f"{_first_line(spec.source or kind.__doc__)} Levels: {', '.join(kind.named_levels(spec))}."
    )


def _first_line(text: str | None) -> str:
    return (text or "").partition("\n")[0].lstrip("# ")


def settings_of(name: str) -> Listing:
    """The keys of an algorithm, an agent or a game, as 'key = default', each with its meaning."""
    if name in ALGORITHMS:
        own = entries("algorithm.", algorithm_class(name).Options, {})
        return {name: own, "for any algorithm": entries("training.", TrainingSettings, {})}
    file, _, attribute = name.rpartition(":")
    if name in AGENTS or (file.endswith(".py") and attribute in planners_in(file)):
        own = entries("", planner_class(name).Options, {}).items()
        settings = {_as_written(line): why for line, why in own}
        return {name: settings or {"(none)": "It has no settings."}}
    if name not in games.bundled_games() and not set(name) & set("/.:"):
        hint = suggest(name, [*ALGORITHMS, *AGENTS, *games.bundled_games()])
        raise InputError(f"'{name}' is no algorithm, agent or game. {hint}")
    kind = games.game_class(games.identify_game(name))
    episode = entries("episode.", EpisodeSettings, kind.episode_defaults)
    if kind.sides:
        episode = {
            line: why
            for line, why in episode.items()
            if not any(key in line for key in _FOR_CONTROLLERS)
        }
    listing = {name: entries("game.", kind.Options, {}) | episode}
    if kind.features:
        listing["an agent's weights"] = {
            f"weights.{feature}={usual:g}": meaning
            for feature, (usual, meaning) in kind.features.items()
        }
    return listing


def _as_written(line: str) -> str:
    """A line of TOML, as it would follow an agent's name."""
    if line.startswith("["):
        return f"{line.strip('[]')}.NAME="
    return line.removeprefix("# ").replace(" =", "=").replace("= ", "=").replace('"', "")


def entries(prefix: str, kind: type[Settings], values: Mapping[str, Any]) -> dict[str, str]:
    """A line of TOML for each plain key of `kind`, with its meaning."""
    found = {}
    for key, field in kind.model_fields.items():
        value = values.get(key, field.default)
        if not isinstance(value, Settings):
            line = f"# {key} =" if value is None else tomli_w.dumps({key: value}).strip()
            found[line.replace(key, prefix + key, 1)] = " ".join((field.description or "").split())
    return found


def template(what: str, overrides: Mapping[str, Any], folder: Path) -> str:
    """The text of an experiment file, to be saved in `folder`, with every key explained."""
    written, resolved = experiment.read(what, overrides), experiment.resolve(what, overrides)

    def from_folder(name: str) -> str:
        is_path = Path(name.partition(":")[0]).exists() or "*" in name
        return os.path.relpath(name, folder) if name and is_path and name[0] != "/" else name

    game = {
        "name": from_folder(written.game.name),
        "levels": [*map(from_folder, written.game.levels)],
        "test_levels": [*map(from_folder, written.game.test_levels)],
    }
    algorithm = {"name": resolved.algorithm, "start": from_folder(written.algorithm.start)}
    file, colon, rest = resolved.episode.agent.partition(":")
    agent = (from_folder(file) if file.endswith(".py") else file) + colon + rest
    sections = {
        "": entries("", ExperimentFile, dict(written)),
        "[game]": entries("", GameSection, game)
        | entries("", games.game_class(resolved.game).Options, resolved.game.settings),
        "[algorithm]": entries("", AlgorithmSection, algorithm)
        | entries("", algorithm_class(resolved.algorithm).Options, resolved.options),
        "[episode]": entries("", EpisodeSettings, dict(resolved.episode) | {"agent": agent}),
        "[training]": entries("", TrainingSettings, dict(written.training)),
        "[stop]": entries("", Stop, dict(resolved.stop)),
    }
    blocks = []
    for heading, keys in sections.items():
        lines = [heading] if heading else []
        for line, meaning in keys.items():
            lines += [
                *textwrap.wrap(meaning, 100, initial_indent="# ", subsequent_indent="# "),
                line,
            ]
        blocks.append("\n".join(lines) + "\n")
    return "\n".join(blocks)


def write_template(what: str, overrides: Mapping[str, Any], path: Path) -> None:
    text = template(what, overrides, path.parent)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Choose another --out.") from None
