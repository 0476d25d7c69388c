"""Loading a user's game from `file.py:name`."""

import importlib.util
import os
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from .errors import InputError, suggest
from .files import user_path
from .game import Game
from .plain import PlainGame
from .sources import with_neighbours


def user_class(name: str) -> type[Game]:
    """The game class that `file.py:name` stands for. This runs the file."""
    file, _, attribute = name.rpartition(":")
    module = import_file(file)
    found = getattr(module, attribute, None)
    if not isinstance(found, type):
        own = [key for key, each in vars(module).items() if _is_class_of(each, module)]
        raise InputError(f"{file}: it defines no class '{attribute}'. {suggest(attribute, own)}")
    if issubclass(found, Game):
        return found
    defaults = {**PlainGame.episode_defaults, **getattr(found, "episode_defaults", {})}
    members = {"rules": found, "episode_defaults": defaults, "__doc__": found.__doc__}
    return type(attribute, (PlainGame,), members)


def import_file(path: str | os.PathLike[str]) -> ModuleType:
    """Run a user's Python file as a module: once, and again whenever it has been changed."""
    file = user_path(path)
    if not file.is_file():
        raise InputError(f"{path}: no such file.")
    return _import(file.resolve(), file.stat().st_mtime_ns)


def code_digest(path: str | os.PathLike[str]) -> str:
    """A hash of a user's file, and of the neighbours that it imports."""
    return sha256(b"".join(map(Path.read_bytes, with_neighbours(user_path(path))))).hexdigest()


def _is_class_of(value: object, module: ModuleType) -> bool:
    return isinstance(value, type) and value.__module__ == module.__name__


@cache
def _import(path: Path, modified: int) -> ModuleType:
    # The name is the same in every process, which Numba's cache needs, and hides no other module.
    name = f"evoplay_user_{sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # It may import its neighbours.
    spec.loader.exec_module(module)
    return module
