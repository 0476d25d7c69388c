"""Finding the level that a player wins about as often as wanted, in few games.

The log-odds of a win are a Gaussian process over the levels' measures, after González-Duque and
others (2020). It begins from a guess at which levels are harder, so the first few games mostly
teach it how strong the player is.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.special import expit, logit, ndtr

from ...games.memory import Array

# What usually makes a level harder. Where an agent has played them, that says most.
_HARDNESS = {"leniency": -1, "linearity": -0.5, "gaps": 2, "moves": 1, "win_rate": -5}
_NOT_OF_PLAY = {"fitness", "likeness"}
# How far the log-odds may stray from that guess, for each reason.
_STRENGTH, _SLOPE, _TASTE, _BUMPS, _LEVEL = 2.5, 0.6, 0.25, 0.6, 0.5
_NEAR = 0.6  # In log-odds: what counts as the target.


class PlayerModel:
    def __init__(self, measures: Sequence[Mapping[str, float]], target: float) -> None:
        """`measures` are those of each level on offer."""
        self.target = target
        self.wins, self.games = np.zeros((2, len(measures)))
        names = sorted(set.intersection(*map(set, measures)) - _NOT_OF_PLAY)
        table = np.array([[each[name] for name in names] for each in measures], float)
        varied = table.std(axis=0) > 1e-9
        self._features = (table - table.mean(axis=0))[:, varied] / table.std(axis=0)[varied]
        hardness = self._features @ np.array([_HARDNESS.get(name, 0) for name in names])[varied]
        self._hardness = hardness / (hardness.std() or 1)

    def record(self, level: int, wins: int, games: int) -> None:
        self.wins[level] += wins
        self.games[level] += games

    def offer(self, fresh: bool = False, barred: Collection[int] = ()) -> int:
        """The level that is likeliest to be near the target. If `fresh`, a little-played one."""
        mean, spread = self.belief()
        off = mean - logit(self.target)
        chance = ndtr((_NEAR - off) / spread) - ndtr((-_NEAR - off) / spread)
        chance *= 0.5**self.games if fresh else 1
        chance[[*barred]] = -1
        return int(np.argmax(chance))

    def win_rates(self) -> Array:
        """The best guess for each level."""
        return expit(self.belief()[0])

    def belief(self) -> tuple[Array, Array]:
        """The mean and the deviation of each level's log-odds, by Laplace's approximation."""
        played = np.flatnonzero(self.games)
        wins, games = self.wins[played], self.games[played]
        prior, across = logit(self.target) - self._hardness, self._covariance(played)
        among, weights = across[played], np.zeros(len(played))
        noisy = among
        for _ in range(50):  # Newton's method. Short steps keep it from overshooting.
            odds = prior[played] + among @ weights
            rate = expit(odds)
            precision = np.maximum(games * rate * (1 - rate), 1e-6)
            noisy = among + np.diag(1 / precision)
            seen = odds + np.clip((wins - games * rate) / precision, -2, 2)
            weights = (weights + np.linalg.solve(noisy, seen - prior[played])) / 2
        own = _STRENGTH**2 + (_SLOPE * self._hardness) ** 2 + _BUMPS**2 + _LEVEL**2
        own += _TASTE**2 * (self._features**2).sum(axis=1)
        explained = (across * np.linalg.solve(noisy, across.T).T).sum(axis=1)
        return prior + across @ weights, np.sqrt(np.maximum(own - explained, 1e-9))

    def _covariance(self, played: Array) -> Array:
        """Between every level and each played one."""
        features, hardness = self._features, self._hardness
        apart = np.linalg.norm(features[:, None] - features[played], axis=2)
        apart *= np.sqrt(5 / max(features.shape[1], 1))
        return (
            _STRENGTH**2
            + _SLOPE**2 * np.outer(hardness, hardness[played])
            + _TASTE**2 * features @ features[played].T
            + _BUMPS**2 * (1 + apart + apart**2 / 3) * np.exp(-apart)  # Matérn 5/2.
            + _LEVEL**2 * (np.arange(len(features))[:, None] == played)
        )
