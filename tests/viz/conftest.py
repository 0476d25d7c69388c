import numpy as np
import pytest

from evoplay import games
from evoplay.genomes import episodes, wiring
from evoplay.genomes.network import Link, Network, Node
from evoplay.viz import Show

RIGHT, JUMP, ON_GROUND = 1, 4, -170


@pytest.fixture
def level(tmp_path):
    """Load a platformer level from its bottom rows."""

    def load(*rows, height=16, **settings):
        path = tmp_path / "level.txt"
        path.write_text("\n".join(["-" * len(rows[0])] * (height - len(rows)) + list(rows)))
        return games.load("platformer", path, **settings)

    return load


@pytest.fixture
def field(level):
    return level("--M" + "-" * 24 + "F--", "X" * 30)


@pytest.fixture
def hopper():
    """Holds right and jumps from the ground. Node 6 is dead, and node 5 feeds itself."""
    return Network(
        inputs=173,
        outputs=5,
        nodes=[Node(id=6), Node(id=5, bias=0.3), Node(id=RIGHT, bias=2), Node(id=JUMP)],
        links=[
            Link(source=-1, target=6, weight=1),
            Link(source=-1 - (7 * 13 + 8), target=5, weight=0.5),
            Link(source=5, target=5, weight=-0.25),
            Link(source=5, target=RIGHT, weight=0.75),
            Link(source=ON_GROUND, target=JUMP, weight=3),
        ],
    )


@pytest.fixture
def show(field, hopper):
    settings = episodes.EpisodeSettings(**field.episode_defaults)
    packed = wiring.pack([hopper])
    return Show(field, lambda: episodes.perform(field, packed, 0, settings), "Hopper", hopper)


@pytest.fixture
def tangle():
    """Make a random network, with links in all directions."""

    def make(inputs, outputs, hidden, links, synchronous=False):
        random = np.random.default_rng(0)
        ids = [*range(outputs, outputs + hidden), *range(outputs)]
        reads = -1 - random.integers(inputs, size=links)
        sources = np.where(random.random(links) < 0.5, reads, random.choice(ids, links)).tolist()
        pairs = sorted(set(zip(sources, random.choice(ids, links).tolist(), strict=True)))
        return Network(
            inputs=inputs,
            outputs=outputs,
            nodes=[Node(id=each, bias=random.normal()) for each in ids],
            links=[Link(source=s, target=t, weight=random.normal()) for s, t in pairs],
            synchronous=synchronous,
        )

    return make
