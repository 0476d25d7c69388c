"""The order of a tick, and the game's `start`, `step` and `legal`."""

from ..compiling import inlined, kernel
from ..contract import HEADER_SIZE
from ..memory import Address, address, at, clear_bytes, copy_bytes, rows
from . import avatars, behaviours  # noqa: F401  (They declare the classes.)
from .draws import seed_draws
from .hunters import remember_doomed_quarries
from .interactions import run_contacts, run_timers
from .keywords import AVATARS, CLASSES
from .layout import (
    NIL,
    Rules,
    World,
    bit,
    claim_scratch,
    items,
    kind_of,
    legal_actions,
    roster_of,
    slot,
)
from .motion import begin_update
from .sprites import create, remove_doomed
from .terminations import outcome
from .timers import queue

_act = AVATARS.switch()
_behave = CLASSES.switch()


def start(rules_address: Address, state: Address, seed: int) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    clear_bytes(state + HEADER_SIZE, rules.slots_offset - HEADER_SIZE)
    world.head.used = rules.slots_offset
    world.stirred = -1  # No rule has looked at the tiles yet.
    world.serial = rules.tiles.length
    seed_draws(world, seed)
    for kind in range(rules.kinds.length):
        roster_of(rules, world, kind).tiles = kind_of(rules, kind).tiles.length
    for number in range(rules.cast.length):
        each = rows(rules.cast)[number]
        new = create(rules, world, each.kind, each.x, each.y, 1)
        if new == 0:
            return 0
        if kind_of(rules, each.kind).is_avatar:
            world.avatar = new - state
    for number in range(rules.first_edge):
        rule = rows(rules.interactions)[number]
        queue(rules, world, number, -1 if rule.next_execution == -1 else rule.timer)
    _report(rules, world)
    return 0


def step(rules_address: Address, state: Address, action: int) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    if not claim_scratch(rules, world):
        return 0
    world.stirred_before, world.stirred, world.touched = world.stirred, 0, 0
    _update_avatar(rules, world, action)
    _update_others(rules, world)
    if world.timers:
        run_timers(rules, world)
    run_contacts(rules, world)
    if world.any_doomed:
        remember_doomed_quarries(rules, world)
        remove_doomed(rules, world)
    world.head.outcome = outcome(rules, world)
    _report(rules, world)
    return 0


def legal(rules_address: Address, state: Address, out: Address) -> int:
    rules, world = at(Rules, rules_address), at(World, state)
    actions = legal_actions(rules, world)
    copy_bytes(out, address(actions), actions.nbytes)
    return len(actions)


@inlined
def _update_avatar(rules: Rules, world: World, action: int) -> None:
    avatar = slot(world, world.avatar)
    if not avatar.downed:
        kind = kind_of(rules, avatar.kind)
        played = action if kind.action_mask >> action & 1 else NIL
        begin_update(avatar)
        _act(kind.behaviour, (rules, world, kind, avatar, played))
        avatar.age += 1


@kernel
def _update_others(rules: Rules, world: World) -> None:
    for number in items(rules, rules.updated):
        kind, roster = kind_of(rules, number), roster_of(rules, world, number)
        if kind.idle and not (world.stirred | world.stirred_before) & bit(number):
            continue
        # Sprites that a type adds to its own list wait for the next tick.
        offset = roster.first
        for _ in range(roster.loose):
            sprite = slot(world, offset)
            begin_update(sprite)
            _behave(kind.behaviour, (rules, world, kind, sprite))
            sprite.age += 1
            offset = sprite.next


@inlined
def _report(rules: Rules, world: World) -> None:
    head, avatar = world.head, slot(world, world.avatar)
    head.progress = head.score
    head.x, head.y = avatar.x / rules.block, avatar.y / rules.block
