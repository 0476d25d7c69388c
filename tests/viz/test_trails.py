import numpy as np
import pygame
import pytest

from evoplay import games
from evoplay.games import Moment, Outcome, Trail, replay
from evoplay.viz import Show
from evoplay.viz.renderer import Renderer
from evoplay.viz.style import DARK, canvas
from evoplay.viz.trails import MOST_TRAILS, draw_trails

LIT, WON, LOST = (int(DARK[name][1:], 16) for name in ("lit", "positive", "negative"))
WALKER = """
class Walker:
    actions = ("left", "right")
    def __init__(self, level, random):
        self.score, self.position = 0, (5, 2)
    def step(self, action):
        self.position = (self.position[0] + 2 * action - 1, 2)
    def observe(self):
        return [0]
    def sprites(self):
        return [("walker", *self.position)]
"""


def trail_of(state, actions):
    twin, points = state.copy(), [(state.header.x, state.header.y)]
    for action in actions:
        twin.step(action)
        points.append((twin.header.x, twin.header.y))
    return Trail(np.array(points), 1, twin.outcome), twin


def drawn(*trails, **options):
    surface = canvas((200, 200), "black")
    draw_trails(surface, trails, lambda points: points, **options)
    return pygame.surfarray.array2d(surface) & 0xFFFFFF


def across(y, weight=1.0, outcome=Outcome.NONE):
    return Trail(np.array([(20, y), (100, y), (180, y)]), weight, outcome)


@pytest.fixture(params=["platformer", "grid", "plain"])
def walk(request, field, tmp_path):
    """A game, and actions that go to the right."""
    if request.param == "platformer":
        return field, [field.actions.index("right")] * 12 + [0] * 20
    if request.param == "grid":
        return games.load("henyard"), [4, 4]
    (tmp_path / "walker.py").write_text(WALKER)
    return games.load(f"{tmp_path / 'walker.py'}:Walker"), [1, 1, 1]


def test_a_trail_ends_where_the_player_will_be_and_can_be_hidden(walk):
    game, actions = walk
    show, state = Show(game, lambda: replay(game, ())), game.start()
    trail, later = trail_of(state, actions)

    def frame(moment, overlay=True):
        return pygame.surfarray.array2d(Renderer(show, overlay).draw(moment))[:, 44:] & 0xFFFFFF

    bare, marked = frame(Moment(state)), frame(Moment(state, trails=[trail]))
    line = np.argwhere((marked == LIT) & (bare != LIT))
    assert np.ptp(line[:, 0]) > 30 > np.ptp(line[:, 1])
    x, y = line[line[:, 0].argmax()] - (3, 0)
    spot = np.s_[x - 3 : x + 3, y - 3 : y + 3]
    assert (frame(Moment(later))[spot] != bare[spot]).mean() > 0.8
    assert (frame(Moment(state, trails=[trail]), overlay=False) == bare).all()


def test_the_favourite_is_bold_and_on_top_and_the_rest_fade_with_weight():
    pixels = drawn(across(20), across(20), across(60, 0.9), across(100, 0.3), across(140, 0))
    assert (pixels[50, 19:22] == LIT).all()
    blues = (pixels[50, [60, 100, 140]] & 255).tolist()
    assert 255 > blues[0] > blues[1] > blues[2] > 0


@pytest.mark.parametrize(
    ("outcome", "marks"), [("win", {WON}), ("loss", {LOST}), ("timeout", {LOST}), ("none", set())]
)
def test_an_end_is_marked_by_its_outcome(outcome, marks):
    pixels = drawn(across(20), across(100, 0.5, Outcome(outcome)))
    assert {*pixels[170:190, 90:110].ravel().tolist()} & {WON, LOST} == marks


def test_the_lightest_of_too_many_trails_are_left_out():
    crowd = [across(20, 0.5)] * MOST_TRAILS
    assert not drawn(across(20), across(100, 0.1), *crowd)[:, 100].any()
    assert drawn(across(20), *crowd, across(100, 0.9))[:, 100].any()


def test_a_teleport_leaves_a_gap_and_odd_points_do_no_harm():
    jump = Trail(np.array([(10, 50), (30, 50), (170, 50), (190, 50)]), 1, Outcome.NONE)
    assert (drawn(jump, longest_step=40)[[20, 100, 180], 50] == LIT).tolist() == [True, False, True]
    odd = [np.empty((0, 2)), np.ones((1, 2)), np.array([(np.nan, 0), (0, 0), (1e30, 0)])]
    assert drawn(jump, *(Trail(points, np.nan, Outcome.WIN) for points in odd))[20, 50] == LIT
