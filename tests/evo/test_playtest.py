"""A yes must replay, and a no must be true."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import FOLDER, needs_reference

from evoplay import games
from evoplay.evo.levels.playtest import playtest
from evoplay.games import Level
from evoplay.games.platformer.reach import reach
from evoplay.games.review import review

PUSHING = """BasicGame
  SpriteSet
    hole > Immovable
    avatar > MovingAvatar
    box > Passive
  LevelMapping
    0 > hole
    1 > box
  InteractionSet
    avatar wall > stepBack
    box avatar > bounceForward
    box wall box > undoAll
    box hole > killSprite scoreChange=1
  TerminationSet
    SpriteCounter stype=box win=True
"""


def platform(*rows, **settings):
    text = "\n".join(["-" * len(rows[0])] * (16 - len(rows)) + list(rows))
    return games.build(games.find_game("platformer", settings), Level(name="test", text=text))


def pushing(*rows, source=PUSHING):
    spec = games.configure(games.GameSpec(kind="vgdl", name="pushing", source=source), {})
    wall = "w" * (len(rows[0]) + 2)
    return games.build(
        spec, Level(name="test", text="\n".join([wall, *(f"w{row}w" for row in rows), wall]))
    )


def replays(game, test):
    *_, last = games.replay(game, test.actions, test.seed)
    return last.state.outcome == "win"


@pytest.mark.parametrize("name", ["platformer", "crypt", "hailstorm", "hedgehog", "wharf"])
def test_a_proof_replays_on_its_seed(name):
    game = games.load(name)
    test = playtest(game, 5, steps=500_000)
    assert test.playable and replays(game, test)
    assert test.measures["ticks"] == len(test.actions)
    assert test.actions == playtest(game, 5, steps=500_000).actions


@needs_reference
def test_no_public_level_that_is_proven_has_an_obstacle():
    spec = games.find_game("platformer")
    levels = games.find_levels(spec, FOLDER / "platformer/levels/*/*-1.txt")
    built = [games.build(spec, level) for level in levels]
    proven = [game for game in built if playtest(game, steps=200_000, refuting=False).playable]
    assert len(proven) >= 12 and not any(review(game).obstacle() for game in proven)


@pytest.mark.parametrize(
    ("rows", "settings", "answer", "words"),
    [
        (["-----X-----"] * 3 + ["M----X----F", "X" * 11], {}, True, ""),
        (["-----X-----"] * 6 + ["M----X----F", "X" * 11], {}, False, "column 4"),
        (["-----S-----"] * 9 + ["M----S----F", "X" * 11], {}, False, "column 4"),
        (["-----X-----"] * 4 + ["M----X----F", "X" * 11], {}, None, "gave up"),
        (["M" + "-" * 48 + "F", "X" * 10 + "-" * 9 + "X" * 31], {}, True, ""),
        (["M" + "-" * 48 + "F", "X" * 10 + "-" * 30 + "X" * 10], {}, False, "no jump"),
        (["M" + "-" * 48 + "F", "X" * 50], {"timer": 2}, False, "timer"),
    ],
)
def test_walls_gaps_and_the_clock(rows, settings, answer, words):
    test = playtest(platform(*rows, **settings), steps=100_000)
    assert test.playable is answer and words in test.reason


def test_an_enemy_to_bounce_on_keeps_a_high_wall_from_being_a_no():
    def walled(enemy):
        return platform(*["-" * 20 + "X---"] * 5, f"M------------------{enemy}X--F", "X" * 24)

    assert playtest(walled("-"), steps=1000).playable is False
    game = walled("K")
    test = playtest(game, steps=2_000_000)
    assert test.playable and replays(game, test)


@pytest.mark.bounds
@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from(["small", "large"]), st.sampled_from(["", "gkK*U"]))
def test_play_never_leaves_the_cells_that_are_said_to_be_in_reach(seed, mode, extras):
    dice = np.random.default_rng(seed)
    cells = np.full((16, 60), "-")
    for _ in range(14):
        row, column, tall, wide = *dice.integers([16, 60]), *dice.integers(1, [12, 5])
        cells[row : row + tall, column : column + wide] = dice.choice(list("XXXS%2"))
    for extra in extras:
        cells[dice.integers(16), dice.integers(60)] = extra
    cells[8:10, 3], cells[10, 1:6] = ["-", "M"], "X"
    game = platform(*map("".join, cells), mode=mode)
    allowed = reach(game.terrain, mode != "small")
    plans = [np.repeat(dice.choice([10, 26, 26, 25, 9, 4, 16], 60), 5) for _ in range(10)]
    for plan in [*plans, playtest(game, steps=20_000, refuting=False).actions]:
        head = review(game).trace(plan, 0)["head"]
        inside = (head["y"] >= 0) & (head["y"] < 16) & (head["x"] < 60)
        assert allowed[head["y"][inside].astype(int), head["x"][inside].astype(int)].all()


def fewest_moves(rows):
    """Breadth first, with no part of the engine."""
    at = {(x, y): each for y, row in enumerate(rows) for x, each in enumerate(row) if each != "w"}
    start = next(cell for cell in at if at[cell] == "A")
    seen = wave = {(start, frozenset(cell for cell in at if at[cell] == "1"))}
    for moves in range(1, 1000):
        following = set()
        for (x, y), boxes in wave:
            for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
                step, beyond = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
                if step in at and step not in boxes:
                    following.add((step, boxes))
                elif step in boxes and beyond in at and beyond not in boxes:
                    following.add(
                        (step, boxes - {step} | ({beyond} if at[beyond] != "0" else set()))
                    )
        if any(not boxes for _, boxes in following):
            return moves
        seen, wave = seen | following, following - seen
    return None


@pytest.mark.bounds
def test_pushing_puzzles_get_the_answer_and_the_length_of_a_plain_search():
    dice, answers = np.random.default_rng(0), []
    for _ in range(60):
        rows = [*map("".join, dice.permutation(list("A1100w".ljust(25))).reshape(5, 5))]
        test, fewest = playtest(pushing(*rows), steps=10**6), fewest_moves(rows)
        assert test.playable is (fewest is not None)
        assert not fewest or test.measures["moves"] == fewest
        answers.append(test.playable)
    assert 5 < sum(answers) < 55


def test_a_game_that_time_alone_wins_is_never_a_no():
    waiting = PUSHING + "    Timeout limit=300 win=True\n"
    assert playtest(pushing("1A ", source=waiting), steps=100_000).playable is not False


def test_a_goal_that_nothing_can_remove_is_a_no_even_with_chance():
    roaming = PUSHING.replace("hole > Immovable", "hole > Immovable\n    bat > RandomNPC")
    game = pushing("A 1 b", source=roaming.replace("0 > hole", "0 > hole\n    b > bat"))
    test = playtest(game, steps=10_000)
    assert game.stochastic and test.playable is False and "'box'" in test.reason


def test_the_measures_of_a_known_level():
    game = platform("M---g---?-----F-----", "XXXXXXXXXX--XXXXXXXX")
    shape = review(game).shape()
    assert shape["gaps"] == shape["enemies"] == 1 and shape["leniency"] == -5
    assert shape["density"] == 18 / 20
    flat = review(platform("M" + "-" * 28 + "F", "X" * 30))
    assert flat.shape()["linearity"] == pytest.approx(1) and flat.reflexes() == {"reflex_wins": 1}
    assert flat.deeds(flat.trace([0] * 5 + ([16] * 3 + [0] * 20) * 2, 0))["jumps"] == 2
