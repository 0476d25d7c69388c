"""The base of every settings class and saved record."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError, suggest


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
