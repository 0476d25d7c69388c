"""Why an agent acted as it did, for whatever shows its game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .replay import Moment, Recording


class Reason(NamedTuple):
    outlook: str
    """What lies behind the turn: a strategy, a plan or a model of the opponent."""
    rule: str
    """What gave this action."""


@dataclass(frozen=True)
class Explained(Moment):
    reasons: Mapping[int, Reason] = field(default_factory=dict)
    """By the tick in which the action was chosen."""


def explained(recording: Recording, reasons: Mapping[int, Reason]) -> Iterator[Moment]:
    return (Explained(**vars(moment), reasons=reasons) for moment in recording.moments())
