"""Scripts: lists of rules, of which the first that applies gives the action."""

from typing import Any

import numpy as np

from ...games import contract
from ...games.compiling import entry, kernel
from ...games.contract import DRAW, LOSS, NONE, WIN, Engine, Header
from ...games.memory import Address, Array, Int16, Struct, address, array_at, at, rows, u64
from ...games.skirmish.layout import PASS
from .field import Field, survey
from .sensors import SENSORS, sense
from .tactics import propose, worded

LENGTH = 32  # The room in a script.
END = ALWAYS = -1
NO_LIMIT = 1 << 30  # Of ticks.
UNBOUNDED = 30_000  # No sensor reads so high, or as low.


class Line(Struct):
    """A rule as kernels read it. It applies while its sensor reads from `low` to `high`."""

    tactic: Int16  # Or `END`.
    amount: Int16
    sensor: Int16  # Or `ALWAYS`.
    low: Int16
    high: Int16


@kernel
def follow(field: Field, state: Address, script: Address) -> tuple[int, int]:
    """The action, and the number of the line that gave it, or `END` for a pass."""
    survey(field, state, at(Header, state).player)
    lines, sensed = array_at(Line, script, LENGTH), False
    for number in range(LENGTH):
        line = lines[u64(number)]
        if line.tactic == END:
            break
        if line.sensor != ALWAYS:
            if not sensed:
                sense(field)
            sensed = True
            if not line.low <= rows(field.readings)[u64(line.sensor)] <= line.high:
                continue
        action = propose(field, line.tactic, line.amount)
        if action != PASS:
            return action, number
    return PASS, END


@kernel
def play_turn(field: Field, state: Address, script: Address, max_ticks: int) -> int:
    """Gives a bit for each line that acted."""
    head, passing, fired = at(Header, state), False, 0
    player = head.player
    while is_going(state, max_ticks) and head.player == player:
        action, line = (PASS, END) if passing else follow(field, state, script)
        passing = line == END  # A pass leaves the board as it is, so no rule will apply after it.
        fired |= 0 if passing else 1 << line
        contract.step(at(Engine, field.engine), state, action)
    return fired


@kernel
def is_going(state: Address, max_ticks: int) -> bool:
    return contract.playing(state) and at(Header, state).tick < max_ticks


@kernel
def play_on(
    field: Field, state: Address, side: int, own: Address, other: Address, max_ticks: int
) -> float:
    """Finish the game, with `own` playing for `side`. Gives that side's score."""
    head = at(Header, state)
    while is_going(state, max_ticks):
        play_turn(field, state, own if head.player == side else other, max_ticks)
    return score_of(state, side)


@kernel
def score_of(state: Address, side: int) -> float:
    outcome = at(Header, state).outcome
    if outcome in (NONE, DRAW):
        return 0.5
    return 1.0 if outcome == (LOSS if side else WIN) else 0.0


@entry
def final_score(state: Address, side: int) -> float:
    return score_of(state, side)


@entry
def next_action(field: Address, state: Address, script: Array) -> tuple[int, int]:
    return follow(at(Field, field), state, address(script))


@entry
def play_games(
    field: Address, state: Address, own: Array, others: Array, seeds: Array, max_ticks: int
) -> Array:
    """The scores [seed, side] of one script against `others`, which has one for each seed."""
    scores, view = np.empty((len(seeds), 2)), at(Field, field)
    for number, seed in enumerate(seeds):
        for side in range(2):
            contract.start(at(Engine, view.engine), state, seed)
            other = address(others[number])
            scores[number, side] = play_on(view, state, side, address(own), other, max_ticks)
    return scores


@entry
def play_pair(field: Address, state: Address, blue: Array, orange: Array, max_ticks: int) -> None:
    play_on(at(Field, field), state, 0, address(blue), address(orange), max_ticks)


def worded_line(line: Any) -> str:
    tactic, amount, sensor, low, high = line.tolist()
    bounds = [f"≥ {low}"] * (low > -UNBOUNDED) + [f"≤ {high}"] * (high < UNBOUNDED)
    if sensor == ALWAYS or not bounds:
        return worded(tactic, amount)
    return f"if {SENSORS[sensor]} {' and '.join(bounds)}: {worded(tactic, amount)}"
