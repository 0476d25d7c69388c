"""Sorting opponents into clusters by how they play, and finding what counters each cluster."""

import numpy as np
from scipy.cluster.vq import kmeans, vq

from ...games.memory import Array
from ...games.skirmish import Skirmish
from ..optimisers import Cma, CmaOptions
from . import strategies
from .batch import Batch
from .field import new_field
from .observing import TRAITS
from .scripts import NO_LIMIT, play_games

_TURNS = 8  # How long an opponent is watched. Later turns say more about who is winning.
_NICKNAMES = (  # For little and for much of each trait.
    ("patient", "crystal-hungry"),
    ("peaceable", "warlike"),
    ("few", "numerous"),
    ("thrifty", "well-equipped"),
    ("slow", "swift"),
    ("sparse", "forward"),
    ("off beacons", "on beacons"),
    ("off ridges", "on ridges"),
)
_GENERATIONS, _POPULATION, _SEEDS = 16, 16, 16  # Of the search for a counter.


def describe(game: Skirmish, opponents: Array, dice: np.random.Generator) -> Array:
    """The traits [opponent, trait] that scripts show against each style, from both sides."""
    probes = strategies.scripts(strategies.rivalling())
    who, probe, sides = np.indices((len(opponents), len(probes), 2)).reshape(3, -1)
    batch = Batch(game, opponents[who], sides, dice.integers(2**63, size=len(who)))
    for _, (going, _states) in zip(range(_TURNS), batch.turns(), strict=False):
        batch.play(going, probes[probe[going]])
    return batch.scout.traits().reshape(len(opponents), -1, len(TRAITS)).mean(axis=1)


def cluster(traits: Array, count: int, dice: np.random.Generator) -> Array:
    """Each opponent's cluster by k-means, with 0 for the commonest. There may be fewer."""
    points = traits / _spread(traits)
    labels = vq(points, kmeans(points, count, rng=dice)[0])[0]
    return np.argsort(np.argsort(-np.bincount(labels), stable=True))[labels]


def _spread(traits: Array) -> Array:
    return np.maximum(traits.std(axis=0), 0.1)  # A rare deed must not outweigh the rest.


def typical(traits: Array, everyone: Array) -> int:
    """Which of a cluster's members lies nearest to its middle."""
    return int(abs((traits - np.median(traits, axis=0)) / _spread(everyone)).sum(axis=1).argmin())


def nickname(traits: Array, everyone: Array) -> str:
    """The two traits that most set a cluster apart, such as 'warlike and forward'."""
    standing = (traits - everyone.mean(axis=0)) / _spread(everyone)
    words = [pair[int(by > 0)] for pair, by in zip(_NICKNAMES, standing, strict=True)]
    return " and ".join(words[trait] for trait in np.argsort(-abs(standing))[:2])


def scores(
    game: Skirmish, tried: Array, opponents: Array, seeds: int, dice: np.random.Generator
) -> Array:
    """Each strategy's mean score against the same sample of these scripts, from both sides."""
    field, state = new_field(game), game.start()
    fixtures = dice.choice(opponents, seeds), dice.integers(2**63, size=seeds), NO_LIMIT
    own = strategies.scripts(tried)
    return np.array([play_games(field.address, state.address, o, *fixtures).mean() for o in own])


def counter(
    game: Skirmish, opponents: Array, start: Array, dice: np.random.Generator, effort: int = 1
) -> Array:
    """The strategy that CMA-ES finds against these scripts, from the strategy `start`."""
    options = CmaOptions(population=_POPULATION * effort, sigma=0.15)
    search = Cma(options, strategies.to_shares(start), int(dice.integers(2**63)))
    for _ in range(_GENERATIONS * effort):
        tried = strategies.from_shares(search.ask())
        search.tell(scores(game, tried, opponents, _SEEDS * effort, dice))
    return strategies.from_shares(search.centre).round(2)
