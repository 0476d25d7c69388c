"""The agents that play Skirmish by rules, as users meet them."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay import games, runs, viz
from evoplay.evo import matches
from evoplay.evo.matches import Agent
from evoplay.evo.planners.registry import RIVALS
from evoplay.evo.rivals import breeding, casebase, gathering, modelling, rulebase, strategies
from evoplay.evo.rivals.forest import Forest, grow
from evoplay.games import InputError, Level
from evoplay.games.contract import Header
from evoplay.games.reasons import Explained, Reason
from evoplay.genomes import Champion
from evoplay.runs import rivals, showing
from evoplay.viz import skirmish_log, skirmish_story

RANDOM = "scripted:style=random"
KEEPER = f"{Path(__file__).parents[2]}/examples/beacon_keeper.py:BeaconKeeper"


def against(agent, opponent, episodes, **more):
    terms = {"game": "skirmish", "opponent": opponent, "workers": 1} | more
    return runs.evaluate(agent, episodes=episodes, **terms)


def build(text, **options):
    return games.build(games.find_game("skirmish", options), Level(name="map", text=text))


def only(**own):
    """A scripted agent with only these tactics."""
    numbers = dict.fromkeys(strategies.NAMES, 0) | own
    return "scripted:" + ",".join(f"{key}={value}" for key, value in numbers.items())


def turn_of(name, state):
    planner, side, actions = runs.planner(name, state.game), state.player, []
    while state.player == side and state.outcome == "none":
        state.step(action := planner.act(state))
        actions.append(state.game.actions[action])
    return actions


@pytest.mark.parametrize(
    ("text", "tactics", "expected"),
    [
        ("GCP....cg", {"rush": 1}, ["c1>f1", "f1>g1", "g1>h1"]),
        ("GCS..scg", {"attack": 1, "attack_walks": 0}, ["c1>f1"] * 3),
        ("GCS...scg", {"attack": 1, "attack_walks": 0}, ["pass"] * 3),
        ("GCS.r.scg", {"defend": 1, "defend_steps": 3}, ["c1>e1"] * 3),
        ("GCS.r.scg", {"defend": 1, "defend_steps": 2}, ["pass"] * 3),
        ("GCR...*cg", {"beacon": 1}, ["c1>e1", "e1>g1", "pass"]),
        ("GCR.....cg", {"advance": 1, "advance_steps": 3}, ["c1>e1", "e1>f1", "pass"]),
        ("GCP.s.cg", {"slay": 1}, ["pass"] * 3),
        ("GCPs.cg", {"slay": 1}, ["c1>d1"] * 3),
    ],
)
def test_a_tactic_does_what_it_says(text, tactics, expected):
    assert turn_of(only(**tactics), build(text).start()) == expected


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(1, 9))
def test_any_script_plays_legally_on_any_map_and_alike_in_one_kernel(seed, actions):
    dice = np.random.default_rng(seed)
    rows = ["".join(dice.choice([*"....#*^~RSMHPrsmhpCcGg"], 6)) for _ in range(3)]
    try:
        game = build("\n".join(["GC..cg", *rows]), actions=actions, turns=8)
    except InputError:  # Rocks have cut something off.
        game = games.load("skirmish", actions=actions, turns=8)
    drawn = strategies.from_shares(dice.random((2, len(strategies.KEYS))))
    agents = [Agent.named(only(**strategies.named(each))) for each in drawn]
    *_, last = matches.perform(agents, game, seed, 100)
    at_once = matches.finish(agents, game, seed, 100, lambda: None)
    assert at_once.buffer.tobytes() == last.state.buffer.tobytes()


@pytest.mark.parametrize("name", [*RIVALS, KEEPER])
def test_each_beats_random_play_and_only_plays_skirmish(name):
    assert against(name, "random", 6).wins == 6
    with pytest.raises(InputError, match="--game skirmish"):
        runs.evaluate(name, game="crypt")


def test_a_random_style_is_new_in_each_game():
    game, scripts = games.load("skirmish"), set()
    for seed in range(30):
        (planner := runs.planner(RANDOM, game, seed=seed)).set_up(game.start())
        scripts.add(planner.script.tobytes())
    assert len(scripts) == 30


def test_styles_counter_one_another():
    game, dice, styles = games.load("skirmish"), np.random.default_rng(0), strategies.rivalling()
    for style in strategies.scripts(styles):
        assert modelling.scores(game, styles, style[None], 150, dice).max() > 0.53


def test_opponent_models_help_and_name_the_right_kind():
    assert against("case-based", RANDOM, 40).win_rate >= 0.8
    game = games.load("skirmish")
    for style, is_rush in ("rush", True), ("turtle", False):
        state, agent = game.start(1), runs.planner("case-based", game)
        players = [agent, runs.planner(f"scripted:style={style}", game)]
        while state.tick < 35:
            state.step(players[state.player].act(state))
        kind = agent.base.about.clusters[agent.beliefs.argmax()]
        assert (kind.traits[0] > 2) == is_rush


def test_case_based_play_does_not_depend_on_the_order_of_the_decks():
    game = games.load("skirmish")
    for seed in range(10):
        state = game.start(seed)
        for _ in range(4):
            turn_of("scripted", state)
        Header.view((shuffled := state.copy()).buffer).random = seed
        assert turn_of("case-based", state) == turn_of("case-based", shuffled)


@pytest.mark.parametrize("name", ["case-based", "dynamic-scripting"])
def test_an_even_match_with_a_weak_opponent(name):
    assert 0.3 <= against(f"{name}:goal=even", "scripted:style=novice", 60).mean_score <= 0.7


def test_a_case_base_is_made_used_and_refused_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(modelling, "_GENERATIONS", 1)
    monkeypatch.setattr(gathering, "_TREES", 2)
    path, short = tmp_path / "own.npz", {"game.turns": 6}
    base = rivals.gather_cases(path, games=200, clusters=2, settings=short)
    assert len(np.load(path)["observations"]) == base.about.observations > 200
    agent = f"case-based:cases={path}"
    assert against(agent, "random", 4, settings=short).wins == 4
    with pytest.raises(InputError, match=r"game\.turns=6, and this game has 30"):
        against(agent, "random", 2)
    with pytest.raises(InputError, match="another map, 'heath', and this is 'ruins'"):
        against(agent, "random", 2, level="ruins", settings=short)
    with pytest.raises(InputError, match="exists"):
        rivals.gather_cases(path)


def test_a_place_that_cannot_be_written_is_found_before_any_game(tmp_path, monkeypatch):
    monkeypatch.delattr(gathering, "gather")
    (tmp_path / "folder").symlink_to("nowhere")
    with pytest.raises(OSError, match="folder"):
        rivals.gather_cases(tmp_path / "folder/cases.npz")


def test_a_damaged_case_base_is_refused(tmp_path):
    whole = casebase.SHIPPED / "heath.npz"
    arrays = dict(np.load(whole))
    wild = arrays["questions1"].copy()
    wild[0, 0] = 200
    about = arrays["about"].tobytes().replace(b'"version":1', b'"version":2')
    changes = [
        {"questions1": wild},
        {"cases2": arrays["cases2"][:-1]},
        {"cases0": arrays["cases0"][:, :1]},
        {"about": np.frombuffer(about, np.uint8)},
        {"about": np.array([{}])},
    ]
    for number, change in enumerate(changes):
        np.savez(tmp_path / f"{number}.npz", **arrays | change)
    (tmp_path / "cut.npz").write_bytes(whole.read_bytes()[:5000])
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="damaged"):
            against(f"case-based:cases={path}", "random", 2)


def test_the_index_finds_the_cases_that_share_an_outcome():
    dice = np.random.default_rng(0)
    seen = dice.integers(100, size=(4000, 12)).astype(np.uint8)
    truth = (seen[:, 3] > 40) & (seen[:, 7] <= 70)
    forest = grow(seen[:3000], truth[:3000, None], 16, 30, dice)
    assert ((forest.retrieve(seen[3000:])[:, 0] > 0.5) == truth[3000:]).mean() > 0.95
    circular = np.array([[255, 0, 255], [0, 0, 0]], np.uint8)
    with pytest.raises(ValueError, match="broken"):
        Forest(circular, np.zeros((2, 1), np.uint8), 12)


def test_dynamic_scripting_learns_in_order_and_goes_on_from_its_file(tmp_path):
    rules = [{"tactic": "retreat", "amount": 12}] * 6 + [{"tactic": "rush", "amount": 8}]
    first, memory = write_rules(tmp_path / "first.json", rules), tmp_path / "memory.json"
    agent = f"dynamic-scripting:rules={first},size=1"
    learnt = against(f"{agent},memory={memory}", only(), 40)
    assert learnt == against(agent, only(), 40, workers=2)
    assert learnt.wins > 2 * against(f"{agent},learn=false", only(), 40).wins
    weights = rulebase.Rulebase.load(memory).pool().weights
    assert weights.argmax() == 6 and weights.sum() == pytest.approx(700)
    against(f"dynamic-scripting:memory={memory}", only(), 2)
    assert rulebase.Rulebase.load(memory).games == 42


def write_rules(path, rules):
    path.write_text(json.dumps({"format": "evoplay-rules", "version": 1, "rules": rules}))
    return path


def test_a_script_has_room_for_every_group_and_its_size(tmp_path):
    idle = [{"tactic": "heal", "amount": 0, "group": f"group-{n}"} for n in range(16)]
    idle += [{"tactic": "heal", "amount": 0}] * 15
    path = write_rules(tmp_path / "rules.json", [*idle, {"tactic": "rush", "amount": 4}])
    agent = f"dynamic-scripting:rules={path},size=16"
    assert turn_of(agent, build("GCP....cg").start()) == ["c1>f1", "f1>g1", "g1>h1"]


def test_a_long_game_keeps_what_reached_its_memory_meanwhile(tmp_path):
    game, agent = games.load("skirmish"), f"dynamic-scripting:memory={tmp_path}/memory.json"

    def games_remembered(meanwhile):
        (planner := runs.planner(agent, game)).act(state := game.start())
        meanwhile()
        planner.conclude(state)
        return rulebase.Rulebase.load(tmp_path / "memory.json").games

    assert games_remembered(lambda: against(agent, "scripted", 4)) == 5
    other = [{"tactic": "rush", "amount": 1}]
    assert games_remembered(lambda: write_rules(tmp_path / "memory.json", other)) == 0


def test_a_memory_never_replaces_another_file(tmp_path):
    (path := tmp_path / "notes.json").write_text("[1]")
    with pytest.raises(InputError, match="no rule base"):
        against(f"dynamic-scripting:memory={path}", "random", 2)
    assert path.read_text() == "[1]"
    with pytest.raises(InputError, match="repeatable"):
        runs.tournament([f"dynamic-scripting:memory={path}", "htn"], game="skirmish")


def test_a_learner_goes_on_in_a_tournament_as_if_it_had_never_stopped(tmp_path):
    def lines(folder, *sizes):
        for size in sizes:
            terms = {"game": "skirmish", "episodes": size, "out": tmp_path / folder}
            runs.tournament(["dynamic-scripting", "scripted:style=march"], **terms)
        return next((tmp_path / folder).glob("*.jsonl")).read_text()

    assert lines("parts", 10, 20) == lines("whole", 20)


def test_rules_evolve_into_a_file_that_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(breeding, "_SERIES", 6)
    path, scores = tmp_path / "rules.json", []
    terms = {"opponents": ["scripted:style=rush"], "generations": 2}
    rivals.evolve_rules(path, report=lambda _, score: scores.append(score), **terms)
    assert len(scores) == 2 and against(f"dynamic-scripting:rules={path}", "random", 4).wins == 4


@pytest.mark.parametrize("algorithm", ["tune", "coevolve"])
def test_evolution_turns_a_scripts_numbers(tmp_path, algorithm):
    small = {"algorithm.population": 8, "episode.samples": 2, "training.retest_share": 1}
    small |= {"algorithm.outsiders": "scripted"} if algorithm == "coevolve" else {}
    terms = {"game": "skirmish", "generations": 4, "workers": 1, "seed": 1, "out": tmp_path / "run"}
    result = runs.run(algorithm, agent="scripted:style=novice", settings=small, **terms)
    assert ",rush_walks=" in Champion.load(result.champion).strategy.agent
    showing.inspect(str(result.run), tmp_path / "drawn.svg")
    assert "rush a crystal" in (tmp_path / "drawn.svg").read_text()


@pytest.mark.parametrize(
    ("name", "change"), [("htn", "storm=20"), ("goap", "grow=20"), ("goap", "beacon=0.1")]
)
def test_priorities_and_costs_change_their_play(name, change):
    assert against(name, "scripted", 4) != against(f"{name}:{change}", "scripted", 4)


def test_a_plan_that_fails_is_made_anew():
    game, reasons = games.load("skirmish"), {}
    for seed in range(5):
        *_, last = matches.perform(
            [Agent.named("htn"), Agent.named("goap")], game, seed, 300, reasons=reasons
        )
        assert len(reasons) >= last.state.tick
    assert any(each.outlook.startswith("It could not stomp") for each in reasons.values())


def test_each_plan_stands_above_its_own_actions():
    game = games.load("skirmish")
    *_, moment = games.replay(game, [game.actions.index(a) for a in ("c2>d2", "d2>c2", "pass")])
    reasons = dict(enumerate([Reason("first", "a"), Reason("second", "a"), Reason("none", "b")]))
    moment = Explained(**vars(moment), reasons=reasons)
    entries = skirmish_log.entries_for(game, moment, skirmish_story.deeds(game, moment))
    assert [each.number or each.text for each in entries] == [
        *("first", "a", "1"),
        *("second", "a", "2"),
        *("b", "3"),
    ]


@pytest.mark.parametrize("name", RIVALS)
def test_watch_gives_reasons_and_inspect_draws(name, tmp_path, monkeypatch):
    shows = []
    monkeypatch.setattr(viz, "save_film", lambda show, out: shows.append(show))
    showing.watch(name, "skirmish", (), 1, {}, tmp_path / "film.gif", opponent="random")
    moment = next(each for each in shows[0].moments() if len(each.turn) == 3)
    deeds = skirmish_story.deeds(shows[0].game, moment)
    entries = skirmish_log.entries_for(shows[0].game, moment, deeds)
    assert [each.is_reason for each in entries[:3]] == [True, True, False]
    showing.inspect(name, tmp_path / "agent.svg")
    assert "heal" in (tmp_path / "agent.svg").read_text()
