"""The log of a turn in Skirmish: each action as a sentence, under the rule that gave it."""

from typing import NamedTuple

from pygame import Rect, Surface

from ..games import Moment
from ..games.reasons import Explained
from ..games.skirmish import Skirmish
from ..games.skirmish.layout import PASS
from . import skirmish_story as story
from .skirmish_board import EFFECT_COLOURS, numbered
from .style import DARK, wrapped, write

_TOP, _SIZE, _SMALL = 46, 13, 11


class Entry(NamedTuple):
    text: str
    colour: str
    number: str = ""
    is_reason: bool = False
    is_outlook: bool = False


def entries_for(game: Skirmish, moment: Moment, deeds: list[story.Deed]) -> list[Entry]:
    known = moment.reasons if isinstance(moment, Explained) else {}
    entries, outlook, rule = list[Entry](), "", ""
    for number, (deed, played) in enumerate(zip(deeds, moment.turn, strict=True), 1):
        if reason := known.get(played.state.tick):
            # The passes that end a turn need no outlook of their own.
            if reason.outlook != outlook and (played.action != PASS or not outlook):
                outlook, rule = reason.outlook, ""
                entries.append(Entry(outlook, DARK["lit"], is_reason=True, is_outlook=True))
            if reason.rule != rule:
                entries.append(Entry(rule := reason.rule, DARK["muted"], is_reason=True))
        entries.append(Entry(deed.text, EFFECT_COLOURS[deed.effect], str(number)))
    entries += [Entry(text, DARK["lit"]) for text in story.aftermath(game, moment)]
    aim = "Destroy all of the enemy's crystals, or all of its units."
    return entries or [Entry(aim, DARK["ink"])]


def _least_needed(entries: list[Entry]) -> int:
    """The earlier rules, and then the oldest entries. An outlook stays while its actions do."""
    rules = [at for at, each in enumerate(entries) if each.is_reason and not each.is_outlook]
    if len(rules) > 1:
        return rules[0]
    return int(entries[0].is_outlook and not entries[1].is_outlook)


def draw_entries(surface: Surface, area: Rect, entries: list[Entry]) -> None:
    gap = 4 if entries[0].is_reason else 8  # Reasons need the room.

    def lines(entry: Entry) -> tuple[str, ...]:
        if entry.is_reason:
            return wrapped(entry.text, _SMALL, area.width - 24)[:4]
        return wrapped(entry.text, _SIZE, area.width - 52)

    def pitch(entry: Entry) -> int:
        return 14 if entry.is_reason else 17

    def height(entry: Entry) -> int:
        return pitch(entry) * len(lines(entry)) + gap

    while sum(map(height, entries)) > area.height - _TOP:
        del entries[_least_needed(entries)]
    top = area.y + _TOP + (0 if entries[0].is_reason else 10)
    for entry in entries:
        if entry.number:
            numbered(surface, entry.number, (area.x + 23, top), 12, entry.colour)
        left, size = (12, _SMALL) if entry.is_reason else (42, _SIZE)
        colour = DARK["ink"] if entry.number else entry.colour
        for row, line in enumerate(lines(entry)):
            write(surface, line, (area.x + left, top + row * pitch(entry)), size, colour)
        top += height(entry)
