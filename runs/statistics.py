"""How sure a win rate is."""

import math

Z_95 = 1.96


def wilson(wins: float, episodes: int) -> tuple[float, float]:
    """The 95% Wilson interval of a win rate."""
    rate, pull = wins / episodes, Z_95**2 / episodes
    margin = Z_95 * math.sqrt((rate * (1 - rate) + pull / 4) / episodes)
    low, high = ((rate + pull / 2 + side * margin) / (1 + pull) for side in (-1, 1))
    return (low if wins else 0.0), (high if wins < episodes else 1.0)
