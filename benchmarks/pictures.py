"""How long a GIF takes to write, how large it is, and how fast frames are drawn.

    python benchmarks/pictures.py [CHAMPION.json ...]

With no champion it films a busy network on a course that never stops scrolling.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from evoplay import games
from evoplay.genomes import Champion, EpisodeSettings, Link, Network, Node, episodes, wiring
from evoplay.viz import Show, save_film
from evoplay.viz.renderer import Renderer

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


def shows(champions: list[str]) -> Iterator[Show]:
    for path in champions:
        champion = Champion.load(path)
        game = games.build(champion.game, champion.levels[0])
        yield show(game, champion.network, champion.episode, Path(path).name)
    for stretches in () if champions else (17, 25, 33):
        level = games.Level(name="course", text="\n".join(row * stretches for row in STRETCH))
        game = games.build(games.find_game("platformer"), level)
        settings = EpisodeSettings(**game.episode_defaults)
        yield show(game, busy_network(game), settings, f"{20 * stretches} columns")


def main() -> None:
    print(f"{'Episode':<20}{'Ticks':>7}{'GIF s':>8}{'GIF MB':>8}{'Frames/s':>10}")
    for each in shows(sys.argv[1:]):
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


if __name__ == "__main__":
    main()
