"""The base of every settings class and saved record."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError, suggest
from .files import read_json, replacing


def words(given: Any) -> Any:
    """A list may be written as one text, with commas."""
    return [word.strip() for word in given.split(",")] if isinstance(given, str) else given


class Settings(BaseModel):
    """Typed, documented and frozen values. A field's docstring is its reference entry."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def parse(
        cls, values: Mapping[str, Any], prefix: str = "", siblings: Iterable[str] = ()
    ) -> Self:
        """Check `values`. The `InputError` names the first wrong key, after `prefix`.

        `siblings` are further keys of the same section, which the error may suggest.
        """
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            # A misspelt key is the likely cause of a missing one, so it is reported first.
            problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        place = [str(part) for part in problem["loc"]]
        key = (prefix + ".".join(place)).rstrip(".")
        if problem["type"] == "extra_forbidden":
            known = [*cls._keys(place[:-1]), *siblings]
            raise InputError(f"unknown key '{key}'. {suggest(place[-1], known)}")
        if problem["type"] == "missing":
            raise InputError(f"the key '{key}' is missing.")
        if problem["type"] == "too_long":
            most = problem.get("ctx", {})["max_length"]
            raise InputError(f"'{key}' has too many entries. The limit is {most:,}.")
        reason = problem["msg"].removeprefix("Value error, ")
        given = f" = {problem['input']!r:.60}" if place else ""
        raise InputError(f"{key}{given}: {reason}.".removeprefix(": "))

    @classmethod
    def _keys(cls, place: list[str]) -> list[str]:
        """The keys of the section at `place`."""
        if not place:
            return list(cls.model_fields)
        if place[0] not in cls.model_fields:  # An index into a list.
            return cls._keys(place[1:])
        hint = cls.model_fields[place[0]].annotation
        for section in (hint, *get_args(hint)):
            if isinstance(section, type) and issubclass(section, Settings):
                return section._keys(place[1:])
        return []


class Record(Settings):
    """Settings that are a JSON file of their own."""

    most_characters: ClassVar[int] = 200_000_000
    layout: ClassVar[Mapping[str, Any]] = {"indent": 1}

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read and check its file. This runs none of its content."""
        values = read_json(Path(path), cls.most_characters)
        try:
            return cls.parse(values)
        except InputError as error:
            raise InputError(
                f"{path}: this is not a usable {cls.__name__.lower()}: {error}"
            ) from None

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as temporary:
            text = self.model_dump_json(**self.layout)
            temporary.write_text(text + "\n", encoding="utf-8")
