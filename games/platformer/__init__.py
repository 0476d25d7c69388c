"""A side-scrolling platformer with the exact physics of the Mario AI Framework."""

from .game import Platformer, Scene
from .tiles import Tile

__all__ = ["Platformer", "Scene", "Tile"]
