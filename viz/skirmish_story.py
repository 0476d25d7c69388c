"""Telling a turn of Skirmish in sentences. They come from what changed on the board."""

from typing import Literal, NamedTuple

from ..games import Moment, Outcome, State
from ..games.skirmish import Skirmish
from ..games.skirmish.layout import (
    BLADE,
    BLAST,
    CRYSTAL,
    HEXER,
    KINDS,
    NOTHING,
    RAM,
    TONIC,
    is_unit,
)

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


def aftermath(game: Skirmish, moment: Moment) -> list[str]:
    """What happened as the turn or the game ended."""
    if not moment.turn:
        return []
    before, state = moment.turn[-1].state, moment.state
    old, new = game.position(before).pieces, game.position(state).pieces
    side, own = game.sides[before.player], old["side"] == before.player
    gone = own & (old["kind"] != NOTHING) & (old["health"] == 0) & (new["kind"] == NOTHING)
    notes = [
        f"The fallen {KINDS[old['kind'][square]].name} on {game.board.name(square)} is lost."
        for square in gone.nonzero()[0].tolist()
    ]
    crystals = own & (old["kind"] == CRYSTAL)
    if burnt := old["health"][crystals].sum() - new["health"][crystals].sum():
        notes.append(f"Beacons burn {side}'s crystals: −{burnt}.")
    return notes if state.outcome == Outcome.NONE else [*notes, verdict(game, state)]


def verdict(game: Skirmish, state: State) -> str:
    """Why the game is over."""
    (pieces, piles, _), loser = game.position(state), int(state.outcome == Outcome.WIN)
    standing = pieces["kind"][(pieces["side"] == loser) & (pieces["health"] > 0)]
    reserves = piles[loser, RAM:BLADE]
    if not (standing == CRYSTAL).any():
        return f"{game.sides[loser].capitalize()} has no crystal left."
    if (standing == CRYSTAL).all() and not (reserves["held"] + reserves["stacked"]).any():
        return f"{game.sides[loser].capitalize()} has no unit left."
    if state.outcome == Outcome.DRAW:
        return "The turns are up, and the crystals' health is level."
    return f"The turns are up, and {game.sides[1 - loser]}'s crystals lead by {abs(state.score):g}."
