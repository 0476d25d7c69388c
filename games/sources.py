"""The files that a piece of code depends on, so that results and kernels never outlive an edit."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

_RELATIVE_IMPORT = re.compile(rb"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def with_imports(files: Iterable[Path], imports: Callable[[Path], Iterable[Path]]) -> list[Path]:
    """`files`, and then each file that they lead to, once."""
    found = list(files)
    for file in found:
        found.extend(each for each in imports(file) if each not in found)
    return found


@cache
def source(file: Path) -> bytes:
    """A file's text as this process first saw it."""
    return file.read_bytes()


@cache
def relative_imports(file: Path) -> list[Path]:
    """The modules that `file` imports relatively. Parsing it would slow each start."""
    places = list[Path]()
    for dots, module, names in _RELATIVE_IMPORT.findall(source(file)):
        target = file.parents[len(dots) - 1].joinpath(*module.decode().split("."))
        places.append(target.with_suffix(".py"))
        places += [target / f"{name}.py" for name in re.findall(r"\w+", names.decode())]
    return [*filter(Path.is_file, dict.fromkeys(places))]


def with_neighbours(file: Path) -> list[Path]:
    """A user's file, and the modules and packages in its folder that it leads to."""

    def neighbours(each: Path) -> Iterator[Path]:
        for name in _imported(each.read_bytes()):
            if (module := file.parent / f"{name}.py").is_file():
                yield module
            if (file.parent / name / "__init__.py").is_file():
                yield from sorted((file.parent / name).rglob("*.py"))

    return with_imports([file], neighbours)


def _imported(code: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
