"""Building a case base from games against scripted opponents.

The first games follow strategies at random. In each later round the agent plays by the cases so
far, so that the base comes to hold the positions that it really meets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...games.memory import Array
from ...games.skirmish import Skirmish
from . import modelling, strategies
from .advice import Adviser
from .batch import Batch, try_turns
from .casebase import About, CaseBase, Cluster
from .field import new_field
from .forest import Forest, grow
from .observing import WIDTH, observe
from .tactics import NAMES
from .terms import Terms

USUAL_GAMES, FEWEST_GAMES, MOST_GAMES = 20_000, 200, 500_000
USUAL_CLUSTERS = 8

_ROUNDS = (0.08, 0.08, 0.12, 0.16, 0.24, 0.32)  # Their shares of the games.
_REMEMBERED = 3  # The cases come from this many of the latest rounds.
_AT_ONCE = 500
_ODD_OPPONENTS = 0.12  # The share whose numbers are drawn from their whole ranges.
_EXPLORING = 0.06  # The share of turns with a random strategy.
_EVEN_GAMES = 0.1  # The share that it plays for an even game.
_TRACE = 0.7  # How much of a turn's outcome comes from the next turn's, and not from its estimate.
_TREES, _LEAVES = 16, 800  # The leaves of a tree, or of one tree of each cluster together.


class _Record(NamedTuple):
    """A row for each of its turns."""

    clues: Array
    """The observation as the turn began, and the opponent's traits."""
    strategies: Array
    observations: Array
    """As the turn ended."""
    clusters: Array
    prospects: Array
    """The score to expect as the turn began. Turns that it wasted on purpose do not count."""
    outcomes: Array
    """Likewise, as the turn ended."""
    scores: Array
    """How the game did end."""

    @classmethod
    def joined(cls, parts: list[_Record]) -> _Record:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def gather(
    game: Skirmish, games: int, clusters: int, seed: int, progress: Callable[[int, int], None]
) -> tuple[CaseBase, dict[str, Array]]:
    """The case base, and the observations behind it."""
    dice = np.random.default_rng([seed, 0xCA5E])
    drawn = _opponents(int(np.clip(games // 30, 50, 2000)), dice)
    opponents = strategies.scripts(drawn)
    traits = modelling.describe(game, opponents, dice)
    labels = modelling.cluster(traits, clusters, dice)
    members = [labels == label for label in range(labels.max() + 1)]
    stand_ins = np.array([drawn[each][modelling.typical(traits[each], traits)] for each in members])
    repertoire = _repertoire(game, [opponents[each] for each in members], dice)
    table = np.array([*repertoire.values()])
    scripts, rounds, adviser, done = strategies.scripts(table), list[_Record](), None, 0
    for end in np.rint(np.cumsum(_ROUNDS) * games).astype(int).tolist():
        parts: list[_Record] = []
        for numbers in np.array_split(np.arange(done, end), 1 + (end - done) // _AT_ONCE):
            for models in True, False:  # It must learn to do without them too.
                met = dice.integers(len(opponents), size=len(numbers[models::2]))
                parts.append(
                    _play(game, opponents[met], labels[met], scripts, adviser, models, dice)
                )
            progress(done := int(numbers[-1]) + 1, games)
        rounds = [*rounds, _Record.joined(parts)][-_REMEMBERED:]
        adviser = _index(_Record.joined(rounds), scripts, strategies.scripts(stand_ins), dice)
    assert adviser
    described = [
        Cluster(
            name=modelling.nickname(traits[each].mean(axis=0), traits),
            share=round(each.mean(), 4),
            traits=traits[each].mean(axis=0).round(2).tolist(),
            scores=modelling.scores(game, table, opponents[each], 100, dice).round(3).tolist(),
            stand_in=stand_in.tolist(),
        )
        for each, stand_in in zip(members, stand_ins, strict=True)
    ]
    record = _Record.joined(rounds)
    about = About(
        format="evoplay-cases",
        version=1,
        terms=Terms.of(game),
        games=games,
        observations=len(record.scores),
        strategies={name: each.tolist() for name, each in repertoire.items()},
        clusters=described,
    )
    return CaseBase(about, adviser), record._asdict()


def _opponents(count: int, dice: np.random.Generator) -> Array:
    odd = round(_ODD_OPPONENTS * count)
    anything = strategies.from_shares(dice.random((odd, len(strategies.KEYS))))
    return np.vstack([strategies.drawn(dice, count - odd), anything]).round(2)


def _repertoire(
    game: Skirmish, clusters: list[Array], dice: np.random.Generator
) -> dict[str, Array]:
    """The styles, a counter to each cluster, one that puts each tactic first, and doing nothing."""
    found = {name: strategies.STYLES[name] for name in strategies.RIVALLING}
    styles = strategies.rivalling()
    for number, members in enumerate(clusters, 1):
        best = styles[modelling.scores(game, styles, members, 50, dice).argmax()]
        found[f"counter {number}"] = modelling.counter(game, members, best, dice)
    for place, name in enumerate(NAMES):
        found[f"{name} first"] = eager = strategies.STYLES["balanced"].copy()
        eager[place] = strategies.TOP
    return found | {"wait": strategies.LOWEST.astype(float)}


def _play(
    game: Skirmish,
    opponents: Array,
    labels: Array,
    scripts: Array,
    adviser: Adviser | None,
    models: bool,
    dice: np.random.Generator,
) -> _Record:
    count, field = len(opponents), new_field(game)
    batch = Batch(game, opponents, np.arange(count) % 2, dice.integers(2**63, size=count))
    habits = dice.integers(len(scripts), size=count)
    aims = np.where(dice.random(count) < _EVEN_GAMES, 0.5, 1)
    turns: list[tuple[Array, ...]] = []
    for going, states in batch.turns():
        sides = batch.sides[going]
        clues = np.hstack([observe(field.address, states, sides), batch.scout.trait_bytes()[going]])
        if adviser:
            beliefs = adviser.beliefs(clues, batch.scout.turns[going]) if models else None
            worths, seen = adviser.worths(field.address, states, beliefs)
            chosen = abs(worths - aims[going, None]).argmin(axis=1)
        else:
            ends, games, places = try_turns(field.address, states, scripts)
            seen = observe(field.address, ends, sides[games])[places]
            worths, chosen = np.zeros(seen.shape[:2]), habits[going]
        whims = dice.integers(len(scripts), size=len(going))
        chosen = np.where(dice.random(len(going)) < _EXPLORING, whims, chosen)
        best, rows = worths.max(axis=1), np.arange(len(going))
        trace = _TRACE * (worths[rows, chosen] > best - 0.02) if adviser else np.ones(len(going))
        turns.append((going, clues, chosen.astype(np.uint8), seen[rows, chosen], best, trace))
        batch.play(going, scripts[chosen])
    scores = batch.scores().astype(np.float32)
    outcomes, parts = scores.copy(), list[_Record]()
    for going, clues, chosen, seen, best, trace in reversed(turns):
        kinds, after = labels[going].astype(np.uint8), outcomes[going]
        outcomes[going] = trace * after + (1 - trace) * best
        parts.append(_Record(clues, chosen, seen, kinds, outcomes[going], after, scores[going]))
    return _Record.joined(parts[::-1])


def _index(record: _Record, scripts: Array, stand_ins: Array, dice: np.random.Generator) -> Adviser:
    def cases(cluster: int) -> Forest:
        rows = record.clusters == cluster
        rows |= not rows.any()  # If it never met this kind, the others must do.
        leaves = max(round(_LEAVES * rows.mean()), 50)
        return grow(record.clues[rows, :WIDTH], record.prospects[rows, None], _TREES, leaves, dice)

    general = grow(record.observations, record.outcomes[:, None], _TREES, _LEAVES, dice)
    sample = dice.permutation(len(record.clues))[:150_000]
    kinds = np.eye(len(stand_ins))[record.clusters[sample]]
    classifier = grow(record.clues[sample], kinds, 8, 200, dice)
    return Adviser(scripts, general, classifier, stand_ins, [*map(cases, range(len(stand_ins)))])
