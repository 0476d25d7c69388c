"""Best-first search by novelty, for `astar` and `general`.

A node's *novelty* counts how often the search has been somewhere like it, and the lowest goes
first. So the search spreads over everything that the player can reach and change before it looks at
anything twice. Among equals, a node's *cost* decides. Nothing is pruned but losses and exact twins.
"""

import math

from ...games.compiling import entry, inlined, kernel
from ...games.contract import NONE, WIN, Header
from ...games.glance import mix
from ...games.memory import Address, Array, Bool, Float64, Int64, Struct, Table, at, rows
from .budget import has_budget
from .frontier import (
    MAX_TICKS,
    ORIGIN,
    Frontier,
    Node,
    add,
    has_room,
    hold,
    keep,
    node_at,
    pop,
    push,
    restart,
    restore,
)
from .sight import Sight, remember, see
from .simulation import (
    Simulation,
    advance,
    buffer,
    cell_of,
    copy,
    fork,
    going,
    list_moves,
    playable,
)
from .tally import Tally, count


class Quest(Struct):
    """The terms of one search, and what it has found."""

    frontier: Int64
    sight: Int64
    pace: Float64  # Progress is counted in units of this.
    travelling: Bool  # Progress is a distance, and so says nothing that the place does not.
    broad: Bool  # Whether novelty also looks at what the player holds and has changed.
    restless: Bool  # Whether the world moves by itself, so that waiting leads somewhere new.
    staleness: Float64  # What a unit of novelty costs.
    walking: Float64  # What a tick costs.
    greed: Float64  # What a unit of progress, or else each gain, saves.
    discount: Float64  # The rest is for choosing the best node when there is no win.
    thrift: Float64  # The weight of lost progress.
    hoarding: Float64  # The weight of a change in holdings.
    curiosity: Float64
    survival: Float64  # The worth of having lasted for `horizon` ticks.
    horizon: Float64
    visits: Tally  # The real game's.
    fear: Float64  # What it costs to pass a state in which some move loses.
    opening: Int64  # The action that plans must start with, or -1.
    shunned: Int64  # A bit for each action that no plan may have.
    striding: Float64  # What it costs to cross a cell.
    foresees: Bool  # Whether it plays the root's own future, and not a sampled one.
    prospects: Table[Float64]  # For each action, the best utility of a plan that starts with it.
    origin_progress: Float64
    won: Int64  # A node, or 0.
    best: Int64
    best_utility: Float64


@entry
def begin(
    simulation: Address, quest_address: Address, lead: int, plan: Array, keys: int
) -> tuple[bool, int]:
    """Start a search from `lead` idle ticks ahead, with the nodes of `plan` already in it."""
    sim, quest = at(Simulation, simulation), at(Quest, quest_address)
    frontier, sight = at(Frontier, quest.frontier), at(Sight, quest.sight)
    origin, state = buffer(sim, ORIGIN), buffer(sim, 0)
    restart(frontier, keys)
    quest.won, quest.best, quest.best_utility = 0, 0, -math.inf
    for action in range(quest.prospects.length):
        rows(quest.prospects)[action] = -math.inf
    fork(sim, origin, sim.root)
    if quest.foresees:
        copy(sim, origin, sim.root)
    for _ in range(lead):
        if not going(sim, origin):
            return False, sim.fault
        list_moves(sim, origin)
        advance(sim, origin, rows(sim.moves)[0])
    quest.origin_progress = at(Header, origin).progress
    copy(sim, state, origin)
    if sim.fault or at(Header, state).outcome != NONE:
        return False, sim.fault
    see(sim, sight, state)
    _novelty(quest, frontier, sight, node_at(frontier, 0), state)

    index = tick = 0
    while tick < len(plan) and going(sim, state) and has_room(frontier):
        action, run = plan[tick], 1
        while run < frontier.stride and tick + run < len(plan) and plan[tick + run] == action:
            run += 1
        if playable(sim, state, action) != action or not _may_play(quest, index, action):
            break
        remember(sight)
        wealth, progress = sight.wealth, at(Header, state).progress
        held = hold(sim, state, action, run)
        index = (
            _visit(sim, quest, index, action, held, state, progress, wealth, True) if held else 0
        )
        if index == 0 or quest.won:
            break
        keep(sim, frontier, index, state)
        tick += held
    return True, sim.fault


@entry
def explore(simulation: Address, quest_address: Address) -> tuple[bool, int]:
    """Search on until a win or the budget's end. Gives whether there is anything left to try."""
    sim, quest = at(Simulation, simulation), at(Quest, quest_address)
    frontier = at(Frontier, quest.frontier)
    while frontier.waiting and has_room(frontier) and has_budget(sim.meter) and not quest.won:
        index = pop(frontier)
        if not _expand(sim, quest, frontier, index):
            push(frontier, index, -math.inf)
    return frontier.waiting > 0 and has_room(frontier), sim.fault


@inlined
def _may_play(quest: Quest, index: int, action: int) -> bool:
    if quest.shunned >> (action & 63) & 1:
        return False
    return index != 0 or quest.opening < 0 or quest.opening == action


@kernel
def _expand(sim: Simulation, quest: Quest, frontier: Frontier, index: int) -> bool:
    """Play a node's remaining moves. Returns false if the budget ran out first."""
    node, sight = node_at(frontier, index), at(Sight, quest.sight)
    parent, state = buffer(sim, 0), buffer(sim, 1)
    if not restore(sim, frontier, index, parent):
        return False
    see(sim, sight, parent)
    remember(sight)
    wealth, progress = sight.wealth, at(Header, parent).progress
    while node.tried < list_moves(sim, parent) and has_room(frontier) and not quest.won:
        action = rows(sim.moves)[node.tried]
        if _may_play(quest, index, action):
            copy(sim, state, parent)
            held = hold(sim, state, action, frontier.stride)
            if held == 0:
                return False
            _visit(sim, quest, index, action, held, state, progress, wealth, False)
        node.tried += 1
    return True


@kernel
def _visit(
    sim: Simulation,
    quest: Quest,
    parent_index: int,
    action: int,
    held: int,
    state: Address,
    progress: float,
    wealth: float,
    planned: bool,
) -> int:
    """Add the node of `state`, or return 0. `progress` and `wealth` are those of its parent."""
    frontier, sight, head = at(Frontier, quest.frontier), at(Sight, quest.sight), at(Header, state)
    parent = node_at(frontier, parent_index)
    ticks = parent.ticks + held
    if head.outcome != NONE and head.outcome != WIN:
        parent.exposed = True
        return 0
    if ticks >= MAX_TICKS - frontier.stride:
        return 0
    if head.outcome == WIN:
        quest.won = add(frontier, parent_index, action, held)
        return quest.won
    see(sim, sight, state)
    when = ticks if quest.restless or sight.shooting else 0
    if count(frontier.seen, mix(sight.whole, when), 1) and not planned:
        return 0

    index = add(frontier, parent_index, action, held)
    node, gain = node_at(frontier, index), (head.progress - progress) / quest.pace
    node.peak = max(parent.peak, (head.progress - quest.origin_progress) / quest.pace)
    node.rank, node.opening = parent.rank, parent.opening if parent_index else action
    novelty = 0 if planned else _novelty(quest, frontier, sight, node, state)
    if quest.travelling or not quest.broad:
        saving = gain
    else:
        saving = 1.0 if node.peak > parent.peak or sight.wealth > wealth else 0.0
    node.cost = parent.cost + quest.walking * held - quest.greed * saving
    if quest.striding:
        before = at(Header, buffer(sim, 0))  # Where `_expand` keeps the parent.
        node.cost += quest.striding * (abs(head.x - before.x) + abs(head.y - before.y))
    if sight.change and not quest.walking:  # Its own cost keeps a layout's nodes together.
        node.cost = math.floor(node.cost) + 1 + index * 1e-8
    push(frontier, index, quest.staleness * novelty + node.cost)

    weight, riches = quest.discount**ticks, min(max(sight.wealth - wealth, -1.0), 1.0)
    prize = (gain if gain > 0 else quest.thrift * gain) + quest.hoarding * riches
    prize -= quest.fear * node_at(frontier, parent.parent).exposed
    node.reward = parent.reward + weight * prize
    visits = count(quest.visits, _haunt(sight, state), 0) if quest.curiosity else 0
    node.lure = max(parent.lure, weight * quest.curiosity / (1 + visits))
    utility = node.reward + node.lure + quest.survival * min(ticks / quest.horizon, 1.0)
    prospects = rows(quest.prospects)
    prospects[node.opening] = max(prospects[node.opening], utility)
    if utility > quest.best_utility:
        quest.best, quest.best_utility = index, utility
    return index


@inlined
def _haunt(sight: Sight, state: Address) -> int:
    return mix(sight.situation, cell_of(state))


@kernel
def _novelty(quest: Quest, frontier: Frontier, sight: Sight, node: Node, state: Address) -> int:
    """How often the search has been somewhere like this. Also sets the node's rank."""
    if node.ticks == 0 and not quest.restless:
        count(frontier.seen, mix(sight.whole, 0), 1)
    level = 0 if quest.travelling else int(node.peak * 16)
    spot = mix(mix(sight.situation, level), sight.pose)
    in_layout = (
        _returns(quest, frontier, mix(spot, sight.layout), node.ticks)
        if quest.restless or sight.shooting
        else 0
    )
    if not quest.broad:
        return in_layout
    anywhere = _returns(quest, frontier, spot, node.ticks)
    if sight.change and node.ticks:  # A deed. Walking about afterwards shares its rank.
        node.rank = min(count(frontier.seen, mix(spot, mix(sight.change, node.action)), 1), 30_000)
        return min(anywhere, node.rank)
    return min(anywhere, node.rank + 1 + in_layout)


@inlined
def _returns(quest: Quest, frontier: Frontier, spot: int, ticks: int) -> int:
    """At how many other times the search has been here. Coming at the same time counts double."""
    if not quest.restless:
        return count(frontier.seen, spot, 1)
    twins = count(frontier.seen, mix(spot, ticks), 1)
    return count(frontier.seen, spot, twins == 0) + 2 * twins


@entry
def note_visit(simulation: Address, quest_address: Address) -> tuple[int, int]:
    """Count the real game's visit to where it is now. Gives the earlier ones."""
    sim, quest = at(Simulation, simulation), at(Quest, quest_address)
    sight, state = at(Sight, quest.sight), buffer(sim, 0)
    copy(sim, state, sim.root)
    if sim.fault:
        return 0, sim.fault
    see(sim, sight, state)
    return count(quest.visits, _haunt(sight, state), 1), sim.fault
