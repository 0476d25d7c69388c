"""The form of a VGDL file: nested lines of words, and `key=value` parameters."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from ..errors import InputError, suggest
from .keywords import DIRECTIONS, UNSUPPORTED_WORDS, Direction, Named

MAX_DEPTH = 32
MAX_REAL = 1e6

_INTEGER = re.compile(r"[-+]?[0-9]{1,10}")
_REAL = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_ONE_FOR_EACH_PLAYER = ("scoreChange", "win")
_KINDS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    Direction: "UP, LEFT, DOWN or RIGHT",
}


class Finding(NamedTuple):
    """Something in a game or level that has no effect, and is probably a mistake."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.message}"


@dataclass(eq=False)
class Line:
    """A line of a game file, with the lines nested under it."""

    file: str
    number: int
    indent: int
    words: list[str]
    findings: list[Finding]  # Of the whole file.
    children: list[Line] = field(default_factory=list)

    def error(self, message: str) -> InputError:
        return InputError(str(Finding(self.file, self.number, message.rstrip())))

    def warn(self, message: str) -> None:
        self.findings.append(Finding(self.file, self.number, message))

    def unknown(self, sort: str, word: str, known: Iterable[str]) -> InputError:
        if word in UNSUPPORTED_WORDS:
            return self.unsupported(word)
        return self.error(f"unknown {sort} '{word}'. {suggest(word, known)}")

    def unsupported(self, word: str) -> InputError:
        return self.error(
            f"'{word}' is not supported. Evoplay plays single-player grid games, "
            "not two-player or continuous-physics ones."
        )

    def sides(self, form: str) -> tuple[list[str], list[str]]:
        """The words before and after `>`. The first word may itself be one."""
        if ">" not in self.words[1:]:
            raise self.error(f"expected '{form}', with a space on each side of '>'.")
        arrow = self.words.index(">", 1)
        return self.words[:arrow], self.words[arrow + 1 :]

    def flat_children(self) -> list[Line]:
        """The lines of a section in which nothing may nest."""
        for child in self.children:
            for nested in child.children:
                nested.lose(f"it is indented under line {child.number}")
        return self.children

    def lose(self, reason: str) -> None:
        self.warn(f"this line is ignored, because {reason}.")
        for child in self.children:
            child.lose(reason)


class Setting(NamedTuple):
    """A parameter's value as it is written."""

    text: str
    line: Line


def read_lines(file: str, text: str) -> list[Line]:
    """The outermost lines of a file. A tab indents as much as a space."""
    findings: list[Finding] = []
    ancestors = [Line(file, 0, -1, [], findings)]
    for number, written in enumerate(text.split("\n"), 1):
        code = written.partition("#")[0]
        if words := code.split():
            line = Line(file, number, len(code) - len(code.lstrip()), words, findings)
            while ancestors[-1].indent >= line.indent:
                ancestors.pop()
            if len(ancestors) > MAX_DEPTH:
                raise line.error(f"lines are nested too deeply. The limit is {MAX_DEPTH} levels.")
            ancestors[-1].children.append(line)
            ancestors.append(line)
    return ancestors[0].children


def read_settings(line: Line, words: Iterable[str]) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for word in words:
        key, _, text = word.partition("=")
        if not (key and text):
            line.warn(f"'{word}' is ignored. Write a parameter as key=value, with no spaces.")
        elif key in UNSUPPORTED_WORDS or (key == "physicstype" and text != "GRID"):
            raise line.unsupported(word)
        else:
            if key in settings:
                line.warn(f"'{key}={settings[key].text}' is ignored, because '{key}' is repeated.")
            settings[key] = Setting(text, line)
    return settings


def warn_of_unknown_keys(settings: Mapping[str, Setting], known: Collection[str], of: str) -> None:
    for key, setting in settings.items():
        if key not in known:
            nearest = get_close_matches(key[:40], known, n=1)
            hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
            setting.line.warn(f"'{key}' is ignored, because {of} has no such parameter.{hint}")


def read_value(key: str, setting: Setting, default: Any) -> Any:
    """A value of the same kind as `default`, which stays if the text is of another kind."""
    text = setting.text.partition(",")[0] if key in _ONE_FOR_EACH_PLAYER else setting.text
    match default:
        case Named(many=True):
            return tuple(name for name in text.split(",") if name)
        case Named() | str():
            return text
        case bool() if text.lower() in ("true", "false"):
            return text.lower() == "true"
        case Direction() if text in DIRECTIONS:
            return DIRECTIONS[text]
        case int() if type(default) is int and _INTEGER.fullmatch(text):
            if -(2**31) <= int(text) < 2**31:
                return int(text)
        case float() if _REAL.fullmatch(text):
            if abs(float(text)) > MAX_REAL:
                raise setting.line.error(f"'{key}' is too large. The limit is {MAX_REAL:,.0f}.")
            return float(text)
    kind = _KINDS[type(default)]
    setting.line.warn(f"'{key}={setting.text}' is ignored, because '{key}' takes {kind}.")
    return default
