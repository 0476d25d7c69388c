"""Dynamic scripting's two steps: drawing a script, and weighing its rules after the game."""

import numpy as np

from ...games import contract
from ...games.chance import derive_seed
from ...games.compiling import entry, kernel
from ...games.contract import Engine, Header
from ...games.memory import Address, Array, address, at
from ...games.skirmish.layout import World, count_of
from .field import Field
from .rulebase import MOST_WEIGHT, NO_GROUP, Pool
from .scripts import END, LENGTH, NO_LIMIT, play_turn, score_of

SIZE = 8  # How many rules without a group a script usually takes.
_STEP = 200  # The change in a weight for each unit of fitness above a half.


@kernel
def _draw(pool: Pool, cap: float, size: int, seed: int, script: Array) -> Array:
    lines, groups, weights = pool
    taken, named = np.zeros(len(weights), np.bool_), groups.max()
    for place in range(named + size):
        group = place + 1 if place < named else NO_GROUP
        running = np.cumsum(weights * (weights <= cap) * (groups == group) * ~taken)
        point = (derive_seed(seed, place) >> 10) * 2.0**-53 * running[-1]
        for rule in range(len(weights)):
            if running[rule] > point:
                taken[rule] = True
                break
    chosen = np.flatnonzero(taken)
    for place in range(LENGTH):
        if place < len(chosen):
            script[place] = lines[chosen[place]]
        else:
            script[place].tactic = END
    return chosen


@kernel
def _learn(pool: Pool, chosen: Array, fired: int, state: Address, side: int) -> None:
    world, used = at(World, state), np.zeros(len(pool.weights), np.bool_)
    for place in range(len(chosen)):
        used[chosen[place]] = fired >> place & 1
    own, enemy = count_of(world, side).crystal_health, count_of(world, 1 - side).crystal_health
    fitness = 0.7 * score_of(state, side) + 0.3 * own / (own + enemy)
    for group in range(pool.groups.max() + 1):
        _shift(pool.weights, np.flatnonzero(pool.groups == group), used, _STEP * (fitness - 0.5))


@kernel
def _shift(weights: Array, members: Array, used: Array, change: float) -> None:
    """The used rules of a group change by `change`, and its total stays the same."""
    surplus = 0.0
    for rule in members:
        moved = min(max(weights[rule] + change * used[rule], 0), MOST_WEIGHT)
        surplus, weights[rule] = surplus + moved - weights[rule], moved
    # The others make up for it as far as they can, and then all of the group do.
    for with_used in False, True:
        for _ in members:
            limit, able = 0 if surplus > 0 else MOST_WEIGHT, 0
            for rule in members:
                able += weights[rule] != limit and with_used >= used[rule]
            if able == 0 or abs(surplus) < 1e-9:
                break
            share = surplus / able
            for rule in members:
                if with_used >= used[rule]:
                    moved = min(max(weights[rule] - share, 0), MOST_WEIGHT)
                    surplus, weights[rule] = surplus + moved - weights[rule], moved


@entry
def draw(pool: Pool, cap: float, size: int, seed: int, script: Array) -> Array:
    """Fill `script` with a rule of each group and `size` others, by their weights up to `cap`.

    Gives their numbers.
    """
    return _draw(pool, cap, size, seed, script)


@entry
def learn(pool: Pool, chosen: Array, fired: int, state: Address, side: int) -> None:
    """Reward or punish the rules that acted. `fired` has a bit for each of the `chosen`."""
    _learn(pool, chosen, fired, state, side)


@entry
def play_series(
    field: Address, state: Address, pool: Pool, opponents: Array, seeds: Array
) -> Array:
    """The scores of a learner that meets each of the scripts `opponents`, changing sides."""
    view, head = at(Field, field), at(Header, state)
    scores, script = np.empty(len(seeds)), opponents[0].copy()
    for game in range(len(seeds)):
        chosen = _draw(pool, MOST_WEIGHT, SIZE, ~seeds[game], script)
        side, fired = game % 2, 0
        contract.start(at(Engine, view.engine), state, seeds[game])
        while contract.playing(state):
            if head.player == side:
                fired |= play_turn(view, state, address(script), NO_LIMIT)
            else:
                play_turn(view, state, address(opponents[game]), NO_LIMIT)
        _learn(pool, chosen, fired, state, side)
        scores[game] = score_of(state, side)
    return scores
