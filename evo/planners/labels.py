"""A planner with its settings, as one word: `name:key=value,key=value`."""

from collections.abc import Mapping
from typing import Any

from ...games import InputError


def split(label: str) -> tuple[str, dict[str, str]]:
    """The planner's name, which may be `file.py:name`, and its settings as they are written."""
    name, _, rest = label.partition(":")
    if name.endswith(".py") and rest:
        attribute, _, rest = rest.partition(":")
        name += f":{attribute}"
    parts = [part.partition("=") for part in rest.split(",") if part.strip()]
    if not all(equals for _, equals, _ in parts):
        raise InputError(f"{label}: write its settings as KEY=VALUE, with commas between them.")
    return name, {key.strip(): value.strip() for key, _, value in parts}


def changed(label: str, settings: Mapping[str, Any]) -> str:
    """`label`, with these settings added or replaced."""
    name, written = split(label)
    parts = ",".join(f"{key}={_word(value)}" for key, value in {**written, **settings}.items())
    return f"{name}:{parts}" if parts else name


def _word(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def runs_code(label: str) -> bool:
    return label.partition(":")[0].endswith(".py")
