"""A planner's settings, as numbers and choices that an optimiser can turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..games import Game, InputError
from ..games.errors import suggest
from .matches import Agent
from .planners import labels, planner_class


@dataclass(frozen=True)
class Choice:
    key: str
    options: Sequence[Any]
    start: int


@dataclass(frozen=True)
class Dial:
    """A number. A turn of the dial adds to it near 0, and multiplies it further out."""

    key: str
    value: float
    low: float
    high: float
    whole: bool

    @property
    def _unit(self) -> float:
        return 1 if self.whole else min(abs(self.value) or 1, (self.high - self.low) / 2)

    def turned(self, by: float) -> float:
        place = math.asinh(self.value / self._unit) + min(max(by, -20), 20)
        value = min(max(self._unit * math.sinh(place), self.low), self.high)
        return round(value) if self.whole else value

    def turn_to(self, value: float) -> float:
        return math.asinh(value / self._unit) - math.asinh(self.value / self._unit)


def knobs_of(agent: Agent, game: Game, wanted: Sequence[str]) -> tuple[list[Dial], list[Choice]]:
    """The settings named in `wanted`, or else all that make a difference of kind or degree."""
    kind = planner_class(agent.planner)
    options = kind.settled(game, kind.Options.parse(agent.options))
    schema = kind.Options.model_json_schema()
    found = [
        _knob(key, getattr(options, key), _described(field, schema))
        for key, field in schema.get("properties", {}).items()
    ]
    knobs = {each.key: each for each in found if each and _may_turn(each, agent, game)}
    usual = [key for key in knobs if key not in kind.untuned]
    if (weights := getattr(options, "weights", None)) is not None:
        for name, feature in game.features.items():
            value = weights.get(name, feature.weight)
            knobs[f"weights.{name}"] = Dial(f"weights.{name}", value, -1000, 1000, False)
    for key in wanted:
        if key not in knobs:
            raise InputError(f"{agent.label} has no setting '{key}' to tune. {suggest(key, knobs)}")
    if not (chosen := [knobs[key] for key in dict.fromkeys(wanted or usual or knobs)]):
        raise InputError(f"{agent.label} has no settings to tune in {game.spec.name}.")
    dials = [each for each in chosen if isinstance(each, Dial)]
    return dials, [each for each in chosen if isinstance(each, Choice)]


def _described(field: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    field = field.get("anyOf", [field])[0]  # The other is None.
    return schema["$defs"][field["$ref"].rpartition("/")[2]] if "$ref" in field else field


def _knob(key: str, value: Any, field: dict[str, Any]) -> Dial | Choice | None:
    kind = field.get("type")
    if value is not None and (options := field.get("enum", [False, True] * (kind == "boolean"))):
        return Choice(key, options, options.index(value))
    if value is None or kind not in ("integer", "number"):
        return None
    margin = 1 if kind == "integer" else 1e-2
    low = field.get("minimum", field.get("exclusiveMinimum", -math.inf) + margin)
    high = field.get("maximum", field.get("exclusiveMaximum", math.inf) - margin)
    return Dial(key, value, low, high, kind == "integer") if low < high else None


def _may_turn(knob: Dial | Choice, agent: Agent, game: Game) -> bool:
    """Some games allow only one value, as two players do of `repeat`."""
    if isinstance(knob, Choice):
        return True
    try:
        for by in -1, 1:
            Agent.named(labels.changed(agent.label, {knob.key: knob.turned(by)})).require_fit(game)
    except InputError:
        return False
    return True
