"""Small games that pin down the rules which are easy to get wrong, or which no trace shows."""

import numpy as np
import pytest

from evoplay import games
from evoplay.games.vgdl import Category, GridGame
from evoplay.games.vgdl.layout import DOWN, LEFT, NIL, RIGHT, UP, USE


def make(sprites, level, rules="", ends="", top="", **settings):
    """Lines end at ';' and rows at '/'. A type's initial places it; a capital adds the avatar."""
    lines = sprites.split(";")
    names = [line.split()[0] for line in reversed(lines) if line.strip()]
    mapping = [f"{name[0]} > {name}" for name in names]
    sections = {
        "SpriteSet": lines,
        "LevelMapping": mapping + [f"{name[0].upper()} > avatar {name}" for name in names][::-1],
        "InteractionSet": [line.strip() for line in rules.split(";")],
        "TerminationSet": [line.strip() for line in ends.split(";")],
    }
    sections["LevelMapping"].append("A > avatar")
    source = f"BasicGame square_size=10 {top}\n" + "".join(
        f" {name}\n" + "".join(f"  {line}\n" for line in body) for name, body in sections.items()
    )
    spec = games.GameSpec(kind="vgdl", name="game.txt", source=source, settings=settings)
    return GridGame(spec, games.Level(name="level.txt", text=level.replace("/", "\n")))


def play(game, *actions, seed=0):
    state = game.start(seed)
    for action in actions:
        state.step(action)
    return state


def where(state, kind):
    return [(x, y) for name, x, y in state.sprites() if name == kind]


def wait(ticks):
    return [NIL] * ticks


def test_an_ancestors_class_beats_a_types_own_and_a_child_gets_the_nearest():
    game = make("food > Immovable; power > Resource;  crumb >", "A")
    assert game.types["power"].sprite_class == "Immovable"
    assert game.types["crumb"].sprite_class == "Resource"


def test_a_rule_on_a_type_matches_sprites_of_its_ancestors():
    game = make("rock > Immovable; pebble >", "Ar", "pebble avatar > killSprite")
    assert where(play(game, RIGHT), "rock") == []


def test_sprites_of_a_type_with_children_are_never_updated():
    game = make("shot > Missile orientation=RIGHT; bolt >", "As../.b..")
    state = play(game, *wait(2))
    assert (where(state, "shot"), where(state, "bolt")) == ([(10, 0)], [(20, 10)])


def test_a_doomed_sprite_still_acts_as_second_but_not_as_first():
    rules = "coin avatar > killSprite; coin avatar > killSprite scoreChange=10;"
    game = make("coin > Immovable", "C", rules + "avatar coin > stepBack scoreChange=1")
    assert play(game, NIL).score == 1


def test_a_downed_avatar_still_collides_and_ignores_actions():
    game = make("fire > Immovable", "F.", "avatar fire > killSprite scoreChange=-1")
    state = play(game, NIL, RIGHT, RIGHT)
    assert (state.score, state.outcome, where(state, "avatar")) == (-3, "none", [])


def test_an_avatar_that_is_doomed_without_a_successor_is_downed():
    rules = "trap avatar > transformTo stype=sprung killSecond=True"
    game = make("trap > Immovable;sprung > Immovable", "T", rules, "SpriteCounter stype=avatar")
    assert play(game, NIL).outcome == "loss"


def test_the_longest_episode_has_2001_ticks_and_is_lost():
    state = play(make("", "A"), *wait(2005))
    assert (state.tick, state.outcome) == (2001, "loss")


def test_a_step_with_no_speed_at_all_is_one_block():
    game = make("avatar > MovingAvatar speed=0", "A..")
    assert where(play(game, RIGHT), "avatar") == [(10, 0)]


def test_rules_run_grouped_by_their_pair_of_names():
    rules = "avatar mud > stepBack; mud avatar > killSprite; avatar mud > stepBack scoreChange=5"
    state = play(make("mud > Immovable", "M", rules), NIL)
    assert state.score == 5
    rules = "mud avatar > stepBack; avatar mud > stepBack; mud avatar > killSprite"
    assert where(play(make("mud > Immovable", "Am", rules), RIGHT), "mud") == []


def test_a_sprite_that_a_rule_pushes_onto_another_is_met_by_that_rule():
    rules = "crate avatar > bounceForward; crate crate > bounceForward"
    game = make("crate > Passive", "Acccc", rules)
    assert sorted(where(play(game, RIGHT), "crate")) == [(20, 0), (30, 0), (40, 0), (50, 0)]


def test_a_type_with_two_edge_rules_runs_each_twice():
    rules = "avatar EOS > reverseDirection scoreChange=1; avatar EOS > killBoth scoreChange=10"
    assert play(make("", "A", rules), UP).score == 22


def test_an_edge_rule_stops_reading_a_list_that_it_adds_to():
    game = make("moth > Missile orientation=UP", "Amm", "moth EOS > cloneSprite")
    assert where(play(game, *wait(2)), "moth") == [(10, -10), (20, -10), (10, -10)]


def test_timers_start_at_once_and_ties_run_in_reverse():
    rules = "egg TIME > transformTo stype=hen timer=50; egg TIME > transformTo stype=duck timer=9"
    state = play(make("egg > Immovable;hen > Immovable;duck > Immovable", "Ae", rules), NIL)
    assert [kind for kind, _, _ in state.sprites() if kind != "avatar"] == ["duck"]


def test_a_timer_rule_always_scores():
    rule = "avatar TIME > killIfHasMore resource=gem limit=1 scoreChange=1 timer=3 repeating=True"
    game = make("gem > Resource", "A", rule + " nextExecution=99")
    assert [play(game, *wait(ticks)).score for ticks in (3, 4, 7)] == [0, 1, 2]


def test_add_timer_scores_now_and_later():
    rules = "pad avatar > addTimer timer=2 ftype=killAll stype=fog scoreChange=1;"
    game = make("pad > Immovable;fog > Immovable", "Pf", rules + "pad avatar > killSprite")
    before, after = play(game, *wait(2)), play(game, *wait(3))
    assert (before.score, where(before, "fog")) == (1, [(10, 0)])
    assert (after.score, where(after, "fog")) == (2, [])


def test_a_shield_matches_names_as_written():
    sprites = "boat > Immovable;liquid > Immovable; sea >"
    for named, survives in ("liquid", True), ("sea", False):
        rules = f"avatar boat > shieldFrom stype={named} ftype=killSprite;"
        rules += "boat TIME > spawn stype=sea; avatar liquid > killSprite"
        assert bool(where(play(make(sprites, "B", rules), NIL), "avatar")) == survives


def test_a_fatal_wound_scores_instead_of_the_usual_change():
    rules = "avatar fire > subtractHealthPoints scoreChange=-1 scoreChangeIfKilled=-10"
    game = make(
        "fire > Immovable;avatar > MovingAvatar healthPoints=9 maxHealthPoints=2", "F", rules
    )
    assert play(game, *wait(2)).score == -11


def test_a_change_within_one_singleton_family_fails_unless_forced():
    sprites = "lamp > Immovable singleton=True; dim >; bright >"
    for effect, lit in ("transformTo stype=", 0), ("transformToAll stype=dim stypeTo=", 1):
        state = play(make(sprites, "D", f"dim avatar > {effect}bright"), NIL)
        assert len(where(state, "bright")) == lit


def test_transform_to_all_copies_doomed_sprites_too():
    rules = "avatar pad > transformToAll stype=egg stypeTo=hen repeat=2"
    game = make("pad > Immovable;egg > Immovable;hen > Immovable", "Pe", rules)
    assert where(play(game, NIL), "hen") == [(10, 0)] * 2


def test_a_random_child_may_be_an_ancestor_with_no_class():
    rules = "egg TIME > transformToRandomChild stype=bird"
    game = make("egg > Immovable;life >; bird > Immovable;  hen >", "Ae", rules)
    ends = {play(game, NIL, seed=seed * 99991).sprites()[-1].kind for seed in range(20)}
    assert ends == {"egg", "hen"}


def test_collecting_what_is_no_resource_scores_as_the_line_last_did():
    sprites = "things >; gem > Resource limit=1; stone > Immovable"
    game = make(sprites, "Asgsgs", "things avatar > collectResource scoreChange=1")
    assert [play(game, *[RIGHT] * steps).score for steps in range(1, 6)] == [1, 2, 3, 3, 3]


def test_a_stalker_goes_to_where_its_quarry_died():
    sprites = "cat > PathAltChaser stype1=mouse;mouse > Immovable timeToLive=1"
    game = make(sprites, "c....m/A.....", top="obs=wall")
    assert where(play(game, *wait(5)), "cat") == [(50, 0)]


def test_spreading_or_spawning_ones_own_type_waits_for_the_next_tick():
    assert len(where(play(make("fire > Spreader", "Af"), *wait(2)), "fire")) == 5
    assert len(where(play(make("cell > SpawnPoint stype=cell", "Ac"), *wait(3)), "cell")) == 8


def test_only_the_first_turning_avatar_leaves_its_own_trail():
    sprites = "avatar > OngoingTurningAvatar spawnBehind=slime;slime > Immovable;pad > Immovable"
    game = make(sprites, "Ap...", "pad avatar > killSprite; avatar pad > transformTo stype=avatar")
    state = play(game, *wait(4))
    assert (where(state, "slime"), where(state, "wall")) == ([(0, 0)], [(10, 0)])


def test_a_conveyor_turns_sprites_but_stays_put():
    sprites = "belt > Conveyor orientation=DOWN speed=1;shot > Missile orientation=RIGHT"
    state = play(make(sprites, "sb/../A.", "shot belt > attractGaze"), *wait(3))
    assert (where(state, "belt"), where(state, "shot")) == ([(10, 0)], [(10, 10)])


@pytest.mark.parametrize("chaser", ["AlternateChaser", "RandomAltChaser"])
def test_an_alternate_chaser_counts_exact_targets_twice(chaser):
    game = make(f"cat > {chaser} stype1=prey fleeing=True;prey > Immovable; rat >", "p.c.r/A")
    lefts = sum(where(play(game, NIL, seed=seed), "cat") == [(10, 0)] for seed in range(600))
    assert 360 < lefts < 440


def test_a_random_alt_chaser_strays():
    game = make("cat > RandomAltChaser stype1=avatar epsilon=1", "A.c")
    assert len({where(play(game, NIL, seed=seed * 99991), "cat")[0] for seed in range(40)}) == 4


@pytest.mark.parametrize(
    ("avatar", "legal", "end"),
    [("VerticalAvatar", [NIL, UP, DOWN], (0, 10)), ("NullAvatar", [NIL], (0, 0))],
)
def test_unlisted_actions_play_as_nil(avatar, legal, end):
    state = play(make(f"avatar > {avatar}", "A"), RIGHT, USE, DOWN)
    assert (state.legal_actions(), where(state, "avatar")) == (legal, [end])


def test_kill_if_alive_spares_the_second_victim_and_always_scores():
    rules = "red blue > killIfAlive scoreChange=1; blue red > killIfAlive scoreChange=1"
    game = make("red > Immovable;blue > Missile orientation=LEFT", "Arb", rules)
    state = play(game, *wait(2))
    assert (state.score, where(state, "red"), where(state, "blue")) == (2, [], [(10, 0)])


@pytest.mark.parametrize(
    ("effect", "x"),
    [
        ("halfSpeed", 15),
        ("increaseSpeedToAll stype=shot", 21),
        ("decreaseSpeedToAll stype=shot value=0.25", 17),
        ("decreaseSpeedToAll stype=shot value=3", 10),
    ],
)
def test_changes_of_speed(effect, x):
    game = make("shot > Missile orientation=RIGHT", "As", f"shot TIME > {effect}")
    assert where(play(game, *wait(2)), "shot") == [(x, 0)]


@pytest.mark.parametrize(
    ("ends", "outcome", "tick"),
    [
        ("StopCounter stype1=gem limit=2; SpriteCounter stype=wall; Timeout limit=3", "loss", 4),
        ("StopCounter stype1=gem limit=2 min=True; SpriteCounter stype=wall win=True", "win", 1),
        ("MultiSpriteCounterSubTypes stype1=gem limit=2 subTypesNum=2 win=True,False", "win", 1),
        ("MultiSpriteCounterSubTypes stype1=gem limit=2 subTypesNum=1", "none", 9),
        ("MultiSpriteCounter stype1=gem stype3=avatar limit=2", "none", 9),
        ("MultiSpriteCounter stype1=gem stype3=avatar limit=2 min=True", "loss", 1),
    ],
)
def test_terminations(ends, outcome, tick):
    state = play(make("gem > Immovable; ruby >; jade >", "Arj", ends=ends), *wait(9))
    assert (state.outcome, state.tick) == (outcome, tick)


def test_only_the_low_48_bits_of_the_random_state_count():
    state = make("bee > RandomNPC", "Abbb").start(-5)
    twin = state.copy()
    twin.header.random |= np.uint64(0xABCD << 48)
    for each in state, twin:
        each.step(NIL)
    assert (state.sprites(), state.header.random) == (twin.sprites(), twin.header.random)


@pytest.mark.parametrize(
    ("sprites", "level", "stochastic"),
    [
        ("bee > RandomNPC", "Ab", True),
        ("bee > RandomNPC", "A", False),
        ("bee > RandomNPC;hive > SpawnPoint stype=bee", "Ah", True),
        ("bee > Missile;hive > SpawnPoint stype=bee", "Ah", False),
        ("bee > Missile;hive > SpawnPoint stype=bee prob=0.5", "Ah", True),
        ("bee > Portal stype=exit;exit > Immovable", "Abe", False),
        ("bee > Portal stype=exit;exit > Immovable", "Abee", True),
    ],
)
def test_a_game_is_stochastic_only_if_a_draw_can_matter(sprites, level, stochastic):
    assert make(sprites, level, "avatar bee > teleportToExit").stochastic == stochastic


def test_a_state_grows_and_keeps_every_sprite():
    game = make("cell > SpawnPoint stype=cell", "Ac")
    assert game.start().rollouts([wait(12)]).steps.tolist() == [12]
    assert len(where(play(make("cell > SpawnPoint stype=cell", "Ac"), *wait(12)), "cell")) == 4096


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("cell cell > cloneSprite", "creates 'cell' sprites"),
        ("avatar cell > addTimer ftype=undoAll timer=999 repeat=900", "adds timers"),
    ],
)
def test_endless_growth_meets_the_sprite_limit(rules, cause):
    game = make("cell > Immovable", "C", rules + "; cell TIME > cloneSprite")
    for run in (lambda: play(game, *wait(20)), lambda: game.start().rollouts([wait(20)])):
        with pytest.raises(games.InputError, match=f"game.txt .*{cause} .*limit: 10,000"):
            run()


def test_a_copy_with_no_room_to_work_in_asks_for_a_larger_buffer():
    state = make("bee > RandomNPC", "Abbb").start()
    state.header.capacity = state.header.used
    before = state.game.capacity
    state.step(NIL)
    assert (state.tick, state.game.capacity) == (1, 2 * before)


def test_a_chaser_turns_to_a_nearer_target_when_it_is_carried_off():
    sprites = "cat > Chaser stype=fish;fish > Immovable;pit > Portal stype=exit;exit > Immovable"
    game = make(sprites, "f..pc....e..f/A", "cat pit > teleportToExit")
    assert where(play(game, *wait(2)), "cat") == [(100, 0)]


def test_sprites_that_never_change_are_not_copied():
    sprites, rules = "floor > Immovable;dirt > Immovable", "dirt avatar > killSprite"
    small, large = (make(sprites, "A" + "fd" * n, rules).start() for n in (50, 550))
    assert large.header.used - small.header.used == 2 * 500


DUNGEON = (
    "floor > Immovable;key > Resource limit=4 color=GOLD;ghost > RandomNPC hidden=True;"
    "bolt > Missile;avatar > ShootAvatar stype=bolt healthPoints=4"
)
DUNGEON_RULES = "avatar wall > stepBack; key avatar > collectResource"


def seen(state):
    inputs = state.game.inputs
    return {inputs.name(index): value for index, value in enumerate(state.observe()) if value}


def test_a_controller_sees_what_matters_round_the_avatar():
    game = make(DUNGEON, "fwfff/Akfff/gffkw", DUNGEON_RULES, view_radius=1)
    assert game.inputs.layers == ("wall", "key", "bolt")
    assert seen(play(game, RIGHT, USE)) == pytest.approx(
        {
            "wall: 1 up": 1,
            "bolt: 1 right": 1,
            "x": -0.5,
            "facing right": 1,
            "health": 1,
            "holds key": 0.25,
            "nearest wall: down": -1,
            "nearest wall: closeness": 1,
            "nearest key: right": 2 / 3,
            "nearest key: down": 1 / 3,
            "nearest key: closeness": 1 / 3,
            "nearest bolt: right": 1,
            "nearest bolt: closeness": 1,
        }
    )


def test_the_view_of_a_whole_level_can_have_one_size_for_all_levels():
    options = {"view": "level", "view_rows": 2, "view_columns": 3, "senses_nearest": False}
    small, large = (make(DUNGEON, each, DUNGEON_RULES, **options) for each in ("A", "fAfk/kfff/w"))
    assert small.inputs == large.inputs
    cells = {name for name in seen(large.start()) if "column" in name}
    assert cells == {"avatar: column 1, row 0", "key: column 0, row 1"}


def test_a_scene_describes_the_sprites_in_drawing_order():
    game = make(DUNGEON, "Akf/g", DUNGEON_RULES)
    state = play(game, RIGHT, LEFT, USE)
    scene = game.scene(state)
    assert [piece.type.name for piece in scene.pieces] == ["floor", "ghost", "bolt", "avatar"]
    assert scene.avatar == scene.pieces[-1] == (game.types["avatar"], 10, 0, (-1, 0))
    assert (scene.resources, scene.health, state.header.x) == ({"key": 1}, 4, 1)
    assert game.types["key"].color == "GOLD"
    assert {name: each.category for name, each in game.types.items()} == {
        "wall": Category.STATIC,
        "floor": Category.STATIC,
        "key": Category.RESOURCE,
        "ghost": Category.NPC,
        "bolt": Category.FROM_AVATAR,
        "avatar": Category.AVATAR,
    }
