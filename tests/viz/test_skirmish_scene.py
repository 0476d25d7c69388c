"""What Skirmish's scene says, and playing it by clicks."""

import random
from collections import deque

import pygame
import pytest
from PIL import Image

from evoplay import games, runs, viz
from evoplay.games import Level, replay
from evoplay.viz import skirmish_story as story
from evoplay.viz.duelling import Duel
from evoplay.viz.renderer import BAR_HEIGHT, Renderer


def build(text, **options):
    return games.build(games.find_game("skirmish", options), Level(name="map", text=text))


def last(game, names):
    """The last moment, with the first seed whose hand allows these actions."""
    for seed in range(100):
        try:
            return deque(replay(game, map(game.actions.index, names), seed), 1)[0]
        except games.InputError:
            continue
    raise AssertionError(names)


@pytest.mark.parametrize(
    ("row", "names", "text"),
    [
        ("Rm..", ["pass"], "Passes."),
        ("R...", ["a1>c1"], "Ram walks to c1."),
        ("Rm..", ["a1>b1"], "Ram shoves the mender on b1: −2."),
        ("Rm#.", ["a1>b1"] * 2, "Ram slams the mender on b1: −4. It falls!"),
        ("Rm#.", ["a1>b1"] * 3, "Ram walks to b1, and finishes off the mender."),
        ("H.r.", ["a1>c1"] * 2, "Hexer hexes the ram on c1: −3."),
        ("...R", ["d1>d2"], "Ram hits the crystal on d2: −2."),
        ("Pm.m", [*["a1>b1"] * 3, "d1>b1"], "Mender revives the mender on b1: +4."),
        ("..mr", ["blast>d1"], "Blast hits the ram on d1: −3. It hurts 2 more."),
        ("R...", ["shield>a1"], "The ram on a1 gets a shield."),
        ("....", ["hexer>b2"], "Hexer enters at b2."),
    ],
)
def test_each_action_gets_a_true_sentence(row, names, text):
    game = build(f"{row}\nCGgc")
    assert story.deeds(game, last(game, names))[-1].text == text


@pytest.mark.parametrize(
    ("row", "turns", "names", "notes"),
    [
        ("P*..", 9, ["a1>b1", *["pass"] * 7], []),
        ("P*..", 9, ["a1>b1", *["pass"] * 23], ["Beacons burn orange's crystals: −2."]),
        ("Pm..", 9, [*["a1>b1"] * 3, *["pass"] * 21], ["The fallen mender on b1 is lost."]),
        ("...P", 9, ["d1>d2"] * 8, ["Orange has no crystal left."]),
        (
            "...P",
            1,
            ["d1>d2", *["pass"] * 23],
            ["The turns are up, and blue's crystals lead by 3."],
        ),
        ("....", 1, ["pass"] * 24, ["The turns are up, and the crystals' health is level."]),
    ],
)
def test_what_ends_a_turn_or_the_game_is_told(row, turns, names, notes):
    game = build(f"{row}\nCGgc", actions=16, turns=turns)
    assert story.aftermath(game, last(game, names)) == notes


def random_game(game, seed=0):
    state, dice, actions = game.start(seed), random.Random(seed), []
    while state.outcome == "none":
        actions.append(dice.choice(state.legal_actions()))
        state.step(actions[-1])
    return viz.Show(game, lambda: replay(game, actions, seed), players=("a", "b" * 300))


@pytest.mark.parametrize(
    "text",
    [
        "CGgc",
        "C\nG\nP\ng\nc",
        "\n".join(["CG" + "." * 14, *["..S.^..*~.#..m.."] * 10, "." * 14 + "gc"]),
    ],
    ids=["row", "column", "largest"],
)
def test_every_action_changes_the_picture(text):
    show = random_game(build(text, actions=25, turns=1))
    renderer = Renderer(show)
    frames = [renderer.draw(moment).get_buffer().raw for moment in show.moments()]
    assert len(set(frames)) == len(frames)


def test_a_film_has_a_frame_for_each_action(tmp_path):
    show = random_game(games.load("skirmish", turns=2))
    viz.save_film(show, tmp_path / "game.gif")
    viz.save_film(show, tmp_path / "game.png")
    assert Image.open(tmp_path / "game.gif").n_frames == 1 + 18 + 1
    assert Image.open(tmp_path / "game.png").height == BAR_HEIGHT + 2 * 296  # Four turns.


def sitting(game, side=0):
    return Duel(lambda: (game.start(1), runs.planner("greedy-action", game).act), side, "it")


def click_on(duel, action):
    """Click as a person would: on the unit or the card, and then on the square."""
    painter, state = duel.renderer.painter, duel.moment.state
    card, source, target = state.game.order(action)
    first = (
        painter._board.box(source) if card is None else painter._cards(state, state.player)[card]
    )
    for box in first, painter._board.box(target):
        duel.click((box.centerx, box.centery + BAR_HEIGHT))
        duel.renderer.draw(duel.moment)


@pytest.mark.parametrize("side", [0, 1])
def test_a_whole_game_can_be_played_with_the_mouse(side):
    game = games.load("skirmish", "straits", turns=8)
    duel, adviser = sitting(game, side), runs.planner("greedy-turn", game, calls=5000)
    while not duel.is_over:
        if not duel.awaits_person:
            duel.click((100, 200))  # Nothing happens in the opponent's turn.
            duel.pass_time(1)
        elif action := adviser.act(duel.moment.state):
            click_on(duel, action)
            assert duel.moment.action == action
        else:
            duel.press(pygame.K_RETURN)
            assert not duel.awaits_person
    assert duel.moment.state.tick == 78


def test_stray_clicks_do_nothing_and_undo_stays_within_the_turn():
    duel = sitting(game := games.load("skirmish"))
    start = duel.moment.state.sprites()
    for name in "c2>i5", "g2>f2", "c2>c2":
        click_on(duel, game.actions.index(name))
    assert duel.moment.state.tick == 0
    click_on(duel, game.actions.index("c2>d2"))
    assert duel.moment.state.sprites() != start
    duel.press(pygame.K_u)
    assert (duel.moment.state.sprites(), duel.moment.state.actions_left) == (start, 3)
    duel.press(pygame.K_RETURN)
    while not duel.awaits_person:
        duel.press(pygame.K_u)
        duel.pass_time(1)
    duel.press(pygame.K_u)
    assert duel.moment.state.tick == 8
