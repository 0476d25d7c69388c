"""Depth-first search over whole turns, which widens until the budget ends."""

from typing import override

import numpy as np
from pydantic import Field

from ...games.compiling import entry, kernel
from ...games.memory import Address, Array, at, rows
from .budget import has_budget
from .simulation import Simulation, buffer, copy, list_moves, try_move
from .tally import Tally
from .turn_planner import TurnOptions, TurnPlanner, is_new, replay

_TAKEN = -np.inf


class GreedyTurn(TurnPlanner):
    """Searches its own turn depth first, the best actions first, and ignores the reply."""

    class Options(TurnOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        widening: float = Field(default=1.5, ge=1, le=1000)
        """How many times as many actions each pass follows at a step. It adds at least one."""

    @override
    def plan(self, length: int) -> list[list[int]]:
        shape = length, len(self.game.actions)
        moves, values = np.empty(shape, np.int32), np.empty(shape)
        best, record, width = np.full(length, -1), np.array([-np.inf]), 1
        while self.model.run(_search, self.seen.address, width, moves, values, best, record):
            self.forget_states()
            width = max(width + 1, int(width * self.options.widening))
        return [line] if (line := best[best >= 0].tolist()) else []


@entry
def _search(
    simulation: Address,
    seen: Address,
    width: int,
    moves: Array,
    values: Array,
    best: Array,
    record: Array,
) -> tuple[bool, int]:
    """Follow the `width` best moves at each step. Says whether a wider pass could find more.

    `moves` and `values` have a row for each step. `best` is the best turn yet, worth `record[0]`.
    """
    sim, length = at(Simulation, simulation), len(best)
    state, line = buffer(sim, 0), np.full(length, -1)
    counts, followed = np.zeros(length, np.int64), np.zeros(length, np.int64)
    copy(sim, state, sim.root)
    depth, narrow, counts[0] = 0, False, _try_all(sim, state, moves[0], values[0])
    while depth >= 0 and counts[depth]:
        if followed[depth] == min(counts[depth], 1 if depth == length - 1 else width):
            narrow |= depth < length - 1 and counts[depth] > width
            line[depth], depth = -1, depth - 1
            continue
        place = values[depth, : counts[depth]].argmax()
        line[depth], value = moves[depth, place], values[depth, place]
        values[depth, place], followed[depth] = _TAKEN, followed[depth] + 1
        is_whole = depth == length - 1 or not replay(sim, state, line)
        if not has_budget(sim.meter):
            break
        if is_whole and value > record[0]:
            record[0] = value
            _keep(line, best)
        elif not is_whole and is_new(sim, at(Tally, seen), state):
            depth += 1
            followed[depth], counts[depth] = 0, _try_all(sim, state, moves[depth], values[depth])
    if record[0] == -np.inf:  # The start of a turn is better than nothing.
        _keep(line, best)
    return narrow and has_budget(sim.meter), sim.fault


@kernel
def _keep(line: Array, best: Array) -> None:
    for place in range(len(line)):
        best[place] = line[place]


@kernel
def _try_all(sim: Simulation, state: Address, moves: Array, values: Array) -> int:
    """List the moves with their values, and count those that the budget paid for."""
    count = list_moves(sim, state)
    for place in range(count):
        moves[place] = rows(sim.moves)[place]
        values[place] = try_move(sim, state, moves[place])
        if values[place] == -np.inf:
            return place
    return count
