"""A base of weighted rules, and its file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from ...games.memory import Array
from ...games.settings import Record, Settings
from .scripts import ALWAYS, UNBOUNDED, Line
from .sensors import SENSORS
from .tactics import NAMES, TACTICS

SHIPPED = Path(__file__).with_name("shipped") / "rules.json"
FIRST_WEIGHT, MOST_WEIGHT = 100.0, 2000.0
NO_GROUP = 0
MOST_GROUPS = 16  # The rest of a script is for rules that have no group.
_MOST_RULES = 1000


class Pool(NamedTuple):
    """A rule base as kernels read it. Named groups count from 1."""

    lines: Array
    groups: Array
    weights: Array


class Rule(Settings):
    """It applies while its sensor, if it has one, reads from `low` to `high`."""

    tactic: Literal[*NAMES]  # pyright: ignore[reportInvalidTypeForm]
    amount: int
    sensor: Literal[*SENSORS] | None = None  # pyright: ignore[reportInvalidTypeForm]
    low: int = Field(default=-UNBOUNDED, ge=-UNBOUNDED, le=UNBOUNDED)
    high: int = Field(default=UNBOUNDED, ge=-UNBOUNDED, le=UNBOUNDED)
    group: str = Field(default="", max_length=40)
    """A script takes one rule of each group."""
    weight: float = Field(default=FIRST_WEIGHT, ge=0, le=MOST_WEIGHT)

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        least, most = TACTICS[self.tactic].least, TACTICS[self.tactic].most
        if not least <= self.amount <= most:
            raise ValueError(f"the amount of '{self.tactic}' runs from {least} to {most}")
        if not self.group.isprintable():
            raise ValueError("the name of its group has a character that cannot be printed")
        if self.low > self.high:
            raise ValueError("low is above high")
        if self.sensor is None and (self.low, self.high) != (-UNBOUNDED, UNBOUNDED):
            raise ValueError("low and high need a sensor")
        return self

    @classmethod
    def of(cls, line: Array, group: str, weight: float) -> Self:
        tactic, amount, sensor, low, high = line.tolist()
        read = {} if sensor == ALWAYS else {"sensor": SENSORS[sensor], "low": low, "high": high}
        return cls.parse(
            {"tactic": NAMES[tactic], "amount": amount, "group": group, "weight": weight, **read}
        )


class Rulebase(Record):
    most_characters = 1_000_000
    layout = {"indent": 1, "exclude_defaults": True}

    format: Literal["evoplay-rules"]
    version: Literal[1]
    games: int = Field(default=0, ge=0)
    """How many it has learnt from."""
    cap: float = Field(default=MOST_WEIGHT, gt=0, le=MOST_WEIGHT)
    """In an even match, heavier rules are left out."""
    rules: list[Rule] = Field(min_length=1, max_length=_MOST_RULES)
    """The most urgent first."""

    @model_validator(mode="after")
    def _fits_a_script(self) -> Self:
        if len(self.group_names()) - 1 > MOST_GROUPS:
            raise ValueError(f"a rule base can have at most {MOST_GROUPS} groups")
        return self

    @classmethod
    def of(cls, pool: Pool, names: Sequence[str]) -> Self:
        lines, weights = pool.lines, pool.weights
        groups = [names[int(each)] for each in pool.groups]
        return cls(
            format="evoplay-rules",
            version=1,
            rules=[*map(Rule.of, lines, groups, weights.tolist(), strict=True)],
        )

    @model_validator(mode="before")
    @classmethod
    def _refuse_other_files(cls, values: Any) -> Any:
        if not isinstance(values, dict) or values.get("format") != "evoplay-rules":
            raise ValueError("it is no rule base. `evoplay rules` makes one")
        return values

    def group_names(self) -> list[str]:
        """By their numbers in the pool."""
        return [*dict.fromkeys(["", *(rule.group for rule in self.rules)])]

    def pool(self) -> Pool:
        def line(rule: Rule) -> tuple[int, ...]:
            sensor = ALWAYS if rule.sensor is None else SENSORS.index(rule.sensor)
            return NAMES.index(rule.tactic), rule.amount, sensor, rule.low, rule.high

        names = self.group_names()
        return Pool(
            np.array([*map(line, self.rules)], Line.dtype),
            np.array([names.index(rule.group) for rule in self.rules]),
            np.array([rule.weight for rule in self.rules]),
        )

    def has_rules_of(self, other: Rulebase) -> bool:
        """Whether the two differ at most in what they have learnt."""
        own, others = self.pool(), other.pool()
        return np.array_equal(own.lines, others.lines) and np.array_equal(own.groups, others.groups)

    def after_game(self, weights: Array, cap: float) -> Self:
        pairs = zip(self.rules, weights.tolist(), strict=True)
        rules = [rule.model_copy(update={"weight": weight}) for rule, weight in pairs]
        return self.model_copy(update={"rules": rules, "cap": cap, "games": self.games + 1})
