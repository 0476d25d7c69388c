"""Finding the agent that a user names, and the task that it is to play."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import games
from ..evo.matches import Agent
from ..evo.planners import AGENTS, Planner, labels, planner_class
from ..evo.planners.guidance import GuidedOptions
from ..evo.task import Task
from ..games import Game, GameSpec, InputError
from ..games.catalogue import Name
from ..games.errors import suggest
from ..games.files import user_path
from ..genomes import Champion, EpisodeSettings, shipped_champions
from ..genomes.genome import is_controller

CHAMPION_FILE = "champion.json"


def find_champion(agent: Name) -> Champion:
    """Load a run folder's champion, a champion file, or a shipped champion by its name."""
    name, path, shipped = os.fspath(agent), user_path(agent), shipped_champions()
    if (path / CHAMPION_FILE).is_file():
        return Champion.load(path / CHAMPION_FILE)
    if path.is_file():
        return Champion.load(path)
    if name in shipped:
        return Champion.load(shipped[name])
    if path.is_dir():
        raise InputError(f"{name}: this folder holds no {CHAMPION_FILE}. Name one run's folder.")
    neighbours = [str(file.parent) for file in path.parent.glob(f"*/{CHAMPION_FILE}")]
    if is_planner(name):
        raise InputError(f"{name} is a planner, and this needs a champion: a run's folder or file.")
    hint = suggest(name.partition(":")[0], [*AGENTS, *shipped, *neighbours])
    raise InputError(f"{name}: no such planner, run folder or champion. {hint}")


def is_planner(agent: Name) -> bool:
    """Whether `agent` is a planner's name, with or without settings, or a class in a file."""
    name = str(agent).partition(":")[0]
    if not isinstance(agent, str) or (Path(agent) / CHAMPION_FILE).is_file():
        return False
    return name in AGENTS or name.endswith(".py")


def with_weights(label: str) -> str:
    """`label`, with any `weights=CHAMPION` written out."""
    name, written = labels.split(label)
    if source := written.pop("weights", None):
        strategy = find_champion(source).strategy
        evolved = labels.split(strategy.agent)[1] if strategy else {}
        if not (weights := {k: v for k, v in evolved.items() if k.startswith("weights.")}):
            raise InputError(f"{label}: {source} has no evolved weights. `coevolve` makes them.")
        return labels.changed(name, weights | written)
    return label


def find_planner(label: str, calls: int | None, ms: float | None) -> Agent:
    """Read `name:key=value,key=value`, and load the champions that it names."""
    agent = Agent.named(with_weights(label), calls, ms)
    parts: dict[str, Any] = {"label": label}
    if issubclass(planner_class(agent.planner).Options, GuidedOptions):
        if source := agent.options["rollout"]:
            if not is_controller((guide := find_champion(source)).genome):
                raise InputError(f"{label}: {source} is no rollout policy, network or tree.")
            parts |= {"controller": guide.genome, "view": _view_of(guide)}
        if source := agent.options.get("selection"):
            parts["formula"] = formula = find_champion(source).program
            if not (formula and formula.is_formula):
                raise InputError(
                    f"{label}: {source} is no formula. The preset `formula` makes one."
                )
    return agent.model_copy(update=parts)


def _view_of(champion: Champion) -> dict[str, Any]:
    spec = champion.game
    keys = () if spec.kind in ("python", "gym") else games.game_class(spec).controller_keys
    return {key: spec.settings[key] for key in keys if key in spec.settings}


def planner(
    name: str, game: Game, *, calls: int | None = None, ms: float | None = None, seed: int = 0
) -> Planner:
    """A planner for one episode of `game`, by a name such as `rhea:length=20`."""
    if not isinstance(game, Game):
        raise InputError(f"a planner needs a game from `games.load`, not {game!r}.")
    agent = find_planner(name, calls, ms)
    agent.require_fit(game)
    return agent.new_planner(game, seed)


def find_agent(label: str, calls: int | None, ms: float | None) -> Agent:
    """A planner, or a champion. One that plays by itself does so on its own terms."""
    if is_planner(label):
        return find_planner(label, calls, ms)
    champion = find_champion(label)
    own: dict[str, Any] = {"label": label, "view": _view_of(champion)}
    if not champion.episode.agent:
        return Agent(
            controller=champion.network or champion.program, episode=champion.episode, **own
        )
    _require_no_code(label, champion)
    episode = champion.episode.model_copy(update={"calls": calls, "ms": ms})
    return Task(champion.game, (), episode).agent_with(champion.genome).model_copy(update=own)


def _require_no_code(owner: Name, champion: Champion) -> None:
    strategy = champion.strategy
    for label in (strategy.agent, strategy.opponent) if strategy else [champion.episode.agent]:
        if labels.runs_code(label):
            raise InputError(
                f"{owner}: its agent is Python code, and a saved file never runs code by itself. "
                f"If you trust that code, name the agent yourself: {label}"
            )


def game_with(game: Name, settings: Mapping[str, Any]) -> GameSpec:
    """`settings` has dotted keys of the `[game]` section."""
    for key in settings:
        if not key.startswith("game."):
            raise InputError(f"'{key}' cannot be set here. Use a key such as game.mode.")
    return games.find_game(
        game, {key.removeprefix("game."): each for key, each in settings.items()}
    )


def new_task(game: Name | None, levels: Sequence[Name], settings: Mapping[str, Any] | None) -> Task:
    """What a planner is to play. `settings` has dotted keys of the `[game]` section."""
    sections = _sections({}, {}, settings)
    for key in sections["episode"].keys() - {"max_ticks"}:
        raise InputError(f"'episode.{key}' cannot be set here. Only episode.max_ticks can.")
    spec = games.find_game(game or "platformer", sections["game"])
    usual = games.game_class(spec).episode_defaults
    episode = EpisodeSettings.parse({**usual, **sections["episode"]}, "episode.")
    return Task(spec, tuple(games.find_levels(spec, levels)), episode)


def _sections(
    game: Mapping[str, Any], episode: Mapping[str, Any], settings: Mapping[str, Any] | None
) -> dict[str, dict[str, Any]]:
    """Copies of the two sections, with the dotted `settings` applied."""
    sections = {"game": dict(game), "episode": dict(episode)}
    for key, value in (settings or {}).items():
        section, _, rest = key.partition(".")
        if section not in sections:
            raise InputError(
                f"'{key}' cannot be set here. Use the keys of game or episode. "
                "A planner's own settings follow its name, as in rhea:length=20."
            )
        sections[section][rest] = value
    return sections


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
    _require_no_code(agent, champion)
    if "episode.agent" in (settings or {}):
        raise InputError(
            f"{agent}: a champion keeps its agent. Name another as in mcts:rollout=RUN."
        )
    sections = _sections(spec.settings, dict(champion.episode), settings)
    spec = games.configure(spec, sections["game"])
    same_game = (spec.kind, spec.source) == (champion.game.kind, champion.game.source)
    chosen = champion.levels if same_game and not levels else games.find_levels(spec, levels)
    task = Task(spec, tuple(chosen), EpisodeSettings.parse(sections["episode"], "episode."))
    require_player(spec, task.episode)
    require_fit(agent, champion, task)
    return task


def require_player(spec: GameSpec, episode: EpisodeSettings) -> None:
    if games.game_class(spec).sides and not episode.agent:
        raise InputError(
            f"{spec.name} has two players, and networks and trees play only games of one. "
            f"Try `evoplay run coevolve`, or a planner: evoplay watch emcts --game {spec.name}"
        )


def require_fit(agent: Name, champion: Champion, task: Task) -> None:
    if not task.fits(champion.genome):
        raise InputError(
            f"{agent}: it has {len(champion.inputs)} inputs and {len(champion.outputs)} outputs, "
            f"but {task.spec.name} has {len(task.inputs)} and {len(task.outputs)} with these "
            f"settings. It was trained on {champion.game.name} with {champion.game.settings}."
        )
