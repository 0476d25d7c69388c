"""The terminations. Each kernel says whether one holds, once doomed sprites are gone."""

from ..compiling import inlined, kernel
from ..contract import LOSS, NONE, WIN
from ..memory import rows
from .keywords import TERMINATIONS, Named, Trait, Use
from .layout import Ending, Rules, World, items, kind_of, roster_of

LAST_CLOCK = 2000

_COUNTED = Named(Use.READ, required=True)
_SUMS = {f"stype{number}": Named(Use.READ) for number in (1, 2, 3)} | {"min": False}
_holds = TERMINATIONS.switch()


@inlined
def _own(rules: Rules, world: World, kind: int) -> int:
    roster = roster_of(rules, world, kind)
    return roster.tiles + roster.loose - roster.downed


@inlined
def _count(rules: Rules, world: World, kind: int) -> int:
    count = 0
    for member in items(rules, kind_of(rules, kind).family.members):
        count += _own(rules, world, member)
    return count


@kernel
def _sum(rules: Rules, world: World, ending: Ending) -> int:
    count = _count(rules, world, ending.stype1) + _count(rules, world, ending.stype2)
    return count + _count(rules, world, ending.stype3)


@TERMINATIONS.add("SpriteCounter", stype=_COUNTED)
@kernel
def few_enough(rules: Rules, world: World, ending: Ending) -> bool:
    return _count(rules, world, ending.stype) <= ending.limit


@TERMINATIONS.add("SpriteCounterMore", stype=_COUNTED)
@kernel
def many_enough(rules: Rules, world: World, ending: Ending) -> bool:
    return _count(rules, world, ending.stype) >= ending.limit


@TERMINATIONS.add("MultiSpriteCounter", **_SUMS)
@kernel
def sum_reached(rules: Rules, world: World, ending: Ending) -> bool:
    total = _sum(rules, world, ending)
    return total >= ending.limit if ending.min else total == ending.limit


@TERMINATIONS.add("MultiSpriteCounterSubTypes", stype1=_COUNTED, subTypesNum=-1)
@kernel
def variety_reached(rules: Rules, world: World, ending: Ending) -> bool:
    present = 0
    for member in items(rules, kind_of(rules, ending.stype1).family.members):
        present += _own(rules, world, member) > 0
    return present == ending.sub_types_num and _count(rules, world, ending.stype1) == ending.limit


@TERMINATIONS.add("Timeout", Trait.PLAIN, {"unstoppable": True})
@kernel
def time_is_up(rules: Rules, world: World, ending: Ending) -> bool:
    return world.head.tick >= ending.limit


@TERMINATIONS.add("StopCounter", **_SUMS)
@kernel
def stop_others(rules: Rules, world: World, ending: Ending) -> bool:
    """Never holds, but decides whether the others can."""
    total = _sum(rules, world, ending)
    world.stopped = total > ending.limit if ending.min else total == ending.limit
    return False


@inlined
def outcome(rules: Rules, world: World) -> int:
    for number in range(rules.endings.length):
        ending = rows(rules.endings)[number]
        holds = _holds(ending.test, (rules, world, ending))
        if holds and (ending.unstoppable or not world.stopped):
            return WIN if ending.win else LOSS
    return LOSS if world.head.tick >= LAST_CLOCK else NONE
