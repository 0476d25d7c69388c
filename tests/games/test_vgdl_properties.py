"""Generated games. Their second pass, with bounds checks, also catches stray memory access."""

from contextlib import suppress
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay import games
from evoplay.games import contract
from evoplay.games.compiling import entry
from evoplay.games.memory import address, at
from evoplay.games.vgdl import GridGame, lint, tables
from evoplay.games.vgdl.analysis import Analysis
from evoplay.games.vgdl.effects import NO_EFFECT
from evoplay.games.vgdl.keywords import (
    AVATARS,
    CLASSES,
    DIRECTIONS,
    EFFECTS,
    TERMINATIONS,
    TIMER_PARAMETERS,
    Direction,
    Named,
)
from evoplay.games.vgdl.layout import World

pytestmark = pytest.mark.bounds

seeds = st.integers(0, 2**32)

NAMES = ["a", "b", "c", "d", "e", "f", "wall", "avatar"]
EFFECT_NAMES = [name for name in EFFECTS if name != NO_EFFECT]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def parameters(rng, defaults):
    """Values for some of the keys, and for all that name something."""
    words = []
    for key, default in defaults.items():
        match default:
            case Named(many=True):
                value = ",".join(rng.choice(NAMES, rng.integers(1, 3)))
            case Named():
                value = pick(rng, NAMES)
            case _ if key == "ftype":
                value = pick(rng, ["killSprite", "stepBack", "killAll", "undoAll"])
                words.append(f"stype={pick(rng, NAMES)}")
            case _ if key == "timer":
                value = rng.integers(1, 6)
            case _ if rng.random() < (0.93 if key in ("singleton", "timeToLive") else 0.6):
                continue
            case bool():
                value = not default
            case Direction():
                value = pick(rng, list(DIRECTIONS))
            case float():
                value = pick(rng, [0, 0.1, 0.35, 0.5, 0.5, 1, 1, 2.5, -1, 1e6])
            case _:
                value = pick(
                    rng, [-1, 0, 1, 1, 2, 3, 5] * 4 + [-(2**31), 2**31 - 1] * (key != "repeat")
                )
        words.append(f"{key}={value}")
    return " ".join(words)


def random_game(seed):
    """A game that may use any keyword with any values, and a level for it."""
    rng = np.random.default_rng(seed)
    lines = [f"BasicGame obs=wall square_size={pick(rng, [1, 7, 10, 10, 49])}", " SpriteSet"]
    for name in NAMES:
        still = rng.random() < 0.5
        keyword = CLASSES[pick(rng, ["Immovable", "Resource"] if still else list(CLASSES))]
        if name == "avatar" or (name == "f" and rng.random() < 0.3):
            keyword = pick(rng, list(AVATARS.values()))
        indent = " " * (2 + (name in "bce" and rng.random() < 0.3))
        lines.append(f"{indent}{name} > {keyword.name} {parameters(rng, keyword.defaults)}")
    lines += [" LevelMapping", *(f"  {name} > {name}" for name in "abcdef"), "  x > a b d"]
    lines.append(" InteractionSet")
    for _ in range(rng.integers(1, 12)):
        second = pick(rng, [*NAMES, *NAMES, "EOS", "TIME"])
        effect = EFFECTS[pick(rng, EFFECT_NAMES)]
        defaults = {**effect.defaults, **(TIMER_PARAMETERS if second == "TIME" else {})}
        lines.append(f"  {pick(rng, NAMES)} {second} > {effect.name} {parameters(rng, defaults)}")
    ending = pick(rng, list(TERMINATIONS.values()))
    lines += [" TerminationSet", f"  {ending.name} {parameters(rng, ending.defaults)} limit=25"]
    cells = rng.choice(list("abcdefxw" + " " * rng.integers(30)), rng.integers(1, 14, 2))
    cells.flat[rng.integers(cells.size)] = "A"
    return "\n".join(lines), "\n".join(map("".join, cells))


def build(source, level, **options):
    spec = games.GameSpec(kind="vgdl", name="game.txt", source=source, settings=options)
    return GridGame(spec, games.Level(name="level.txt", text=level))


class Pessimist(Analysis):
    """Allows the engine no short cut: no tiles, no idle types, and no sprites left unexamined."""

    def _is_inert(self, name, phrase):
        return False

    def disturbs(self, rule):
        return True


def snapshot(state):
    places, facings = state.game.live(state)
    header = state.score, state.outcome, state.header.random
    return header, places.tolist(), facings.tolist(), state.game.belongings(state)


def playable(state):
    """Heaps of sprites are slow, and other tests cover the sprite limit."""
    return state.outcome == "none" and state.header.used < 60_000


@settings(max_examples=250)
@given(seeds)
def test_the_short_cuts_change_nothing(seed):
    source, level = random_game(seed)
    state = build(source, level).start(seed)
    with mock.patch.object(tables, "analyse", Pessimist):
        plain = build(source, level).start(seed)
    for action in np.random.default_rng(seed).integers(6, size=30):
        World.view(plain.buffer).stirred = -1  # No rule may be skipped as having nothing to do.
        state = state.copy()
        try:
            state.step(action)
        except games.InputError:
            break
        plain.step(action)
        assert snapshot(state) == snapshot(plain), source
        assert np.array_equal(state.observe(), plain.observe()), source
        if not playable(state):
            break


@settings(max_examples=100)
@given(seeds)
def test_the_seed_changes_nothing_in_a_game_that_is_not_stochastic(seed):
    source, level = random_game(seed)
    game = build(source, "".join(each if each in "Aaw\n" else " " for each in level))
    first, second = game.start(1), game.start(2**31 - 7)
    with suppress(games.InputError):
        for action in np.random.default_rng(seed).integers(6, size=20):
            if playable(first) and not game.stochastic:
                first.step(action)
                second.step(action)
                assert first.score == second.score, source
                assert first.sprites() == second.sprites(), source


@entry
def _control(engine_address, state, wanted, values, outputs):
    engine = at(contract.Engine, engine_address)
    contract.observe(engine, state, address(wanted), len(wanted), address(values))
    return contract.decide(engine, state, address(outputs))


@settings(max_examples=50)
@given(seeds, st.sampled_from(["avatar", "level"]))
def test_a_controller_gets_the_inputs_it_wants_and_its_best_legal_action(seed, view):
    game, rng = build(*random_game(seed), view=view), np.random.default_rng(seed)
    state = game.start(seed)
    with suppress(games.InputError):
        state.step(rng.integers(6))
    wanted = np.flatnonzero(rng.random(len(game.inputs)) < 0.3).astype(np.int32)
    values, outputs = np.full(len(wanted), np.nan, np.float32), rng.random(6, np.float32)
    action = _control(game.engine, state.address, wanted, values, outputs)
    assert np.array_equal(values, state.observe()[wanted])
    assert action == max(state.legal_actions(), key=lambda each: outputs[each])


@settings(max_examples=30)
@given(seeds, st.sampled_from(["Immovable", "RandomNPC speed=0.3"]))
def test_the_nearest_of_a_crowd_is_found(seed, bee):
    source = f"BasicGame square_size=10\n SpriteSet\n  bee > {bee}\n LevelMapping\n  b > bee"
    source += "\n TerminationSet\n  SpriteCounter stype=bee"
    rng = np.random.default_rng(seed)
    cells = np.where(rng.random((40, 40)) < rng.uniform(0.01, 0.2), "b", " ")
    cells[20, 20] = "A"
    game = build(source, "\n".join(map("".join, cells)))
    state = game.start(seed)
    for action in rng.integers(5, size=10):
        state.step(action)
        _, x, y, _ = game.scene(state).avatar
        ways = [(at_x - x, at_y - y) for kind, at_x, at_y in state.sprites() if kind == "bee"]
        way = np.array(min(ways, key=lambda way: abs(way[0]) + abs(way[1])))
        assert state.observe()[-3:-1] == pytest.approx(way / max(abs(way).sum(), 1))


SCRAPS = st.sampled_from(
    ["", "\n", "\n ", "\t", ">", "#", "=", ",", "EOS", "TIME", "a", "A", "stype=", "limit=1e9"]
) | st.text(max_size=4)


@settings(max_examples=200)
@given(seeds, st.lists(st.tuples(st.floats(0, 1), SCRAPS), min_size=1, max_size=3))
def test_a_damaged_game_is_played_or_refused_by_name(seed, edits):
    source, level = random_game(seed)
    words = source.split(" ")
    for share, scrap in edits:
        words[int(share * (len(words) - 1))] = scrap
    try:
        game = build(" ".join(words), level)
        assert all(each.line >= 1 for each in lint(game.spec, [game.level]))
        state = game.start(seed)
        for action in range(6):
            if playable(state):
                state.step(action)
                state.observe()
    except games.InputError as error:
        assert str(error).startswith(("game.txt", "level.txt"))
