"""Skirmish against a second model of its rules, worked examples, and bad maps."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skirmish_model import Model

from evoplay import games, runs
from evoplay.evo import planners
from evoplay.games import InputError, Level
from evoplay.games.conformance import breaches
from evoplay.games.skirmish.layout import KINDS

MAPS = ["heath", "straits", "ruins"]


def build(text, **options):
    return games.build(games.find_game("skirmish", options), Level(name="map.txt", text=text))


def play(state, *names):
    for name in names:
        state.step(state.game.actions.index(name))
    return state


def things(state):
    """Each piece by its square: kind, side, health and marks."""
    game, bits = state.game, {"blade": 1, "shield": 2, "hex": 4}
    return {
        divmod(square, game.board.width)[::-1]: (
            KINDS[kind].name,
            side,
            health,
            {mark for mark, bit in bits.items() if marks & bit},
        )
        for square, (kind, side, health, marks) in enumerate(game.position(state).pieces.tolist())
        if kind
    }


def cards(state, side, pile="held"):
    counts = state.game.position(state).piles[pile][side].tolist()
    return +Counter(dict(zip([kind.name for kind in KINDS], counts, strict=False)))


def follow(game, seed, choose):
    """Play a whole game in the kernels and in the model, and compare them at every step."""
    options = game.options
    state, model = game.start(seed), Model(game.level.text, options.actions, options.turns)
    while state.outcome == "none":
        model.hands = [cards(state, side) for side in (0, 1)]
        assert sorted(game.actions[each] for each in state.legal_actions()) == sorted(model.legal())
        assert (state.player, state.actions_left) == (model.side, model.left)
        action = choose(state)
        state.step(action)
        model.step(game.actions[action])
        assert things(state) == {
            at: tuple(vars(each).values()) for at, each in model.things.items()
        }
        assert (state.outcome, state.score) == (model.outcome, model.lead())
    return state, model


def rough(game, seed):
    """Half greedy and half random, so that games have both fights and oddities."""
    dice, greedy = random.Random(seed), runs.planner("greedy-action", game, seed=seed)
    return lambda state: (
        greedy.act(state) if dice.random() < 0.6 else dice.choice(state.legal_actions())
    )


@pytest.mark.bounds
@pytest.mark.parametrize("level", MAPS)
@pytest.mark.parametrize("actions", [1, 5, 25])
def test_whole_games_follow_the_rules_page(level, actions):
    game = games.load("skirmish", level, actions=actions)
    for seed in range(2):
        follow(game, seed, rough(game, seed))


@st.composite
def maps(draw):
    width, height = draw(st.integers(2, 7)), draw(st.integers(2, 5))
    rest = st.sampled_from("......#*^~GgCcRSMHPrsmhp")
    extra = draw(st.lists(rest, min_size=width * height - 4, max_size=width * height - 4))
    squares = "".join(draw(st.permutations([*"CGcg", *extra])))
    return "\n".join(squares[row * width :][:width] for row in range(height))


@pytest.mark.bounds
@settings(max_examples=60)
@given(maps(), st.integers(1, 8), st.integers(0, 2**32))
def test_any_map_follows_the_rules_page(text, actions, seed):
    try:
        game = build(text, actions=actions, turns=6)
    except InputError as error:
        assert "rocks cut" in str(error)
        return
    follow(game, seed, rough(game, seed))


def test_features_equal_a_count_from_scratch():
    game = games.load("skirmish", "ruins")
    choose, state = rough(game, 1), game.start(1)
    model, silent = Model(game.level.text, 5, 30), dict.fromkeys(game.features, 0)
    probes = {name: planners.Model(game, 0, silent | {name: 1}) for name in game.features}
    while state.outcome == "none":
        model.hands = [cards(state, side) for side in (0, 1)]
        if state.actions_left == 3:  # A pass changes nothing here.
            expected = model.features()
            for side, sign in (0, 1), (1, -1):
                owned = cards(state, side) + cards(state, side, "stacked")
                expected["items"] += sign * (owned.total() - model.reserves[side])
            for name, probe in probes.items():
                probe.begin(state, planners.Budget())
                assert probe.evaluate([[0]])[0] == (-1) ** state.player * expected[name], name
        state.step(action := choose(state))
        model.step(game.actions[action])


@pytest.mark.parametrize(
    ("row", "actions", "at", "health"),
    [
        ("Rm..", ["a1>b1"], (2, 0), 6),  # A shove.
        ("Rm#.", ["a1>b1"], (1, 0), 4),  # A slam.
        ("PrM.", ["a1>b1"], (1, 0), 7),  # Flanked.
        ("Pr.M", ["a1>b1"], (1, 0), 9),
        ("H.r.", ["a1>c1"] * 2, (2, 0), 8),  # 1, and then 1 + 2.
        ("S^.r", ["a1>b1", "b1>d1"], (3, 0), 9),
        ("Hr~R", ["pass"] * 3 + ["b1>c1", *["pass"] * 4, "a1>c1"], (2, 0), 11),  # At least 1.
        ("P*..", ["a1>b1"] + ["pass"] * 7, (3, 1), 22),
    ],
)
def test_worked_examples(row, actions, at, health):
    assert things(play(build(f"{row}\nCGgc").start(), *actions))[at][2] == health


def test_a_fallen_unit_has_one_turn_to_be_revived():
    fallen = play(build("Pm.m\nCGgc").start(), *["a1>b1"] * 3)
    assert ("fallen_orange_mender", 1, 0) in fallen.sprites()
    assert things(play(fallen.copy(), "d1>b1"))[1, 0][2] == 4
    assert (1, 0) not in things(play(fallen, *["pass"] * 5))


def test_the_turn_limit_goes_to_the_healthier_crystals():
    game = build("CGPcg", turns=1, actions=1)
    assert play(game.start(), "pass", "pass").outcome == "draw"
    assert play(game.start(), "c1>d1", "pass").outcome == "win"


def drawn(game, seed, dice):
    """Blue's deck after each draw of a game, by how many cards are left in it."""
    state, decks = game.start(seed), {}
    while state.outcome == "none":
        deck, hand = cards(state, 0, "stacked"), cards(state, 0)
        if deck and state.player == 1:
            assert hand.total() >= 5 and hand.keys() - {"blade", "shield", "tonic", "blast"}
        decks[deck.total()] = deck
        state.step(dice.choice(state.legal_actions()))
    return decks


def test_the_seed_alone_shuffles_the_decks():
    game = games.load("skirmish")
    one, other = (drawn(game, 7, random.Random(n)) for n in (1, 2))
    assert len(shared := one.keys() & other.keys()) > 4
    assert all(one[left] == other[left] for left in shared)
    hands = [cards(game.start(seed), side) for seed in range(500) for side in (0, 1)]
    assert len({tuple(sorted(hand.items())) for hand in hands}) > 300
    counts = sum(hands, Counter())
    assert len(counts) == 9 and max(counts.values()) < 1.2 * min(counts.values())


@pytest.mark.bounds
def test_every_illegal_action_is_an_error_that_names_it():
    game = build("RS.#\nG^mg\nC.*c")
    state = play(game.start(3), "a1>b2")
    before, legal = state.buffer.copy(), state.legal_actions()
    for action in set(range(len(game.actions))) - set(legal):
        with pytest.raises(InputError, match=rf"action {action} \({game.actions[action]}\)"):
            state.step(action)
    assert np.array_equal(state.buffer, before)
    with pytest.raises(InputError, match=r"\(a1>b2\) is illegal at plans\[1, 1\]"):
        state.rollouts([[0, 0], [0, game.actions.index("a1>b2")]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "line 1: the map is empty"),
        ("CG..\n.x.g\n...c", "line 2: 'x' in column 2"),
        ("\nCG..\n..g\n...c", "line 3: this row is 3 wide, but the first is 4"),
        ("CG..\n\n..gc", "line 2: this row is 0 wide"),
        ("CG..\n..g.", "lines 1 to 2: orange has no crystal"),
        ("C...\n..gc", "lines 1 to 2: blue has no gate"),
        ("CG..\n####\n..gc", "line 3: rocks cut c3 off from a1"),
        ("CGgc" + "." * 10**6, "line 1: the map is too large"),
        ("CGgc\n" * 10**5, "line 13: the map is too large"),
    ],
    ids=range(9),
)
def test_a_bad_map_gets_its_file_line_and_cause(text, message, tmp_path):
    (file := tmp_path / "my map.txt").write_text(text)
    with pytest.raises(InputError) as raised:
        games.load("skirmish", file)
    assert str(raised.value).startswith(f"{file}, {message}")


def test_a_map_as_people_save_it_is_the_same_map(tmp_path):
    clean = games.load("skirmish", "ruins")
    text = "\ufeff" + clean.level.text.replace("\n", " \r\n") + "\r\n\r\n"
    (tmp_path / "map.txt").write_bytes(text.encode())
    saved = games.load("skirmish", tmp_path / "map.txt")
    assert np.array_equal(saved.start(1).buffer, clean.start(1).buffer)
    assert np.array_equal(saved.board.ground, clean.board.ground)


@pytest.mark.bounds
def test_the_largest_and_fullest_map_keeps_the_contract():
    rows = ["CG" + "P" * 14, *["S" * 16] * 4, *["." * 16] * 2, *["m" * 16] * 4, "r" * 14 + "gc"]
    assert breaches(build("\n".join(rows), actions=25), episodes=1, ticks=60) == []


@pytest.mark.parametrize("level", MAPS)
def test_both_sides_of_a_bundled_map_are_alike(level):
    rows = games.load("skirmish", level).level.text.split()
    mirrored = [row[::-1].swapcase() for row in rows]
    assert rows in (mirrored, mirrored[::-1])
