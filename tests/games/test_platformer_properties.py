"""Random play on random levels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay import games
from evoplay.games import contract
from evoplay.games.contract import Header
from evoplay.games.platformer import Tile
from evoplay.games.platformer.layout import MODES
from evoplay.games.state import _copy, _step

pytestmark = pytest.mark.bounds

seeds = st.integers(0, 2**32)

NO_FLOORS = [
    *(Tile.EMPTY, Tile.COIN, Tile.BACKDROP, Tile.HIDDEN_COIN, Tile.HIDDEN_LIFE),
    *(Tile.GHOST_PIPE, Tile.POLE, Tile.POLE_TIP),
]
HARMLESS = "player", "mushroom", "flower", "life", "fireball"


def build(text, **options):
    return games.build(games.find_game("platformer", options), games.Level(name="x", text=text))


def random_game(seed):
    """Any characters anywhere, in any shape from one column up."""
    rng = np.random.default_rng(seed)
    characters = list("X#DSCULQ!?@21o%|Bb*<>[]tTgEGrRkKyY" + "-" * rng.integers(20, 300))
    cells = rng.choice(characters, (rng.integers(2, 24), rng.integers(1, 50)))
    if rng.random() < 0.8:
        cells[-1] = "X"
    cells.flat[rng.integers(cells.size)] = rng.choice(list("-MF"))
    options = {"mode": MODES[rng.integers(3)], "view_radius": int(rng.integers(8))}
    return build("\n".join(map("".join, cells)), **options)


def random_plans(seed, count):
    """Held buttons get further than fresh ones in each frame."""
    return np.random.default_rng(seed).integers(32, size=(count, 30)).repeat(5, axis=1)


def contents(state):
    return state.buffer[Header.size : state.header.used].tobytes(), state.score, state.outcome


@settings(max_examples=60)
@given(seeds)
def test_rollouts_copies_and_growing_buffers_all_play_alike(seed):
    game, roomy, plans = random_game(seed), random_game(seed), random_plans(seed, 50)
    roomy.capacity *= 64
    state, plain = game.start(), roomy.start()
    ends = plain.rollouts(plans)
    for frame, action in enumerate(plans[0]):
        state = state if frame % 10 else state.copy()
        state.step(action)
        plain.step(action)
    assert contents(state) == contents(plain)
    assert (ends.score[0], ends.steps[0]) == (state.score, state.tick)
    assert np.array_equal(game.start().rollouts(plans).score, ends.score)


@settings(max_examples=60)
@given(seeds)
def test_the_grid_of_inputs_shows_the_tiles_and_the_sprites(seed):
    game = random_game(seed)
    state, radius = game.start(), game.inputs.rows // 2
    for action in random_plans(seed, 1)[0, : seed % 60]:
        state.step(action)
    tiles = game.terrain.tiles.copy()
    for (column, row), tile in game.changed_tiles(state).items():
        tiles[row, column] = tile
    margin = 40
    picture = np.pad(~np.isin(tiles, NO_FLOORS), [(0, 0), (margin, margin)], "edge")
    picture = np.pad(picture.astype(int), [(margin, margin), (0, 0)])

    def place(x, y):
        return int(y - 6) // 16 + margin, int(x) // 16 + margin

    for kind, x, y in state.sprites():
        if kind not in HARMLESS:
            picture[place(x, y)] = -1
    player = game.scene(state).world.player
    row, column = place(player.x, player.y)
    seen = picture[row - radius : row + radius + 1, column - radius : column + radius + 1].ravel()
    assert state.observe()[: seen.size].tolist() == seen.tolist()
    wanted = np.arange(seed % 3, seen.size, 3)
    assert state.observe(wanted).tolist() == seen[wanted].tolist()


def test_no_sprite_of_a_crowd_is_dropped():
    state = build("gggggggggggggggg-\n" * 14 + "X" * 16 + "\nM\nXXXXXXXXXXXXXXXXX").start()
    assert len(state.sprites()) == 14 * 16 + 1


def test_a_state_that_fills_its_buffer_exactly_writes_nothing_beyond_it():
    game = build("B\nXgX--M-F\nXXXXXXXX")
    state = game.start()
    for _ in range(98):  # The cannons fire in the next frame.
        state.step(0)
    used = int(state.header.used)
    buffer = np.full(used + 64, 0xAB, np.uint8)
    Header.view(buffer).capacity = used
    assert _copy(game.engine, buffer.ctypes.data, state.address) == 0
    assert _step(game.engine, buffer.ctypes.data, game.allocate()[0], 0) == contract.FULL
    assert (buffer[used:] == 0xAB).all()
