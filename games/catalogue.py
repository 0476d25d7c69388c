"""Finding games and levels by the names and paths that users give."""

import glob
import os
import re
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from .errors import InputError, suggest
from .files import read_text, user_path
from .game import Game, GameSpec, Level
from .user import user_class

type Name = str | os.PathLike[str]

MAX_LEVEL_CHARACTERS = 2_100_000
MAX_GAME_CHARACTERS = 200_000
MAX_GENERATED = 10_000
GRID_GAMES = Path(__file__).parent / "vgdl" / "bundled"

# Each kind of game, and its class. A class is imported only when it is played.
KINDS = {
    "platformer": "platformer:Platformer",
    "skirmish": "skirmish:Skirmish",
    "vgdl": "vgdl:GridGame",
    "gym": "from_gym:GymGame",
}
_OWN_KINDS = ("platformer", "skirmish")  # Each is one game, of the same name.


def names(given: Name | Iterable[Name]) -> list[str]:
    """One name or path, or several, as a list of strings."""
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(name) for name in several]


def bundled_games() -> list[str]:
    """The names of the games that come with Evoplay."""
    grid_games = (file.stem for file in GRID_GAMES.glob("*.txt") if "_lvl" not in file.stem)
    return [*_OWN_KINDS, *sorted(grid_games)]


def game_class(spec: GameSpec) -> type[Game]:
    if spec.kind == "python":
        return user_class(spec.name)
    if spec.kind == "gym" and find_spec("gymnasium") is None:
        raise InputError(f"{spec.name}: this needs Gymnasium. Install Evoplay's `gym` extra.")
    if spec.kind not in KINDS:
        raise InputError(f"unknown kind of game '{spec.kind}'. {suggest(spec.kind, KINDS)}")
    return resolve_name(f"{__package__}.{KINDS[spec.kind]}")


def find_game(game: Name, settings: Mapping[str, Any] | None = None) -> GameSpec:
    """Identify a game, check its settings and fill in their defaults."""
    return configure(identify_game(game), settings or {})


def configure(spec: GameSpec, settings: Mapping[str, Any]) -> GameSpec:
    """The same game with these settings, and the defaults of the others."""
    options = game_class(spec).Options.parse(settings, "game.")
    return spec.model_copy(update={"settings": options.model_dump(mode="json")})


def identify_game(game: Name) -> GameSpec:
    """The game that a name or path stands for, with no settings yet."""
    name = os.fspath(game)
    if name in _OWN_KINDS:
        return GameSpec(kind=name, name=name)
    if name.startswith("gym:"):
        return GameSpec(kind="gym", name=name)
    if name.rpartition(":")[0].endswith(".py"):
        return GameSpec(kind="python", name=name)
    if name.endswith(".py"):
        raise InputError(f"{name}: name the game's class too, as in {name}:MyGame.")
    file = GRID_GAMES / f"{name}.txt" if name in bundled_games() else user_path(name)
    if file.is_file():
        return GameSpec(kind="vgdl", name=name, source=read_text(file, MAX_GAME_CHARACTERS))
    neighbours = [str(each) for each in file.parent.glob("*.txt") if "_lvl" not in each.stem]
    hint = suggest(name, [*bundled_games(), *neighbours])
    raise InputError(f"{name}: no such bundled game or file. {hint}")


def find_levels(spec: GameSpec, levels: Name | Iterable[Name] = ()) -> list[Level]:
    """Levels by bundled name, file, folder, glob or `generated:SEED`, or the default ones."""
    kind = game_class(spec)
    named = kind.named_levels(spec)
    wanted = names(levels) or kind.default_levels(spec)
    if not wanted:
        return [Level(name="default", text="")]
    found: dict[str, Level] = {}
    for name in wanted:
        if name.startswith("generated:"):
            found |= {level.name: level for level in _generated_levels(spec, name)}
            continue
        for label, path in level_files(name, named).items():
            found[label] = Level(name=label, text=read_text(path, MAX_LEVEL_CHARACTERS))
    return list(found.values())


def generate_level(spec: GameSpec, seed: int, difficulty: float) -> Level:
    """A level from the game's generator. Its name loads it again."""
    difficulty = round(difficulty, 2)
    text = game_class(spec).generate(spec, seed, difficulty)
    return Level(name=f"generated:{seed}:{difficulty:g}", text=text)


def _generated_levels(spec: GameSpec, name: str) -> list[Level]:
    parts = re.fullmatch(r"generated:(\d{1,19})(?:-(\d{1,19}))?(?::(0?\.\d+|0|1(?:\.0*)?))?", name)
    first, last = (int(parts[1]), int(parts[2] or parts[1])) if parts else (1, 0)
    if not parts or not 0 <= last - first < MAX_GENERATED:
        raise InputError(
            f"{name}: write a seed or up to {MAX_GENERATED:,} of them, and perhaps a difficulty "
            "from 0 to 1, as in generated:7 or generated:1-50:0.8."
        )
    return [generate_level(spec, seed, float(parts[3] or 0.5)) for seed in range(first, last + 1)]


def level_files(name: str, named: dict[str, Path]) -> dict[str, Path]:
    """The level files that `name` stands for. The user's own files come before bundled names."""
    path = user_path(name)
    if path.exists() and not path.is_dir():
        return {name: path}
    if name in named:
        return {name: named[name]}
    if name == "all" and named:
        return named
    pattern = Path(glob.escape(str(path)), "*.[tT][xX][tT]") if path.is_dir() else path
    found = [file for file in glob.glob(str(pattern), recursive=True) if Path(file).is_file()]  # noqa: PTH207
    if found:
        return {file: Path(file) for file in sorted(found, key=natural_order)}
    if path.is_dir():
        raise InputError(f"{name}: this folder holds no .txt levels.")
    neighbours = [str(file) for file in path.parent.glob("*.txt")]
    raise InputError(f"{name}: no such level. {suggest(name, [*named, *neighbours])}")


def natural_order(name: str) -> list[str]:
    """A sort key that puts lvl-2 before lvl-10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def build(spec: GameSpec, level: Level) -> Game:
    """Make the game that `spec` describes, on `level`."""
    game = game_class(spec)(spec, level)
    for name in ("actions", "inputs", "outputs"):
        if not getattr(game, name, None):
            raise InputError(f"{spec.name}: the game has no `{name}`.")
    if not hasattr(game, "engine"):
        raise InputError(f"{spec.name}: the game's `__init__` must end by calling `connect`.")
    return game


def load(game: Name = "platformer", level: Name | None = None, **settings: Any) -> Game:
    """Load a game on one level, by default its first.

    `settings` are the keys of an experiment's `[game]` section. Raises `InputError`.
    """
    spec = find_game(game, settings)
    levels = find_levels(spec, [] if level is None else [level])
    if level is not None and len(levels) > 1:
        raise InputError(f"{level}: this matches {len(levels)} levels, and `load` takes one.")
    return build(spec, levels[0])
