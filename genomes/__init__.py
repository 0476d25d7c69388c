"""What is evolved: how each kind acts in a game, and its saved form."""

from .champion import Champion, shipped_champions
from .episodes import EpisodeSettings
from .genome import Genome
from .network import Link, Network, Node
from .program import Program
from .strategy import Strategy

__all__ = [
    "Champion",
    "EpisodeSettings",
    "Genome",
    "Link",
    "Network",
    "Node",
    "Program",
    "Strategy",
    "shipped_champions",
]
