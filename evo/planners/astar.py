"""A* for games without chance."""

from typing import Any, ClassVar, override

from pydantic import Field

from .explorer import Explorer, FrontierOptions


class AStar(Explorer):
    """Weighted A* towards a win, for games without chance. It waits while that is safe."""

    class Options(FrontierOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        weight: float = Field(default=2.0, ge=0, le=1000)
        """The weight of the estimate against the ticks played. 0 finds the quickest win."""

    bears_chance = False

    # A state that is only like an earlier one is put off, not dropped: its timing may be better.
    TERMS: ClassVar[dict[str, Any]] = {
        "staleness": 30.0,
        "walking": 1.0,
        "discount": 0.999,
        "thrift": 1.0,
        "survival": 1.0,
        "horizon": 20,
    }
    PONDERING_TERMS: ClassVar[dict[str, Any]] = {}

    @override
    def terms(self) -> dict[str, Any]:
        return self.TERMS | {"greed": self.options.weight}
