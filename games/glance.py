"""What a planner may know about a state besides its header: what a player could see at a glance.

Types of sprite are only numbers and categories here. Nothing tells what they do.
"""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from .compiling import inlined
from .memory import Bool, Float32, Int32, Int64, Struct, Table


class Category(StrEnum):
    """GVGAI's groups of sprites. A type belongs to the first that fits."""

    AVATAR = auto()
    RESOURCE = auto()
    PORTAL = auto()
    NPC = auto()
    STATIC = auto()
    FROM_AVATAR = "from-avatar"
    MOVABLE = auto()


class Feature(NamedTuple):
    """A number that describes a state."""

    weight: float  # What it is usually worth.
    meaning: str


@dataclass(frozen=True)
class Outlook:
    """What a game tells planners beforehand. The defaults suit a game that tells nothing."""

    types: tuple[Category, ...] = ()
    """One for each row of `Glance.types`."""
    holdings: int = 0
    """The length of `Glance.holdings`."""
    goal: float | None = None
    """If progress is the distance travelled, the progress at which the game is won."""
    pace: float = 1.0
    """The most progress that one tick usually makes."""
    stride: int | None = None
    """For how many ticks a search may hold each action. By default it finds out."""
    steady: bool = False
    """Whether the moves worth trying hardly ever change, so that a plan needs no others."""
    turn: int = 1
    """With two players, the steps of a whole turn."""


class Seen(Struct):
    """The sprites of one type."""

    places: Int64  # A hash of where they are.
    count: Int32
    distance: Float32  # In cells, from the player to the nearest. Only set if `measuring`.
    touched: Bool  # Whether the player or one of its shots met one in the last tick.


class Glance(Struct):
    """The caller gives the tables and the last two flags, and the game fills in the rest."""

    types: Table[Seen]
    holdings: Table[Int32]  # The player's health and resources.
    form: Int64  # What kind of thing the player is.
    stance: Int64  # What else tells two players at one place apart, such as facing or speed.
    rest: Int64  # A hash of whatever else can be seen.
    measuring: Bool
    thorough: Bool  # Whether `rest` must also cover what is unseen. See `Review.is_still`.


@inlined
def mix(first: int, second: int) -> int:
    """A quick hash of two integers. Sums of such hashes stand for sets of pairs."""
    value = (first * 0x2545F4914F6CDD1D + second + 1) * 0x5851F42D4C957F2D
    return value ^ (value >> 29)
