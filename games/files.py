"""Reading users' text files, and writing files so that a crash never leaves half of one."""

import json
import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import InputError


def user_path(name: str | os.PathLike[str]) -> Path:
    """With `~` written out. `Path.expanduser` raises for a name such as `~draft.txt`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def require_folders(path: Path) -> None:
    """Raise `InputError` if a file lies where `path` needs a folder."""
    for parent in path.parents:
        if parent.is_file():
            raise InputError(f"{path}: {parent} is a file, and not a folder.")


def read_text(path: Path, limit: int) -> str:
    """Read a UTF-8 file of at most `limit` characters, with its line ends made plain."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as plain UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if "\0" in text:
        raise InputError(f"{path}: this is a binary file, not text. Save it as plain UTF-8.")
    if len(text) > limit:
        raise InputError(f"{path}: the file is too large. The limit is {limit:,} characters.")
    return text


def read_json(path: Path, limit: int) -> Any:
    text = read_text(path, limit)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the file is damaged, or is not JSON: {error}.") from None


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """Give a temporary path to write to. It takes the place of `path` only once it is whole."""
    require_folders(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file)
        temporary.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)  # A failed write names no file.
        raise
    finally:
        temporary.unlink(missing_ok=True)
