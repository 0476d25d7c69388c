"""Telling a turn of Skirmish in sentences. They come from what changed on the board."""

from typing import Literal, NamedTuple

from ..games import Moment, State
from ..games.skirmish import Skirmish
from ..games.skirmish.layout import BLAST, CRYSTAL, HEXER, KINDS, RAM, TONIC, is_unit

type Effect = Literal["move", "harm", "help"]


class Deed(NamedTuple):
    """One action. A pass has no target, and a card has no source."""

    text: str
    effect: Effect = "move"
    source: int | None = None
    target: int | None = None


def deeds(game: Skirmish, moment: Moment) -> list[Deed]:
    """Each action so far of the moment's turn."""
    states = [*(played.state for played in moment.turn), moment.state]
    return [
        _deed(game, played.action, played.state, after)
        for played, after in zip(moment.turn, states[1:], strict=True)
    ]


def _deed(game: Skirmish, action: int, before: State, after: State) -> Deed:
    order = game.order(action)
    if order is None:
        return Deed("Passes.")
    card, source, target = order
    old, new = game.position(before).pieces, game.position(after).pieces
    place, is_own = game.board.name(target), old["side"][target] == before.player
    kind = int(old["kind"][source]) if card is None else card
    subject, other = KINDS[kind].name, KINDS[old["kind"][target]].name
    start, health = f"{subject.capitalize()} ", int(old["health"][target])

    if card is not None and not is_unit(card) and card not in (BLAST, TONIC):
        return Deed(f"The {other} on {place} gets a {subject}.", "help", source, target)
    if is_own and old["kind"][target]:
        verb, gain = "mends" if health else "revives", int(new["health"][target]) - health
        return Deed(f"{start}{verb} the {other} on {place}: +{gain}.", "help", source, target)
    if not health:
        verb = "walks to" if card is None else "enters at"
        ending = f", and finishes off the {other}" if old["kind"][target] else ""
        return Deed(f"{start}{verb} {place}{ending}.", "move", source, target)

    pushed = source is not None and old["kind"][target] != CRYSTAL and not new["kind"][target]
    left = int(new["health"][2 * target - source if source is not None and pushed else target])
    verbs = {RAM: "shoves" if pushed else "slams", HEXER: "hexes"} if other != "crystal" else {}
    verb = verbs.get(kind, "hits")
    text = f"{start}{verb} the {other} on {place}: −{health - left}."
    if card == BLAST:
        hurt = ((old["side"] != before.player) & (new["health"] < old["health"])).sum() - 1
        text += f" It hurts {hurt} more." * bool(hurt)
    if not left:
        text += " It shatters!" if other == "crystal" else " It falls!"
    return Deed(text, "harm", source, target)


def aftermath(game: Skirmish, moment: Moment) -> str:
    """What the enemy's beacons did as the turn ended, if anything."""
    if not moment.turn:
        return ""
    before = moment.turn[-1].state
    old, new = game.position(before).pieces, game.position(moment.state).pieces
    own = (old["kind"] == CRYSTAL) & (old["side"] == before.player)
    burnt = old["health"][own].sum() - new["health"][own].sum()
    return f"Beacons burn {game.sides[before.player]}'s crystals: −{burnt}." * bool(burnt)
