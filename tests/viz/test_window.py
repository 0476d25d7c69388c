"""The real window, on an X server of the tests' own, driven by real key presses."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pygame
import pytest
from PIL import ImageColor, ImageGrab

from evoplay import games
from evoplay.games import InputError, Outcome, replay
from evoplay.games.platformer.layout import JUMP, RIGHT, RUN
from evoplay.viz import duel, play, watch
from evoplay.viz.playing import Keyboard
from evoplay.viz.style import DARK

FIND = ("search", "--onlyvisible", "--class", "evoplay")


@pytest.fixture(scope="module")
def server():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not both installed.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield f":{process.stdout.readline().strip()}"
        process.terminate()


@pytest.fixture
def drive(server, monkeypatch):
    """Run `program` in the main thread, as SDL wants, while `user` works its window."""
    monkeypatch.setenv("DISPLAY", server)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")

    def run(program, user, leave=lambda: xdotool("key", "Escape")):
        def visit():
            try:
                until(title)
                xdotool(*FIND, "windowfocus", "--sync")
                user()
                leave()
                until(lambda: not title())
            except AssertionError:
                pygame.event.post(pygame.Event(pygame.QUIT))
                raise

        with ThreadPoolExecutor(1) as pool:
            visited = pool.submit(visit)
            try:
                return program()
            finally:
                visited.result()

    return run


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, timeout=20).stdout


def title():
    return xdotool(*FIND, "getwindowname").strip()


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "The window did not respond."
        time.sleep(0.02)


def settled(items):
    """How many `items` there are once no more are being added."""
    while True:
        count = len(items)
        time.sleep(0.25)
        if len(items) == count:
            return count


def on_screen(colour):
    colours = ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).getcolors(1 << 24)
    return any(each == ImageColor.getrgb(colour) for _, each in colours)


def test_pause_step_restart_and_overlay(drive, show):
    ticks = []

    def moments():
        for moment in replay(show.game, [0] * 5000):
            ticks.append(moment.state.tick)
            yield moment

    def user():
        until(lambda: len(ticks) > 3)
        xdotool("key", "space")
        count = settled(ticks)
        assert count < 5000
        xdotool("key", "Right", "Right")
        until(lambda: len(ticks) > count)
        assert settled(ticks) == count + 2
        xdotool("key", "r")
        until(lambda: ticks[-1] == 0)
        until(lambda: on_screen(DARK["player"]))
        xdotool("key", "o")
        until(lambda: not on_screen(DARK["player"]))
        xdotool("key", "space")
        until(lambda: ticks[-1] > 3)

    drive(lambda: watch(lambda: replace(show, moments=moments)), user)


def test_it_waits_for_shows_and_plays_them_in_turn(drive, show):
    # At its own pace the first show would outlast the user's patience, so the speed key must work.
    first = replace(show, title="first", moments=lambda: replay(show.game, [0] * 700))
    shows = iter([None, first, None, replace(show, title="second")])

    def user():
        until(lambda: title() == "Evoplay: first")
        xdotool("key", "Up", "Up", "Up", "Up")
        until(lambda: title() == "Evoplay: second")

    drive(lambda: watch(lambda: next(shows, None)), user)


def test_ctrl_c_closes_the_window(drive, show):
    with pytest.raises(KeyboardInterrupt):
        drive(
            lambda: watch(lambda: show), lambda: None, lambda: os.kill(os.getpid(), signal.SIGINT)
        )


def test_a_person_can_tap_jump_and_run_to_the_flag(drive, field, monkeypatch):
    state, actions = field.start(), []
    step = state.step
    monkeypatch.setattr(field, "start", lambda seed: state)
    monkeypatch.setattr(state, "step", lambda action: (actions.append(action), step(action)))

    def user():
        assert settled(actions) == 0
        xdotool("key", "--delay", "0", "space")
        until(lambda: JUMP in actions)
        xdotool("key", "p")
        settled(actions)
        xdotool("key", "p", "keydown", "d", "keydown", "x")
        until(lambda: state.outcome != Outcome.NONE)
        xdotool("keyup", "d", "keyup", "x")

    assert drive(lambda: play(field), user).outcome == Outcome.WIN
    assert RIGHT | RUN in actions


@pytest.mark.parametrize("scale", [1, 0.6])
def test_a_person_can_click_through_a_turn_in_a_window_of_any_size(drive, scale):
    state, asked = games.load("skirmish").start(), []

    def click(x, y):
        xdotool(*FIND, "mousemove", "--window", "%1", str(int(x * scale)), str(int(y * scale)))
        xdotool("click", "1")

    def user():
        if scale != 1:
            xdotool(*FIND, "windowsize", "--sync", "%1", "600", "385")
            settled([])
        click(203, 171)  # The ram on c2,
        click(274, 171)  # to d2.
        until(lambda: ("blue_ram", 3, 1) in state.sprites())
        click(935, 73)  # End turn.
        until(lambda: asked)

    drive(lambda: duel(lambda: (state, lambda now: asked.append(now.tick) or 0)), user)
    assert asked[0] == 3


def test_quick_presses_and_releases_each_last_a_tick():
    keyboard = Keyboard()
    for key, down in [(1, True), (2, True), (1, False), (1, True), (1, False)]:
        keyboard.change(key, down)
    assert [keyboard.tick() for _ in range(5)] == [{1, 2}, {2}, {1, 2}, {2}, {2}]


@pytest.mark.parametrize("driver", ["dummy", "offscreen", "x11"])
def test_with_no_display_the_error_suggests_a_film(show, monkeypatch, driver):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    for program in (lambda: watch(lambda: show), lambda: play(show.game)):
        with pytest.raises(InputError, match=r"--out FILE\.gif"):
            program()


def test_a_coach_hears_of_each_game_and_offers_the_next_level(drive):
    class Coach:
        outcomes = ()

        def record(self, state):
            self.outcomes += (state.outcome,)

        def offer(self):
            return games.load("platformer", "kilns")

    def user():
        xdotool("key", "Right", "sleep", "0.1", "key", "Return")
        until(lambda: "kilns" in title())

    coach = Coach()
    drive(lambda: play(games.load("platformer"), 0, coach), user)
    assert coach.outcomes == (Outcome.NONE,)
