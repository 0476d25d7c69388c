"""Evolving a rule base with the genetic algorithm, after Ponsen and Spronck.

A base is as fit as dynamic scripting is with it, in a short series against each opponent.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...games.memory import Array
from ...games.skirmish import Skirmish
from ..optimisers import Ga
from ..optimisers.genetic import GaOptions
from . import strategies
from .field import new_field
from .learning import play_series
from .rulebase import FIRST_WEIGHT, Rulebase
from .scripts import ALWAYS, END, UNBOUNDED, Line
from .sensors import RANGES, SENSOR_COUNT
from .tactics import LEAST, MOST, NAMES

RULES = 24
_GENES = 5  # Priority, tactic, amount, sensor, and threshold with its direction.
_POPULATION, _SERIES = 32, 24

type Opponent = Callable[[np.random.Generator], Array]
"""Gives the strategy for a game."""


def _lines(genome: Array) -> Array:
    """Genes run from 0 to 1. In the lower half of the sensor's gene, a rule always applies."""
    genes = genome.reshape(RULES, _GENES)
    _, tactic, amount, sensor, bound = genes[np.argsort(-genes[:, 0], stable=True)].T
    lines = np.zeros(RULES, Line.dtype)
    lines["tactic"] = tactic = np.floor(tactic * len(NAMES)).astype(int) % len(NAMES)
    lines["amount"] = np.rint(LEAST[tactic] + amount.clip(0, 1) * (MOST - LEAST)[tactic])
    number = np.floor((2 * sensor - 1) * SENSOR_COUNT).astype(int)
    lines["sensor"] = np.where(number < 0, ALWAYS, number % SENSOR_COUNT)
    least, most = RANGES[lines["sensor"]].T
    threshold = np.rint(least + (2 * bound % 1) * (most - least))
    lines["low"] = np.where(bound % 1 < 0.5, threshold, -UNBOUNDED)
    lines["high"] = np.where(bound % 1 < 0.5, UNBOUNDED, threshold)
    return lines


def _first_genome(dice: np.random.Generator) -> Array:
    """The most urgent rules of the named styles, with no conditions."""
    scripts = strategies.scripts(strategies.rivalling())
    lines = scripts[:, :8].T.ravel()
    lines = lines[lines["tactic"] != END]
    lines = lines[np.linspace(0, len(lines) - 1, RULES).astype(int)]
    tactic = lines["tactic"]
    amount = (lines["amount"] - LEAST[tactic]) / (MOST - LEAST)[tactic]
    genes = np.linspace(1, 0, RULES), (tactic + 0.5) / len(NAMES), amount, np.full(RULES, 0.35)
    return np.stack([*genes, dice.random(RULES)], axis=1).ravel()


def evolve_rules(
    games: Sequence[Skirmish],
    opponents: Sequence[Opponent],
    generations: int,
    seed: int,
    report: Callable[[Rulebase, int, float], None],
) -> None:
    """After each generation, `report` gets the best base, the count so far and the mean score.

    With no `opponents`, it meets variations of each of the rivalling styles.
    """
    options = GaOptions(population=_POPULATION, sigma=0.06, elite=0.125, tournament=3)
    ga = Ga(options, _first_genome(np.random.default_rng(seed)), seed)
    opponents = opponents or [partial(strategies.varied, each) for each in strategies.rivalling()]
    venues = [(new_field(game), game.start()) for game in games]
    for generation in range(generations):
        dice = ga.dice().spawn(1)[0]
        fixtures = [
            (
                *venues[(generation + number) % len(venues)],
                strategies.scripts(np.array([opponent(dice) for _ in range(_SERIES)])),
                dice.integers(2**63, size=_SERIES),
            )
            for number, opponent in enumerate(opponents)
        ]
        scores = np.array(
            [
                [
                    play_series(
                        field.address, state.address, lines, np.full(RULES, FIRST_WEIGHT), *rest
                    ).mean()
                    for field, state, *rest in fixtures
                ]
                for lines in map(_lines, ga.ask())
            ]
        )
        ga.tell(np.sqrt(scores).mean(axis=1))  # The root favours a base that can meet them all.
        report(Rulebase.of(_lines(ga.centre)), generation + 1, float(scores.mean()))
