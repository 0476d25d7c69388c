"""Path followers' moves, which are searched for only as they are needed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from evoplay import games
from evoplay.games.compiling import entry
from evoplay.games.memory import at, rows
from evoplay.games.vgdl.layout import DOWN, LEFT, NIL, RIGHT, UP, Rules
from evoplay.games.vgdl.paths import path_direction

pytestmark = pytest.mark.bounds

SOURCE = """BasicGame square_size=8 obs=wall
 SpriteSet
  fox > PathChaser stype=avatar
 LevelMapping
  f > fox"""
STEPS = {UP: (-1, 0), DOWN: (1, 0), LEFT: (0, -1), RIGHT: (0, 1), NIL: (0, 0)}


def build(cells):
    cells[0, :2] = "A", "f"
    level = games.Level(name="level.txt", text="\n".join(map("".join, cells)))
    return games.build(games.GameSpec(kind="vgdl", name="game.txt", source=SOURCE), level)


@entry
def _ask(engine, pairs, out):
    rules = at(Rules, at(games.contract.Engine, engine).rules)
    for place in range(len(pairs)):
        y, x, to_y, to_x = pairs[place]
        out[place] = path_direction(rules, 8 * x, 8 * y, 8 * to_x, 8 * to_y)


@entry
def _moves_known(engine):
    known = 0
    for move in rows(at(Rules, at(games.contract.Engine, engine).rules).routes):
        known += move != 0
    return known


def first_moves(game, pairs, order):
    moves, asked = np.empty((2, len(pairs)), int)
    _ask(game.engine, pairs[order], asked)
    moves[order] = asked
    return moves


@pytest.mark.parametrize("seed", range(3))
def test_moves_lie_on_shortest_routes_whatever_was_asked_before(seed):
    rng = np.random.default_rng(seed)
    cells = np.where(rng.random((13, 17)) < 0.15 * seed, "w", " ")
    game, places = build(cells), np.argwhere(cells != "w")
    lengths = shortest_path(np.abs(places[:, None] - places).sum(axis=2) == 1)
    starts, goals = np.indices(lengths.shape).reshape(2, -1)
    pairs = np.hstack([places[starts], places[goals]])

    moves = first_moves(game, pairs, np.argsort(-lengths.ravel()))
    numbers = np.cumsum(cells != "w").reshape(cells.shape) - 1
    reached = numbers[*(places[starts] + [STEPS[move] for move in moves]).T]
    assert np.array_equal(lengths[reached, goals], (lengths.ravel() - 1).clip(0))
    assert np.array_equal(moves == NIL, np.isin(lengths.ravel(), [0, np.inf]))

    shared = build(cells)
    orders = [np.argsort(lengths.ravel()), *(rng.permutation(len(pairs)) for _ in range(3))]
    with ThreadPoolExecutor(4) as threads:
        for found in threads.map(lambda order: first_moves(shared, pairs, order), orders):
            assert np.array_equal(found, moves)


def test_a_short_chase_costs_the_same_on_a_larger_level():
    known = []
    for side in 30, 100:
        game = build(np.full((side, side), " "))
        game.start().rollouts([[DOWN, RIGHT] * 5])
        known.append(_moves_known(game.engine))
    assert 0 < known[0] == known[1]
