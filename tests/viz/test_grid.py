import numpy as np
import pygame
import pytest
from PIL import Image
from reference import FOLDER, needs_reference

from evoplay import games
from evoplay.games import replay
from evoplay.genomes import episodes, wiring
from evoplay.viz import Show, save_diagram, save_film
from evoplay.viz.grid_icons import icon
from evoplay.viz.grid_legend import HOLDINGS_HEIGHT
from evoplay.viz.grid_looks import Look, Shape, choose_looks
from evoplay.viz.painter import SCENE_SIZE
from evoplay.viz.painters import painter_for
from evoplay.viz.renderer import Renderer
from evoplay.viz.style import DARK, canvas

NIL, UP, LEFT, DOWN, RIGHT, USE = range(6)
RULES = """
BasicGame square_size=10
  SpriteSet
    avatar > ShootAvatar stype=spark healthPoints=3 color=CYAN
    spark > Flicker
    coin > Resource color=GOLD limit=5
    trap > Immovable invisible=True
    roof > Immovable color=RED
  LevelMapping
    c > coin
    t > trap
    r > coin roof
  InteractionSet
    coin avatar > collectResource
    avatar trap > subtractHealthPoints
    spark roof > killSprite
  TerminationSet
    Timeout limit=100
"""
CYAN, GOLD = 0x2FD0C5, 0xF0B429


@pytest.fixture
def grid(tmp_path):
    def load(*rows, rules=RULES):
        (tmp_path / "game.txt").write_text(rules)
        (tmp_path / "game_lvl0.txt").write_text("\n".join(rows))
        return games.load(tmp_path / "game.txt")

    return load


def scene(game, actions=()):
    *_, moment = replay(game, actions)
    surface = canvas(SCENE_SIZE)
    painter_for(game).paint(surface, moment)
    return pygame.surfarray.array2d(surface)


def board(game, actions=()):
    return scene(game, actions)[:, HOLDINGS_HEIGHT:-60]


def near(pixels, colour):
    """Where pixels have this colour, but for the rounding of a shrunken icon."""
    return np.all(
        [abs((pixels >> n & 255).astype(int) - (colour >> n & 255)) < 5 for n in (0, 8, 16)], 0
    )


def assert_told_apart(game):
    pictures = [icon(look, 16, (1, 0)) for look in choose_looks(game).values()]
    assert len({pygame.image.tobytes(each, "RGBA") for each in pictures}) == len(pictures)


def test_every_shape_is_drawn_differently_at_any_size():
    pictures = {pygame.image.tobytes(icon(Look(shape, "RED"), 12), "RGBA") for shape in Shape}
    assert len(pictures) == len(Shape)
    assert all(icon(Look(shape, "RED"), 1, (0.7, -0.7)).size == (1, 1) for shape in Shape)


@pytest.mark.parametrize("colour", ["", "color=RED", "color=WHITE", "color=nonsense"])
def test_types_of_one_class_and_colour_are_told_apart(grid, colour):
    kinds = "".join(f"    kind{number} > Passive {colour}\n" for number in range(80))
    game = grid("A", rules=RULES.replace("  LevelMapping", f"{kinds}  LevelMapping"))
    assert_told_apart(game)
    assert near(board(game), CYAN).any()  # The key leaves room for the board.


@needs_reference
def test_every_public_game_is_drawn_with_its_types_told_apart():
    files = [each for each in (FOLDER / "vgdl/games").glob("*.txt") if "_lvl" not in each.stem]
    for game in (games.load(file) for file in files if file.stem != "invest"):
        assert_told_apart(game)
        assert len(np.unique(board(game, [USE, RIGHT, UP])[::3, ::3])) > 2, game


def test_the_avatar_turns_and_then_moves(grid):
    game = grid(" A ")
    first, turned, moved = (board(game, [LEFT] * count) for count in range(3))
    xs = [np.argwhere(near(each, CYAN))[:, 0].mean() for each in (first, turned, moved)]
    assert (first != turned).any()
    assert xs == pytest.approx([320, 320, 320 - 56], abs=6)


def test_holdings_and_health_are_shown_and_invisible_types_are_not(grid):
    tops = [scene(grid("Act"), [RIGHT] * count)[:, :HOLDINGS_HEIGHT] for count in range(3)]
    assert [near(top, GOLD).any() for top in tops] == [False, True, True]
    assert (tops[1] != tops[2]).any()
    assert (scene(grid("A t")) == scene(grid("A  "))).all()


def test_a_tile_does_not_hide_what_shares_its_cell(grid):
    assert near(board(grid("A r")), GOLD).any()


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2000, 1), (1, 2000), (300, 300)])
def test_the_avatar_is_in_view_in_a_level_of_any_size(grid, width, height):
    rows = [" " * width] * height
    rows[height // 2] = "A".rjust(width)
    game = grid(*rows)
    assert near(board(game), CYAN).sum() > 10
    still = painter_for(game).still(replay(game, [LEFT] * 3))
    assert max(still.size) < 8100 and still.width * still.height < 17_000_000


def test_a_still_shows_the_level_as_it_began_and_the_path(tmp_path):
    game, path = games.load("wharf"), tmp_path / "still.png"
    save_film(Show(game, lambda: replay(game, [RIGHT] * 6)), path)
    cell, top = 56, 44
    with Image.open(path) as image:
        left = (image.width - cell * game.width) // 2

        def colour(column, row):
            return pygame.Color(image.getpixel((left + cell * column, top + cell * row)))

        assert colour(6, 2.5) == pygame.Color(DARK["ink"]) != colour(6, 5.5)
        assert colour(4.5, 2.17) == colour(4.5, 5.17) != pygame.Color(DARK["cell"])  # Crates.


def test_a_tap_is_one_step_and_the_newest_legal_key_wins(grid):
    painter = painter_for(grid("A"))

    def actions(*presses, legal=range(6)):
        return [painter.action(keys, legal) for keys in (set(), *presses)][1:]

    left, up, space = {pygame.K_LEFT}, {pygame.K_w}, {pygame.K_SPACE}
    assert actions(left, left, left, left, set()) == [LEFT, NIL, LEFT, LEFT, NIL]
    assert actions(left, left | up, left) == [LEFT, UP, LEFT]
    assert actions(left, left, *[left | space] * 3) == [LEFT, NIL, USE, LEFT, USE]
    assert actions(up | space, up | left, legal=[NIL, LEFT]) == [NIL, LEFT]


@pytest.mark.parametrize("view", ["avatar", "level"])
def test_a_network_with_many_layers_fits_its_overlay_and_diagram(tangle, tmp_path, view):
    game = games.load("crypt", view=view)
    network = tangle(len(game.inputs), len(game.outputs), 4, 120)
    settings = episodes.EpisodeSettings(max_ticks=3)
    show = Show(
        game, lambda: episodes.perform(game, wiring.pack([network]), 0, settings), "", network
    )
    renderer = Renderer(show)
    panels = [pygame.surfarray.array2d(renderer.draw(each))[640:, 44:] for each in show.moments()]
    assert (panels[0] != panels[1]).any()
    layout = renderer._overlay.layout
    assert all(
        0 <= x <= layout.width and 0 <= y <= layout.height for x, y in layout.places.values()
    )
    save_diagram(network, game.inputs, game.outputs, tmp_path / "network.svg")
    assert ">pearl<" in (tmp_path / "network.svg").read_text()
