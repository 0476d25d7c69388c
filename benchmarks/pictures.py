"""How long a GIF takes to write, how large it is, and how fast frames are drawn.

With no champion it shows a busy network on a course that never stops scrolling. `window` needs an
X display and xdotool:

    xvfb-run -s "-screen 0 1920x1080x24 -noreset" python benchmarks/pictures.py window
"""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from sections import run_sections

from evoplay import games
from evoplay.genomes import Champion, EpisodeSettings, Link, Network, Node, episodes, wiring
from evoplay.viz import Show, save_film, watch
from evoplay.viz.renderer import Renderer
from evoplay.viz.window import Window

WARMING, TIMED = 30, 300  # Frames.
FIND = ["xdotool", "search", "--sync", "--onlyvisible", "--class", "evoplay"]
DEEDS = {  # What the user does to the window.
    "as it opens": "windowfocus --sync",
    "at 16 times the speed": "windowfocus --sync key Up Up Up Up",
    "enlarged to 1920 by 1000": "windowmove %1 0 0 windowsize --sync %1 1920 1000",
}
STRETCH = [
    *["--------------------"] * 5,
    "-------------oooo---",
    "--SQS-------%%%%%%--",
    *["-------------||||---"] * 3,
    "-----ooo-----||||---",
    *["-------------||||---"] * 3,
    *["XXXXXXXXXXXXXXXXXXXX"] * 2,
]


def busy_network(game: games.Game, hidden: int = 30, links: int = 120) -> Network:
    """Its biases hold right, run and jump, while its hidden nodes flicker with what it sees."""
    random, outputs = np.random.default_rng(0), len(game.outputs)
    ids = range(outputs, outputs + hidden)
    reads = zip(
        -1 - random.choice(len(game.inputs), links - hidden, replace=False),
        random.choice(ids, links - hidden),
        strict=True,
    )
    pairs = [*reads, *((node, node % outputs) for node in ids)]
    held = [Node(id=at, bias=20 if at in (1, 3, 4) else -20) for at in range(outputs)]
    return Network(
        inputs=len(game.inputs),
        outputs=outputs,
        nodes=[*(Node(id=node) for node in ids), *held],
        links=[Link(source=int(s), target=int(t), weight=random.normal()) for s, t in pairs],
    )


def show(game: games.Game, network: Network, settings: EpisodeSettings, title: str) -> Show:
    moments = partial(episodes.perform, game, wiring.pack([network]), 0, settings)
    return Show(game, moments, title, network)


def shows(champions: list[str], lengths: tuple[int, ...]) -> Iterator[Show]:
    for path in champions:
        champion = Champion.load(path)
        game = games.build(champion.game, champion.levels[0])
        yield show(game, champion.network, champion.episode, Path(path).name)
    for stretches in () if champions else lengths:
        level = games.Level(name="course", text="\n".join(row * stretches for row in STRETCH))
        game = games.build(games.find_game("platformer"), level)
        settings = EpisodeSettings(**game.episode_defaults)
        yield show(game, busy_network(game), settings, f"{20 * stretches} columns")


def films(champions: list[str]) -> None:
    print(f"{'Episode':<20}{'Ticks':>7}{'GIF s':>8}{'GIF MB':>8}{'Frames/s':>10}")
    for each in shows(champions, (17, 25, 33)):
        frames = sum(1 for _ in each.moments())  # This also compiles the kernels.
        with TemporaryDirectory() as folder:
            path, start = Path(folder, "film.gif"), time.perf_counter()
            save_film(each, path)
            seconds, size = time.perf_counter() - start, path.stat().st_size / 1e6
        renderer, start = Renderer(each), time.perf_counter()
        for moment in each.moments():
            renderer.draw(moment)
        rate = frames / (time.perf_counter() - start)
        print(f"{each.title:<20}{frames - 1:>7}{seconds:>8.2f}{size:>8.2f}{rate:>10.0f}")


def frame_seconds(shown: Show, deed: str) -> np.ndarray:
    """The times between the frames that `watch` puts on the display, once `deed` is done."""
    stamps, present = list[float](), Window.present

    def timed(self: Window, *frame: Any) -> float:
        seconds = present(self, *frame)
        stamps.append(time.perf_counter())
        if len(stamps) == WARMING // 2:
            subprocess.run([*FIND, *deed.split()], check=True, timeout=20)
        self.closed = len(stamps) > WARMING + TIMED
        return seconds

    with patch.object(Window, "present", timed):
        watch(lambda: shown)
    return np.diff(stamps[WARMING:])


def window(champions: list[str]) -> None:
    """The window aims at 60 frames a second, and draws no more."""
    print(f"{'Episode':<20}{'Window':<28}{'Frames/s':>10}{'99th percentile, ms':>22}")
    for each, (name, deed) in product(shows(champions, (200,)), DEEDS.items()):
        seconds = frame_seconds(each, deed)
        rate, slow = 1 / seconds.mean(), 1000 * np.quantile(seconds, 0.99)
        print(f"{each.title:<20}{name:<28}{rate:>10.1f}{slow:>22.1f}", flush=True)


if __name__ == "__main__":
    run_sections(__doc__, (films, window), "champions", nargs="+", default=[], metavar="FILE")
