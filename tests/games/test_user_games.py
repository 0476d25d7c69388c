"""Games that users bring as `file.py:name`."""

import os
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

from evoplay import games, runs
from evoplay.games import InputError
from evoplay.games.user import import_file

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME = """
class Mine:
    actions = ("wait", "earn")
    def __init__(self, level, random):
        self.level, self.random, self.score = level, random, 0
    def observe(self):
        return [1]
    def step(self, action):
        self.score += action
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """Write the game with one change, and give its name."""
    monkeypatch.chdir(tmp_path)

    def write(old="", new="", source=GAME):
        assert old in source
        Path("mine.py").write_text(source.replace(old, new))
        return "mine.py:Mine"

    return write


@pytest.mark.parametrize("example", ["catch.py:Catch", "glider.py:Glider"])
def test_neat_learns_each_example(tmp_path, example):
    game = f"{EXAMPLES}/{example}"
    result = runs.run("neat", game=game, generations=40, workers=1, out=tmp_path)
    assert result.solved
    assert runs.evaluate(tmp_path, game=game, episodes=50, workers=1).win_rate > 0.8


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("+= action", "= float('nan')", "score is nan at tick 0"),
        ("+= action", "= None", "score is None"),
        ("self.score = level", "self.points = level", "score is None"),
        ("self.score += action", "self.outcome = 'won'", "Did you mean 'win'"),
        ("self, level, random", "self", r"needs `__init__\(self, level, random\)`"),
        ("def step", "def play", "needs the method `step`"),
        ('("wait", "earn")', "2", "needs `actions`"),
        ("return [1]", "pass", "must give numbers, not None"),
        ("[1]", "[[1], [1, 2]]", "must give numbers"),
        ("[1]", "[1] * (1 + self.score)", "gave 2 numbers"),
        ("    def step", "    def legal_actions(self): return [2]\n    def step", r"gave \[2\]"),
        ("    def step", "    def legal_actions(self): return []\n    def step", r"gave \[\]"),
        ("class Mine", "class Mien", "Did you mean 'Mien'"),
    ],
)
def test_a_mistake_in_a_plain_class_is_named_at_once(mine, old, new, message):
    with pytest.raises(InputError, match=message):
        state = games.load(mine(old, new)).start()
        state.step(1)
        state.observe()
        state.legal_actions()


def test_a_kernels_nan_score_is_rejected(mine):
    source = (EXAMPLES / "glider.py").read_text().replace("Glider", "Mine")
    game = mine("flight.y += flight.speed", "head.score = np.nan", source)
    with pytest.raises(InputError, match="finite"):
        runs.run("neat", game=game, generations=1, workers=1)


def test_a_game_class_that_is_not_connected_is_refused(mine):
    source = (EXAMPLES / "glider.py").read_text().replace("Glider", "Mine")
    with pytest.raises(InputError, match="`connect`"):
        games.load(mine("functions = Kernels", "return\n        Kernels", source))


def test_an_exception_keeps_its_own_traceback(mine):
    with pytest.raises(ZeroDivisionError) as raised:
        runs.run("neat", game=mine("+= action", "/= 0"), generations=1, workers=1)
    assert traceback.extract_tb(raised.tb)[-1].line == "self.score /= 0"


@pytest.mark.parametrize(
    ("line", "ticks"), [("", 2000), ("episode_defaults = {'max_ticks': 7}", 7)]
)
def test_a_game_with_no_end_is_cut_short(mine, line, ticks):
    game = mine("    actions", f"    {line}\n    stochastic = False\n    actions")
    settings = {"algorithm.population": 2}
    assert runs.run(game=game, generations=1, workers=1, settings=settings).steps == 2 * ticks


def test_actions_may_depend_on_the_level(mine):
    Path("level.txt").write_text("north south east")
    game = mine("        self.level,", "        self.actions = level.split()\n        self.level,")
    assert games.load(game, "level.txt").actions == ("north", "south", "east")


def test_drawing_while_observing_touches_no_state(mine):
    game = games.load(mine("[1]", "[self.random.random()]"))
    watched, other = game.start(1), game.start(2)
    before = other.buffer.tobytes()
    watched.observe()
    assert other.buffer.tobytes() == before


def test_a_file_runs_again_only_when_it_has_changed(mine):
    mine()
    first = import_file("mine.py")
    assert import_file(Path("mine.py").resolve()) is first
    mine("earn", "profit")
    os.utime("mine.py", (1, 1))
    assert import_file("mine.py").Mine.actions == ("wait", "profit")


def test_a_kernel_follows_an_edit_to_a_neighbouring_file(tmp_path):
    header = "from evoplay.games.compiling import entry, kernel\n"
    main = "from prizes import prize\n@entry\ndef play(): return prize()\nprint(play())"
    (tmp_path / "game.py").write_text(header + main)
    for prize in "1", "22":
        (tmp_path / "prizes.py").write_text(f"{header}@kernel\ndef prize(): return {prize}")
        assert subprocess.check_output([sys.executable, tmp_path / "game.py"]).split() == [
            prize.encode()
        ]
