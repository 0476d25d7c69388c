import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import imageio_ffmpeg
import numpy as np
import pygame
import pytest
from PIL import Image, ImageColor, ImageSequence

from evoplay.games import InputError, replay
from evoplay.viz import Show, save_film
from evoplay.viz.renderer import BAR_HEIGHT, HOLD_SECONDS, Renderer
from evoplay.viz.style import DARK


def pixels(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)


def idle(game, ticks):
    return Show(game, lambda: replay(game, [0] * ticks))


def test_a_gif_holds_the_renderers_frames_and_then_the_outcome(show, tmp_path):
    save_film(show, tmp_path / "new" / "film.GIF")
    renderer = Renderer(show)
    with Image.open(tmp_path / "new" / "film.GIF") as gif:
        assert gif.info["loop"] == 0
        for number, moment in enumerate(show.moments()):
            if number % 20 == 0:
                gif.seek(number)
                assert np.abs(gif.convert("RGB") - pixels(renderer.draw(moment))).mean() < 0.5
        gif.seek(number + 1)
        last = np.asarray(gif.convert("RGB"))
        assert np.abs(last - pixels(renderer.draw(moment, ended=True))).mean() < 0.5
        assert np.abs(last - pixels(renderer.draw(moment))).mean() > 0.5
        assert gif.info["duration"] == pytest.approx(1000 * HOLD_SECONDS, abs=10)


@pytest.mark.parametrize(("pace", "ticks"), [(7, 20), (1000 / 30, 20), (240, 120)])
def test_a_gif_keeps_the_games_pace_with_delays_that_browsers_obey(field, tmp_path, pace, ticks):
    field.ticks_per_second = pace
    save_film(idle(field, ticks), tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as gif:
        *delays, _, _ = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert sum(delays) == pytest.approx(1000 * ticks / pace, abs=10)
    assert min(delays) >= 20


def test_a_longer_gif_takes_no_more_memory(field, tmp_path):
    peaks = []
    for ticks in (10, 120):
        tracemalloc.start()
        save_film(idle(field, ticks), tmp_path / "film.gif")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_a_video_has_the_frames_colours_and_the_games_pace(field, tmp_path):
    show = idle(field, 20)
    save_film(show, tmp_path / "film.mp4")
    about, first, *rest = imageio_ffmpeg.read_frames(str(tmp_path / "film.mp4"))
    expected = pixels(Renderer(show).draw(next(show.moments())))
    assert about["fps"] == pytest.approx(field.ticks_per_second, abs=0.01)
    assert 1 + len(rest) == 21 + round(HOLD_SECONDS * field.ticks_per_second)
    assert np.abs(np.frombuffer(first, np.uint8).reshape(expected.shape) - expected).mean() < 4


def test_a_video_without_the_extra_says_what_to_install(show, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InputError, match=r"evoplay\[video\]"):
        save_film(show, tmp_path / "out" / "film.mp4")
    assert not list((tmp_path / "out").iterdir())


def test_a_still_rings_the_place_where_the_player_fell(level, tmp_path):
    game = level("--M" + "-" * 44 + "F--", "X" * 20 + "-" * 10 + "X" * 20)
    save_film(Show(game, lambda: replay(game, [2] * 100)), tmp_path / "still.png")
    with Image.open(tmp_path / "still.png") as still:
        assert still.size == (50 * 16, BAR_HEIGHT + 256)
        ring = (np.asarray(still.convert("RGB")) == ImageColor.getrgb(DARK["negative"])).all(axis=2)
    assert 20 * 16 < np.nonzero(ring)[1].mean() < 25 * 16


@pytest.mark.parametrize(
    ("name", "cause"),
    [("film.avi", r"\.gif, \.mp4, \.png"), ("file/film.gif", "not a folder"), ("a.gif", "folder")],
)
def test_a_bad_path_is_refused_before_any_work(show, tmp_path, name, cause):
    (tmp_path / "file").touch()
    (tmp_path / "a.gif").mkdir()
    unplayable = replace(show, moments=lambda: pytest.fail("The episode was played."))
    with pytest.raises(InputError, match=cause):
        save_film(unplayable, tmp_path / name)


def test_an_interrupted_film_leaves_the_old_file(show, tmp_path):
    def interrupted():
        yield next(show.moments())
        raise KeyboardInterrupt

    path = tmp_path / "out" / "film.mp4"
    path.parent.mkdir()
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save_film(replace(show, moments=interrupted), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_importing_prints_nothing():
    environment = {key: value for key, value in os.environ.items() if "PYGAME" not in key}
    command = [sys.executable, "-c", "import evoplay.viz"]
    assert subprocess.check_output(command, env=environment) == b""
