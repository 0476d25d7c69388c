"""What is evolved: how each kind acts in a game, and its saved form."""

from .champion import Champion, shipped_champions
from .episodes import EpisodeSettings
from .network import Link, Network, Node

__all__ = ["Champion", "EpisodeSettings", "Link", "Network", "Node", "shipped_champions"]
