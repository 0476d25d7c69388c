"""Gymnasium, both ways."""

import copy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

from evoplay import games, runs
from evoplay.games import InputError
from evoplay.games.conformance import breaches

CATCH = f"{Path(__file__).parents[2]}/examples/catch.py:Catch"


def make(name, **arguments):
    return gymnasium.make(f"evoplay.runs.gym:evoplay/{name}-v0", **arguments)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", [each for each in games.bundled_games() if each != "skirmish"])
def test_every_bundled_game_of_one_player_passes_the_checker(name):
    check_env(make(name).unwrapped)


def test_a_game_of_two_is_no_environment():
    with pytest.raises(games.InputError, match="two players"):
        make("game", game="skirmish")
    assert "evoplay/skirmish-v0" not in gymnasium.registry


def test_rewards_add_up_to_the_score_and_running_out_of_time_truncates():
    env = make("platformer", level="orchard", timer=1)
    total, truncated = env.reset(seed=0)[1]["score"], False
    while not truncated:
        _, reward, terminated, truncated, info = env.step(2)
        total += reward
        assert not terminated
    assert total == pytest.approx(info["score"]) and total > 0 and info["outcome"] == "timeout"


def test_a_picture_shows_the_current_state():
    env = make("platformer", render_mode="rgb_array")
    env.reset()
    first = env.render()
    for _ in range(10):
        env.step(2)
    assert first.dtype == np.uint8 and first.shape[2] == 3 and (env.render() != first).any()


def test_a_deep_copy_of_any_game_plays_on_by_itself():
    env = make("game", game=CATCH)
    env.reset(seed=5)
    twin = copy.deepcopy(env)
    ahead = [twin.step(1)[0].tolist() for _ in range(5)]
    assert [env.step(1)[0].tolist() for _ in range(5)] == ahead


class Echo(gymnasium.Env):
    """Never ends, and keeps the actions that it is given."""

    def __init__(self, observations, controls, heard):
        self.observation_space, self.action_space, self.heard = observations, controls, heard()

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.observation_space.seed(0)
        self.seen = self.observation_space.sample()
        return self.seen, {}

    def step(self, action):
        self.heard.append(action)
        return self.seen, self.reward, False, False, {}

    reward = 1.0


@pytest.fixture
def echo():
    """Register `gym:Echo-v0`, and give the list of the actions that it will hear."""

    def register(observations, controls):
        heard = []
        arguments = {"observations": observations, "controls": controls, "heard": lambda: heard}
        gymnasium.register("Echo-v0", Echo, kwargs=arguments, disable_env_checker=True)
        return heard

    yield register
    del gymnasium.registry["Echo-v0"]


@pytest.mark.parametrize(
    ("observations", "controls"),
    [
        (spaces.Discrete(4, start=1), spaces.Discrete(3, start=-1)),
        (spaces.Box(0, 1, (2, 3)), spaces.Box(2, 5, (2, 2))),
        (spaces.Box(0, 255, (2, 2, 3), np.uint8), spaces.Box(-np.inf, np.inf, (1,))),
        (spaces.Tuple([spaces.Discrete(2)] * 2), spaces.Box(0, 3, (2,), np.int32)),
        (spaces.Dict(a=spaces.Box(0, 1)), spaces.MultiDiscrete([2, 3], start=[1, 5])),
        (spaces.MultiBinary(3), spaces.MultiBinary(2)),
    ],
    ids=str,
)
def test_neat_plays_each_kind_of_space(tmp_path, echo, observations, controls):
    heard = echo(observations, controls)
    settings = {"algorithm.population": 200, "episode.max_ticks": 2, "episode.retests": 1}
    runs.run(game="gym:Echo-v0", generations=2, workers=1, out=tmp_path, settings=settings)
    assert all(action in controls for action in heard) and len({*map(str, heard)}) > 1
    assert breaches(games.load("gym:Echo-v0"), episodes=1, ticks=3) == []


@pytest.mark.parametrize(
    ("settings", "end"),
    [
        ({}, (1000, "timeout")),
        ({"goal": 1000}, (1000, "win")),
        ({"arguments": {"max_episode_steps": 1200}}, (1200, "timeout")),
    ],
)
def test_every_environment_has_a_time_limit(echo, settings, end):
    echo(spaces.Discrete(2), spaces.Discrete(2))
    state = games.load("gym:Echo-v0", **settings).start()
    for _ in range(1300):
        state.step(0)
    assert (state.tick, state.outcome) == end


@pytest.mark.parametrize("reward", [np.nan, None])
def test_a_reward_that_is_no_number_is_rejected(echo, monkeypatch, reward):
    echo(spaces.Discrete(2), spaces.Discrete(2))
    monkeypatch.setattr(Echo, "reward", reward)
    with pytest.raises(InputError, match="finite"):
        games.load("gym:Echo-v0").start().step(0)


def test_an_unsupported_space_is_refused(echo):
    echo(spaces.Discrete(2), spaces.Text(5))
    with pytest.raises(InputError, match="its actions"):
        games.load("gym:Echo-v0")


def test_actions_and_arguments_have_limits(echo):
    echo(spaces.Discrete(2), spaces.Discrete(10**9))
    with pytest.raises(InputError, match="limit is 100,000"):
        games.load("gym:Echo-v0")
    deep = {}
    for _ in range(3000):
        deep = {"a": deep}
    with pytest.raises(InputError, match="nested too deeply"):
        games.load("gym:Echo-v0", arguments=deep)


def test_arguments_reach_the_environment():
    game = games.load("gym:FrozenLake-v1", arguments={"desc": ["SG"], "is_slippery": False})
    state = game.start()
    state.step(2)
    assert (len(game.inputs), state.score, state.outcome) == (2, 1, "win")
    with pytest.raises(InputError, match="cannot be copied"):
        state.copy()


@pytest.mark.parametrize(
    "arguments", [{"colour": 1}, {"map_name": "9x9"}, {"render_mode": "human"}, {"desc": ["a/b"]}]
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(InputError, match=r"game\.arguments"):
        games.load("gym:FrozenLake-v1", arguments=arguments)
