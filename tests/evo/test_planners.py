"""Every planner keeps the shared promises, and each finds what it is known to find."""

import os
import random
import signal
import threading
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay import games, runs
from evoplay.evo.planners import PLANNERS, Budget, Model, Planner
from evoplay.games import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"
VARIANTS = [
    "flat-mc:selection=ucb",
    *(f"mcts:choice={each}" for each in ("max", "max-robust", "secure", "peak")),
    *("mcts:adaptive=true", "mcts:repeat=2", "mcts:reuse=0"),
    *(f"rhea:fitness={each}" for each in ("last", "mean", "min", "max")),
    *(f"rhea:seeding={each}" for each in ("one-step", "mcts")),
    *(f"rhea:crossover={each}" for each in ("uniform", "none")),
    *("rhea:rollouts=2", "rhea:repeat=2", "rhea:shift=false", "rhea:population=1"),
    *("oep:form=plain", "oep:form=continual", "mcts:form=non-exploring"),
    f"{EXAMPLES}/hill_climber.py:HillClimber",
]
AGENTS = [*PLANNERS, *VARIANTS]
SEARCHERS = [each for each in AGENTS if each not in ("random", "one-step", "greedy-action")]

ROOM = """
BasicGame
    SpriteSet
        goal > Immovable
        pit > Immovable
        coin > Immovable
        box > Passive
        bee > RandomNPC
        avatar > MovingAvatar
        wall > Immovable
    LevelMapping
        g > goal
        o > pit
        c > coin
        b > box
        z > bee
    InteractionSet
        avatar wall > stepBack
        bee wall > stepBack
        box avatar > bounceForward
        box wall box > undoAll
        coin avatar > killSprite scoreChange=1
        avatar pit bee > killSprite
        goal avatar > killSprite
    TerminationSet
        SpriteCounter stype=avatar win=False
        SpriteCounter stype=goal win=True
"""


def walled(folder, *rows):
    edge = "w" * (len(rows[0]) + 2)
    (folder / "room.txt").write_text(ROOM)
    (folder / "level.txt").write_text("\n".join([edge, *(f"w{row}w" for row in rows), edge]))
    return games.load(folder / "room.txt", folder / "level.txt")


@pytest.fixture
def room(tmp_path):
    return lambda *rows: walled(tmp_path, *rows)


def play(name, game, calls, seed=0, ticks=2000):
    """The last state, the actions, and the calls of each decision."""
    state, planner = game.start(seed), runs.planner(name, game, calls=calls, seed=seed)
    actions, spent = [], []
    while state.outcome == "none" and state.tick < ticks:
        actions.append(planner.act(state))
        spent.append(planner.model.calls)
        assert all(len(trail.points) for trail in planner.trails())
        state.step(actions[-1])
    return state, actions, spent


def quickest_win(game):
    """By breadth-first search on the public API."""
    queue, seen = deque([game.start()]), set()
    while queue:
        state = queue.popleft()
        for action in state.legal_actions():
            twin = state.copy()
            twin.step(action)
            if twin.outcome == "win":
                return twin.tick
            if twin.outcome == "none" and (key := tuple(sorted(twin.sprites()))) not in seen:
                seen.add(key)
                queue.append(twin)
    return None


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_search_finds_a_near_goal_between_pits(name, room):
    state, *_ = play(name, room("oooo", "A  o", "oo g"), calls=5000, ticks=60)
    # The worst state along a plan is nearly always its first, so `min` only keeps out of pits.
    assert state.outcome in (("win", "none") if name.endswith("=min") else ("win",))


def test_one_step_takes_what_is_next_to_it(room):
    game = room("ooooo", "Acccg", "ooooo")
    assert play("one-step", game, calls=10)[1] == [game.actions.index("right")] * 4


@pytest.mark.bounds
@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("calls", [1, 7, 300])
def test_calls_are_a_hard_limit_and_repeat_exactly(name, calls, room):
    bee = " " if name in ("astar", "lrta") else "z"
    game = room("A c   w ", f"  b  {bee}wg", " c  o w ")
    random.seed(1)
    before = random.getstate()
    _, actions, spent = play(name, game, calls, seed=3, ticks=12)
    assert max(spent) <= calls
    assert play(name, game, calls, seed=3, ticks=12)[1] == actions
    assert random.getstate() == before


def test_calls_count_every_step_of_the_game(tmp_path):
    file = tmp_path / "counted.py"
    file.write_text(
        "class Counted:\n"
        "    actions, steps, stochastic, score = ('a', 'b', 'c'), [0], False, 0\n"
        "    def __init__(self, level, random): self.place = 0\n"
        "    def step(self, action): self.place += action; self.steps[0] += 1\n"
        "    def observe(self): return [self.place]\n"
    )
    game = games.load(f"{file}:Counted")
    for name in PLANNERS:
        state, planner = game.start(), runs.planner(name, game, calls=90)
        planner.set_up(state)
        steps = game.worlds[state.address].steps
        for _ in range(3):
            steps[0] = 0
            action = planner.act(state)
            assert steps[0] == planner.model.calls <= 90, name
            state.step(action)


@pytest.mark.parametrize("name", ["mcts", "rhea", "general", "olets"])
def test_a_planner_cannot_foresee_the_real_draws(name, room):
    game = room("A  z  ", "  z  g")
    plays = []
    for seed in range(4):
        planner = runs.planner(name, game, calls=500, seed=0)
        plays.append((planner.act(game.start(seed)), planner.thoughts()))
    assert all(each == plays[0] for each in plays)


def test_a_time_budget_ends_a_decision(room):
    game = room("A z wg")
    for name in "mcts", "rhea", "olets", "random-search", "fast-evo-mcts", "general":
        planner = runs.planner(name, game, ms=1)
        planner.act(game.start())
        assert 0 < planner.model.calls < 100_000, name  # No machine plays a step in 10 ns.


@settings(max_examples=40)
@given(st.lists(st.text("     wwob", min_size=5, max_size=5), min_size=3, max_size=4))
def test_astar_without_weight_finds_the_quickest_win(tmp_path_factory, rows):
    game = walled(tmp_path_factory.mktemp("maze"), "A    ", *rows, "    g")
    state, *_ = play("astar:weight=0", game, calls=200_000, ticks=40)
    assert (state.tick if state.outcome == "win" else None) == quickest_win(game)


MAZE = "A        ", "wwwwww w ", "     w w ", " www w w ", " wg    w "


@pytest.mark.parametrize("name", ["astar", "lrta", "general"])
def test_a_budget_too_small_to_see_the_goal_still_gets_there(name, room):
    assert play(name, room(*MAZE), calls=12)[0].outcome == "win"


@pytest.mark.parametrize(
    ("name", "game", "level", "calls"),
    [
        ("astar", "platformer", "summit", 20_000),
        ("lrta", "platformer", "kilns", 5000),
        ("rhea:repeat=3", "platformer", "meadow", 2000),
        ("general", "wharf", "wharf_lvl2", 10_000),
        ("general", "crypt", "crypt_lvl1", 5000),
        ("general", "hedgehog", "hedgehog_lvl2", 5000),
        ("general", f"{EXAMPLES}/catch.py:Catch", None, 1500),
        ("general", f"{EXAMPLES}/glider.py:Glider", None, 3000),
        ("rhea", f"{EXAMPLES}/glider.py:Glider", None, 3000),
    ],
)
def test_planners_win_bundled_games(name, game, level, calls):
    assert play(name, games.load(game, level), calls)[0].outcome == "win"


def test_rollouts_that_follow_a_champion_go_further():
    game = games.load("platformer", "summit")
    plain, guided = (
        play(f"mcts:depth=10{more}", game, 600, ticks=150)[0].score
        for more in ("", ",rollout=mountaineer")
    )
    assert guided > plain


def test_python_games_tell_all_inputs_apart(tmp_path):
    """Python's own hash takes -1 for -2."""
    (tmp_path / "walk.py").write_text(
        "class Walk:\n"
        "    actions, stochastic, score, outcome = ('stay', 'left'), False, 0, None\n"
        "    def __init__(self, level, random): self.place = 0\n"
        "    def observe(self): return [self.place]\n"
        "    def step(self, action):\n"
        "        self.place -= action\n"
        "        self.outcome = 'win' if self.place == -5 else None\n"
    )
    assert play("astar", games.load(f"{tmp_path}/walk.py:Walk"), 1000, ticks=9)[1] == [1] * 5


def test_general_knows_chance_when_it_sees_it(room):
    for rows, chance in (["A z wg"], True), (["A b wg"], False):
        planner = runs.planner("general", game := room(*rows), calls=1000)
        planner.act(game.start())
        assert planner.uncertain == chance


@pytest.mark.bounds
@pytest.mark.parametrize("name", ["mcts", "olets", "general", "astar", "lrta"])
def test_a_full_memory_ends_the_growth_and_not_the_play(name, room):
    game = room("A         ", " b b b b  ", "  b b b ww", "        wg")
    state, _, spent = play(f"{name}:nodes=1000", game, calls=30_000, ticks=3)
    assert state.tick == 3 and max(spent) > 1000


@pytest.mark.bounds
@pytest.mark.parametrize("name", [name for name in PLANNERS if name != "random"])
def test_states_may_outgrow_their_buffers_during_a_search(name, tmp_path):
    rules = ROOM.replace("bee > RandomNPC", "bee > SpawnPoint stype=box prob=1 cooldown=1")
    (tmp_path / "hive.txt").write_text(rules.replace("box wall box > undoAll", ""))
    (tmp_path / "level.txt").write_text("\n".join(["w" * 40, "wAw" + "z" * 35 + "gw", "w" * 40]))
    game = games.load(tmp_path / "hive.txt", tmp_path / "level.txt")
    state, *_ = play(name, game, calls=100, ticks=12)
    assert sum(kind == "box" for kind, *_ in state.sprites()) >= 35 * 11


@pytest.mark.parametrize(
    ("fitness", "value"),
    [("last", 2), ("min", 0), ("max", 2), ("mean", 1), ("discounted", (0.9 + 2 * 0.81) / 2.71)],
)
def test_the_ways_of_assigning_fitness(fitness, value, room):
    model = Model(game := room("A cc g"), seed=0)
    model.begin(game.start(), Budget(calls=7))
    values = model.evaluate([[game.actions.index("right")] * 3] * 5, fitness)
    assert values == pytest.approx([value] * 2)  # The budget pays for two plans.


def test_plans_are_worth_what_rollouts_score(room):
    state = (game := room("Ac cc", "c bc ", "wwwww", "g    ")).start()
    plans = np.random.default_rng(0).choice(state.legal_actions(), (50, 8))
    (model := Model(game, seed=0)).begin(state, Budget())
    assert model.evaluate(plans).tolist() == state.rollouts(plans).score.tolist()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mtcs", "Did you mean 'mcts'"),
        ("rhea:lenght=3", "Did you mean 'length'"),
        ("rhea:length=0", "length"),
        ("rhea:20", "KEY=VALUE"),
        ("mcts:choice=robsut", "robust"),
        ("mcts:rollout=mountaineer", "173 inputs"),
        ("astar", "without chance"),
        (f"{EXAMPLES}/hill_climber.py:Hill", "HillClimber"),
    ],
)
def test_mistakes_are_named(name, words, room):
    with pytest.raises(InputError, match=words):
        runs.planner(name, room("A z g"))


def test_a_game_that_cannot_be_copied_is_refused_by_all_but_random():
    with pytest.raises(InputError, match="cannot be copied"):
        runs.evaluate("mcts", game="gym:CartPole-v1")
    assert runs.evaluate("random", game="gym:CartPole-v1").mean_score >= 8


def test_an_illegal_choice_is_refused(room):
    class Cheat(Planner):
        def choose(self):
            return 99

    game = room("A g")
    with pytest.raises(InputError, match="Cheat chose 99"):
        Cheat(game).act(game.start())


def test_a_state_of_another_level_is_refused():
    planner = runs.planner("mcts", games.load("crypt", "crypt_lvl0"))
    with pytest.raises(InputError, match="another game"):
        planner.act(games.load("crypt", "crypt_lvl4").start())


def test_a_long_search_survives_the_growth_of_its_states(tmp_path):
    taps = "bee > SpawnPoint stype=junk prob=1 cooldown=1\n        junk > Flicker limit=2000"
    switch = "coin avatar > transformToAll stype=pit stypeTo=bee\n        coin avatar > killSprite"
    rules = ROOM.replace("bee > RandomNPC", taps).replace("coin avatar > killSprite", switch)
    rows = ["o" * 28, "w" * 28, "A c".ljust(28), *[" " * 28] * 8, "g".rjust(28)]
    walled(tmp_path, *rows)
    (tmp_path / "room.txt").write_text(rules)
    game = games.load(tmp_path / "room.txt", tmp_path / "level.txt")
    state, actions, _ = play("astar:weight=0", game, calls=3000, ticks=200)
    assert state.outcome == "win" and np.count_nonzero(actions) == 27 + 9


def test_pondering_heeds_the_episodes_limit():
    terms = {"game": "wharf", "level": "wharf_lvl4", "settings": {"episode.max_ticks": 200}}
    assert runs.evaluate("general", calls=500, **terms).mean_score > 0


SHOP = """
class Shop:
    actions, stochastic, score, outcome, inside = tuple("abcde"), False, 0, None, False
    def __init__(self, level, random): pass
    def legal_actions(self): return [2, 3, 4] if self.inside else [0, 1]
    def observe(self): return [self.inside]
    def step(self, action):
        self.outcome = {0: "loss", 1: None, 2: "loss", 3: "loss", 4: "win"}[action]
        self.inside = True

class Locked(Shop):
    def __init__(self, level, random): self.numbers = (number for number in range(9))
"""


@pytest.mark.parametrize("name", [name for name in PLANNERS if name in SEARCHERS])
def test_plans_may_hold_actions_that_are_not_yet_legal(name, tmp_path):
    (tmp_path / "shop.py").write_text(SHOP)
    game = games.load(f"{tmp_path}/shop.py:Shop")
    assert [play(name, game, 500, seed)[1] for seed in range(3)] == [[1, 4]] * 3


def test_a_class_that_deepcopy_refuses_cannot_be_planned_on(tmp_path):
    (tmp_path / "shop.py").write_text(SHOP)
    with pytest.raises(InputError, match="cannot be copied"):
        runs.evaluate("mcts", game=f"{tmp_path}/shop.py:Locked")
    assert runs.evaluate("random", game=f"{tmp_path}/shop.py:Locked").mean_steps in (1, 2)


def test_random_play_spans_continuous_controls():
    game = games.load("gym:Pendulum-v1")
    state, planner, torques = game.start(), runs.planner("random", game), []
    for _ in range(100):
        state.step(planner.act(state))
        torques.append(game.worlds[state.address].chosen[0])
    assert min(torques) < -1.5 and max(torques) > 1.5


def test_an_agents_own_steps_and_rollouts_count_as_calls(room):
    class Own(Planner):
        def choose(self):
            while not self.model.spent:
                self.model.state.copy().step(0)
                self.model.state.rollouts([[0] * 9])
            return 0

    planner = Own(game := room("A g"), budget=Budget(calls=50))
    planner.act(game.start())
    assert planner.model.calls == 50


def test_ctrl_c_ends_a_long_decision(room):
    planner = runs.planner("mcts", game := room("A z wg"), calls=10**8)
    planner.rehearse(game.start())
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        planner.act(game.start())
    assert planner.model.calls < 10**8


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("def chose(self): return 0", "needs the method `choose`"),
        ("choose = None\n    class Options: pass", "must subclass"),
        ("def choose(self): self.model.evaluate([[0]], 'sum')", "no fitness 'sum'"),
    ],
)
def test_mistakes_in_an_agents_class_are_named(body, words, tmp_path):
    source = f"from evoplay.evo.planners import Planner\nclass Mine(Planner):\n    {body}\n"
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=words):
        runs.evaluate(f"{tmp_path}/mine.py:Mine", game="crypt")


@pytest.mark.bounds
@pytest.mark.parametrize("name", [name for name in PLANNERS if name in SEARCHERS])
def test_a_future_that_meets_the_sprite_limit_is_only_a_dead_end(name, tmp_path):
    """Taking the coin turns 100 pits into spawners that multiply."""
    rules = ROOM.replace("bee > RandomNPC", "bee > SpawnPoint stype=bee prob=1 cooldown=1")
    switch = "coin avatar > transformToAll stype=pit stypeTo=bee"
    walled(tmp_path, "o" * 100, "w" * 100, "cA  g".ljust(100, "w"))
    (tmp_path / "room.txt").write_text(
        rules.replace("coin avatar > killSprite scoreChange=1", switch)
    )
    game = games.load(tmp_path / "room.txt", tmp_path / "level.txt")
    with pytest.raises(InputError, match="sprite limit"):
        game.start().rollouts([[game.actions.index("left")] + [0] * 9])
    assert play(name, game, calls=300, ticks=1)[0].tick == 1


@pytest.mark.parametrize("agent", ["rhea", "astar", "lrta", "general"])
def test_actions_may_have_numbers_beyond_16_bits(agent, tmp_path):
    (tmp_path / "many.py").write_text("""
class Many:
    actions, stochastic, score, outcome = range(70_000), False, 0, None
    def __init__(self, level, random): pass
    def observe(self): return [self.score]
    def legal_actions(self): return [0, 40_000, 69_999]
    def step(self, action): self.outcome = "win" if action == 69_999 else "loss"
""")
    game = games.load(f"{tmp_path}/many.py:Many")
    assert runs.planner(agent, game, calls=100).act(game.start()) == 69_999
