from dataclasses import replace

import numpy as np
import pygame
import pytest

from evoplay import games
from evoplay.games import Moment, replay
from evoplay.games.platformer.layout import KINDS, PLAYER
from evoplay.games.platformer.tiles import Tile
from evoplay.viz import Show, art
from evoplay.viz.overlay import ORIGIN, Overlay
from evoplay.viz.painter import SCENE_SIZE
from evoplay.viz.painters import painter_for
from evoplay.viz.plain import PlainPainter
from evoplay.viz.platformer import _creature
from evoplay.viz.renderer import Renderer
from evoplay.viz.scenery import Scenery
from evoplay.viz.style import DARK, canvas


def scene(game, state):
    surface = canvas(SCENE_SIZE)
    painter_for(game).paint(surface, Moment(state))
    return pygame.surfarray.array2d(surface)


def test_every_tile_is_drawn_unless_it_is_secret(field):
    unseen = set()
    for tile in Tile:
        terrain = replace(field.terrain, tiles=np.full_like(field.terrain.tiles, tile))
        surface = canvas((16, 16), "black")
        Scenery(terrain, art.theme_for("")).paint(surface, 0, 0, 0, {})
        if not pygame.surfarray.array3d(surface).any():
            unseen.add(tile)
    assert unseen == {Tile.EMPTY, Tile.HIDDEN_COIN, Tile.HIDDEN_LIFE}


def test_every_kind_of_sprite_and_mode_looks_different(level):
    images = [_creature(kind, 1, False, 0)[0][0] for kind in range(PLAYER)]
    assert len({pygame.image.tobytes(image, "RGBA") for image in images}) == len(KINDS) - 1
    modes = [level("-M--F", "XXXXX", mode=mode) for mode in ("small", "large", "fire")]
    assert len({scene(game, game.start()).tobytes() for game in modes}) == 3


def test_themes_name_each_bundled_level_once():
    spec = games.find_game("platformer")
    named = [level for theme in art._themes() for level in theme.levels]
    assert sorted(named) == sorted(games.game_class(spec).named_levels(spec))


def test_a_collected_coin_disappears(level):
    with_coin, without = (level(f"-M-{cell}" + "-" * 15 + "F", "#" * 20) for cell in "o-")
    states = with_coin.start(), without.start()
    assert (scene(with_coin, states[0]) != scene(without, states[1])).any()
    for state in states * 25:
        state.step(2)
    assert (scene(with_coin, states[0]) == scene(without, states[1])).all()


@pytest.mark.parametrize(("height", "width"), [(2, 4), (14, 200), (60, 30)])
def test_the_hero_is_in_view_in_a_level_of_any_shape(level, height, width):
    game = level("-" * (width - 3) + "M-F", "X" * width, height=height)
    assert (scene(game, game.start()) == 0xFFA3B8).sum() > 100


def test_the_overlay_lights_what_is_seen_active_and_pressed(field, hopper):
    overlay, state = Overlay(hopper, field), field.start()
    layout = overlay.layout

    def colour_at(place, right=0, **moment):
        panel = overlay.draw(Moment(state, **moment))
        return panel.get_at(pygame.Vector2(place) + ORIGIN + (right, 0))

    activity, seen = np.zeros(len(hopper.slots)), np.zeros(173)
    activity[hopper.slots[5]], seen[2 * 13 + 3] = -1, -1
    for place, moment in [
        (layout.places[5], {"activity": activity}),
        (layout.centre(layout.grids[0], 2, 3), {"seen": seen}),
    ]:
        assert colour_at(place, **moment) == pygame.Color(DARK["negative"])
        assert colour_at(place) != pygame.Color(DARK["negative"])

    action, lit = field.actions.index("right+jump"), pygame.Color(DARK["lit"])
    ends = [colour_at(layout.places[n], layout.button_width - 5, action=action) for n in range(5)]
    assert [end == lit for end in ends] == [False, True, False, False, True]


def test_a_game_with_no_painter_gets_the_plain_one(field):
    field.spec = field.spec.model_copy(update={"kind": "other"})
    renderer = Renderer(Show(field, lambda: replay(field, [2] * 9), title="\0\u200b"))
    assert isinstance(renderer.painter, PlainPainter)
    frames = [pygame.surfarray.array2d(renderer.draw(each)) for each in replay(field, [2] * 9)]
    assert (frames[0][:, 50:] != frames[-1][:, 50:]).any()
    assert renderer.still().size == renderer.size
    presses = {pygame.K_3}, {pygame.K_4}, set()
    assert [renderer.painter.action(keys, [0, 3]) for keys in presses] == [3, 0, 0]
