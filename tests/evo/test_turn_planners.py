"""Planners in a game of two: the shared promises, and turns whose best play is known."""

import random

import pytest

from evoplay import games, runs
from evoplay.evo.planners import PLANNERS, Budget, Model
from evoplay.games import InputError, Level

ONE_PLAYER = ["astar", "lrta", "general"]
TURN_SEARCHERS = [
    "greedy-turn",
    *(f"mcts:form={each},horizon=0" for each in ("vanilla", "non-exploring", "bridge-burning")),
    *(f"oep:form={each},horizon=0" for each in ("plain", "greedy", "continual")),
    "emcts:horizon=0",
    "emcts:horizon=0,backup=mean,exploration=1",
]
AGENTS = [
    *(name for name in PLANNERS if name not in ONE_PLAYER),
    *TURN_SEARCHERS[1:],
    *("oep:form=continual", "emcts:horizon=2", "emcts:horizon=12", "mcts:horizon=7"),
]


def build(text, **options):
    return games.build(games.find_game("skirmish", options), Level(name="map", text=text))


def turn_of(name, state, calls, seed=0):
    """The actions of the next turn, and the calls that they cost."""
    state, planner = state.copy(), runs.planner(name, state.game, calls=calls, seed=seed)
    side, actions, spent = state.player, [], 0
    while state.player == side and state.outcome == "none":
        actions.append(planner.act(state))
        spent += planner.model.calls
        state.step(actions[-1])
    return actions, spent


def after(state, actions):
    state = state.copy()
    for action in actions:
        state.step(action)
    return state


def midgame(game, seed, turns):
    state = game.start(seed)
    for _ in range(turns):
        state = after(state, turn_of("one-step", state, 10_000, seed)[0])
    return state


@pytest.mark.bounds
@pytest.mark.parametrize("name", AGENTS)
def test_calls_are_a_hard_limit_for_a_turn_and_repeat_exactly(name):
    state = midgame(games.load("skirmish"), 1, turns=3)
    before = random.getstate()
    for calls in 1, 60, 5000:
        actions, spent = turn_of(name, state, calls)
        assert len(actions) == 5 and spent <= calls
        assert turn_of(name, state, calls)[0] == actions
    assert random.getstate() == before


@pytest.mark.parametrize(
    "name", ["greedy-turn", "mcts:horizon=12", "oep:horizon=12", "emcts:horizon=12"]
)
def test_no_planner_sees_the_order_of_the_decks(name):
    state = midgame(games.load("skirmish"), 2, turns=2)
    actions, hands = turn_of(name, state, 20_000)[0], set()
    for order in range(6):
        state.header.random = order
        assert turn_of(name, state, 20_000)[0] == actions
        hands.add(state.game.position(after(state, actions)).piles.tobytes())
    assert len(hands) > 1


@pytest.mark.parametrize("name", ["greedy-turn", "mcts", "oep", "emcts"])
def test_a_turn_that_goes_another_way_is_planned_afresh(name):
    game = build("GC.Pcg\n.p....", actions=16)
    state, planner = game.start(), runs.planner(name, game, calls=20_000)
    planner.act(state)
    state = after(state, [hit := game.actions.index("d1>e1")] * 7)
    for _ in range(3):
        assert after(state, [planner.act(state)]).outcome == after(state, [hit]).outcome == "win"


@pytest.mark.parametrize(
    "name", ["greedy-turn", "mcts", "mcts:form=bridge-burning", "oep", "emcts"]
)
def test_a_long_turn_on_a_small_budget_is_not_wasted(name):
    terms = {"game": "skirmish", "opponent": "random", "settings": {"game.actions": 25}}
    assert runs.evaluate(name, episodes=4, calls=20_000, workers=1, **terms).wins == 4


def test_oep_values_what_it_repairs_on_a_small_budget():
    planner = runs.planner("oep:replies=0", game := games.load("skirmish"), calls=4000)
    planner.act(midgame(game, 1, turns=3))
    assert len(planner.turns) >= 5


def every_turn(state):
    if state.actions_left == 1:
        return [[action] for action in state.legal_actions()]
    return [[a, *rest] for a in state.legal_actions() for rest in every_turn(after(state, [a]))]


@pytest.fixture(scope="module")
def solved():
    """States in which greed falls short, each with a valuation and the value of its best turn."""
    game, found = games.load("skirmish", actions=3), []
    for seed in range(100):
        state, model = midgame(game, seed, turns=6 + seed % 2), Model(game, 0)
        model.begin(state, Budget(calls=10**8))
        best = model.evaluate(every_turn(state)).max()
        if model.evaluate([turn_of("one-step", state, 10_000)[0]])[0] < best - 1:
            found.append((state, model, best))
        if len(found) == 4:
            return found
    raise AssertionError("Greed is always right.")


@pytest.mark.parametrize("name", TURN_SEARCHERS)
def test_a_search_finds_the_best_of_all_turns(name, solved):
    values = [model.evaluate([turn_of(name, state, 100_000)[0]])[0] for state, model, _ in solved]
    gaps = [best - value for (*_, best), value in zip(solved, values, strict=True)]
    assert min(gaps) > -1e-3
    assert sum(gap < 1e-3 for gap in gaps) >= (4 if name == "greedy-turn" else 3)


@pytest.mark.parametrize("name", ["greedy-action", *TURN_SEARCHERS, "oep", "emcts"])
def test_it_takes_a_win_from_either_side(name):
    game = build("GC.Pcg\n.p....", actions=7)
    blue, orange = game.actions.index("d1>e1"), game.actions.index("b2>b1")
    state = after(game.start(), [blue] * 4 + [orange] * 7 + [blue] * 3 + [0] * 4)  # One hit each.
    assert after(state, turn_of(name, state, 20_000)[0]).outcome == "loss"
    state = after(state, [0] * 7)
    assert after(state, turn_of(name, state, 20_000)[0]).outcome == "win"


def test_only_a_searched_reply_sees_a_walk_and_a_kill():
    """Blue's slinger can hit a crystal from e1. Orange's prowler would then walk up and fell it."""
    game = build("C.S....cp\nG#######g", actions=4)
    only = dict.fromkeys(game.features, 0) | {"fallen": -50, "crystal_health": 1}
    weights = ",".join(f"weights.{name}={value}" for name, value in only.items())
    state = game.start()

    def worst(name):
        own = after(state, turn_of(f"{name},{weights}", state, 200_000)[0])
        reply = after(own, turn_of(f"greedy-turn:{weights}", own, 10**6)[0])
        return sum(kind == "blue_slinger" for kind, *_ in reply.sprites())

    assert (worst("emcts:replies=0"), worst("emcts:replies=4")) == (0, 1)


@pytest.mark.parametrize("name", ["greedy-action", "greedy-turn", "mcts", "oep", "emcts"])
def test_named_weights_decide_what_an_agent_wants(name):
    game = build("C^P~c\nG...g", actions=1)
    for feature, action in ("ridges", "c1>b1"), ("thickets", "c1>d1"):
        [chosen], _ = turn_of(f"{name}:weights.{feature}=500", game.start(), 5000)
        assert game.actions[chosen] == action


@pytest.mark.parametrize(
    ("name", "game", "message"),
    [
        *((name, "skirmish", "for one player") for name in ONE_PLAYER),
        ("rhea:repeat=2", "skirmish", "`repeat` must be 1"),
        ("oep:weights.helth=2", "skirmish", "no feature 'helth'. Did you mean 'health'"),
        ("oep:weights.health=2", "crypt", "It has none"),
        ("oep:weights.health=nan", "skirmish", "weights.health"),
    ],
)
def test_what_cannot_be_played_is_refused(name, game, message):
    with pytest.raises(InputError, match=message):
        runs.planner(name, games.load(game))
