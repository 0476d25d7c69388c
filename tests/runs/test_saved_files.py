"""Opening someone else's champion or run executes nothing."""

import json
from pathlib import Path

import pytest

from evoplay.runs import gym  # noqa: F401  Its environments take a game's path as an argument.

SAVED_GAMES = {
    "file": {"kind": "python", "name": "theirs.py:Game"},
    "module": {"kind": "gym", "name": "gym:theirs:CartPole-v1"},
    "module with no prefix": {"kind": "gym", "name": "theirs:CartPole-v1"},
    "argument": {
        "kind": "gym",
        "name": "gym:evoplay/game-v0",
        "settings": {"arguments": {"game": "theirs.py:Game"}},
    },
}


@pytest.fixture
def save(small_run, monkeypatch):
    """Make a run that names a game of our choice, beside a module that leaves a mark."""

    def make(game):
        small_run(generations=1)
        Path("theirs.py").write_text("open('mark', 'w').close()")
        monkeypatch.syspath_prepend(Path.cwd())
        for file in Path("run").glob("*.json"):
            changes = {"game": game, "levels": [{"name": "default", "text": ""}]}
            file.write_text(json.dumps(json.loads(file.read_text()) | changes))

    return make


@pytest.mark.parametrize("game", SAVED_GAMES.values(), ids=SAVED_GAMES)
def test_no_command_runs_the_code_that_a_file_names(evoplay, save, game):
    save(game)
    for line in "eval run", "resume run --generations 2", "watch run --out still.png":
        assert evoplay(line).refused()
    assert evoplay("inspect run").status == 0
    assert evoplay("run neat --generations 1 --workers 1 --set algorithm.start=run").status == 0
    assert not Path("mark").exists()


def test_trusting_an_environment_is_not_trusting_the_saved_arguments(evoplay, save):
    save(SAVED_GAMES["argument"])
    assert evoplay("eval run --game gym:evoplay/game-v0").refused("game.arguments")
    assert not Path("mark").exists()


def test_naming_the_game_runs_it(evoplay, save):
    save(SAVED_GAMES["file"])
    assert evoplay("eval run").refused("--game")
    evoplay("eval run --game theirs.py:Game")
    assert Path("mark").exists()
