"""A* for games without chance."""

from typing import override

from pydantic import Field

from .explorer import Explorer
from .search import FrontierOptions

# A state that is only like an earlier one is put off, not dropped: its timing may be better.
TERMS = {
    "staleness": 30.0,
    "walking": 1.0,
    "discount": 0.999,
    "thrift": 1.0,
    "survival": 1.0,
    "horizon": 20,
}


class AStar(Explorer):
    """Weighted A* towards a win, for games without chance. It waits while that is safe."""

    class Options(FrontierOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        weight: float = Field(default=2.0, ge=0, le=1000)
        """The weight of progress against ticks. 0 finds the quickest win, if only you move."""

    bears_chance = bears_opponent = False

    @override
    def prepare(self) -> None:
        self.terms = TERMS | {"greed": self.options.weight}
        super().prepare()
