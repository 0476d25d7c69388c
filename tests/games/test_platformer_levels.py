"""Reading level files, and the levels that come with the game."""

import pytest
from reference import FOLDER, needs_reference

from evoplay import games
from evoplay.games.platformer import Tile

# One action in base 32 for every four frames.
WINS = {
    "meadow": (
        "2ii222i22ii222ii22ii222ii222ii22ii22ii2aa2ii22ii222ii2aaii222ii2ii22aaii22ii222ii22i22ii"
        "2aaii222ii22ii22ii2aa2ii22ii22ii2aai"
    ),
    "orchard": (
        "2ii222ii22ii22ii222222ii2224ki22ii222ii222ii2222ii222ii2ii222ii222ii2ii22ii4ki2242ii222i"
        "i2242ii222ii22ii22ii2222i2ii2"
    ),
    "kilns": (
        "0gqaa1ga1ha1hqqqq00gqaa006gqaaaaagg00ggaaqqaa8ciqaa0gqaa0hg001hgaa0a0gqaqqaaag2ieaa0qqaa"
        "aqa88gqaa0gg00gga00gqaaa106gqae00000000000gqccsqaaagq800gqaa0a6gqaa0gqa"
    ),
    "quarry": ("aqqaqqaeaqqauqaaqqaeaaaaqueaqqaaaqqaaqqaeeqqaaaaaaaqqaaqqe8qqeauqaaeqqaaaqq8aaq"),
    "cavern": (
        "2ii222ii2ii2222ii22ii222ii22222ii22ii22aa22ii222ii222i22i2aqa2ii222iaa2ii222iq2aii22agq2"
        "22ii2iq0022i22i2aqai2gi22ii22aii2a2ii2a0gi22ii22aii2"
    ),
    "canopy": ("22aaaauaauuaeeeuueaeeeuueeuueceeaucceuaauueeeuuaaeeeuueeeeeuaaeeuueee"),
    "ramparts": (
        "2ii222i22ii222ii22222ii222ii22ii222g2ii222ii222222ii22222ii222ii22ii2ii22222ii222ii222ii"
        "2ii222ii222ii2202i222ii222qi2aii222i02ii222ii02ii22aia22ii2ii222ii222222iq22ii22ii22"
    ),
    "brambles": (
        "2222ii2ii222aii222ii222ii22222ii22a2222222222mg20ii2aqi2222ii20ig202ii222qi242ia22qi222i"
        "i22ii222ig212ii22dhi221hi22aii8aih2202ia1ha2q22ii222ii122ii22aii02ii228ig202ii229hg228hg"
        "20aqg00ih220ig202ig202ig20aig00gi202ii2222ii222i"
    ),
    "summit": (
        "2222qq22222aqqaaaoqaaqqa8o22aqq60qma0qqac0622qi0ag22a2qmaaaacqqa8qq082k625a299aa22992aaq"
        "q60iqa0qaa8u02o2282222qq60iq822qq8ammaa6aqoaaamga066qq"
    ),
}

PLAIN = "---o----\n-M--g-F-\nXXXXXXXX"


@pytest.fixture
def load(tmp_path):
    def load(content):
        file = tmp_path / "level.txt"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return games.load("platformer", file)

    return load


def described(game):
    terrain = game.terrain
    return terrain.tiles.tolist(), terrain.enemies.tolist(), terrain.start, terrain.flag


def test_a_win_is_stored_for_each_bundled_level():
    assert [level.name for level in games.find_levels(games.find_game("platformer"), "all")] == [
        *WINS
    ]


@pytest.mark.parametrize("name", WINS)
def test_a_bundled_level_can_be_won(name):
    state = games.load("platformer", name).start()
    for digit in WINS[name]:
        for _ in range(4):
            state.step(int(digit, 32))
    assert (state.outcome, state.score) == ("win", 1)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(PLAIN + "\n", id="final line end"),
        pytest.param(PLAIN.replace("\n", "\r\n") + "\r\n", id="CRLF"),
        pytest.param(PLAIN.replace("\n", "\r"), id="CR"),
        pytest.param("\ufeff" + PLAIN, id="byte-order mark"),
        pytest.param(f"\n \n{PLAIN}\n\n\t\n", id="blank lines"),
        pytest.param(PLAIN.replace("\n", "   \n") + " ", id="trailing spaces"),
        pytest.param("---o\n-M--g-F\nXXXXXXXX", id="short rows"),
        pytest.param("xxxo-N--\nxMxxgxFx\nXXXXXXXX", id="MarioGPT's path"),
        pytest.param("   oé☃😀.\n M  g F \nXXXXXXXX", id="unknown characters"),
    ],
)
def test_the_same_level_written_otherwise(load, text):
    assert described(load(text)) == described(load(PLAIN))


def test_a_blank_line_inside_a_level_is_an_empty_row(load):
    assert described(load(f"o\n\n{PLAIN}")) == described(load(f"o-------\n--------\n{PLAIN}"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("", "empty", id="empty"),
        pytest.param("\ufeff \r\n\n", "empty", id="blank"),
        pytest.param("XXXX\n", "at least 2 rows", id="one row"),
        pytest.param(b"\x89PNG\r\n\x1a\n", "not UTF-8", id="picture"),
        pytest.param(PLAIN.encode("utf-16"), "not UTF-8", id="UTF-16"),
        pytest.param(bytes(100), "binary", id="zeros"),
        pytest.param("X\n" + "X" * 50_001, "too large", id="wide"),
        pytest.param("X\n" * 1_001, "too large", id="tall"),
        pytest.param("X\n" * 999 + "X" * 50_000, "too large", id="vast once padded"),
        pytest.param("X" * 3_000_000, "too large", id="vast file"),
    ],
)
def test_an_unusable_level_is_refused_by_name_and_cause(load, content, cause):
    with pytest.raises(games.InputError, match=rf"level\.txt: .*{cause}") as raised:
        load(content)
    assert "\n" not in str(raised.value)


def test_the_widest_level_can_be_won(load):
    state = load("-" * 49_990 + "M\n" + "X" * 50_000).start()
    assert state.rollouts([[2] * 100]).score.tolist() == [1]


@pytest.mark.parametrize(
    ("characters", "tiles"),
    [
        pytest.param(
            "-XS?QE<>[]oBb",
            "EMPTY GROUND BRICK POWER_PRIZE COIN_PRIZE EMPTY PIPE_TOP_LEFT PIPE_TOP_RIGHT "
            "PIPE_LEFT PIPE_RIGHT COIN MUZZLE CANNON_BASE",
            id="VGLC",
        ),
        pytest.param(
            "#DCUL!@21%|*",
            "STAIR USED COIN_BRICK POWER_BRICK LIFE_BRICK COIN_PRIZE POWER_PRIZE HIDDEN_COIN "
            "HIDDEN_LIFE PLATFORM BACKDROP MUZZLE",
            id="the rest, which TOAD-GAN writes",
        ),
    ],
)
def test_the_characters_of_tiles(load, characters, tiles):
    row = load(f"{characters}-\nX").terrain.tiles[0, :-1]
    assert [Tile(each).name for each in row] == tiles.split()


def test_the_characters_of_enemies(load):
    sprites = load("gEGrRkKyY----M-F\n" + "X" * 16).start().sprites()
    assert [sprite.kind for sprite in sprites] == [
        *("walker", "walker", "winged_walker", "red_turtle", "winged_red_turtle"),
        *("green_turtle", "winged_green_turtle", "spiky", "winged_spiky", "player"),
    ]


def test_pipes_take_their_shape_from_their_neighbours(load):
    game = load("t-TT-T--t---\nt-TT-T-[t--M\nXXXXXXXXXXXX")
    left, right, narrow = Tile.PIPE_TOP_LEFT, Tile.PIPE_TOP_RIGHT, Tile.NARROW_TOP
    assert game.terrain.tiles[:2, [0, 2, 3, 5, 8]].tolist() == [
        [left, left, right, narrow, narrow],
        [Tile.PIPE_LEFT, Tile.PIPE_LEFT, Tile.PIPE_RIGHT, Tile.NARROW_PIPE, Tile.GHOST_PIPE],
    ]
    assert game.start().sprites()[:-1] == [("plant", 16 * 2 + 17, 17)]


def test_a_cannon_column_fires_only_with_none_in_the_two_rows_above(load):
    column = load("\n".join(each + "-" for each in "**-*--*")).terrain.tiles[:, 0]
    assert [row for row, tile in enumerate(column) if tile == Tile.MUZZLE] == [0, 6]


@pytest.mark.parametrize(
    ("text", "start", "flag"),
    [
        pytest.param("M--F\n-MF-\nXXXX", (1, 1), (2, 1), id="the last ones count"),
        pytest.param("----\nX---\n---X\nX--X", (0, 2), (3, 1), id="above the lowest floor"),
        pytest.param("---X\nL--X\n-XXX", (0, -1), (3, -1), id="no floor to stand on"),
    ],
)
def test_the_start_and_the_flag(load, text, start, flag):
    game = load(text)
    assert (game.terrain.start, game.terrain.flag) == (start, flag)
    assert game.start().sprites() == [("player", 16 * start[0] + 8, 16 * start[1] + 15)]


def test_the_pole_replaces_tiles_for_eleven_rows_above_the_flag(load):
    column = load("-X\n" * 14 + "MF\nXX").terrain.tiles[:, 1].tolist()
    assert column == [Tile.GROUND] * 3 + [Tile.POLE_TIP] + [Tile.POLE] * 11 + [Tile.GROUND]


@needs_reference
def test_vglc_levels_keep_their_size():
    files = sorted((FOLDER / "platformer/levels/vglc").glob("*.txt"))
    assert files
    for file in files:
        rows = file.read_text().split()
        assert games.load("platformer", file).terrain.tiles.shape == (len(rows), len(rows[0]))
