"""The log of a turn in Skirmish: each action as a sentence, under the rule that gave it."""

from typing import NamedTuple

from pygame import Rect, Surface

from ..games import Moment
from ..games.reasons import Explained, Reason
from ..games.skirmish import Skirmish
from . import skirmish_story as story
from .skirmish_board import EFFECT_COLOURS, numbered
from .style import DARK, wrapped, write

_TOP, _SIZE, _SMALL = 46, 13, 11


class Entry(NamedTuple):
    text: str
    colour: str
    number: str = ""
    is_reason: bool = False
    stays: bool = False
    """Whether it is kept when the log is full."""


def entries_for(game: Skirmish, moment: Moment, deeds: list[story.Deed]) -> list[Entry]:
    known = moment.reasons if isinstance(moment, Explained) else {}
    reasons = [known.get(played.state.tick) for played in moment.turn]
    entries: list[Entry] = []
    if reasons and reasons[-1]:
        # A turn that ends in passes is best explained by its last real action.
        acted = [why for why, played in zip(reasons, moment.turn, strict=True) if played.action]
        outlook = ((acted or reasons)[-1] or reasons[-1]).outlook
        entries.append(Entry(outlook, DARK["lit"], is_reason=True, stays=True))
    before: Reason | None = None
    for number, (deed, reason) in enumerate(zip(deeds, reasons, strict=True), 1):
        if reason and not (before and before.rule == reason.rule):
            entries.append(Entry(reason.rule, DARK["muted"], is_reason=True))
        entries.append(Entry(deed.text, EFFECT_COLOURS[deed.effect], str(number)))
        before = reason
    entries += [Entry(text, DARK["lit"]) for text in story.aftermath(game, moment)]
    aim = "Destroy all of the enemy's crystals, or all of its units."
    return entries or [Entry(aim, DARK["ink"])]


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
        del entries[entries[0].stays]  # The oldest give way.
    top = area.y + _TOP + (0 if entries[0].is_reason else 10)
    for entry in entries:
        if entry.number:
            numbered(surface, entry.number, (area.x + 23, top), 12, entry.colour)
        left, size = (12, _SMALL) if entry.is_reason else (42, _SIZE)
        colour = DARK["ink"] if entry.number else entry.colour
        for row, line in enumerate(lines(entry)):
            write(surface, line, (area.x + left, top + row * pitch(entry)), size, colour)
        top += height(entry)
