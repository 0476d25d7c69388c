"""Estimates and tests, against SciPy, worked examples and samples with a known truth."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evoplay.runs import statistics
from evoplay.runs.statistics import holm, improvement, rank_test, trimmed_mean

samples = st.lists(st.integers(0, 6), min_size=1, max_size=6).map(
    lambda each: np.array(each, float)
)


def test_holm_matches_a_worked_example():
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])
    assert holm([0.9, 0.6]) == [1, 1] and holm([]) == []


def test_the_iqm_pools_tasks_and_drops_a_quarter_at_each_end():
    estimate = trimmed_mean([np.array([-100.0, 1, 2, 3]), np.array([4.0, 5, 6, math.inf])])
    assert estimate.value == 3.5 and estimate.low < 3.5 < estimate.high
    assert trimmed_mean([np.array([1.0, math.inf, math.inf, 2])]).value == math.inf
    assert trimmed_mean([np.array([7.0])]) == (7, None, None)


def test_the_bootstrap_keeps_each_task_its_share():
    assert trimmed_mean([np.zeros(5), np.ones(5)]) == (0.5, 0.5, 0.5)


@given(samples, samples)
def test_improvement_counts_pairs_and_the_test_is_even_handed(x, y):
    chance = improvement([x], [y])
    assert chance.value == pytest.approx(np.mean(np.sign(x[:, None] - y) / 2 + 0.5))
    assert 0 <= chance.low <= chance.value <= chance.high <= 1 and chance.low < chance.high
    p = rank_test([x], [y])
    assert p == pytest.approx(rank_test([y], [x]))
    assert statistics.least_p([(len(x), len(y))]) - 1e-12 <= p <= 1


def test_one_task_gets_scipys_p_and_ties_make_no_finding_of_three_runs():
    x, y = np.random.default_rng(0).normal([[0], [1]], 1, (2, 12))
    assert rank_test([x], [y]) == stats.mannwhitneyu(x, y).pvalue
    assert rank_test([np.ones(3)], [np.zeros(3)]) == pytest.approx(0.1)
    assert rank_test([np.ones(9)], [np.ones(9)]) == 1


def test_several_tasks_agree_with_shuffling_within_each():
    dice = np.random.default_rng(1)
    levels = np.array([0, 100, 1000])[:, None]
    x, y = dice.normal(levels + 0.5, 1, (3, 8)), dice.normal(levels, 1, (3, 8))
    ranks = stats.rankdata(np.hstack([x, y]), axis=1) - 8.5
    shuffled = dice.permuted(np.tile(ranks, (20_000, 1, 1)), axis=2)[..., :8].sum(axis=(1, 2))
    expected = np.mean(abs(shuffled) >= abs(ranks[:, :8].sum()))
    assert rank_test(x, y) == pytest.approx(expected, abs=0.008)


def test_identical_methods_are_seldom_told_apart_and_intervals_cover(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 400)
    trials = np.random.default_rng(2).normal(size=(300, 2, 1, 10))
    assert 0.02 <= np.mean([rank_test(x, y) < 0.05 for x, y in trials]) <= 0.08
    means = [trimmed_mean(x) for x, _ in trials]
    assert 0.92 <= np.mean([each.low <= 0 <= each.high for each in means]) <= 0.99
    chances = [improvement(x, y) for x, y in trials]
    assert 0.92 <= np.mean([each.low <= 0.5 <= each.high for each in chances]) <= 0.99


def test_the_chance_of_improvement_points_the_way_of_the_test_when_counts_differ():
    low, high, few = np.arange(30.0), np.arange(30.0) + 100, np.arange(2.0)
    strong, weak = [high, few, few], [low, few + 5, few + 5]
    assert rank_test(strong, weak) < 0.001 and improvement(strong, weak).low > 0.5


def test_a_small_stratum_counts_as_if_its_values_were_repeated():
    few, many = np.array([1.0, 20]), np.array([2.0, 3, 5, 8, 13, 40])
    repeated = np.concatenate([few.repeat(3), many])  # 1 1 1 | 2 3 5 8 13 20 | 20 20 40
    assert trimmed_mean([few, many]).value == pytest.approx(51 / 6)
    assert trimmed_mean([few, many], 0).value == pytest.approx(repeated.mean())
    assert statistics.median([many]) == 6.5 and statistics.median([many[1:]]) == 8
