"""Gymnasium environments, and users' games with no painter."""

from pathlib import Path

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from evoplay import games
from evoplay.games import replay
from evoplay.viz import Show
from evoplay.viz.plain import _colour
from evoplay.viz.renderer import Renderer
from evoplay.viz.style import DARK

CATCH = f"{Path(__file__).parents[2] / 'examples/catch.py'}:Catch"


class Lamp(gymnasium.Env):
    """Its picture is twice as wide as it is tall, with a red left half that brightens."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space = action_space = spaces.Discrete(2)

    def __init__(self, render_mode=None):
        self.render_mode, self.glow = render_mode, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.glow = 100
        return 0, {}

    def step(self, action):
        self.glow += 50
        return 0, 1.0, False, False, {}

    def render(self):
        return np.array([[(self.glow, 0, 0), (0, 0, 255)]], np.uint8)


class Blind(Lamp):
    metadata = {"render_modes": []}


class Unequipped(Lamp):
    def render(self):
        raise gymnasium.error.DependencyNotInstalled("install a drawing library")


def scenes(game, actions):
    renderer = Renderer(Show(game, lambda: replay(game, actions)))
    frames = map(renderer.draw, replay(game, actions))
    return [frame.subsurface(0, 44, 640, 512).copy() for frame in frames]


@pytest.fixture
def load(monkeypatch):
    def register(kind):
        monkeypatch.setitem(gymnasium.registry, "Lamp-v0", EnvSpec("Lamp-v0", kind))
        return games.load("gym:Lamp-v0")

    return register


def test_an_environment_draws_itself_in_proportion(load):
    first, second = scenes(load(Lamp), [0])
    assert [each.get_at((100, 256))[:3] for each in (first, second)] == [(100, 0, 0), (150, 0, 0)]
    assert first.get_at((500, 100))[:3] == (0, 0, 255)
    assert first.get_at((500, 90)) == pygame.Color(DARK["paper"])


@pytest.mark.parametrize("kind", [Blind, Unequipped])
def test_an_environment_that_cannot_draw_shows_its_score(load, caplog, kind):
    first, second = scenes(load(kind), [0])
    assert first.get_at((5, 5)) == pygame.Color(DARK["cell"])
    assert pygame.image.tobytes(first, "RGB") != pygame.image.tobytes(second, "RGB")
    assert caplog.text.count("install a drawing library") == (kind is Unequipped)


def test_the_plain_view_is_steady_from_the_first_frame():
    def basket(scene):
        pixels = pygame.surfarray.array3d(scene)[:500, 450:]
        return np.argwhere((pixels == _colour("basket")[:3]).all(axis=2)).mean(axis=0).tolist()

    still, _, moved, back = map(basket, scenes(games.load(CATCH), [0, 2, 1]))
    assert still == back == pytest.approx([260, 26], abs=2)
    assert moved[0] - still[0] == pytest.approx(440 / 7, abs=2)
