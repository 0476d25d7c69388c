"""What stored cases say about a position: who the opponent is, and what each strategy is worth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...games.contract import NONE
from ...games.memory import Address, Array
from .batch import headers, play_turns, scores_of, try_turns
from .forest import Forest
from .observing import observe

_UNLIKELY = 0.3  # A cluster with less than this share of the strongest belief is not consulted.
_TRUST = 0.6  # The models' share of a worth. An opponent never plays quite as its model does.


class Adviser(NamedTuple):
    scripts: Array
    """The strategies to choose among."""
    general: Forest
    """From the observation at a turn's end to its outcome, with the cases of all opponents."""
    classifier: Forest
    """From an observation and the opponent's traits, to a belief in each cluster."""
    stand_ins: Array
    """The script of each cluster's most typical member."""
    particular: Sequence[Forest]
    """From the observation at a turn's start to its outcome, with the cases of each cluster."""

    def beliefs(self, clues: Array, turns_seen: Array) -> Array:
        """[game, cluster]. An opponent that has yet to move is taken for the commonest kind."""
        beliefs = self.classifier.retrieve(clues) + 1e-9
        beliefs[turns_seen == 0] = np.arange(beliefs.shape[1]) == 0
        return beliefs / beliefs.sum(axis=1, keepdims=True)

    def worths(self, field: Address, states: Array, beliefs: Array | None) -> tuple[Array, Array]:
        """The score to expect [game, strategy], and the observation that each one's turn leaves.

        With `beliefs`, it also plays the likely replies, and looks up the cases that they lead to.
        """
        ends, games, places = try_turns(field, states, self.scripts)
        sides = headers(states)["player"][games].astype(np.int64)
        seen = observe(field, ends, sides)
        worths = _looked_up(self.general, seen, ends, sides)
        if beliefs is not None:
            shares = beliefs * (beliefs >= _UNLIKELY * beliefs.max(axis=1, keepdims=True))
            shares = (_TRUST * shares / shares.sum(axis=1, keepdims=True))[games]
            worths *= 1 - _TRUST
            for cluster in np.flatnonzero(shares.any(axis=0)).tolist():
                rows = np.flatnonzero(shares[:, cluster])
                after, own = ends[rows], sides[rows]
                play_turns(field, after, 1 - own, self.stand_ins[np.full(len(rows), cluster)])
                found = _looked_up(self.particular[cluster], observe(field, after, own), after, own)
                worths[rows] += shares[rows, cluster] * found
        return worths[places], seen[places]


def _looked_up(cases: Forest, seen: Array, states: Array, sides: Array) -> Array:
    found = cases.retrieve(seen)[:, 0].clip(0.002, 0.998)  # A win in hand beats a likely one.
    return np.where(headers(states)["outcome"] == NONE, found, scores_of(states, sides))
