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
from .rulebase import MOST_WEIGHT, Pool, Rulebase
from .scripts import ALWAYS, UNBOUNDED, Line
from .sensors import RANGES, SENSOR_COUNT
from .tactics import LEAST, MOST, NAMES

_FIRST_RULES = (  # Where evolution begins: groups, tactics and amounts, the most urgent first.
    "care heal 0, care heal 4, gear equip 1, course rush 4, course defend 4, gear equip 3, "
    "blasts blast 2, blasts blast 1, blows attack 0, recruits shooters 6, army fighters 7, "
    "finishing stomp 2, chances slay 0, line advance 2, line advance 4, recruits shooters 7, "
    "leisure beacon 9, leisure retreat 5"
)
_GROUPS, _TACTICS, _AMOUNTS = zip(*map(str.split, _FIRST_RULES.split(", ")), strict=True)
_GROUP_NAMES = ["", *dict.fromkeys(_GROUPS)]
RULES = len(_GROUPS)
_GENES = 6  # Priority, tactic, amount, sensor, threshold with its direction, and first weight.
_POPULATION, _SERIES = 16, 50
_LIGHTEST = 10
_ENOUGH = 0.6  # A higher score counts for little, so that a base must meet every opponent.

type Opponent = Callable[[np.random.Generator], Array]
"""Gives the strategy for a game."""


def _pool(genome: Array) -> Pool:
    """Genes run from 0 to 1. In the lower half of the sensor's gene, a rule always applies."""
    genes = genome.reshape(RULES, _GENES)
    order = np.argsort(-genes[:, 0], stable=True)
    _, tactic, amount, sensor, bound, weight = genes[order].T
    lines = np.zeros(RULES, Line.dtype)
    lines["tactic"] = tactic = np.floor(tactic * len(NAMES)).astype(int) % len(NAMES)
    lines["amount"] = np.rint(LEAST[tactic] + amount.clip(0, 1) * (MOST - LEAST)[tactic])
    number = np.floor((2 * sensor - 1) * SENSOR_COUNT).astype(int)
    lines["sensor"] = np.where(number < 0, ALWAYS, number % SENSOR_COUNT)
    least, most = RANGES[lines["sensor"]].T
    threshold = np.rint(least + (2 * bound % 1) * (most - least))
    lines["low"] = np.where(bound % 1 < 0.5, threshold, -UNBOUNDED)
    lines["high"] = np.where(bound % 1 < 0.5, UNBOUNDED, threshold)
    groups = np.array([_GROUP_NAMES.index(_GROUPS[rule]) for rule in order])
    weights = _LIGHTEST * (MOST_WEIGHT / _LIGHTEST) ** weight.clip(0, 1).astype(float)
    return Pool(lines, groups, np.rint(weights))


def _first_genome(dice: np.random.Generator) -> Array:
    tactic = np.array([*map(NAMES.index, _TACTICS)])
    amount = (np.array([*map(int, _AMOUNTS)]) - LEAST[tactic]) / (MOST - LEAST)[tactic]
    genes = np.linspace(1, 0, RULES), (tactic + 0.5) / len(NAMES), amount, np.full(RULES, 0.35)
    return np.stack([*genes, dice.random(RULES), np.full(RULES, 0.68)], axis=1).ravel()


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
    options = GaOptions(population=_POPULATION, sigma=0.012, elite=0.25, tournament=3)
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
        scores = np.empty((_POPULATION, len(fixtures)))
        for place, genome in enumerate(ga.ask()):
            for number, (field, state, *rest) in enumerate(fixtures):
                series = play_series(field.address, state.address, _pool(genome), *rest)
                scores[place, number] = series.mean()
        ga.tell(scores.clip(max=_ENOUGH).mean(axis=1) + 0.1 * scores.mean(axis=1))
        report(
            Rulebase.of(_pool(ga.centre), _GROUP_NAMES),
            generation + 1,
            float(scores.mean()),
        )
