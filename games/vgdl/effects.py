"""Running any effect.

An effect is a kernel `(rules, world, rule, a, b) -> points` that is declared with `EFFECTS.add` in
one of the modules below. `a` and `b` are the first and second sprite. One that is absent has a
stand-in, which an effect never touches if its traits are true: they also decide which sprites are
tiles, and a tile must never be written to.
"""

from ..compiling import kernel
from ..memory import Address, at
from . import killing_effects, movement_effects, resource_effects, spawning_effects  # noqa: F401
from .keywords import EFFECTS, Trait
from .layout import Rule, Rules, Sprite, World

# What a rule runs when its effect lacks a sprite that it needs. No game can spell this name.
NO_EFFECT = "no effect"

_run = EFFECTS.switch()


@EFFECTS.add(NO_EFFECT, Trait.GLOBAL)
@kernel
def only_score(rules: Rules, world: World, rule: Rule, a: Sprite, b: Sprite) -> int:
    return rule.score_change


def apply(rules: Address, state: Address, rule_address: Address, a: Address, b: Address) -> int:
    """Run a rule's effect and return its points. It is called by address, to compile only once."""
    rule = at(Rule, rule_address)
    return _run(
        rule.effect, (at(Rules, rules), at(World, state), rule, at(Sprite, a), at(Sprite, b))
    )
