"""The rules that no recorded trace covers. The numbers are worked out from the rules by hand."""

import numpy as np
import pytest

from evoplay import games
from evoplay.games.platformer import Tile
from evoplay.games.platformer.layout import DOWN, JUMP, KINDS, LEFT, MODES, RIGHT, RUN
from evoplay.genomes import EpisodeSettings, Network, Node
from evoplay.genomes.episodes import perform
from evoplay.genomes.wiring import pack

FLOOR = "X" * 60


def begin(*rows, **options):
    level = games.Level(name="level", text="\n".join(rows))
    return games.build(games.find_game("platformer", options), level).start()


def play(state, frames, buttons=0):
    for _ in range(frames):
        state.step(buttons)
    return state


def world(state):
    return state.game.scene(state).world


def kinds(state):
    return [sprite.kind for sprite in state.sprites()]


def recast(state, index, kind, **fields):
    """Turn a walker into a sprite that would take long play to bring to its place."""
    body = state.game.scene(state).bodies[index]
    body.kind, body.count = KINDS.index(kind), 9  # An item has risen from its block.
    for name, value in fields.items():
        body[name] = value
    return body


@pytest.mark.parametrize(
    ("player_row", "first", "last"), [(3, 0, 17), (20, 11, 29), (38, 23, 39)], ids=str
)
def test_in_a_tall_level_only_the_rows_near_the_camera_spawn(player_row, first, last):
    state = begin(*("M----g-" if row == player_row else "-----g-" for row in range(40)))
    assert [int(y) // 16 for _, _, y in state.sprites()[:-1]] == [*range(first, last + 1)]


def test_falling_wakes_the_enemies_below():
    state = begin("M-------", *["-"] * 37, "---XgX--", "XXXXXXXX")
    for _ in range(45):
        near = state.sprites()[-1].y - 128 + 256 >= 16 * 37  # The window has a row to spare.
        assert kinds(play(state, 1)) == ["walker"] * near + ["player"]
    assert near


@pytest.mark.parametrize(("rows", "kills"), [(19, 0), (20, 1)])
def test_an_enemy_that_scrolls_away_below_288_pixels_is_a_kill(rows, kills):
    state = begin(*["-"] * (rows - 2), "XgX-M", FLOOR)
    assert kinds(state) == ["walker", "player"]
    play(state, 40, RIGHT | RUN)
    assert (kinds(state), world(state).kills) == (["player"], kills)


@pytest.mark.parametrize(("rows", "kills"), [(14, 0), (16, 1)])
def test_a_fall_is_a_kill_only_in_a_level_that_is_deep_enough(rows, kills):
    state = play(begin(*["-"] * (rows - 2), "M-----g", "XX------XXXX"), 30)
    assert (kinds(state), world(state).kills) == (["player"], kills)


def test_in_a_narrow_level_the_last_column_repeats_as_far_as_the_view_reaches():
    state = play(begin("-", "-g----F-", "XXXXXXXX", "-----M--", "XXXXXXXX"), 169)
    assert state.sprites()[0] == ("walker", 24 + 170 * 1.75, 31)  # Just past 256 + 64.
    assert kinds(play(state, 1)) == ["player"]


@pytest.mark.parametrize(
    ("top", "bullets"),
    [("B---------", [4, 20]), ("-B--------", [36]), ("---------B", range(140, 269, 16))],
)
def test_a_muzzle_in_an_edge_column_also_fires_from_beyond_it(top, bullets):
    state = play(begin(top, "-", "-----M-F--", "XXXXXXXXXX"), 98)
    assert kinds(state) == ["player"]
    assert play(state, 1).sprites()[:-1] == [("bullet", x, 15) for x in bullets]


@pytest.mark.parametrize(
    ("block", "mode", "tile", "coins", "items"),
    [
        ("S", "small", Tile.EMPTY, 0, []),
        ("Q", "small", Tile.USED, 1, []),
        ("C", "small", Tile.USED, 1, []),
        ("?", "small", Tile.USED, 0, ["mushroom"]),
        ("U", "large", Tile.USED, 0, ["flower"]),
        ("L", "small", Tile.USED, 0, ["life"]),
    ],
)
def test_a_shell_strikes_a_block(block, mode, tile, coins, items):
    state = begin("-", f"M------g{block}", FLOOR, mode=mode)
    recast(state, 0, "shell", facing=1)
    state.step(0)
    assert (state.game.changed_tiles(state), world(state).coins) == ({(8, 1): tile}, coins)
    assert state.sprites()[:-1] == [*((item, 137, 23) for item in items), ("shell", 123, 31)]


@pytest.mark.parametrize(("buttons", "left"), [(0, ["plant", "player"]), (JUMP, ["player"])])
def test_a_jolt_removes_a_plant_with_no_kill(buttons, left):
    state = play(begin("-", "--Tt", "--SS", "--M-", FLOOR), 3)
    state.step(buttons)
    assert (kinds(state), world(state).kills) == (left, 0)


def under_a_sprite(kind, **fields):
    """The player stands under a brick, with a sprite on top of it."""
    state = play(begin("-", "-----g", "--SSSSSSSS", "-----M", FLOOR), 3)
    recast(state, 0, kind, **fields)
    return state


@pytest.mark.parametrize("kind", ["shell", "life", "mushroom"])
def test_a_jolt_throws_a_shell_or_an_item_back(kind):
    state = play(under_a_sprite(kind, x=88, facing=0 if kind == "shell" else 1), 1, JUMP)
    _, x, y = state.sprites()[0]
    assert play(state, 1).sprites()[0] == (kind, x - (11 if kind == "shell" else 1.75), y - 10)


def test_a_jolt_cannot_turn_a_rolling_shell():
    state = play(under_a_sprite("shell", x=77, facing=1), 1, JUMP)
    assert play(state, 1).sprites()[0] == ("shell", 99, 21)


@pytest.mark.parametrize(
    ("item", "before", "after", "coins"),
    [
        ("flower", "small", "fire", 0),
        ("flower", "fire", "fire", 1),
        ("mushroom", "large", "large", 1),
        ("mushroom", "fire", "fire", 1),
    ],
)
def test_an_item_makes_the_player_grow_or_gives_a_coin(item, before, after, coins):
    state = begin("-", "-M----g", FLOOR, mode=before)
    recast(state, 0, item, x=24)
    state.step(0)
    assert (kinds(state), MODES[world(state).mode], world(state).coins) == (
        ["player"],
        after,
        coins,
    )
    frozen = [play(state, 1, RIGHT).sprites()[0].x for _ in range(12)].count(24)
    assert frozen == (0 if before == after else 9)


@pytest.mark.parametrize(("mode", "moves"), [("small", True), ("large", False)])
def test_only_a_larger_player_crouches_and_so_cannot_steer(mode, moves):
    state = play(play(begin("-", "-M", FLOOR, mode=mode), 3), 5, DOWN | RIGHT)
    assert (state.sprites()[0].x > 24) == moves


def test_a_player_that_shrinks_in_the_air_crouches_until_it_lands():
    state = play(play(begin("-", "-M", FLOOR, mode="large"), 3), 1, DOWN | JUMP)
    world(state).mode = MODES.index("small")
    frames = [(world(state).player.grounded, play(state, 1, RIGHT).header.x) for _ in range(15)]
    assert {(grounded, x > 24 / 16) for grounded, x in frames} == {(False, False), (True, True)}


def test_every_hundredth_coin_gives_a_life():
    state, seen = begin("M" + "o" * 201 + "-F", "X" * 204), set()
    while state.outcome == "none":
        state.step(RIGHT | RUN)
        seen.add((world(state).coins, world(state).lives))
    assert seen >= {(99, 0), (100, 1), (101, 1), (199, 1), (200, 2), (201, 2)}


@pytest.mark.parametrize(("mode", "outcome"), [("small", "loss"), ("large", "win")])
def test_a_player_killed_in_the_frame_of_its_win_has_lost(mode, outcome):
    state = begin("-", "---MF---y", FLOOR, mode=mode)
    recast(state, 0, "spiky", x=70)
    world(state).player.x = 63.5
    state.step(RIGHT)
    assert (state.outcome, state.score) == (outcome, 1)


@pytest.mark.parametrize(("kind", "kills"), [("mushroom", 0), ("life", 0), ("walker", 1)])
def test_a_dead_player_still_touches_others_but_gains_nothing(kind, kills):
    state = begin("-M---g-g", "-", FLOOR)  # All three are falling.
    recast(state, 0, "spiky", x=24, y=22)
    recast(state, 1, kind, x=24, y=22)
    state.step(0)
    after = world(state)
    assert (state.outcome, kinds(state), after.kills) == ("loss", ["spiky", "player"], kills)
    assert (MODES[after.mode], after.lives, after.player.y) == ("small", 0, 18)
    assert after.player.vy > 0  # It has not bounced.


def test_a_player_that_fell_out_is_gone_but_touches_others_once_more():
    state = begin("-M---g", "-------X")
    recast(state, 0, "life", x=24, y=64, vy=0)
    world(state).player.y = 65
    state.step(0)
    assert (state.outcome, state.sprites(), world(state).lives) == ("loss", [], 0)


@pytest.mark.parametrize(("timer", "frames"), [(1, 33), (3, 99), (0, 7000), (-1, 7000)])
def test_the_timer(timer, frames):
    ends = begin("M", FLOOR, timer=timer).rollouts(np.zeros((1, 7000), int))
    assert ends.steps.tolist() == [frames]
    assert games.OUTCOMES[ends.outcome[0]] == ("timeout" if timer > 0 else "none")


def test_a_flag_in_the_first_column_is_a_win_with_a_whole_score():
    state = begin("F-M", "XXX")
    assert (state.outcome, state.score) == ("win", 1)


def test_a_controller_sees_floors_and_harm_round_the_player():
    state = begin("-o2%|--", "S-----g", "-y-M-XX", "XXXXX-XF", view_radius=3)
    assert state.observe()[:49].reshape(7, 7).tolist() == [
        [0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 1, 0, 0, 0],
        [1, 0, 0, 0, 0, 0, -1],
        [0, -1, 0, 0, 0, 1, 1],
        [1, 1, 1, 1, 1, 0, 1],
        [0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0],
    ]


def test_a_controller_feels_its_motion():
    state = play(begin("-", "-M", FLOOR, view_radius=0), 3)
    assert state.game.inputs.extras == ("on ground", "can jump", "speed x", "speed y")
    assert state.observe().tolist() == [0, 1, 1, 0, 0]
    state.step(RIGHT | JUMP)
    speeds = [0.6 * 0.89 / 10, (7 * -1.9 * 0.85 + 3) / 20]
    assert state.observe()[1:].tolist() == pytest.approx([0, 0, *speeds])
    assert len(begin("M", FLOOR, view_radius=1, feels_motion=False).observe()) == 9


def pressed(buttons, **options):
    """The actions of a controller that always asks for `buttons`."""
    nodes = [Node(id=bit, bias=buttons >> bit & 1) for bit in range(5)]
    game = begin("-", "-M", FLOOR, **options).game
    player = pack([Network(inputs=len(game.inputs), outputs=5, nodes=nodes, links=[])])
    return [each.action for each in perform(game, player, 0, EpisodeSettings(max_ticks=60))][1:]


def test_a_controllers_left_and_right_cancel():
    assert set(pressed(LEFT | RIGHT | RUN)) == {RUN}


def test_a_controller_that_holds_jump_hops_unless_told_not_to():
    actions = pressed(JUMP)
    assert sum(actions[at : at + 2] == [0, JUMP] for at in range(60)) >= 3
    assert set(pressed(JUMP, releases_jump=False)) == {JUMP}
