"""The timer queue: a chain of slots in order of due time."""

from ..compiling import inlined, kernel
from ..memory import address, at
from .layout import NOBODY, TOO_MANY_TIMERS, Rules, Timer, World, slot
from .sprites import free_slot, take_slot

_NEVER = 1 << 30


@inlined
def _timer(world: World, offset: int) -> Timer:
    return at(Timer, address(slot(world, offset)))


@kernel
def queue(rules: Rules, world: World, rule: int, due: int) -> None:
    """Queue a rule, ahead of all that are due at the same time."""
    offset = take_slot(rules, world, TOO_MANY_TIMERS, NOBODY)
    if offset:
        previous, following = 0, world.timers
        if world.bookmark and _timer(world, world.bookmark).due < due:  # Spares a long walk.
            previous, following = world.bookmark, _timer(world, world.bookmark).next
        while following and _timer(world, following).due < due:
            previous, following = following, _timer(world, following).next
        new, world.bookmark = _timer(world, offset), previous
        new.next, new.due, new.rule = following, min(due, _NEVER), rule
        if previous:
            _timer(world, previous).next = offset
        else:
            world.timers = offset


@inlined
def take_due(world: World) -> int:
    """Take the first rule off the queue if it is due. Otherwise return -1."""
    offset = world.timers
    if offset == 0 or _timer(world, offset).due > world.head.tick:
        return -1
    world.timers, rule = _timer(world, offset).next, _timer(world, offset).rule
    if world.bookmark == offset:
        world.bookmark = 0
    free_slot(world, offset)
    return rule
