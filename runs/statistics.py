"""How sure a win rate is."""

import math

_Z = 1.96  # For 95%.


def wilson(wins: float, episodes: int) -> tuple[float, float]:
    """The 95% Wilson interval of a win rate."""
    rate, pull = wins / episodes, _Z**2 / episodes
    margin = _Z * math.sqrt((rate * (1 - rate) + pull / 4) / episodes)
    low, high = ((rate + pull / 2 + side * margin) / (1 + pull) for side in (-1, 1))
    return (low if wins else 0.0), (high if wins < episodes else 1.0)
