"""What can be known about a game before it is played. Each answer errs on the safe side."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from .keywords import STILL, Trait, Use
from .parser import Description, Interaction, Phrase, require_names


class Analysis:
    """What may become of the sprites of a game that starts with the types in `placed`."""

    def __init__(self, game: Description, placed: Iterable[str]) -> None:
        self.game = game
        self.classes: dict[str, Phrase] = {}  # Of every type that can have sprites.
        self.created: set[str] = set()  # Those that can appear in play.
        self.rules: list[Interaction] = []  # Those that can apply.
        self._explore(set(placed))

        self.changing: set[str] = set()  # A rule can move or alter their sprites.
        self.mortal: set[str] = set()  # A rule can remove their sprites.
        self._changed_from_afar: set[str] = set()  # Their speed, for one, can be set.
        for rule in self.rules:
            self._note_consequences(rule)
        self.changing |= self._changed_from_afar
        # An update does nothing to these.
        self.inert = {name for name, phrase in self.classes.items() if self._is_inert(name, phrase)}
        self.tiles = self.inert - self.changing

    @property
    def phrases(self) -> list[Phrase]:
        """Every class and effect that can come into play."""
        return [*self.classes.values(), *(rule.phrase for rule in self.rules)]

    def members(self, name: str) -> list[str]:
        """The types of a family that can have sprites."""
        return [each for each in self.game.family(name) if each in self.classes]

    def can_apply(self, rule: Interaction) -> bool:
        return all(self.members(name) for name in (rule.first, rule.second) if name)

    def _explore(self, wanted: set[str]) -> None:
        """Find all that the types in `wanted` can lead to."""
        waiting = [rule for rule in self.game.rules if rule.first]
        while new := sorted(wanted - self.classes.keys()):
            for name in new:
                if phrase := self.game.types[name].phrase:
                    self.classes[name] = phrase
                    self.created.update(self._made_by(phrase))
            blocked: list[Interaction] = []
            for rule in waiting:
                if self.can_apply(rule):
                    for each in filter(None, (rule, rule.deferred)):
                        self.rules.append(each)
                        self.created.update(self._made_by(each.phrase))
                else:
                    blocked.append(rule)
            waiting, wanted = blocked, set(self.created)

    def _made_by(self, phrase: Phrase) -> Iterator[str]:
        """The types, all with a class, that a sprite class or an effect can create."""
        types = self.game.types
        yield from (name for name in phrase.names(Use.MADE) if types[name].phrase)
        for name in phrase.names(Use.PICKED):
            yield from (each for each in types[name].family if each != name and types[each].phrase)
        if phrase.has(Trait.TRAILS) and types["wall"].phrase:
            yield "wall"

    def _note_consequences(self, rule: Interaction) -> None:
        phrase, first, second = rule.phrase, self.members(rule.first), self.members(rule.second)
        if phrase.has(Trait.CHANGES):
            self.changing.update(first)
        if phrase.has(Trait.CHANGES_SECOND):
            self.changing.update(second)
        for name in phrase.names(Use.CHANGED):
            self._changed_from_afar.update(self.members(name))
        if phrase.has(Trait.REMOVES):
            self.mortal.update(first)
        if phrase.has(Trait.REMOVES_SECOND) or phrase.values.get("killSecond"):
            self.mortal.update(second)
        self.mortal.update(phrase.names(Use.REMOVED))
        if phrase.has(Trait.CLONES):
            self.created.update(first)

    def _is_inert(self, name: str, phrase: Phrase) -> bool:
        if not phrase.has(Trait.PASSIVE) or phrase.values["timeToLive"] >= 0:
            return False
        may_have_speed = phrase.values["speed"] or name in self._changed_from_afar
        return phrase.has(Trait.STATIC) or not may_have_speed

    def check(self) -> None:
        """Refuse a game that could try something impossible."""
        for name, phrase in self.classes.items():
            line, keyword = phrase.line, phrase.keyword
            require_names(line, f"the {keyword.name} '{name}'", keyword.defaults, phrase.values)
            if phrase.has(Trait.ROUTED) and not self.game.obstacles:
                raise line.error(
                    f"a {keyword.name} needs to know what blocks its way. "
                    "Name those types after BasicGame, as in 'obs=wall'."
                )
        for phrase in self.phrases:
            for name in phrase.names(Use.MADE):
                if self.game.types[name].phrase is None:
                    raise phrase.line.error(f"'{name}' has no class, so it cannot be created.")

    def resources(self) -> list[str]:
        """The types that a sprite may hold or be asked for."""
        names = {name for phrase in self.phrases for name in phrase.names(Use.HELD)}
        for rule in self.rules:
            if rule.phrase.has(Trait.COLLECTS):
                names.update(
                    name for name in self.members(rule.first) if self.cap(name) is not None
                )
        return [name for name in self.game.types if name in names]

    def cap(self, name: str) -> int | None:
        """The `limit` of a `Resource`. Other types have none."""
        phrase = self.game.types[name].phrase
        return phrase.values["limit"] if phrase and "is_resource" in phrase.keyword.fixed else None

    def subjects(self, rule: Interaction) -> list[str]:
        """The types of a rule's first family, less any that never move if it only moves back."""
        phrase, members = rule.phrase, self.members(rule.first)
        if phrase.keyword.traits != Trait.REVERTS or phrase.values["scoreChange"]:
            return members
        return [name for name in members if name not in self.tiles or name in self.created]

    def disturbs(self, rule: Interaction) -> bool:
        """Whether applying a rule can move a sprite that its later applications look for."""
        if not rule.phrase.has(Trait.CHANGES | Trait.REVERTS):
            return False
        shared = set(self.subjects(rule)) & set(self.members(rule.second))
        return bool(shared) or rule.phrase.has(Trait.GLOBAL)

    @cached_property
    def scenery(self) -> set[str]:
        """The types that do nothing, and that no rule, class or termination refers to."""
        names = {name for rule in self.rules for name in (rule.first, rule.second)}
        for phrase in self.phrases:
            names.update(phrase.names(~Use.HELD))
        names.update(name for each in self.game.terminations for name in each.names(Use.READ))
        return self.inert - {member for name in names for member in self.members(name)}

    def is_stochastic(self, repeated: set[str]) -> bool:
        """Whether a draw can change play. The level has several sprites of `repeated` types."""
        for phrase in self.phrases:
            chances = (phrase.values.get(key, 0) for key in ("prob", "spreadprob"))
            if phrase.has(Trait.RANDOM) or any(0 < chance < 1 for chance in chances):
                return True
        exits = (
            self.classes[name].values.get("stype")
            for rule in self.rules
            if rule.phrase.has(Trait.TELEPORTS)
            for name in self.members(rule.second)
        )
        several = repeated | self.created | (self.classes.keys() - self.inert)
        return not several.isdisjoint(exits)


analyse = lru_cache(256)(Analysis)  # The levels of one game mostly place the same types.


def whole_game(game: Description) -> Analysis:
    """The analysis of a level that uses every character, which covers every real level."""
    mapped = {name for names, _ in game.mapping.values() for name in names}
    return analyse(
        game, frozenset(name for name, each in game.types.items() if each.phrase) & mapped
    )


def is_oriented(phrase: Phrase) -> bool:
    return phrase.has(Trait.ORIENTED) or phrase.values["orientation"] != STILL
