"""What a controller sees and does, always for the side that is to move."""

import numpy as np

from ..memory import Address, array_at, at, u64
from .layout import (
    CARDS,
    CRYSTAL,
    HEALTH,
    PASS,
    RAM,
    Rules,
    World,
    piece_on,
    pile_of,
)
from .legality import is_legal

LAYERS = ("health", "kinds")  # Positive for its own pieces, and negative for the enemy's.


def observe(
    rules_address: Address, state: Address, wanted: Address, count: int, out: Address
) -> int:
    """The two layers, then the cards in hand, and last the share of the turn that is left."""
    rules, world = at(Rules, rules_address), at(World, state)
    numbers, values = array_at(np.int32, wanted, count), array_at(np.float32, out, count)
    for place in range(count):
        layer, square = divmod(numbers[place], rules.squares)
        card = RAM + numbers[place] - 2 * rules.squares
        if layer < 2:
            piece = piece_on(rules, world, square)
            health = piece.health / max(HEALTH[u64(piece.kind)], 1)
            sign = 1 if piece.side == world.head.player else -1
            values[place] = sign * (piece.kind / CRYSTAL if layer else health)
        elif card < CARDS:
            values[place] = pile_of(world, world.head.player, card).held
        else:
            values[place] = world.head.left / rules.actions
    return 0


def decide(rules_address: Address, state: Address, outputs: Address) -> int:
    """The legal action whose source and target have the highest outputs, if they sum to over 0."""
    rules, world = at(Rules, rules_address), at(World, state)
    sources = rules.squares + CARDS - RAM
    values = array_at(np.float32, outputs, sources + rules.squares)
    best, chosen = 0.0, PASS
    for source in range(sources):
        for target in range(rules.squares):
            value = values[source] + values[sources + target]
            if value > best and is_legal(rules, world, source, target):
                best, chosen = value, 1 + source * rules.squares + target
    return chosen
