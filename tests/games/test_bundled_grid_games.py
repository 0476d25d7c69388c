"""The six grid games: they are sound, can be won, and are not won by luck."""

import numpy as np
import pytest

from evoplay import games
from evoplay.games import OUTCOMES, Outcome
from evoplay.games.vgdl import lint

NAMES = ("crypt", "hailstorm", "hedgehog", "henyard", "truffles", "wharf")
LEVELS = [f"{name}_lvl{number}" for name in NAMES for number in range(5)]
SIGNS = ".^<v>*"  # One for each action.


def load(level):
    return games.load(level.partition("_")[0], level)


def played(game, moves, seed=0):
    state = game.start(seed)
    for sign in moves:
        state.step(SIGNS.index(sign))
    return state


@pytest.fixture
def play(tmp_path):
    """Play moves on a level that is given by its rows."""

    def run(name, rows, moves):
        (tmp_path / "level.txt").write_text("\n".join(rows))
        return played(games.load(name, tmp_path / "level.txt"), moves)

    return run


def count(state, kind):
    return sum(sprite.kind == kind for sprite in state.sprites())


@pytest.mark.parametrize("name", NAMES)
def test_a_game_has_a_description_five_levels_and_no_findings(name):
    spec = games.find_game(name)
    levels = games.find_levels(spec)
    assert name in games.bundled_games()
    assert [level.name for level in levels] == [each for each in LEVELS if each.startswith(name)]
    assert lint(spec, levels) == []
    description = spec.source.splitlines()[0]
    assert description.startswith("# ") and description.endswith(".")
    assert len({games.build(spec, level).inputs for level in levels}) == 1


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_can_be_won_but_not_by_waiting_or_luck(level):
    game = load(level)
    won = played(game, WINS[level])
    assert (won.outcome, won.tick) == (Outcome.WIN, len(WINS[level]))

    start, win = game.start(0), OUTCOMES.index(Outcome.WIN)
    waiting = start.rollouts(np.zeros((5, 1000), int))
    assert (waiting.outcome == OUTCOMES.index(Outcome.LOSS)).all()
    luck = start.rollouts(np.random.default_rng(0).choice(start.legal_actions(), (60, 1000)))
    assert (luck.outcome == win).mean() < 0.1
    assert luck.steps.max() < 1000
    assert won.score > 1.5 * luck.score.mean() > 0


@pytest.mark.parametrize("level", [each for each in LEVELS if each.startswith(("wharf", "hedge"))])
def test_the_puzzle_and_the_roads_leave_nothing_to_chance(level):
    game = load(level)
    assert not game.stochastic
    assert played(game, WINS[level], seed=99).outcome == Outcome.WIN


@pytest.mark.parametrize("level", [each for each in LEVELS if each.startswith("crypt")])
def test_there_is_no_way_to_the_stairs_but_through_a_gate(level):
    cells = {
        complex(x, y): sign
        for y, row in enumerate(load(level).level.text.splitlines())
        for x, sign in enumerate(row)
    }
    reached = [place for place in cells if cells[place] == "A"]
    for place in reached:
        beside = (place + step for step in (1, -1, 1j, -1j))
        reached += [each for each in beside if cells[each] not in "wG" and each not in reached]
    assert "S" not in {cells[place] for place in reached}


def test_a_gate_takes_one_key_and_a_flash_takes_oil(play):
    assert count(play("crypt", ["wAkGGSw"], ">" * 9), "gate") == 1
    assert play("crypt", ["wAkkGGSw"], ">" * 9).outcome == Outcome.WIN
    assert count(play("crypt", ["wAogSw"], ">*"), "ghost") == 0
    assert count(play("crypt", ["wA gSw"], ">*"), "ghost") == 1


def test_a_crate_bridges_water_and_two_cannot_be_pushed(play):
    state = play("wharf", ["wAc~c Sw"], ">" * 5)
    assert (state.outcome, state.score, count(state, "bridge")) == (Outcome.WIN, 12, 1)
    assert play("wharf", ["wAcc Sw"], ">>").header.x == 1
    assert play("wharf", ["wAc~ Sw"], ">").outcome == Outcome.LOSS


def test_a_storm_takes_two_hits_and_a_kite_none(play):
    rows = ["...S...", ".......", "..A....", "s......"]
    state = play("hailstorm", rows, "*..")
    assert (state.score, count(state, "storm"), count(state, "cloud")) == (3, 0, 1)
    assert play("hailstorm", ["c.k..", "..A.s"], "*.").outcome == Outcome.LOSS


def test_a_hedgehog_carries_one_apple_at_a_time(play):
    state = play("hedgehog", ["BBAaa"], ">><<<<")
    assert (state.score, count(state, "apple"), count(state, "burrow")) == (15, 1, 1)


def test_water_floods_only_what_has_been_dug(play):
    rows = ["wT~.A__w"]
    assert count(play("truffles", rows, "." * 50), "water") == 1
    assert play("truffles", rows, "<" + "." * 50).outcome == Outcome.LOSS


def test_a_fox_that_is_chased_off_comes_back(play):
    rows = ["wwwwwwwww", "wDA wwwhw", "wwwwwwwww"]
    foxes = [
        count(play("henyard", rows, moves), "fox") for moves in ("..", "..<>", "..<>" + "." * 50)
    ]
    assert foxes == [1, 0, 1]


# For each level, moves that win it with the seed 0. A search found them.
WINS = {
    "crypt_lvl0": (">vvvv>>>>vv>^^^>^^^^"),
    "crypt_lvl1": (">>v>>>>>>>>>vvvvv<<<<<vv<<*<<<<<"),
    "crypt_lvl2": ("vv>^>>>>>>>>>>*><<<<<<<<<<<<vvv>v>>>*>>>vvvv>>>><<<<^^^>>^>>>>>"),
    "crypt_lvl3": ("^^^^<<<<<<^v>>>>>vvvvv>v^^^^*^>>>*>>>>><<<<<<vvvvv<*<vvv<<<<<<<"),
    "crypt_lvl4": (
        "vvv^>^>>>>>>>>>*>>>>>vv*^<<<<^<<<<<<<<<<.*<vvvv>>^<^^^>>>>>>>><>^^<.*>*^><***v>>>>>>>vvv"
        "v<^>^^<^<<*<<<<<<<<<<*<v<vvv>>>>>>vv<vvv*v<<<<<"
    ),
    "hailstorm_lvl0": (
        ">*>..*><<***.*>>>>......>**<<<<<<*><*..*<<>>>><>*><<<>>>>*<>..>*<>*>><*<*<<.*.<<<<*><<<*"
        "><<*<<<.*.<<<.*.<<<**>>>>>>>>.>>*<*><>*>>>>>>>>>>>>>>.*.*><.>*<<<."
    ),
    "hailstorm_lvl1": (
        ">>>>>>>>>.*<.*.*>>>.*>.<*><<<<<<<<>.*>*.>*.<><**<<<<.<*<.**<<<<<<<*<<<<<.*<<>>*.*.**>>*<"
        ".>.><>>>>>*.<<*>>><<>.<>>*.*..<*><>.*>.<<<..>*.>>>>>>>>>*>>.*><<>*>."
    ),
    "hailstorm_lvl2": (
        ">>>>>>*>...><.*><...<>>>.*<*<<<<>.*.*<<<<<<<*<.*>..>.<.*<*.<<*>>*>>>>***.>.<.>>><*>>.<<>"
        ">>>..<*>*>>.<<<*<<<<<<<<<<<<<*>>.>>>><>>.*>**>.><>><>>>>>>>>>>>.<..<>**.**>*<><<<<<<<<<*"
        "**..>><<*><.*>**>.*>.<<."
    ),
    "hailstorm_lvl3": (
        ">*>..*><.><*.>>>>>*>.*<<<<<<<.<<.**<<.>*<<>.>>><.>>.*<<.*<<<>>>>>>>>*><>>>*>*<>><><<<<.."
        ".*><<*.*><>*<<>.<>*..<..*>*><*<<<><>.>><*.<<*>>><><><<.*<.>.>.*<.*>>>>>>>*<>>***>>>*>*<."
        ".**<..<...**<<<<<<<<<<>.>*><<<<<>*>>.<<<><.<>*<..><.>.*.<<<<<<<<<<<<<*>..>.>>>>>>>>>>>>>"
        ">>>>>>>.<***.><>>*.><."
    ),
    "hailstorm_lvl4": (
        "<<<<<<*><><<*<>>*><*.*.>>>>>..>>*>>>***.><<.*>.>*>*>.**>>*.>>**.>*>>>.*>>*<<*..<>.><<<<<"
        "<<<..**.>.*>*><...<>.>*<<*>><.<*<<<<<<<<<<.*<<.>*>>><*>>>>*<*>*.>>*<>><*>><>...>>>>.*<>."
        "<.**><>..*>>>.*.*<>*<*.>**<>.*>>>>**<.*>><.*.>*<..*<.*<<<<<<<<<<<<<<<*>>.>**>>><><><>*><"
        ">><>>>.<<.*>**.*>><<><>*.<<<<<<<<*<**<.*<><<*>*.*>>>>*.*.<>*<.*>."
    ),
    "hedgehog_lvl0": ("^<<^^^^>^^^<vvv>>v>>vvvv^^^^^^^^v<<vvv<<<vvvv>"),
    "hedgehog_lvl1": ("^^^^^^^^>>^>vvv>vv<vvv<v^^<^^^^<^^<<^<<<v<vv>vv>>>vvvv"),
    "hedgehog_lvl2": (
        "<<^<^^<^<^^^^^v>vvvvvvvv>^^<^^^>>^^^>>^vvvvvv>vv>v<>v^^>^^>^^>^^^v<vv<vvv<vv>>v"
    ),
    "hedgehog_lvl3": (
        "^^^^>>^>^>^^^<<<<^v<<v<<vvv>vvvvv<<^^^^^<^<v^^^^v>>>>>>>>>vvvvvv.<vvv>^^<^^^^..^>^>>^>^<"
        "v<<vv..><<<vv>>vvv>>vv"
    ),
    "hedgehog_lvl4": (
        "^>>^>^^^>^^.<^.>^>^>>^^><<v<vvvvvv>>>vvvv<v<<^^^^^^^^>.^^^<<<<^vv>vvv>>vvvvvvv<^^^>>^<^^"
        ".^^^<^<^<<<<<^>v>>>>>vvvvvv<<v<vvv<<<<<v^<^>^^^^^^^<^^<<<^v>>v>>v<vvv<v<<v<<vvv>v>"
    ),
    "henyard_lvl0": ("<<vv><<<^^^^^^>>>v>vv>>>>vv"),
    "henyard_lvl1": ("^>>>>^^^>>vv>vvvv<v<<<^<<^^^^^<<."),
    "henyard_lvl2": ("vvv>>>>>>>>^^<>^<<<<<<^^>^^<vvv<<<<<^<^^vvv>."),
    "henyard_lvl3": (">>^>>>v>vv>v>vv<<<<<<<<<<<^<<<<^<^>>>>>>>^^^^^>>"),
    "henyard_lvl4": ("^<<^^<<^^<vvv<v<vv<v>>>>>^>>>.>>>>^>>>^^^<<<^.<<vvvvvv<<^<^<<<."),
    "truffles_lvl0": (
        "<>.vvvvvv.>>^.v.vvvvv>..<<<^^<>v>v>>><>><>>>>v>v.<>>>^^^v^>>>.v^.v^^v^<^^<.^^.><<^"
    ),
    "truffles_lvl1": ("vvvvvvvvvvvvv>>>>>>>>v>>>>>>>>^>>>>v<^^^^^^<<<^>^^^^>"),
    "truffles_lvl2": (
        ">vv>>>>vvvvv>>>>vvv^^>>>>><<v<<<<<<<<<v^^<<<<^vvvvvvvv^>>>>>>>>^^^>^^>>^<>^v^v^>>>>>><><"
        "><><>^^v^v^v^v^>><>>>^v^vv^vvvvvvvvv^v>>v"
    ),
    "truffles_lvl3": (
        "<vvvv<<<<vvvvv<<vvvvv>>>>>>^>>>>>>>>>>>>^^^^^^<^^^^^^^^^vvvv<<<<<<v<<<<<<<^<><>vv<><><<>"
        "<^^^^<>vv<>^^v<v^><><v<<<<><><<<v><^^v^><v^vvv^^v^v^<<^^^^v^v^v^>>>>>>^^^^^^v^v^^^<<<"
    ),
    "truffles_lvl4": (
        "vvv^>><><>>>>>>>^^vv>>v<^<<<<<v^vv^v^v^^vv^v^^vv^v^v^v^^vv^v^^v^>><<>><<><<>vv^^vv^v^v^v"
        "^v^v^^><v^<><><>><v^><>><<>>>>>v>vvvvvv<vvvv<<<<<<<<^vvvvv^^>>>>>^^>^>>>>><<vv<>vvvvvv^^"
        "^^^><^^>>>>>>^^>>^>>>>>>vv>v>>>^^^^vvvvvvvvv><<<<^^<<<<<<<<><vvvvvv<>>>>>>>"
    ),
    "wharf_lvl0": (">>>>>><<<<<vvv>>>>>"),
    "wharf_lvl1": ("vv>>>>>^>^^<<v>>><<<vv<<^^^<vv<v>>>>^>vv"),
    "wharf_lvl2": ("vv>>>^^<^>><<^<<v>>>>>>>>vvv<^^^<<<<<<<vv>^<^>>>>>>>>>"),
    "wharf_lvl3": (">>^<^<<v>>><^<<<<v>>>>>>>v>^<<<<<<<vv>v>^^v<<^^>>^>v<v>>>>^>vvv"),
    "wharf_lvl4": (
        ">>^^vvv>^^^<vv<<<^^>>>v>^^^^<vvv<<v<v>>>v>^^^^<^>><<vv<<<<^^>v<v>>>>v>^^<^>>>>>"
    ),
}
