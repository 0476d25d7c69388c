"""Loading a user's game from `file.py:name`."""

import ast
import importlib.util
import os
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from .errors import InputError, suggest
from .files import user_path
from .game import Game
from .plain import PlainGame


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
    files = [user_path(path)]
    folder, digest = files[0].parent, sha256()
    for file in files:
        digest.update(source := file.read_bytes())
        for name in _imported(source):
            package = (folder / name).rglob("*.py") if _is_package(folder / name) else ()
            found = [folder / f"{name}.py", *sorted(package)]
            files += [each for each in found if each.is_file() and each not in files]
    return digest.hexdigest()


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _imported(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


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
