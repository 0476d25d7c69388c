"""What the two general planners know of a world: named facts. One that is not named is `False`."""

from collections.abc import Mapping
from typing import Any

from ...games.errors import InputError

type Facts = Mapping[str, Any]

MOST_STEPS = 200_000  # Of one search.


class NoPlanError(InputError):
    """The domain has no plan for these facts, or none within the limits. The message says why."""


def holds(needs: Facts, facts: Facts) -> bool:
    """A need is a value, or a function that says whether a value will do."""
    return all(
        need(facts.get(name, False)) if callable(need) else facts.get(name, False) == need
        for name, need in needs.items()
    )


def after(effects: Facts, facts: Facts) -> Facts:
    """An effect is a value, or a function from the old value to the new."""
    return {**facts} | {
        name: effect(facts.get(name, False)) if callable(effect) else effect
        for name, effect in effects.items()
    }


def frozen(facts: Facts, owner: str) -> frozenset[tuple[str, Any]]:
    """The same for any two mappings that say the same."""
    try:
        return frozenset(fact for fact in facts.items() if fact[1] is not False)
    except TypeError as error:
        raise InputError(f"{owner} has a fact that can change ({error}). Use a tuple.") from None


def in_words(facts: Facts) -> str:
    def word(name: str, value: Any) -> str:
        if value is False and name.startswith("can "):
            return name.replace("can", "cannot", 1)
        if isinstance(value, bool):
            return name if value else f"not {name}"
        return f"{name} by a function" if callable(value) else f"{name} = {value}"

    return ", ".join(word(name, value) for name, value in facts.items())
