"""The greedy agent. Two of them can play a whole game inside one kernel, for self-play."""

from typing import override

from ...games import State, contract
from ...games.compiling import entry
from ...games.contract import Engine, Header
from ...games.memory import Address, at
from .model import open_decision
from .planner import Planner, Thought, WeighingOptions
from .simulation import TRIAL, Simulation, buffer, copy, greedy_move

_ROOT = TRIAL + 1


class GreedyAction(Planner):
    """Plays the action that leads to the best next state, as `one-step` does, but sooner."""

    Options = WeighingOptions  # pyright: ignore[reportAssignmentType]

    @override
    def choose(self) -> int:
        self._choice = self.model.run(_choose)
        return self._choice

    @override
    def thoughts(self) -> list[Thought]:
        return [Thought([self._choice], 1)]

    @override
    def play_out(self, other: Planner, state: State, max_ticks: int) -> bool:
        planners = self, other
        if any(type(each) is not GreedyAction or each.budget.ms for each in planners):
            return False
        for planner in planners:
            planner.set_up(state)
        first, second = [(each.model.address, each.budget.most_calls) for each in planners]
        return not _play_out(state.game.engine, state.address, first, second, max_ticks)


@entry
def _choose(simulation: Address) -> tuple[int, int]:
    sim = at(Simulation, simulation)
    return greedy_move(sim, sim.root), sim.fault


@entry
def _play_out(
    engine: Address, state: Address, first: tuple[int, int], second: tuple[int, int], max_ticks: int
) -> int:
    """Each side is a simulation and its calls a turn. Gives any fault."""
    head, turn_length = at(Header, state), 0
    while contract.playing(state) and head.tick < max_ticks:
        simulation, calls = second if head.player else first
        sim, turn_length = at(Simulation, simulation), turn_length or int(head.left)
        sim.root, sim.last_tick = buffer(sim, _ROOT), head.tick + head.left
        copy(sim, sim.root, state)
        if sim.fault == 0:
            open_decision(sim, sim.root, 0, int(1 / turn_length * calls), 0, 0)
            action = greedy_move(sim, sim.root)
            turn_length *= head.left > 1
            contract.step(at(Engine, engine), state, action)
        if sim.fault:
            return sim.fault
    return head.fault
