"""NEAT on neat-python's `Population`, with array-backed genomes in its extension points."""

from .algorithm import Neat
from .settings import NeatSettings

__all__ = ["Neat", "NeatSettings"]
