"""What a planner may spend on one decision, and the meter that kernels count it on."""

import math
import time
from typing import Any, Self

from numba import types
from pydantic import Field

from ...games.compiling import inlined, kernel
from ...games.memory import Int64, Struct, address
from ...games.settings import Settings

DEFAULT_CALLS, DEFAULT_TURN_CALLS = 10_000, 500_000  # With one player, and with two.
UNLIMITED = 1 << 50
_SET_UP_DECISIONS, _MOST_SET_UP_MS = 15, 150

_CPU_CLOCK = time.CLOCK_THREAD_CPUTIME_ID
_read_clock: Any = types.ExternalFunction("clock_gettime", types.int32(types.int32, types.int64))


class Budget(Settings):
    """A decision ends at whichever limit comes first. With neither, it has `DEFAULT_CALLS`."""

    calls: int | None = Field(default=None, ge=1, le=10**8)
    """Steps of the forward model. The same seed then gives the same play."""
    ms: float | None = Field(default=None, ge=0.1, le=60_000)
    """Milliseconds of the processor's time."""

    @property
    def most_calls(self) -> int:
        return self.calls or (UNLIMITED if self.ms else DEFAULT_CALLS)

    @property
    def is_long(self) -> bool:
        """Whether a decision may take longer than a person will wait for Ctrl-C."""
        return self.most_calls > 5 * DEFAULT_CALLS and (self.ms or math.inf) > 200

    def for_set_up(self) -> Self:
        """What a planner may spend before the first tick."""
        ms = self.ms and min(_SET_UP_DECISIONS * self.ms, _MOST_SET_UP_MS)
        return self.model_copy(update={"calls": _SET_UP_DECISIONS * self.most_calls, "ms": ms})

    def __str__(self) -> str:
        calls = [f"{self.most_calls:,} calls"] * (self.most_calls < UNLIMITED)
        return " or ".join(calls + [f"{self.ms or 0:g} ms"] * bool(self.ms))


class Timespec(Struct):
    seconds: Int64
    nanoseconds: Int64


class Meter(Struct):
    """One decision's spending. Times are nanoseconds on the thread's processor clock."""

    calls: Int64
    limit: Int64  # It drops to `calls` when the time is up.
    next_look: Int64  # The count at which to read the clock again.
    began: Int64
    deadline: Int64
    most_calls: Int64
    most_time: Int64  # 0 for no limit.
    clock: Timespec


@inlined
def has_budget(meter: Meter) -> bool:
    return meter.calls < meter.limit


@inlined
def charge(meter: Meter) -> None:
    """Count one step of the forward model."""
    meter.calls += 1
    if meter.calls >= meter.next_look:
        look_at_clock(meter)


@kernel
def allow(meter: Meter, share: float) -> None:
    """Let the decision go on until it has used this share of its budget."""
    meter.limit = int(share * meter.most_calls)
    meter.deadline = meter.began + int(share * meter.most_time)
    look_at_clock(meter)


@kernel
def look_at_clock(meter: Meter) -> None:
    """A reading costs as much as a few steps, so take the next only when it could matter."""
    meter.next_look = UNLIMITED
    if meter.most_time:
        _read_clock(_CPU_CLOCK, address(meter.clock))
        now = meter.clock.seconds * 1_000_000_000 + meter.clock.nanoseconds
        if now >= meter.deadline:
            meter.limit = meter.calls
        wait = min((meter.deadline - now) / 2, meter.most_time / 32)
        # Steps may become slower, so never trust the pace so far for more than as long again.
        meter.next_look = meter.calls + int(meter.calls * min(wait / (now - meter.began + 1), 1))
