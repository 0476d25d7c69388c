"""Saving a show as a GIF, a video or one still picture."""

import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pygame
from pygame import Surface

from ..games import InputError
from .gif import write_gif
from .output import Destination, save
from .renderer import HOLD_SECONDS, Renderer
from .show import Show

# A GIF skips ticks to stay within these frames, as far as these frame rates allow.
_GIF_FRAMES, _SLOWEST, _FASTEST = 380, 8, 50
_GIF_BYTES = 5_000_000  # To stay within these, it also plays faster than the game if it must.
_TRIAL_FRAMES = 16


def save_film(show: Show, path: Destination) -> None:
    """Write a .gif or an .mp4 at the game's own pace, or a .png that sums the episode up.

    Raises `InputError` for any other suffix, or a path that cannot be written.
    """
    save(show, path, {".gif": _write_gif, ".mp4": _write_video, ".png": _write_still})


def _frames(show: Show, renderer: Renderer, stride: int) -> Iterator[tuple[Surface, float]]:
    """Every `stride`th frame and then the ending, each with the seconds that it lasts."""
    moment, tick = None, 1 / show.game.ticks_per_second
    for number, moment in enumerate(show.moments()):
        if number % stride == 0:
            yield renderer.draw(moment), min(stride * tick, max(tick, 1 / _SLOWEST))
    if moment:
        yield renderer.draw(moment, ended=True), HOLD_SECONDS


def _write_gif(show: Show, path: Path) -> None:
    renderer, pace = Renderer(show), show.game.ticks_per_second
    length = sum(1 for _ in show.moments())
    # A short trial shows what a frame costs. Its frames lie far apart, so it errs on the high side.
    trial = math.ceil(length / _TRIAL_FRAMES)
    frame_bytes = write_gif(path, renderer.size, _frames(show, renderer, trial))
    stride = max(
        min(math.ceil(length / _GIF_FRAMES), int(pace / _SLOWEST)), math.ceil(pace / _FASTEST)
    )
    while True:
        stride = max(stride, math.ceil(length * frame_bytes / _GIF_BYTES))
        frame_bytes = write_gif(path, renderer.size, _frames(show, renderer, stride))
        if path.stat().st_size < _GIF_BYTES or stride > length:
            return
        stride += 1


def _write_video(show: Show, path: Path) -> None:
    try:
        import imageio_ffmpeg
    except ImportError:
        raise InputError(
            "an .mp4 needs the video extra: pip install 'evoplay[video]'. Or save a .gif."
        ) from None
    renderer, pace = Renderer(show), show.game.ticks_per_second
    encoder = imageio_ffmpeg.write_frames(
        str(path.absolute()),
        renderer.size,
        fps=pace,  # pyright: ignore[reportArgumentType]
        quality=6,
        macro_block_size=2,
        output_params=["-preset", "veryfast", "-movflags", "+faststart"],
    )
    with closing(encoder):
        encoder.send(None)
        for frame, lasts in _frames(show, renderer, 1):
            for _ in range(max(1, round(lasts * pace))):
                encoder.send(pygame.image.tobytes(frame, "RGB"))


def _write_still(show: Show, path: Path) -> None:
    pygame.image.save(Renderer(show, overlay=False).still(), path)
