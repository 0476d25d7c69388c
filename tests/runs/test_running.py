"""Run folders, limits and resuming."""

import json
import logging
import random
from pathlib import Path

import numpy as np
import pytest

from evoplay import games, runs
from evoplay.evo.evaluator import Evaluator
from evoplay.games import InputError
from evoplay.runs.folder import RunFolder

CATCH = f"{Path(__file__).parents[2]}/examples/catch.py:Catch"


@pytest.mark.parametrize(
    ("game", "genome"),
    [
        ("platformer", "array"),
        ("platformer", "stock"),
        (games.bundled_games()[-1], "array"),
        (CATCH, "array"),
        ("gym:CartPole-v1", "array"),
    ],
    ids=["array", "stock", "grid", "plain", "gym"],
)
def test_a_resumed_run_equals_an_unbroken_one(small_run, history, game, genome):
    settings = {"algorithm.genome": genome, "episode.retests": 2, "episode.max_ticks": 200}
    whole = small_run("whole", 6, settings, game=game)
    small_run("broken", 2, settings, game=game)
    runs.resume("broken", generations=3, game=game)
    resumed = runs.resume("broken", generations=6, game=game)
    assert history("broken") == history("whole")
    assert (resumed.steps, resumed.evaluations) == (whole.steps, 180)
    assert runs.evaluate("broken", game=game, workers=1).fitness == whole.fitness


def test_the_seed_decides_a_run_and_the_callers_state_is_left_alone(small_run, history):
    def state():
        root = logging.getLogger()
        return random.getstate(), np.random.get_state()[1].tolist(), root.level, [*root.handlers]

    before = state()
    for out, seed in ("a", 0), ("b", 0), ("c", 1):
        small_run(out, seed=seed)
    assert history("a") == history("b") != history("c")
    assert state() == before


def test_a_run_stops_once_solved_unless_told_otherwise():
    Path("flat.txt").write_text("-M------F-\nXXXXXXXXXX")
    result = runs.run("neat", level="flat.txt", generations=50, workers=1, out="run")
    assert result.solved and result.generations < 50
    Path("flat.txt").unlink()  # The run holds its own copy.
    further = runs.resume("run", generations=60, settings={"stop.solved": False})
    assert further.generations == 60


def test_limits_cover_the_whole_run(small_run):
    first = small_run(generations=None, seconds=0.05)
    assert first.seconds >= 0.05
    assert runs.resume("run").generations == first.generations
    more = runs.resume("run", generations=first.generations + 2)
    assert more.generations == first.generations + 2 and more.seconds > first.seconds


def test_a_run_never_overwrites_another(small_run, history):
    small_run()
    before = history("run")
    with pytest.raises(InputError, match="already holds a run"):
        small_run(seed=1)
    assert history("run") == before
    assert small_run(None, 1).run != small_run(None, 1).run


def test_a_folder_in_use_is_refused(small_run):
    with RunFolder(small_run().run).locked(), pytest.raises(InputError, match="another process"):
        runs.resume("run")


def test_resume_refuses_to_change_the_experiment(small_run):
    small_run(game="gym:CartPole-v1", generations=1)
    with pytest.raises(InputError, match="'seed' cannot change"):
        runs.resume("run", settings={"seed": 1})
    with pytest.raises(InputError, match="differs"):
        runs.resume("run", game="gym:Acrobot-v1")


def test_a_run_starts_from_a_champion_that_fits(small_run):
    first = small_run("first", 5)
    assert small_run("second", 1, {"algorithm.start": "first"}).fitness >= first.fitness
    with pytest.raises(InputError, match="inputs"):
        small_run("third", 1, {"algorithm.start": "first", "game.view_radius": 2})


def test_a_stored_start_that_does_not_fit_is_refused(small_run):
    small_run("first", 1)
    small_run("second", 1, {"algorithm.start": "first"})
    file = Path("second/experiment.json")
    file.write_text(file.read_text().replace('"view_radius": 6', '"view_radius": 1'))
    with pytest.raises(InputError, match=r"experiment\.json: .*does not fit"):
        runs.resume("second", generations=2)


def test_a_damaged_checkpoint_is_refused(small_run):
    small_run()
    file = Path("run/checkpoint.npz")
    whole = file.read_bytes()
    with np.load(file) as saved:
        arrays = dict(saved)

    def refused():
        with pytest.raises(InputError, match=r"checkpoint\.npz: .*damaged"):
            runs.resume("run", generations=4)

    method = whole.index(b"PK\1\2") + 10
    for content in b"", whole[:500], whole[:method] + b"c" + whole[method + 1 :]:
        file.write_bytes(content)
        refused()
    for change in {"standing": b"{}"}, {"key": arrays["key"] + (1 << 60)}, {"key": [print]}:
        np.savez(file, **arrays | change)
        refused()


def test_chance_is_trained_on_changing_seeds_and_the_champion_on_others(small_run, monkeypatch):
    played, play = [], Evaluator.play

    def spy(self, controllers, seeds, *others, **named):
        played.append((len(controllers), seeds[0].tolist()))
        return play(self, controllers, seeds, *others, **named)

    monkeypatch.setattr(Evaluator, "play", spy)
    [chosen_on] = json.loads(small_run(game=CATCH).champion.read_text())["seeds"]
    training = [seed for count, seeds in played if count == 30 for seed in seeds]
    assert len(set(training)) == len(training) == 6 and not set(training) & set(chosen_on)
    # So small a population skips the third retest.
    assert [seeds for count, seeds in played if count < 30] == [chosen_on] * 3  # Two, and the last.
    runs.evaluate("run", game=CATCH, episodes=50, workers=1)
    assert not set(played[-1][1]) & {*training, *chosen_on}
