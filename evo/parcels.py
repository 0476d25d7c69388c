"""Taking a user's own games and agents to a machine that does not have their files."""

import io
import pickle
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any, override

from ..games.files import user_path
from .pool import Context


class Parcel:
    """A context, with the Python files that it names and the neighbours that they import.

    Where it is opened, each `file.py:name` in a call points to a copy, and in the result it points
    back again.
    """

    def __init__(self, context: Context, files: Iterable[str]) -> None:
        self._context = context
        self.scratch: str | None = None
        """The folder for temporary files, where it is opened."""
        self._sources = {file: _sources(user_path(file).resolve()) for file in sorted(set(files))}

    def warm_up(self) -> None:
        """The context's own is left out, so that a fault in it reaches the caller."""
        tempfile.tempdir = self.scratch

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if not self._sources:
            return function(self._context, *arguments)
        result = function(self._own_context, *_reworded(arguments, self._outward))
        return _reworded(result, self._homeward)

    @cached_property
    def _own_context(self) -> Context:
        return _reworded(self._context, self._outward)

    @cached_property
    def _copies(self) -> dict[str, str]:
        root, copies = Path(tempfile.mkdtemp()), {}
        for number, (file, sources) in enumerate(self._sources.items()):
            for name, source in sources.items():
                (path := root / str(number) / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(source)
            copies[file] = str(root / str(number) / next(iter(sources)))
        return copies

    def _outward(self, text: str) -> str:
        for file, copy in self._copies.items():
            if text.startswith(f"{file}:"):
                return copy + text.removeprefix(file)
        return text

    def _homeward(self, text: str) -> str:
        for file, copy in self._copies.items():
            text = text.replace(copy, file)
        return text


def _sources(file: Path) -> dict[str, bytes]:
    finder = ModuleFinder([str(file.parent)])
    finder.run_script(str(file))
    paths = [Path(name) for each in finder.modules.values() if (name := vars(each)["__file__"])]
    return {str(path.relative_to(file.parent)): path.read_bytes() for path in paths}


def _reworded[T](value: T, change: Callable[[str], str]) -> T:
    """A copy of `value`, in which every string has been through `change`."""

    class Packer(pickle.Pickler):
        @override
        def persistent_id(self, obj: Any) -> bytes | None:
            is_changed = type(obj) is str and change(obj) != obj
            return change(obj).encode() if is_changed else None

    class Unpacker(pickle.Unpickler):
        @override
        def persistent_load(self, pid: bytes) -> str:
            return pid.decode()

    Packer(packed := io.BytesIO()).dump(value)
    return Unpacker(io.BytesIO(packed.getvalue())).load()
