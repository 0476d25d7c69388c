"""A planner's settings, as something that evolves."""

from ..games.settings import Settings


class Strategy(Settings):
    agent: str
    """The planner with its settings, as on the command line: `rhea:length=20`."""
    opponent: str = ""
    """With two players, the agent that its fitness was measured against."""
