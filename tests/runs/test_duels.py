"""`eval`, `tournament` and the other commands, on a game of two players."""

import csv
import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from evoplay import runs
from evoplay.runs.ratings import ratings

SKIRMISH = "--game skirmish --calls 2000 --workers 1"


def test_eval_swaps_sides_against_the_default_opponent(evoplay):
    result = evoplay(f"eval random {SKIRMISH} --level all --episodes 3 --json").json
    assert result["opponent"] == "greedy-action"
    assert (result["episodes"], result["wins"], result["mean_score"]) == (12, 0, 0)
    assert {side: each["episodes"] for side, each in result["sides"].items()} == {
        "blue": 6,
        "orange": 6,
    }
    out = evoplay(f"eval greedy-action {SKIRMISH} --opponent random").out
    assert "Against random" in out and "as orange" in out and "100.0%" in out


def test_an_agent_scores_exactly_half_against_itself():
    result = runs.evaluate("greedy-action", game="skirmish", episodes=20, calls=2000, workers=1)
    assert result.mean_score == 0.5 and 0 < result.sides["blue"].mean_score < 1


def test_a_draw_is_half_a_win_and_a_game_cut_short_is_drawn():
    result = runs.evaluate(
        "random", game="skirmish", episodes=10, settings={"episode.max_ticks": 9}
    )
    assert (result.draws, result.mean_score) == (10, 0.5)
    assert result.score_interval == pytest.approx((0.2366, 0.7634), abs=1e-4)


def episodes(folder):
    return [json.loads(line) for line in Path(folder, "episodes.jsonl").read_text().splitlines()]


def test_a_tournament_pairs_all_agents_and_goes_on_with_more(evoplay):
    assert evoplay(f"tournament random greedy-turn {SKIRMISH} --episodes 4 --out t").status == 0
    first = episodes("t")
    line = f"tournament one-step greedy-turn random {SKIRMISH} --episodes 4 --out t"
    out, result, played = evoplay(line).out, evoplay(f"{line} --json").json, episodes("t")
    assert played[:4] == first
    meetings = Counter((each["agent"], each["opponent"], each["seed"]) for each in played)
    assert len(meetings) == len(played) == 12 and len({seed for *_, seed in meetings}) == 2

    rows = result["games"]["skirmish"]
    assert rows[-1]["agent"] == "random" and rows[-1]["mean_score"] == 0
    assert [row["rating"] for row in rows] == sorted((row["rating"] for row in rows), reverse=True)
    assert f"{rows[0]['rating']:.0f} ±" in out and "Each row's score" in out
    table = list(csv.DictReader(Path("t/cross-table.csv").read_text().splitlines()))
    scores = {(row["agent"], row["opponent"]): float(row["mean_score"]) for row in table}
    assert len(scores) == 6 and all(scores[b, a] == 1 - scores[a, b] for a, b in scores)
    alone = evoplay(f"eval one-step {SKIRMISH} --opponent greedy-turn --episodes 4 --json").json
    assert alone["mean_score"] == scores["one-step", "greedy-turn"]
    assert Image.open("t/cross-table.png").width > 200


def test_a_lone_agent_meets_the_default_and_games_of_one_may_join():
    result = runs.tournament("random", game=["crypt", "skirmish"], calls=500, workers=1)
    assert result.cross_table["greedy-action"]["random"].wins == 2
    assert [row.rating for row in result.games["crypt"]] == [None, None]
    assert [row.episodes for row in result.games["skirmish"]] == [2, 2]


def test_agents_can_be_added_to_the_tournament_of_a_lone_one():
    terms = {"game": "skirmish", "calls": 500, "workers": 1, "out": "t"}
    runs.tournament("random", **terms)
    assert len(runs.tournament(["random", "one-step"], **terms).overall) == 3
    assert len(episodes("t")) == 6


def test_results_do_not_depend_on_workers():
    terms = {"game": "skirmish", "opponent": "oep", "episodes": 16, "calls": 15_000}
    assert runs.evaluate("emcts", workers=2, **terms) == runs.evaluate("emcts", workers=1, **terms)


def test_two_ratings_differ_by_elos_formula():
    (strong, weak), margins = ratings(np.array([[0, 74.5], [24.5, 0]]))  # And the further draw.
    assert (strong - weak, strong + weak) == pytest.approx((400 * math.log10(3), 3000))
    error = 400 / math.log(10) / math.sqrt(100 * 0.75 * 0.25)  # Of the difference.
    assert margins == pytest.approx([1.96 * error / 2] * 2)


@given(st.integers(2, 6).flatmap(lambda n: arrays(int, (n, n), elements=st.integers(0, 5000))))
def test_ratings_expect_exactly_the_points_that_were_scored(points):
    points = points * (others := 1 - np.eye(len(points)))
    rated, margins = ratings(points)
    expected = (points + points.T + others) / (1 + 10 ** ((rated - rated[:, None]) / 400))
    assert expected.sum(axis=1) == pytest.approx((points + others / 2).sum(axis=1))
    assert (margins > 0).all()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("eval rhea --opponent mcts", "platformer has one player"),
        ("watch rhea --game crypt --opponent mcts --out a.png", "crypt has one player"),
        ("play crypt --side blue", "It has one player"),
        ("play skirmish --side red", "no side 'red'"),
        ("eval oep --game skirmish --opponent emtcs", "Did you mean 'emcts'"),
        ("play skirmish --opponent general", "general cannot play skirmish"),
        ("tournament greedy-action --game skirmish", "Name a second agent"),
        ("tournament oep oep --game skirmish", "only itself"),
        ("eval oep --game skirmish --set game.actions=26", "game.actions = 26"),
        ("run neat --game skirmish", "skirmish has two players"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing(evoplay, line, words):
    assert evoplay(line).refused(words)
    assert not [*Path().iterdir()]


def test_a_champion_cannot_play_either_side(evoplay, small_run):
    small_run(generations=1)
    assert evoplay("eval run --game skirmish").refused("two players")
    assert evoplay("eval oep --game skirmish --opponent run").refused("run: a champion cannot")
    assert evoplay("eval run --opponent oep").refused("has one player")


def test_list_names_the_weights(evoplay):
    assert "weights.beacons=3" in evoplay("list skirmish --json").json["an agent's weights"]
    assert {"weights.NAME=", "horizon=", "form=greedy"} <= evoplay("list oep --json").json[
        "oep"
    ].keys()
