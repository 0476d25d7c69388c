"""From the text of a game to its `Description`: types, level mapping, rules and terminations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from . import tick  # noqa: F401  (The kernels declare the keywords.)
from .effects import NO_EFFECT
from .keywords import (
    AVATARS,
    CLASSES,
    EFFECTS,
    GAME_PARAMETERS,
    TERMINATIONS,
    TIMER_PARAMETERS,
    Keyword,
    Named,
    Trait,
    Use,
)
from .syntax import (
    Finding,
    Line,
    Setting,
    read_lines,
    read_settings,
    read_value,
    warn_of_unknown_keys,
)

MAX_TYPES = 500
MAX_RULES = 5000
MAX_BLOCK = 1000
MAX_STACK = 100  # Sprites from one character. Collisions in a heap cost its square.

SECTIONS = ("SpriteSet", "LevelMapping", "InteractionSet", "TerminationSet")
_OF_ANY_RULE = (*EFFECTS.common, *TIMER_PARAMETERS)
_NEED_A_SECOND_SPRITE = {"killSecond": False, "pixelPerfect": False}


@dataclass(frozen=True)
class Phrase:
    """A keyword as one line uses it, with a value for each of its parameters."""

    line: Line
    keyword: Keyword
    values: Mapping[str, Any]

    def has(self, traits: Trait) -> bool:
        return bool(self.keyword.traits & traits)

    def names(self, uses: Use) -> Iterator[str]:
        """The types that the parameters name for any of these uses."""
        for key, default in self.keyword.defaults.items():
            if isinstance(default, Named) and default.use & uses and self.values[key]:
                yield from self.values[key] if default.many else [self.values[key]]


@dataclass
class Type:
    name: str
    line: Line
    ancestors: tuple[str, ...] = ()  # From the top down.
    family: tuple[str, ...] = ()
    settings: Mapping[str, Setting] = field(default_factory=dict)  # Inherited ones included.
    keyword: Keyword | None = None
    phrase: Phrase | None = None  # Its class and parameters, once all the types are known.
    singleton: bool = False
    childless: bool = True

    @property
    def is_avatar(self) -> bool:
        return self.keyword is not None and self.keyword.name in AVATARS


@dataclass(frozen=True, eq=False)
class Interaction:
    """A rule. Timer and edge rules have no `second`, and what `addTimer` defers has no `first`."""

    first: str
    second: str
    phrase: Phrase  # What can be done with the sprites that this rule has.
    deferred: Interaction | None = None


class Description:
    """A parsed game. Raises `InputError` for one that cannot be played in full."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        if not (lines := read_lines(file, text)):
            raise InputError(f"{file}: the file is empty. A game starts with the line 'BasicGame'.")
        root, *others = lines
        self.types: dict[str, Type] = {}  # In the order of their last declarations.
        self.mapping: dict[str, tuple[list[str], Line]] = {
            "w": (["wall"], root),
            "A": (["avatar"], root),
        }
        self.timer_rules: list[Interaction] = []
        self.edge_rules: list[Interaction] = []  # As they run, with their repeats.
        self.collision_rules: list[Interaction] = []  # Likewise.
        self.terminations: list[Phrase] = []

        settings = self._read_root(root)
        sections = self._sections(root, others)
        self._read_types(root, [line for each in sections["SpriteSet"] for line in each.children])
        values = self._values(root, GAME_PARAMETERS, settings, "BasicGame")
        self.obstacles: tuple[str, ...] = values["obs"]
        self.block: int = values["square_size"]  # 0 if it is left to the level.
        if not 0 <= self.block <= MAX_BLOCK:
            raise root.error(f"'square_size' must be from 1 to {MAX_BLOCK}.")
        mapping, rules, endings = (
            [line for each in sections[name] for line in each.flat_children()]
            for name in SECTIONS[1:]
        )
        self._read_mapping(mapping)
        self._read_rules(rules)
        for line in endings:
            self.terminations.append(self._read_termination(line))
        self.findings: list[Finding] = sorted(set(root.findings))

    @property
    def rules(self) -> list[Interaction]:
        """Timer, edge and collision rules, and then the deferred ones."""
        direct = [*self.timer_rules, *self.edge_rules, *self.collision_rules]
        return direct + [rule.deferred for rule in direct if rule.deferred]

    def family(self, name: str) -> tuple[str, ...]:
        return self.types[name].family if name else ()

    def update_order(self) -> list[str]:
        """Types are drawn in this order, and updated in its reverse."""
        wall = self.types["wall"]
        leaves = [name for name, each in self.types.items() if each.childless and name != "avatar"]
        return [*([] if wall.childless else ["wall"]), *leaves, "avatar"]

    def require(self, line: Line, name: str) -> Type:
        if name not in self.types:
            raise line.unknown("sprite type", name, self.types)
        return self.types[name]

    def _read_root(self, root: Line) -> dict[str, Setting]:
        if root.words[0] != "BasicGame":
            raise root.unknown("kind of game", root.words[0], ["BasicGame"])
        settings = read_settings(root, root.words[1:])
        if (players := settings.pop("no_players", None)) and players.text != "1":
            raise root.unsupported(f"no_players={players.text}")
        warn_of_unknown_keys(settings, GAME_PARAMETERS, "BasicGame")
        return settings

    def _sections(self, root: Line, outside: list[Line]) -> dict[str, list[Line]]:
        for line in outside:
            if line.words[0] in SECTIONS:
                raise line.error(f"indent '{line.words[0]}' further than 'BasicGame'.")
            line.lose("it is not indented under 'BasicGame'")
        sections: dict[str, list[Line]] = {name: [] for name in SECTIONS}
        for line in root.children:
            if line.words[0] not in SECTIONS:
                raise line.unknown("section", line.words[0], SECTIONS)
            sections[line.words[0]].append(line)
        return sections

    def _read_types(self, root: Line, lines: list[Line]) -> None:
        for name, keyword in ("wall", CLASSES["Immovable"]), ("avatar", AVATARS["MovingAvatar"]):
            self.types[name] = Type(name, root, family=(name,), keyword=keyword)
        for line in lines:
            self._declare(line, (), None, {})
        for each in self.types.values():
            if each.keyword:
                values = self._values(each.line, each.keyword.defaults, each.settings)
                each.phrase = Phrase(each.line, each.keyword, values)

    def _declare(
        self,
        line: Line,
        ancestors: tuple[str, ...],
        inherited_class: Keyword | None,
        inherited: Mapping[str, Setting],
    ) -> list[Type]:
        """Declare a type and its descendants, and return them in file order."""
        names, words = line.sides("name > Class key=value")
        name, known = names[0], CLASSES | AVATARS
        if len(names) > 1 or name.upper() in ("EOS", "TIME"):
            raise line.error(f"'{' '.join(names)}' cannot be the name of a sprite type.")
        own_class = None
        if words and "=" not in words[0]:
            if words[0] not in known:
                raise line.unknown("sprite class", words[0], known)
            own_class, words = known[words[0]], words[1:]
        keyword = inherited_class or own_class
        if own_class and keyword and keyword is not own_class:
            line.warn(f"'{name}' has its ancestor's class, {keyword.name}, not {own_class.name}.")
        own = read_settings(line, words)
        singleton = "singleton" in own and read_value("singleton", own["singleton"], False)
        new = Type(name, line, ancestors, (), {**inherited, **own}, keyword, singleton=singleton)
        self.types.pop(name, None)
        self.types[name] = new
        if len(self.types) > MAX_TYPES:
            raise line.error(f"there are too many sprite types. The limit is {MAX_TYPES}.")
        declared = [new]
        for child in line.children:
            passed_on = own_class or inherited_class
            declared += self._declare(child, (*ancestors, name), passed_on, new.settings)
        new.family = tuple(dict.fromkeys([*ancestors, *(each.name for each in declared)]))
        new.childless = not line.children
        if classes := {each.keyword.name: each.keyword for each in declared if each.keyword}:
            keys = {key for each in classes.values() for key in each.defaults}
            warn_of_unknown_keys(own, keys, " or ".join(classes))
        return declared

    def _values(
        self, line: Line, defaults: Mapping[str, Any], settings: Mapping[str, Setting], of: str = ""
    ) -> dict[str, Any]:
        """Every parameter's value. If they are those `of` a word, required ones must be there."""
        values: dict[str, Any] = {}
        for key, default in defaults.items():
            if key in settings:
                values[key] = value = read_value(key, settings[key], default)
                if isinstance(default, Named):
                    for name in value if default.many else [value]:
                        self.require(settings[key].line, name)
            elif isinstance(default, Named):
                values[key] = () if default.many else default.default
            else:
                values[key] = default
        if of:
            require_names(line, of, defaults, values)
        return values

    def _read_mapping(self, lines: list[Line]) -> None:
        for line in lines:
            characters, names = line.sides("character > name ...")
            if len(characters) > 1 or len(characters[0]) > 1:
                raise line.error(f"'{' '.join(characters)}' must be a single character.")
            if len(names) > MAX_STACK:
                raise line.error(f"this makes too many sprites. The limit is {MAX_STACK} a cell.")
            self.mapping[characters[0]] = names, line
            for name in names:
                if name not in self.types:
                    line.warn(f"'{name}' is not declared, so no level can use '{characters[0]}'.")

    def _read_rules(self, lines: list[Line]) -> None:
        edges: dict[str, list[Interaction]] = {}
        pairs: dict[tuple[str, str], list[Interaction]] = {}
        edge_types: list[str] = []
        count = 0
        for line in lines:
            (first, *seconds), words = line.sides("first second > effect key=value")
            if not (seconds and words):
                raise line.error("expected 'first second > effect key=value'.")
            timed = "TIME" in (name.upper() for name in [first, *seconds])
            phrase, later = self._read_effect(line, words, timed)
            for second in seconds:
                special = {first.upper(), second.upper()} & {"TIME", "EOS"}
                name = second if first.upper() in special else first
                self.require(line, name)
                if not special:
                    self.require(line, second)
                rule = _interaction(name, "" if special else second, phrase, later)
                repeat = 1 if special else max(phrase.values["repeat"], 0)
                # A type with k edge rules runs all of them k times.
                count += 2 * len(edges.get(name, ())) + 1 if special == {"EOS"} else repeat
                if count > MAX_RULES:
                    raise line.error(f"there are too many rules. The limit is {MAX_RULES:,}.")
                if "TIME" in special:
                    self.timer_rules.append(rule)
                elif special:
                    edges.setdefault(name, []).append(rule)
                    edge_types.append(name)
                else:
                    pairs.setdefault((first, second), []).extend([rule] * repeat)
        self.edge_rules = [rule for name in edge_types for rule in edges[name]]
        self.collision_rules = [rule for group in pairs.values() for rule in group]

    def _read_effect(
        self, line: Line, words: list[str], timed: bool
    ) -> tuple[Phrase, Phrase | None]:
        """A line's effect, and the effect that it defers, if any."""
        effect, settings = _effect(line, words[0]), read_settings(line, words[1:])
        defaults = {**(TIMER_PARAMETERS if timed else {}), **effect.defaults}
        phrase = Phrase(line, effect, self._values(line, defaults, settings, effect.name))
        if phrase.values.get("repeating") and phrase.values["timer"] < 1:
            raise line.error("a repeating rule needs a 'timer' of at least 1.")
        later = None
        if phrase.has(Trait.DEFERS | Trait.SHIELDS):
            if "ftype" not in settings:
                raise line.error(f"{effect.name} needs the parameter 'ftype'.")
            other = _effect(line, phrase.values["ftype"])
            if phrase.has(Trait.DEFERS):
                if other is effect:
                    raise line.error(f"{effect.name} cannot have itself as its 'ftype'.")
                defaults |= other.defaults
                later = Phrase(line, other, self._values(line, defaults, settings, other.name))
                if not later.has(Trait.GLOBAL):
                    line.warn(f"{other.name} does nothing here, because a timer has no sprites.")
        warn_of_unknown_keys(settings, defaults, effect.name)
        return phrase, later

    def _read_termination(self, line: Line) -> Phrase:
        if line.words[0] not in TERMINATIONS:
            raise line.unknown("termination", line.words[0], TERMINATIONS)
        keyword, settings = TERMINATIONS[line.words[0]], read_settings(line, line.words[1:])
        warn_of_unknown_keys(settings, keyword.defaults, keyword.name)
        return Phrase(line, keyword, self._values(line, keyword.defaults, settings, keyword.name))


def require_names(
    line: Line, of: str, defaults: Mapping[str, Any], values: Mapping[str, Any]
) -> None:
    for key, default in defaults.items():
        if isinstance(default, Named) and default.required and not values[key]:
            raise line.error(f"{of} needs the parameter '{key}'.")


def _effect(line: Line, name: str) -> Keyword:
    if name not in EFFECTS:
        raise line.unknown("effect", name, (each for each in EFFECTS if each != NO_EFFECT))
    return EFFECTS[name]


def _interaction(first: str, second: str, phrase: Phrase, later: Phrase | None) -> Interaction:
    if not second:
        phrase = replace(phrase, values={**phrase.values, **_NEED_A_SECOND_SPRITE})
    if (phrase.has(Trait.PAIRED) and not second) or not (first or phrase.has(Trait.GLOBAL)):
        kept = {key: phrase.values[key] for key in _OF_ANY_RULE if key in phrase.values}
        phrase = Phrase(phrase.line, EFFECTS[NO_EFFECT], kept)
    deferred = _interaction("", "", later, None) if later else None
    return Interaction(first, second, phrase, deferred)
