from pathlib import Path

GAME = """BasicGame
    SpriteSet
        avatar > MovingAvatar
        goal > Immovable {}
    LevelMapping
        g > goal
    InteractionSet
        goal avatar > killSprite
    TerminationSet
        SpriteCounter stype=goal limit=0 win=True
"""


def write_game(extra="", level="A g"):
    Path("maze.txt").write_text(GAME.format(extra))
    Path("maze_lvl0.txt").write_text(level)


def test_a_sound_game_passes_on_all_its_levels(evoplay):
    write_game()
    assert evoplay("validate maze.txt")[:2] == (0, "maze.txt: no problems on 1 level.\n")
    report = evoplay("validate platformer --set game.timer=1 --json").json
    assert report["valid"] and {"meadow", "summit"} < set(report["levels"])


def test_silent_mistakes_are_listed_with_file_and_line(evoplay):
    write_game("colour=RED", "A g\n ? ")
    answer = evoplay("validate maze.txt --json")
    places = [(each["file"], each["line"]) for each in answer.json["findings"]]
    assert places == [("maze.txt", 4), ("maze_lvl0", 2)]
    assert answer.status == 2 and not answer.json["valid"] and "2 problems" in answer.err
    assert "maze.txt, line 4: " in evoplay("validate maze.txt").out


def test_a_game_that_cannot_be_played_is_refused(evoplay):
    write_game("\n        ghost > Imovable")
    assert evoplay("validate maze.txt").refused("maze.txt, line 5", "Immovable")
    assert evoplay("validate platformer --set seed=1").refused("seed")


def test_a_breach_of_the_contract_is_reported(evoplay):
    catch = (Path(__file__).parents[2] / "examples/catch.py").read_text()
    Path("mine.py").write_text(catch.replace("self.random = random", "self.random = Random()"))
    answer = evoplay("validate mine.py:Catch")
    assert answer.status == 2 and "the same seed and actions gave two different" in answer.out
