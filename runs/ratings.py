"""Elo ratings from a cross table, by Bradley and Terry's model."""

import numpy as np

from ..games.memory import Array
from .statistics import Z_95

MEAN_RATING = 1500
_ELO = 400 / np.log(10)  # Rating points for each unit of log odds.


def ratings(points: Array) -> tuple[Array, Array]:
    """The likeliest ratings and their 95% margins. `points[a, b]` is what a scored against b.

    Each pair is given one more game, a draw, so that a perfect score has a finite rating.
    """
    points = points + 0.5 * (1 - np.eye(len(points)))
    games, strength = points + points.T, np.zeros(len(points))
    for _ in range(100):  # Newton's method.
        expected = 1 / (1 + np.exp(strength - strength[:, None]))
        spread = games * expected * (1 - expected)
        covariance = np.linalg.pinv(np.diag(spread.sum(axis=1)) - spread, 1e-12, hermitian=True)
        change = covariance @ (points - games * expected).sum(axis=1)
        strength += change / max(1, abs(change).max())
        if abs(change).max() < 1e-9:
            break
    margins = Z_95 * _ELO * np.sqrt(covariance.diagonal())  # pyright: ignore[reportPossiblyUnboundVariable]
    return MEAN_RATING + _ELO * (strength - strength.mean()), margins
