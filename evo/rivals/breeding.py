"""Evolving a rule base with the genetic algorithm, after Ponsen and Spronck.

A base is as fit as dynamic scripting is with it, in a short series against each opponent.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ...games import State
from ...games.memory import Array, Pinned
from ...games.skirmish import Skirmish
from ..optimisers import Ga
from ..optimisers.genetic import GaOptions
from . import strategies
from .field import new_field
from .learning import play_series
from .rulebase import MOST_WEIGHT, Pool, Rulebase
from .scripts import ALWAYS, UNBOUNDED, Line
from .sensors import RANGES, SENSOR_COUNT
from .tactics import LEAST, MOST, NAMES

_GENES = 6  # Priority, tactic, amount, sensor, threshold with its direction, and first weight.
_POPULATION, _SERIES, _TRIAL_ROUNDS = 16, 50, 8
_LIGHTEST = 10
_ENOUGH = 0.55  # A higher score counts for little, so that a base must meet every opponent.

type _Fixture = tuple[Pinned, State, Array, Array]
type Opponent = Callable[[np.random.Generator], Array]
"""Gives the strategy for a game."""


def _pool(genome: Array, groups: Array) -> Pool:
    """Genes run from 0 to 1. In the lower half of the sensor's gene, a rule always applies."""
    genes = genome.reshape(-1, _GENES)
    order = np.argsort(-genes[:, 0], stable=True)
    _, tactic, amount, sensor, bound, weight = genes[order].T
    lines = np.zeros(len(genes), Line.dtype)
    lines["tactic"] = tactic = np.floor(tactic * len(NAMES)).astype(int) % len(NAMES)
    lines["amount"] = np.rint(LEAST[tactic] + amount.clip(0, 1) * (MOST - LEAST)[tactic])
    number = np.floor((2 * sensor - 1) * SENSOR_COUNT).astype(int)
    lines["sensor"] = np.where(number < 0, ALWAYS, number % SENSOR_COUNT)
    least, most = RANGES[lines["sensor"]].T
    threshold = np.rint(least + (2 * bound % 1) * (most - least))
    lines["low"] = np.where(bound % 1 < 0.5, threshold, -UNBOUNDED)
    lines["high"] = np.where(bound % 1 < 0.5, UNBOUNDED, threshold)
    weights = _LIGHTEST * (MOST_WEIGHT / _LIGHTEST) ** weight.clip(0, 1).astype(float)
    return Pool(lines, groups[order], np.rint(weights))


def _genome(pool: Pool, dice: np.random.Generator) -> Array:
    """Of rules that always apply. A threshold lies ready for each, should it gain a sensor."""
    count, tactic = len(pool.lines), pool.lines["tactic"]
    amount = (pool.lines["amount"] - LEAST[tactic]) / (MOST - LEAST)[tactic]
    weight = np.log(pool.weights / _LIGHTEST) / np.log(MOST_WEIGHT / _LIGHTEST)
    genes = np.linspace(1, 0, count), (tactic + 0.5) / len(NAMES), amount, np.full(count, 0.35)
    return np.stack([*genes, dice.random(count), weight], axis=1).ravel()


def evolve_rules(
    start: Rulebase,
    games: Sequence[Skirmish],
    opponents: Sequence[Opponent],
    generations: int,
    seed: int,
    report: Callable[[Rulebase, int, float], None],
) -> None:
    """After each generation, `report` gets the best base, the count so far and its score.

    The rules keep the groups of `start`. With no `opponents`, they meet the rivalling styles.
    """
    options = GaOptions(population=_POPULATION, sigma=0.02, elite=0.25, tournament=3)
    groups = start.pool().groups
    ga = Ga(options, _genome(start.pool(), np.random.default_rng(seed)), seed)
    opponents = opponents or [lambda _, style=each: style for each in strategies.rivalling()]
    venues = [(new_field(game), game.start()) for game in games]

    def fixtures(dice: np.random.Generator, rounds: int) -> list[_Fixture]:
        return [
            (
                *venues[dice.integers(len(venues))],
                strategies.scripts(np.array([opponent(dice) for _ in range(_SERIES)])),
                dice.integers(2**63, size=_SERIES),
            )
            for opponent in [*opponents] * rounds
        ]

    def judged(genome: Array, series: list[_Fixture]) -> tuple[float, float]:
        """Its fitness, and its mean score."""
        played = [
            play_series(field.address, state.address, _pool(genome, groups), *rest)
            for field, state, *rest in series
        ]
        scores = np.reshape(played, (-1, len(opponents), _SERIES)).mean(axis=(0, 2))
        return scores.clip(max=_ENOUGH).mean() + 0.1 * scores.mean(), scores.mean()

    # A generation's best is often just lucky, so it must beat the champion in many more games.
    trial = fixtures(np.random.default_rng([seed, 1]), _TRIAL_ROUNDS)
    champion, record = ga.start, judged(ga.start, trial)
    for generation in range(1, generations + 1):
        series = fixtures(ga.dice().spawn(1)[0], 1)
        ga.tell(np.array([judged(genome, series)[0] for genome in ga.ask()]))
        if (result := judged(ga.centre, trial)) > record:
            champion, record = ga.centre, result
        report(Rulebase.of(_pool(champion, groups), start.group_names()), generation, record[1])
