"""How sure a result is. Samples come in strata, one for each task, and a value is one run's."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ..games.memory import Array

Z_95 = 1.96
RESAMPLES = 4000
_MOST_SPLITS = 4000  # With ties and no more ways to split the runs, a test tries them all.
_CELLS_AT_ONCE = 2_000_000

type Strata = Sequence[Array]


class Estimate(NamedTuple):
    """A figure and its 95% interval, which is missing if the runs are too few to give one."""

    value: float
    low: float | None
    high: float | None


def wilson(wins: float, episodes: float) -> tuple[float, float]:
    """The 95% Wilson interval of a win rate."""
    rate, pull = wins / episodes, Z_95**2 / episodes
    margin = Z_95 * math.sqrt((rate * (1 - rate) + pull / 4) / episodes)
    low, high = ((rate + pull / 2 + side * margin) / (1 + pull) for side in (-1, 1))
    return (low if wins else 0.0), (high if wins < episodes else 1.0)


def trimmed_mean(strata: Strata, trim: float = 0.25) -> Estimate:
    """The mean of all values, without the share `trim` at each end. By default, the IQM.

    Its interval comes from a stratified bootstrap. Values may be infinite.
    """
    weights, dice = _weights(strata), np.random.default_rng(0)
    cut = int(trim * len(weights))
    value = float(_middle_mean(np.concatenate(strata), weights, cut))
    if min(map(len, strata)) < 2:
        return Estimate(value, None, None)
    sorted_strata, replicas = [np.sort(each) for each in strata], list[Array]()
    for rows in _batches(len(weights)):
        drawn = [dice.choice(each, (rows, len(each))) for each in sorted_strata]
        replicas.append(_middle_mean(np.hstack(drawn), weights, cut))
    return Estimate(value, *_interval(np.concatenate(replicas), strata))


def median(strata: Strata) -> float:
    weights = _weights(strata)
    return float(_middle_mean(np.concatenate(strata), weights, (len(weights) - 1) / 2))


def mean_share(strata: Strata) -> Estimate:
    """The mean of values from 0 to 1. If no stratum varies, the bootstrap would claim certainty."""
    if not np.isin(np.concatenate(strata), (0, 1)).all():
        return trimmed_mean(strata, 0)
    share, weights = fmean(map(fmean, strata)), _weights(strata)
    runs = float(weights.sum() ** 2 / (weights @ weights))  # Kish's effective size.
    return Estimate(share, *wilson(share * runs, runs))


def _weights(strata: Strata) -> Array:
    """Of each value, with a mean of 1. A task weighs the same however many runs it has."""
    sizes = np.array([*map(len, strata)])
    return np.repeat(sizes.mean() / sizes, sizes)


def _middle_mean(values: Array, weights: Array, cut: float) -> Array:
    """The mean along the last axis, without the weight `cut` at each end."""
    order = values.argsort()
    reached = weights[order].cumsum(-1).clip(cut, len(weights) - cut)
    kept = np.diff(reached, prepend=cut).round(9)  # No rounding error may keep an infinite value.
    return np.average(np.where(kept, np.take_along_axis(values, order, -1), 0), -1, kept)


def improvement(ours: Strata, theirs: Strata) -> Estimate:
    """The chance that a run of ours beats one of theirs on the same task. A tie counts half.

    Tasks are weighed as in `rank_test`, so that the two never point different ways. The interval is
    Newcombe's, the like of Wilson's for this chance, and does not collapse
    when every run of one side wins.
    """
    from scipy.optimize import brentq  # Late, as it is slow to load and `wilson` needs no SciPy.

    sizes = np.array([(len(x), len(y)) for x, y in zip(ours, theirs, strict=True)])
    weights = sizes.prod(axis=1) / (sizes.sum(axis=1) + 1)
    value = float(np.average(_wins(ours, theirs) / sizes.prod(axis=1), weights=weights))

    def excess(chance: float) -> float:
        odds = (1 - chance) / (2 - chance) + chance / (1 + chance)
        each = chance * (1 - chance) * (1 + (sizes.mean(axis=1) - 1) * odds) / sizes.prod(axis=1)
        return abs(value - chance) - Z_95 * math.sqrt(weights**2 @ each) / weights.sum()

    inner = min(max(value, 1e-9), 1 - 1e-9)
    ends: list[Any] = [end if value == end else brentq(excess, inner, end) for end in (0.0, 1.0)]
    return Estimate(value, *ends)


def rank_test(ours: Strata, theirs: Strata) -> float:
    """The two-sided p of Mann and Whitney's test, or over several tasks of van Elteren's."""
    from scipy import stats

    pairs = list(zip(ours, theirs, strict=True))
    ranks = [stats.rankdata(np.concatenate(pair)) for pair in pairs]
    untied = np.array([stats.tiecorrect(each) for each in ranks])
    if not untied.any():
        return 1.0
    if len(pairs) == 1:
        x, y = np.split(ranks[0], [len(ours[0])])
        if untied[0] < 1 and math.comb(len(x) + len(y), len(x)) <= _MOST_SPLITS:
            return _exact_with_ties(x, y)
        result: Any = stats.mannwhitneyu(x, y)
        return float(result.pvalue)
    n, m = np.array([(len(x), len(y)) for x, y in pairs]).T
    weights = 1 / (n + m + 1)
    lead = abs(weights @ (_wins(ours, theirs) - n * m / 2)) - weights.min() / 2
    spread = math.sqrt(weights**2 @ (n * m * (n + m + 1) / 12 * untied))
    least = least_p([(len(x), len(y)) for x, y in pairs])
    return min(max(float(2 * stats.norm.sf(lead / spread)), least), 1.0)


def least_p(sizes: Sequence[tuple[int, int]]) -> float:
    """The smallest two-sided p that so many runs on each task could give."""
    return min(2 / math.prod(math.comb(n + m, n) for n, m in sizes), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p, raised so that the chance of any false finding among them all stays as stated."""
    order, count = np.argsort(p_values), len(p_values)
    raised = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(count, 0, -1))
    return raised.clip(max=1)[np.argsort(order)].tolist()


def _exact_with_ties(x: Array, y: Array) -> float:
    from scipy.stats import permutation_test

    if min(len(x), len(y)) == 1:  # SciPy permutes no single value. Each rank is as likely.
        [lone], every = min(x, y, key=len), np.concatenate([x, y])
        return min(2 * float(min(np.mean(every <= lone), np.mean(every >= lone))), 1.0)

    def rank_sum(ours: Array, theirs: Array, axis: int) -> Array:
        return ours.sum(axis)

    return float(permutation_test((x, y), rank_sum, n_resamples=_MOST_SPLITS).pvalue)


def _wins(ours: Strata, theirs: Strata) -> Array:
    """Mann and Whitney's U on each task: the pairs that ours wins, and half of those that tie."""
    pairs = zip(ours, map(np.sort, theirs), strict=True)
    return np.array([(y.searchsorted(x) + y.searchsorted(x, "right")).sum() / 2 for x, y in pairs])


def _batches(width: int) -> list[int]:
    rows = max(_CELLS_AT_ONCE // width, 1)
    return [min(rows, RESAMPLES - done) for done in range(0, RESAMPLES, rows)]


def _interval(replicas: Array, strata: Strata) -> tuple[float, float]:
    """Hesterberg's expanded percentiles. The plain ones are too narrow for few runs."""
    from scipy import stats

    runs = sum(map(len, strata))
    freedom = runs - len(strata)
    tail = stats.norm.cdf(stats.t.ppf(0.025, freedom) * math.sqrt(runs / freedom))
    low, high = np.quantile(replicas, [tail, 1 - tail], method="nearest")
    return float(low), float(high)
