"""Strategies: for each tactic a priority, and then for each an amount, in one vector."""

from typing import Any, Literal

import numpy as np
from pydantic import Field, create_model

from ...games.memory import Array
from ...games.settings import Settings
from .scripts import ALWAYS, END, LENGTH, Line
from .tactics import LEAST, MOST, NAMES, TACTICS, USUAL

TOP = 20  # The highest priority. A tactic with 0 is never used.
KEYS = (*NAMES, *(f"{name}_{each.measure}" for name, each in TACTICS.items()))
LOWEST, HIGHEST = np.append([0] * len(NAMES), LEAST), np.append([TOP] * len(NAMES), MOST)

_PRIORITY_SPREAD, _AMOUNT_SPREAD = 0.6, 0.3  # Of a random variation. Neighbours lie 1 apart.


def _listed(text: str) -> Array:
    """The strategy of these tactics and amounts, the most urgent first."""
    priorities, amounts = np.zeros(len(NAMES)), USUAL.copy()
    for place, rule in enumerate(text.split(", ")):
        name, amount = rule.split()
        priorities[NAMES.index(name)], amounts[NAMES.index(name)] = len(NAMES) - place, int(amount)
    return np.append(priorities, amounts)


STYLES = {
    "rush": _listed(
        "equip 1, heal 0, rush 4, blast 3, stomp 6, ridge 1, fighters 2, attack 0, slay 2, "
        "shooters 8, beacon 1"
    ),
    "raid": _listed(
        "heal 1, equip 5, rush 3, blast 2, fighters 2, stomp 4, shooters 6, defend 1, beacon 6, "
        "slay 1, advance 2"
    ),
    "swarm": _listed(
        "equip 5, heal 3, rush 2, stomp 2, fighters 4, blast 2, defend 2, shooters 7, beacon 4, "
        "slay 1, advance 4, retreat 3"
    ),
    "turtle": _listed(
        "heal 4, defend 3, equip 3, attack 0, shooters 7, blast 2, stomp 2, fighters 6, slay 0, "
        "advance 4, ridge 6, retreat 8"
    ),
    "volley": _listed(
        "heal 4, defend 4, equip 6, attack 0, blast 2, shooters 6, slay 1, stomp 1, advance 4, "
        "fighters 7, ridge 5, beacon 11"
    ),
    "march": _listed(
        "heal 0, defend 4, equip 3, blast 1, attack 0, fighters 7, stomp 2, slay 0, advance 2, "
        "shooters 6, beacon 9, retreat 5"
    ),
    "balanced": _listed(
        "heal 3, stomp 3, slay 0, fighters 3, equip 5, defend 3, beacon 6, blast 2, attack 1, "
        "rush 4, shooters 5, advance 4"
    ),
    "novice": _listed("fighters 2, attack 0, advance 1, rush 1"),
}
RIVALLING = tuple(name for name in STYLES if name not in ("balanced", "novice"))
"""The styles that counter one another."""


def _fields() -> dict[str, Any]:
    about = f"Gives the numbers that are not set: {', '.join(STYLES)}, or random for each game."
    style = Literal[*STYLES, "random"], Field("balanced", description=about)
    fields: dict[str, Any] = {"style": style}
    for (name, tactic), key in zip(TACTICS.items(), KEYS[len(NAMES) :], strict=True):
        about = f"The priority of this, from 0 for never to {TOP}: {tactic.wording.format('N')}."
        fields[name] = float | None, Field(None, ge=0, le=TOP, description=about)
        about = f"Its N, from {tactic.least} to {tactic.most}."
        fields[key] = int | None, Field(None, ge=tactic.least, le=tactic.most, description=about)
    return fields


StrategyOptions = create_model("StrategyOptions", __base__=Settings, **_fields())


def chosen(options: Any, dice: np.random.Generator | None = None) -> Array:
    """The strategy that `options` describe. Only a random one needs `dice`."""
    style = drawn(dice, 1)[0] if options.style == "random" and dice else STYLES[options.style]
    given = (getattr(options, key) for key in KEYS)
    return np.array(
        [usual if own is None else own for usual, own in zip(style, given, strict=True)]
    )


def named(strategy: Array) -> dict[str, float]:
    values = [*strategy[: len(NAMES)].tolist(), *strategy[len(NAMES) :].astype(int).tolist()]
    return dict(zip(KEYS, values, strict=True))


def rivalling() -> Array:
    return np.array([STYLES[name] for name in RIVALLING])


def drawn(dice: np.random.Generator, count: int) -> Array:
    """Random strategies: each is one of the rivalling styles, with noise on all that it uses."""
    return varied(dice.choice(rivalling(), count), dice)


def varied(styles: Array, dice: np.random.Generator) -> Array:
    priorities, amounts = np.hsplit(styles, 2)
    noise = dice.standard_normal((2, *priorities.shape))
    shaken = priorities + _PRIORITY_SPREAD * noise[0] * (priorities > 0)
    return np.hstack([shaken, np.rint(amounts + _AMOUNT_SPREAD * noise[1])]).clip(LOWEST, HIGHEST)


def from_shares(shares: Array) -> Array:
    """The strategies at points of the unit cube. The lowest fifth of a priority means never."""
    priorities, amounts = np.split(shares.clip(0, 1), 2, axis=-1)
    parts = (priorities - 0.2).clip(0) / 0.8 * TOP, np.rint(LEAST + amounts * (MOST - LEAST))
    return np.concatenate(parts, axis=-1)


def to_shares(strategy: Array) -> Array:
    priorities, amounts = np.split(strategy, 2)
    shares = np.where(priorities > 0, 0.2 + 0.8 * priorities / TOP, 0.1)
    return np.append(shares, (amounts - LEAST) / (MOST - LEAST))


def scripts(strategies: Array) -> Array:
    """The script of a strategy, or those of an array of them."""
    priorities, amounts = np.split(strategies, 2, axis=-1)
    order = np.argsort(-priorities, stable=True)
    lines = np.zeros((*strategies.shape[:-1], LENGTH), Line.dtype)
    lines["tactic"], lines["sensor"] = END, ALWAYS
    is_used = np.take_along_axis(priorities, order, -1) > 0
    lines["tactic"][..., : len(NAMES)] = np.where(is_used, order, END)
    lines["amount"][..., : len(NAMES)] = np.take_along_axis(amounts, order, -1)
    return lines
