"""Mistakes in game and level files: those that are refused, and those that `lint` lists."""

import pytest

from evoplay import games
from evoplay.games.vgdl import lint

GAME = """\
BasicGame square_size=10
  SpriteSet
    coin > Resource limit=3
    monster > RandomNPC speed=0.5
    group >
      rock > Immovable
  LevelMapping
    c > coin
    m > monster
  InteractionSet
    avatar wall > stepBack
    coin avatar > collectResource scoreChange=1
  TerminationSet
    SpriteCounter stype=coin win=True
"""
LEVEL = "wAcm\n"


@pytest.fixture
def save(tmp_path):
    def save(old="", new="", level=LEVEL):
        assert old in GAME
        (tmp_path / "maze.txt").write_text(GAME.replace(old, new, 1))
        (tmp_path / "maze_lvl0.txt").write_text(level)
        return tmp_path / "maze.txt"

    return save


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("RandomNPC", "RandomNpc", "line 4: unknown sprite class 'RandomNpc'. .* 'RandomNPC'"),
        ("stepBack", "stepback", "line 11: unknown effect 'stepback'. Did you mean 'stepBack'"),
        ("SpriteCounter", "SpriteCount", "line 14: unknown termination .* 'SpriteCounter'"),
        ("coin avatar", "coins avatar", "line 12: unknown sprite type 'coins'. .* 'coin'"),
        ("coin avatar", "coin avtar", "line 12: unknown sprite type 'avtar'. .* 'avatar'"),
        ("stype=coin", "stype=con", "line 14: unknown sprite type 'con'. .* 'coin'"),
        ("c > coin", "c > coins", "line 8: unknown sprite type 'coins'. .* 'coin'"),
        ("LevelMapping", "Levelmapping", "line 7: unknown section .* 'LevelMapping'"),
        ("BasicGame", "BasicGam", "line 1: .* 'BasicGame'"),
        ("  SpriteSet", "SpriteSet", "line 2: indent 'SpriteSet'"),
        ("wall > stepBack", "wall>stepBack", "line 11: .* a space on each side"),
        ("avatar wall >", "avatar >", "line 11: expected 'first second > effect"),
        ("c > coin", "cc > coin", "line 8: 'cc' must be a single character"),
        ("square_size=10", "no_players=2", "line 1: 'no_players=2' .* two-player"),
        ("speed=0.5", "physicstype=CONT", "line 4: 'physicstype=CONT' .* continuous-physics"),
        ("RandomNPC", "Walker", "line 4: 'Walker' is not supported"),
        ("stepBack", "wallStop", "line 11: 'wallStop' is not supported"),
        ("c > coin", "c > group", "line 5: 'group' has no class"),
        ("stepBack", "spawn stype=group", "line 11: 'group' has no class"),
        ("stepBack", "transformTo", "line 11: transformTo needs the parameter 'stype'"),
        ("RandomNPC", "Bomber", "line 4: the Bomber 'monster' needs the parameter 'stype'"),
        ("RandomNPC", "PathChaser stype=avatar", "line 4: .* 'obs=wall'"),
        ("wall > stepBack", "TIME > undoAll repeating=True", "line 11: .* 'timer' of at least 1"),
        ("stepBack", "addTimer ftype=kilAll", "line 11: unknown effect 'kilAll'. .* 'killAll'"),
        ("stepBack", "stepBack repeat=2000000000", "line 11: there are too many rules"),
        ("speed=0.5", "speed=1e300", "line 4: 'speed' is too large"),
        ("square_size=10", "square_size=-4", "line 1: 'square_size' must be from 1"),
        pytest.param(GAME, "# nothing\n", "the file is empty", id="empty"),
        pytest.param(
            "    group >\n",
            "".join(" " * depth + "t >\n" for depth in range(4, 400)),
            "line 35: .* nested too deeply",
            id="deep",
        ),
        pytest.param(
            "    group >\n",
            "".join(f"    t{number} >\n" for number in range(600)),
            "too many sprite types",
            id="many types",
        ),
    ],
)
def test_a_faulty_game_is_refused(save, old, new, message):
    with pytest.raises(games.InputError, match=f"maze.txt.*{message}"):
        games.load(save(old, new))


@pytest.mark.parametrize(
    ("level", "message"),
    [("\n\n", "is empty"), ("wcw", "has no avatar"), ("A" + "w" * 2000, "is too large")],
    ids=["empty", "no avatar", "wide"],
)
def test_a_faulty_level_is_refused(save, level, message):
    with pytest.raises(games.InputError, match=f"maze_lvl0: the level {message}"):
        games.load(save(level=level))


def test_a_path_table_has_a_limit(save):
    file = save("square_size=10", "obs=wall", "Am" + " " * 200 + "\n " * 200)
    file.write_text(file.read_text().replace("RandomNPC", "PathChaser stype=avatar"))
    with pytest.raises(games.InputError, match="10,000 open cells"):
        games.load(file)


def test_a_heap_a_view_and_a_state_have_limits(save):
    with pytest.raises(games.InputError, match=r"line 8: .* 100 a cell"):
        games.load(save("c > coin", "c >" + " coin" * 101))
    with pytest.raises(games.InputError, match=r"view is too large.* 1,000,000"):
        games.load(save(), view="level", view_columns=2000, view_rows=2000)
    pulls = "monster avatar > pullWithIt\n    " * 1000  # Each makes every sprite larger.
    with pytest.raises(games.InputError, match=r"40,001 sprites .* 256 MiB"):
        games.load(save("avatar wall", f"{pulls}avatar wall", ("m" * 200 + "\n") * 200 + "A"))


def test_a_folder_gives_its_levels_in_any_case_of_letters(save, tmp_path):
    (folder := tmp_path / "levels").mkdir()
    for name in "1.txt", "2.TXT":
        (folder / name).write_text(LEVEL)
    assert len(games.find_levels(games.find_game(save()), folder)) == 2


def test_levels_lie_beside_the_game(save, tmp_path):
    file = save()
    for name in "maze_lvl10", "maze_lvl2", "maze2_lvl0":
        (tmp_path / f"{name}.txt").write_text(LEVEL)
    levels = games.find_levels(games.find_game(file))
    assert [level.name for level in levels] == ["maze_lvl0", "maze_lvl2", "maze_lvl10"]
    with pytest.raises(games.InputError, match=r"has no levels.* alone_lvl0\.txt"):
        games.load(file.rename(tmp_path / "alone.txt"))


def test_empty_lines_round_a_level_are_dropped_but_spaces_are_cells(save):
    game = games.load(save(level="\n\n A \n\nc\n \n\n"))
    assert (game.width, game.height) == (3, 4)
    assert sorted(game.start().sprites()) == [("avatar", 10, 0), ("coin", 0, 20)]


def findings(file):
    spec = games.find_game(file)
    return [(each.line, each.message) for each in lint(spec, games.find_levels(spec))]


def test_a_sound_game_has_no_findings(save):
    assert findings(save()) == []


@pytest.mark.parametrize(
    ("old", "new", "level", "line", "message"),
    [
        ("scoreChange", "scorechange", LEVEL, 12, "Did you mean 'scoreChange'?"),
        ("speed=0.5", "limit=2", LEVEL, 4, "RandomNPC has no such parameter"),
        ("limit=3", "limit=3.0", LEVEL, 3, "'limit' takes a whole number"),
        ("win=True", "win=yes", LEVEL, 14, "'win' takes True or False"),
        ("limit=3", "limit=3 limit=4", LEVEL, 3, "'limit' is repeated"),
        ("limit=3", "limit", LEVEL, 3, "key=value"),
        ("    coin avatar", "     coin avatar", LEVEL, 12, "indented under line 11"),
        ("    coin avatar", "\t\t\t\t\tcoin avatar", LEVEL, 12, "indented under line 11"),
        ("group >", "group > Door", LEVEL, 6, "its ancestor's class, Door"),
        ("m > monster", "x > ghost", "Ac", 9, "'ghost' is not declared"),
        ("", "", "\nAc\nc?", 3, "'?' makes nothing"),
        ("", "", "Ac\nccc", 2, "this row is cut"),
        ("", "", "wAcw \nwwww ", 1, "adds a column"),
        ("", "", "wAcw\nwwww\n  \n", 3, "counts as a row"),
        ("", "", "Ac\ncA", 2, "already has an avatar"),
        ("limit=3", "singleton=True", "Acc", 1, "singleton"),
    ],
)
def test_lint_lists_what_is_ignored(save, old, new, level, line, message):
    [(found_line, found_message)] = findings(save(old, new, level))
    assert found_line == line
    assert message in found_message
