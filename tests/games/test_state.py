"""The Python API: states, copies and rollouts."""

import copy
from pathlib import Path

import numpy as np
import pytest

from evoplay import games
from evoplay.games import OUTCOMES, InputError, Outcome

EXAMPLES = Path(__file__).parents[2] / "examples"
CATCH, GLIDER = f"{EXAMPLES}/catch.py:Catch", f"{EXAMPLES}/glider.py:Glider"
RIGHT = 2


def facts(state):
    return state.tick, state.score, state.outcome, state.sprites()


@pytest.fixture
def flat(tmp_path):
    (tmp_path / "flat.txt").write_text("-M------F-\nXXXXXXXXXX")
    return games.load("platformer", level=tmp_path / "flat.txt", mode="small", timer=200)


def test_an_episode_from_start_to_win(flat):
    state = flat.start(seed=7)
    assert (state.tick, state.outcome, flat.actions[RIGHT]) == (0, "none", "right")
    assert state.legal_actions() == list(range(32))
    for _ in range(100):
        state.step(RIGHT)
    assert (state.outcome, state.score) == (Outcome.WIN, 1) and state.tick < 100
    before = facts(state)
    state.step(0)
    assert facts(state) == before and state.rollouts([[0]]).steps.tolist() == [0]


@pytest.mark.parametrize("twin_of", [games.State.copy, copy.copy, copy.deepcopy])
@pytest.mark.parametrize("name", [CATCH, GLIDER], ids=["plain", "kernels"])
def test_a_copy_has_the_same_future_and_a_life_of_its_own(name, twin_of):
    def future(state):
        for _ in range(40):  # Both games are played well by following their first input.
            ahead = state.observe()[0]
            state.step(int(np.sign(ahead)) * -1 % 3 if name == CATCH else int(ahead < 0))
            yield facts(state)

    state = games.load(name, **({"gap": 99} if name == GLIDER else {})).start(3)
    twin, before = twin_of(state), facts(state)
    expected = [*future(twin)]
    assert facts(state) == before and twin.score >= 2
    assert [*future(state)] == expected


def test_rollouts_equal_stepping_copies():
    state = games.load("platformer", "summit").start()
    plans = np.random.default_rng(0).choice([2, 10, 18, 26], (20, 150))
    before, batch = facts(state), state.rollouts(plans)
    assert facts(state) == before and batch.steps.min() < 150
    for plan, *end in zip(plans, batch.score, batch.steps, batch.outcome, strict=True):
        twin = state.copy()
        for action in plan:
            twin.step(action)
        assert end == [twin.score, twin.tick, OUTCOMES.index(twin.outcome)]


@pytest.mark.parametrize("name", [CATCH, GLIDER], ids=["plain", "kernels"])
def test_each_rollout_draws_its_own_chance(name):
    game = games.load(name, **({"gap": 5} if name == GLIDER else {}))
    plans = np.tile([0, 0] if name == CATCH else [0, 1], (60, 40))
    state = next(s for s in map(game.start, range(99)) if s.rollouts(plans[:1]).score[0] > 0)
    steps = [state.rollouts(plans, seed).steps.tolist() for seed in (0, 0, 1)]
    assert steps[0] == steps[1] != steps[2] and len(set(steps[0])) > 1


@pytest.mark.parametrize("plans", [[1, 2], [[0.5]], [[32]], [[-1]]])
def test_bad_plans_never_reach_a_kernel(flat, plans):
    with pytest.raises(InputError):
        flat.start().rollouts(plans)


def test_empty_plans_give_empty_results(flat):
    assert flat.start().rollouts(np.zeros((0, 5), int)).score.shape == (0,)
    assert flat.start().rollouts(np.zeros((2, 0), int)).steps.tolist() == [0, 0]


def test_mistakes_in_loading_and_stepping_are_named(flat):
    with pytest.raises(InputError, match="no action 32"):
        flat.start().step(32)
    with pytest.raises(InputError, match="Did you mean 'timer'"):
        games.load("platformer", timr=3)
    with pytest.raises(InputError, match="takes one"):
        games.load("platformer", level="all")
