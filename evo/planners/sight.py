"""What a search makes of a glance: hashes that say in which ways two states are alike."""

import math

import numpy as np

from ...games import Game
from ...games.compiling import inlined, kernel
from ...games.contract import Header
from ...games.glance import Category, Glance, Seen, mix
from ...games.memory import Address, Bool, Float64, Int64, Pinned, Struct, Table, at, rows, u64
from .simulation import Simulation, look

FEW = 24  # If a type has at most so many sprites, each one that comes or goes may matter.


class Habit(Struct):
    """What has been learnt about a type of sprite, or about one of the player's holdings."""

    restless: Bool  # It changes even if the player does nothing.
    shot: Bool
    few: Bool
    least: Int64  # How many there were when the game was last watched.
    before: Int64  # Its hash in the state that others are compared with.


class Sight(Struct):
    """The habits, and the hashes of the state that was looked at last."""

    glance: Int64
    types: Table[Habit]
    holdings: Table[Habit]
    whole: Int64  # All that can be seen.
    layout: Int64  # Where the things lie that only the player moves.
    change: Int64  # Which of their types differ from before, or 0 for none.
    situation: Int64  # What the player is and holds, and how many there are of the few.
    pose: Int64  # Where the player is, to half a cell, how it stands, and whether it has fired.
    wealth: Float64  # The sum of its holdings, and `appetite` for each of the few that has gone.
    appetite: Float64
    shooting: Bool


def new_glance(game: Game) -> Pinned:
    types, holdings = len(game.outlook.types), game.outlook.holdings
    return Pinned(Glance, types=np.zeros(types, Seen.dtype), holdings=np.zeros(holdings))


class Eyes:
    """A `Sight`, from Python."""

    def __init__(self, game: Game) -> None:
        categories = game.outlook.types
        self.glance = new_glance(game)
        self.types = np.zeros(len(categories), Habit.dtype)
        self.types["shot"] = [each == Category.FROM_AVATAR for each in categories]
        self.types["restless"] = self.types["shot"]
        self._pinned = Pinned(
            Sight,
            glance=self.glance.address,
            types=self.types,
            holdings=np.zeros(game.outlook.holdings, Habit.dtype),
        )
        self.address, self.fields = self._pinned.address, self._pinned.fields


@kernel
def see(sim: Simulation, sight: Sight, state: Address) -> None:
    """Fill in the hashes for `state`."""
    glance, head = at(Glance, sight.glance), at(Header, state)
    look(sim, state, glance)
    whole, layout, change = glance.rest, 0, 0
    situation, wealth, shooting = glance.form, 0.0, False
    for row in range(glance.types.length):
        seen, habit = rows(glance.types)[u64(row)], rows(sight.types)[u64(row)]
        places = mix(seen.places, row)
        whole += places
        shooting |= habit.shot and seen.count > 0
        if habit.few and not habit.shot and seen.count < habit.least:
            wealth += sight.appetite * (habit.least - seen.count)
        if not habit.restless:
            layout += places
            change = mix(change, row) if seen.places != habit.before else change
            situation = mix(situation, seen.count) if habit.few else situation
    for row in range(glance.holdings.length):
        amount = rows(glance.holdings)[u64(row)]
        whole, wealth = mix(whole, amount), wealth + amount
        if not rows(sight.holdings)[u64(row)].restless:
            situation = mix(situation, amount)
    stance = mix(glance.stance, shooting)
    sight.whole = mix(mix(whole, glance.form), mix(_place(head, 256), stance))
    sight.layout, sight.change, sight.situation = layout, change, situation
    sight.pose, sight.wealth, sight.shooting = mix(_place(head, 2), stance), wealth, shooting


@inlined
def _place(head: Header, parts: int) -> int:
    return mix(math.floor(parts * head.x + 0.5), math.floor(parts * head.y + 0.5))


@kernel
def remember(sight: Sight) -> None:
    """Compare later states with the one that was looked at last."""
    glance = at(Glance, sight.glance)
    for row in range(glance.types.length):
        rows(sight.types)[u64(row)].before = rows(glance.types)[u64(row)].places
    for row in range(glance.holdings.length):
        rows(sight.holdings)[u64(row)].before = rows(glance.holdings)[u64(row)]


@kernel
def count_few(sight: Sight) -> None:
    glance = at(Glance, sight.glance)
    for row in range(glance.types.length):
        habit, count = rows(sight.types)[row], rows(glance.types)[row].count
        habit.few, habit.least = count <= FEW, count


@kernel
def note_unrest(sight: Sight) -> bool:
    """Mark whatever differs from before as restless. Returns whether anything does."""
    glance, any_differs = at(Glance, sight.glance), False
    for row in range(glance.types.length):
        habit = rows(sight.types)[u64(row)]
        if habit.before != rows(glance.types)[u64(row)].places:
            habit.restless = any_differs = True
    for row in range(glance.holdings.length):
        habit = rows(sight.holdings)[u64(row)]
        if habit.before != rows(glance.holdings)[u64(row)]:
            habit.restless = any_differs = True
    return any_differs
