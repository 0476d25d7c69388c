"""The platformer's generator, its variants of levels, and its finer senses."""

import numpy as np
import pytest

from evoplay import games, runs
from evoplay.games import InputError, Level

SPEC = games.find_game("platformer")


@pytest.mark.parametrize("difficulty", [0, 0.5, 1])
def test_generated_levels_can_be_won(difficulty):
    result = runs.evaluate("astar", level=f"generated:1-6:{difficulty}", calls=3000, workers=1)
    assert result.wins == 6


def test_a_name_loads_its_level_again_and_harder_levels_have_more_dangers():
    def dangers(difficulty):
        levels = games.find_levels(SPEC, f"generated:1-30:{difficulty}")
        assert len({level.text for level in levels}) == 30
        assert games.find_levels(SPEC, levels[7].name) == [levels[7]]
        gaps = sum(level.text.splitlines()[-1].count("-") for level in levels)
        return gaps + sum(level.text.count(kind) for level in levels for kind in "gkryGKRYT")

    assert 2 * dangers(0) < 1.5 * dangers(0.5) < 1.5 * dangers(1)


@pytest.mark.parametrize("name", ["", "x", "5-4", "1:2", "1-99999", "1:nan"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError, match="write a seed"):
        games.find_levels(SPEC, f"generated:{name}")


def test_a_variant_keeps_its_start_flag_and_pipes():
    [level], vary = games.find_levels(SPEC, "kilns"), games.game_class(SPEC).vary
    assert vary(SPEC, level, 1, 0).split() == level.text.split()
    variant = vary(SPEC, level, 1, 0.5)
    assert variant.split() != level.text.split()
    assert all(variant.count(cell) == level.text.count(cell) for cell in "MFtT")


@pytest.mark.bounds
def test_the_survey_measures_what_lies_ahead():
    rows = ["-" * 20, "-------%%%----------", "--M-y-------------F-", "XXXXX------XXXXXXXXX"]
    spec = games.find_game("platformer", {"view": "survey"})
    game = games.build(spec, Level(name="ledges", text="\n".join(rows)))
    (state := game.start()).step(0)
    seen = dict(zip(game.inputs.extras, state.observe()[game.inputs.cells :], strict=True))
    assert [seen[f"pit {n:+}"] for n in range(10)] == [0, 0, 0, 1, 1, 1, 1, 1, 1, 0]
    expected = {"edge near": 1 - 2.5 / 3, "ledge 1 near": 1 - 4.5 / 8, "ledge 2 near": 1 - 8.5 / 8}
    assert {name: seen[name] for name in expected} == pytest.approx(expected)
    assert seen["ledge 1 rise"] == pytest.approx(0.5, abs=0.03)
    assert seen["enemy 1 prickly"] == seen["enemy 1 near"] > 0.5
    dice = np.random.default_rng(0)
    for level in games.find_levels(spec, "generated:1-5:1"):
        state = games.build(spec, level).start()
        while state.outcome == "none" and state.tick < 300:
            state.step(dice.choice([26, 26, 10, 9]))
            assert np.abs(state.observe()).max() < 10
