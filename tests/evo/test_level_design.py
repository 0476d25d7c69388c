"""The operators on levels, their likeness, and the model of a player."""

import math
import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from evoplay import games
from evoplay.evo.lending import seeded
from evoplay.evo.levels.adjusting import PlayerModel
from evoplay.games.vgdl import lint
from evoplay.genomes.levels.designer import as_array, as_text, designer_class
from evoplay.genomes.levels.patterns import Patterns


@cache
def designer(name, width=None, height=None):
    spec = games.find_game(name)
    return designer_class(spec)(spec, games.find_levels(spec, "all"), width, height)


def lineage(designer, seed):
    with seeded(seed):
        one, other = designer.fresh(), designer.fresh()
        before = as_text(one)
        children = [*designer.mate(one, other), designer.mutate(one)]
        assert as_text(one) == before
        return [*map(as_text, [one, *children, designer.mutate(children[0])])]


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([None, 40, 400]))
def test_spliced_levels_are_whole(seed, width):
    def pipe_widths(text):
        return {len(pipe) for pipe in re.findall("[tT]+", text)}

    splicer = designer("platformer", width)
    usual = pipe_widths("".join(map(as_text, splicer.examples)))
    for text in lineage(splicer, seed):
        rows = text.splitlines()
        assert len(rows) == 16 and (width or 150) <= len(rows[0]) <= 1.2 * (width or 150) + 4
        assert text.count("M") == text.count("F") == 1 and pipe_widths(text) <= usual
        for column in map("".join, zip(*rows, strict=True)):
            assert not re.search("[tT*MF]-", column), "It stands on nothing."


@settings(max_examples=40)
@given(
    st.integers(0, 2**32),
    st.sampled_from(["crypt", "hailstorm", "hedgehog", "henyard", "truffles", "wharf"]),
    st.sampled_from([(None, None), (6, 5), (30, 20)]),
)
def test_patched_levels_load_with_nothing_dropped(seed, name, size):
    spec = games.find_game(name)
    for text in lineage(designer(name, *size), seed):
        assert lint(spec, [games.Level(name="new", text=text)]) == lint(spec)
        assert size == (None, None) or as_array(text).shape == size[::-1]


def test_divergence_follows_its_formula():
    one, other = Patterns([as_array("aab\naab\n")], 2), Patterns([as_array("aaaab\naaaab\n")], 2)
    there = 1 / 2 * math.log(1 / 2 / (3 / 4)) + 1 / 2 * math.log(1 / 2 / (1 / 4))
    back = 3 / 4 * math.log(3 / 4 / (1 / 2)) + 1 / 4 * math.log(1 / 4 / (1 / 2))
    assert one.divergence(other) == pytest.approx((there + back) / 2, abs=1e-5)
    assert one.divergence(Patterns([as_array("bb\nbb\n")], 2)) > 10 > one.divergence(one) == 0


@pytest.mark.parametrize("strength", [-2.5, 0, 3])
def test_the_model_finds_a_fitting_level_where_a_blind_choice_mostly_fails(strength):
    dice, found = np.random.default_rng(0), 0
    for _ in range(30):
        moves, enemies = dice.normal(size=(2, 150))
        rates = expit(strength - 1.5 * moves - 0.7 * enemies + dice.normal(0, 0.4, 150))
        measures = [{"moves": a, "enemies": b} for a, b in zip(moves, enemies, strict=True)]
        model = PlayerModel(measures, 0.6)
        for _ in range(5):
            model.record(level := model.offer(fresh=True), dice.binomial(40, rates[level]), 40)
        found += 0.45 <= rates[model.offer()] <= 0.8
        assert ((rates >= 0.45) & (rates <= 0.8)).mean() < 0.5
    assert found >= 27


def test_a_barred_level_is_never_offered_even_if_none_has_a_chance():
    model, offered = PlayerModel([{"moves": each} for each in range(6)], 0.6), []
    for _ in range(6):
        offered.append(model.offer(barred=offered))
        model.record(offered[-1], 0, 5000)
    assert sorted(offered) == [*range(6)]


def test_single_games_lead_to_the_target_win_rate():
    dice = np.random.default_rng(1)
    rates = expit(2 - 2 * (moves := dice.normal(size=200)))
    model, offered = PlayerModel([{"moves": each} for each in moves], 0.3), []
    for _ in range(60):
        offered.append(model.offer(fresh=True))
        model.record(offered[-1], dice.random() < rates[offered[-1]], 1)
    assert rates[offered[20:]].mean() == pytest.approx(0.3, abs=0.12) and len(set(offered)) > 15
