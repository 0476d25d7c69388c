"""A tactics game for two players, with several actions in each turn."""

from .game import Skirmish

__all__ = ["Skirmish"]
