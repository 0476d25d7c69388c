"""Dynamic scripting's two steps: drawing a script, and weighing its rules after the game."""

import numpy as np

from ...games import contract
from ...games.chance import derive_seed
from ...games.compiling import entry, kernel
from ...games.contract import Engine, Header
from ...games.memory import Address, Array, address, at
from ...games.skirmish.layout import World, count_of
from .field import Field
from .rulebase import MOST_WEIGHT
from .scripts import END, LENGTH, NO_LIMIT, play_turn, score_of

SIZE = 10  # The usual number of rules in a script.
_REWARD, _PENALTY, _BREAK_EVEN = 100, 70, 0.3  # Spronck's values.


@kernel
def _draw(lines: Array, weights: Array, cap: float, size: int, seed: int, script: Array) -> Array:
    chances, taken = weights * (weights <= cap), np.zeros(len(weights), np.bool_)
    for place in range(size):
        running = np.cumsum(chances)
        point = (derive_seed(seed, place) >> 10) * 2.0**-53 * running[-1]
        for rule in range(len(weights)):
            if running[rule] > point:
                taken[rule], chances[rule] = True, 0
                break
    chosen = np.flatnonzero(taken)
    for place in range(LENGTH):
        if place < len(chosen):
            script[place] = lines[chosen[place]]
        else:
            script[place].tactic = END
    return chosen


@kernel
def _learn(weights: Array, chosen: Array, fired: int, state: Address, side: int) -> None:
    world, used = at(World, state), np.zeros(len(weights), np.bool_)
    for place in range(len(chosen)):
        used[chosen[place]] = fired >> place & 1
    own, enemy = count_of(world, side).crystal_health, count_of(world, 1 - side).crystal_health
    excess = 0.7 * score_of(state, side) + 0.3 * own / (own + enemy) - _BREAK_EVEN
    change = excess * (_REWARD / (1 - _BREAK_EVEN) if excess > 0 else _PENALTY / _BREAK_EVEN)
    total, others = weights.sum(), len(used) - used.sum()
    for rule in range(len(weights)):
        weights[rule] += change if used[rule] else -change * (len(used) - others) / others
    for _ in range(len(weights) + 1):  # What clipping takes or adds is shared out again.
        for rule in range(len(weights)):
            weights[rule] = min(max(weights[rule], 0), MOST_WEIGHT)
        missing = total - weights.sum()
        if abs(missing) < 1e-9:
            break
        has_room = weights < MOST_WEIGHT if missing > 0 else weights > 0
        weights += has_room * (missing / has_room.sum())


@entry
def draw(lines: Array, weights: Array, cap: float, size: int, seed: int, script: Array) -> Array:
    """Fill `script` with distinct rules, by their weights up to `cap`. Gives their numbers."""
    return _draw(lines, weights, cap, size, seed, script)


@entry
def learn(weights: Array, chosen: Array, fired: int, state: Address, side: int) -> float:
    """Reward or punish the rules that acted, at the others' cost. Gives the game's score.

    `fired` has a bit for each of the `chosen`.
    """
    _learn(weights, chosen, fired, state, side)
    return score_of(state, side)


@entry
def play_series(
    field: Address, state: Address, lines: Array, weights: Array, opponents: Array, seeds: Array
) -> Array:
    """The scores of a learner that meets each of the scripts `opponents`, changing sides."""
    view, head = at(Field, field), at(Header, state)
    scores, script = np.empty(len(seeds)), opponents[0].copy()
    for game in range(len(seeds)):
        chosen = _draw(lines, weights, MOST_WEIGHT, SIZE, ~seeds[game], script)
        side, fired = game % 2, 0
        contract.start(at(Engine, view.engine), state, seeds[game])
        while contract.playing(state):
            if head.player == side:
                fired |= play_turn(view, state, address(script), NO_LIMIT)
            else:
                play_turn(view, state, address(opponents[game]), NO_LIMIT)
        _learn(weights, chosen, fired, state, side)
        scores[game] = score_of(state, side)
    return scores
