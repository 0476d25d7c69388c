"""The key that explains Skirmish's pieces, cards and squares. Its numbers are the game's own."""

from functools import cache

from pygame import Surface

from ..games.skirmish import layout
from ..games.skirmish.layout import BLAST, CARDS, KINDS, RAM, is_unit
from .skirmish_icons import SIDE_COLOURS, icon
from .style import DARK, canvas, write

_POWERS = {
    "ram": f"shoves its victim back, or slams for +{layout.SLAM}",
    "slinger": "cannot hit what is next to it",
    "mender": f"mends or revives a friend by {layout.MENDING}",
    "hexer": f"its victim takes +{layout.HEX} a hit this turn",
    "prowler": f"+{layout.FLANK} if a friend is next to its victim",
    "blade": "a unit's hits do +1",
    "shield": "hits on a unit do −1",
    "tonic": f"mends or revives by {layout.TONIC_MENDING}",
    "blast": f"{KINDS[BLAST].damage} to an enemy and those beside it",
}
_GROUNDS = {
    "gate": "new units enter here",
    "beacon": f"burns a crystal for {layout.BEACON_DAMAGE} a turn",
    "ridge": "hits from it do +1",
    "thicket": "hits on it do −1",
}


@cache
def card_key(width: int) -> Surface:
    surface, y = canvas((width, 5 * 36 + 4 * 25)), 0
    for number, kind in enumerate(KINDS[RAM:CARDS], RAM):
        size = 32 if is_unit(number) else 22
        surface.blit(icon(kind.name, size), (16 - size // 2, y))
        line = y + (8 if is_unit(number) else 11)
        end = write(surface, kind.name.capitalize(), (40, line), 12, DARK["ink"]).right + 6
        if is_unit(number):
            reach = "–".join(map(str, sorted({kind.nearest, kind.furthest})))
            figures = f"walks {kind.speed}, hits for {kind.damage} at range {reach}"
            write(surface, figures, (end, line), 12, DARK["muted"])
            end, line = 40, line + 15
        write(surface, _POWERS[kind.name], (end, line), 12, DARK["muted"])
        y += size + (4 if is_unit(number) else 3)
    return surface


@cache
def ground_key(width: int) -> Surface:
    surface, x = canvas((width, 32)), 0
    for name, meaning in _GROUNDS.items():
        surface.blit(icon(name, 28, SIDE_COLOURS[0]), (x, 2))
        write(surface, name.capitalize(), (x + 34, 8), 12, DARK["ink"])
        x = write(surface, meaning, (x + 34, 24), 12, DARK["muted"]).right + 16
    return surface
