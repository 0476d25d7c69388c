"""Every algorithm, through runs, resumes and the commands that take a champion."""

import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from evoplay import games, runs
from evoplay.evo import matches
from evoplay.evo.gp.grammar import UCB1
from evoplay.evo.syllabus import Syllabus, TrainingSettings
from evoplay.games.contract import LOSS, WIN
from evoplay.genomes import Champion, Program
from evoplay.genomes.episodes import Ending
from evoplay.runs import experiment

EXAMPLES = Path(__file__).parents[2] / "examples"
FEW = {"algorithm.population": 8}
BRIEF = FEW | {"episode.max_ticks": 25, "episode.retests": 2, "training.retest_share": 2}
WITHIN = BRIEF | {"game.name": "crypt", "game.levels": "crypt_lvl0", "episode.calls": 40}
CHANGING = {"training.generate": True, "training.retest_levels": 3, "training.batch": 2}
RUNS = {
    "cma": ("cma", FEW | {"algorithm.restart": 1, "algorithm.controller": "recurrent"}),
    "topology": ("cma", FEW | {"algorithm.start": "mountaineer"}),
    "ga": ("ga", FEW | {"algorithm.objective": "novelty"}),
    "es": ("es", FEW | {"game.name": "henyard", "episode.retests": 2}),
    "gp": ("gp", FEW | {"algorithm.objective": "pareto"}),
    "neat": ("neat", FEW | CHANGING | {"training.curriculum": 2, "algorithm.objective": "pareto"}),
    "generalist": ("generalist", CHANGING | {"training.retest_share": 2, "algorithm.hidden": 4}),
    "focus": (
        "generalist",
        {"game.levels": "all", "training.batch": 3, "training.reuse": 1, "algorithm.hidden": 4},
    ),
    "rollouts": ("rollouts", WITHIN | {"training.rehearsal": 3}),
    "trees": ("gp", WITHIN | {"episode.agent": "rhea:rollouts=1,length=4"}),
    "formula": ("formula", WITHIN),
    "tune": ("tune", WITHIN | {"episode.agent": "mcts"}),
    "league": (
        "coevolve",
        BRIEF | {"episode.samples": 4, "algorithm.scheme": "league", "episode.max_ticks": 200},
    ),
}


def run(name, out, generations, **more):
    what, settings = RUNS[name]
    settings = settings | {"stop.solved": False} | more.pop("settings", {})
    return runs.run(what, out=out, generations=generations, settings=settings, workers=1, **more)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes_exactly_and_its_champion_replays_its_fitness(name, history, evoplay):
    before = random.getstate(), np.random.get_state()[2]
    whole = run(name, "whole", 5)
    run(name, "parts", 2)
    runs.resume("parts", generations=5)
    assert history("whole") == history("parts")
    assert (random.getstate(), np.random.get_state()[2]) == before
    assert evoplay("eval whole --workers 1 --json").json["fitness"] == pytest.approx(whole.fitness)
    assert all(plot.stat().st_size > 5000 for plot in whole.plots)
    for command in "inspect whole --out it.svg", "watch whole --out it.png":
        assert evoplay(command).status == 0


def test_seed_0_repeats_in_a_fresh_process_that_loads_no_graphics(history):
    """DEAP's typed crossover would follow the addresses of classes, and cma the clock."""
    script = (
        "import sys; from evoplay import runs\n"
        "for what in 'gp', 'cma':\n"
        "    runs.run(what, out=what + sys.argv[1], generations=6, level='summit', workers=1)\n"
        "assert not {'matplotlib', 'pygame'} & sys.modules.keys()"
    )
    for process in [subprocess.Popen([sys.executable, "-c", script, each]) for each in "ab"]:
        assert process.wait(200) == 0
    assert history("gpa") == history("gpb") and history("cmaa") == history("cmab")


@pytest.mark.parametrize("what", ["cma", "ga", "es", "gp", "a2c"])
def test_it_learns_the_first_level(what):
    assert runs.run(what, generations=3000, workers=1).solved


def test_test_levels_are_measured_and_change_nothing(history):
    tested = run("neat", "tested", 6, test_level=["meadow", "summit"])
    run("neat", "plain", 6)
    lines, champion = history("tested")
    without = [{key: line[key] for key in line if not key.startswith("test")} for line in lines]
    assert (without, champion) == history("plain")
    assert tested.test_fitness == runs.evaluate("tested", level=["meadow", "summit"]).fitness
    assert Path("tested/progress.png") in tested.plots


def test_each_member_of_the_front_is_a_champion_of_that_size():
    settings = {"algorithm.objective": "pareto", "stop.solved": False}
    runs.run("neat", out="run", generations=8, settings=settings, workers=1)
    front = sorted(
        (len((c := Champion.load(f)).network.links), c.fitness, f)
        for f in Path("run/front").iterdir()
    )
    assert len(front) >= 3 and [each[1] for each in front] == sorted({each[1] for each in front})
    for size, fitness, file in front:
        assert file.stem == f"size-{size}" and runs.evaluate(file, workers=1).fitness == fitness


def test_a_curriculum_goes_from_the_first_or_easiest_levels_to_all():
    spec = games.find_game("platformer")
    named = Syllabus(TrainingSettings(curriculum=4), spec, games.find_levels(spec, "all"), 0)
    assert [len(named.draw(0, stage)) for stage in (0, 2, 4, 9)] == [1, 5, 9, 9]
    endless = Syllabus(TrainingSettings(curriculum=4, generate=True), spec, (), 0)
    drawn = [[level.name for level in endless.draw(stage, stage)] for stage in (0, 2, 4)]
    hardest = [max(float(name.rpartition(":")[2]) for name in names) for names in drawn]
    assert hardest[0] == 0 < hardest[1] <= 0.5 < hardest[2]
    assert len({name.split(":")[1] for names in drawn for name in names}) == 24


@pytest.mark.parametrize("vary", [0, 0.1])
def test_focus_draws_the_level_that_is_lost(vary):
    spec = games.find_game("platformer")
    levels, drawn = games.find_levels(spec, "all")[:3], []
    syllabus = Syllabus(TrainingSettings(focus=True, batch=1, vary=vary), spec, levels, 0)
    for generation in range(400):
        [level] = syllabus.draw(generation, 0)
        drawn.append(levels[0].name in level.name if vary else level == 0)
        endings = np.zeros((1, 1, 1), Ending.dtype)
        endings["outcome"] = LOSS if drawn[-1] else WIN
        syllabus.learn(generation, 0, endings)
    assert 0.8 < np.mean(drawn[200:]) < 1


def test_a_preset_keeps_its_keys_only_for_an_algorithm_that_has_them_all():
    def rate_and_reach(preset, name):
        values = experiment.read(preset, {"algorithm.name": name}).algorithm.model_extra
        return values.get("rate"), values.get("reach")

    assert rate_and_reach("generalist", "a2c") == (0.006, None)
    assert rate_and_reach("generalist", "es") == (None, None)
    assert rate_and_reach("rollouts", "es") == (None, 1)


def test_tuning_mends_a_blind_planner():
    terms = {"game": "platformer", "calls": 100, "workers": 1}
    settings = BRIEF | {"episode.max_ticks": 40, "episode.samples": 1}
    poor = "rhea:length=120"  # The budget does not pay for one plan.
    tuned = runs.run("tune", agent=poor, generations=10, settings=settings, **terms)
    fresh = terms | {"episodes": 6, "seed": 5, "settings": {"episode.max_ticks": 40}}
    scores = [runs.evaluate(agent, **fresh).mean_score for agent in (poor, tuned.run)]
    assert scores[1] > 1.2 * scores[0] and tuned.test_fitness


def test_self_play_improves_and_any_planner_takes_its_weights(evoplay):
    settings = {"episode.retests": 10, "episode.samples": 4, "algorithm.outsiders": "random"}
    runs.run("coevolve", out="early", generations=1, settings=settings, workers=1)
    runs.run("coevolve", out="late", generations=12, settings=settings, workers=1)
    assert evoplay("eval late --opponent early --episodes 40 --json").json["mean_score"] > 0.7
    evolved = runs.planner("oep:weights=late,weights.gear=7", games.load("skirmish"))
    weights = runs.agents.find_agent("late", None, None).options["weights"]
    assert evolved.options.weights == weights | {"gear": 7}


@pytest.mark.bounds
@pytest.mark.parametrize("calls", [1, 70, 10_000])
def test_two_greedy_agents_play_the_same_game_inside_one_kernel(calls):
    agents = [matches.Agent.named(f"greedy-action:weights.health={w}", calls) for w in (0, 2)]
    game = games.load("skirmish", "ruins")
    *_, last = matches.perform(agents, game, 3, 10_000)
    quick = matches.finish(agents, game, 3, 10_000, lambda: pytest.fail("It went tick by tick."))
    assert (quick.tick, quick.sprites()) == (last.state.tick, last.state.sprites())


def test_a_formula_steers_the_search_as_ucb1_would():
    champion = Champion.load(run("formula", "run", 1).champion)

    def visits(steps):
        name = "mcts"
        if steps:
            program = Program(inputs=5, outputs=1, steps=steps)
            champion.model_copy(update={"program": program}).save("formula.json")
            name += ":selection=formula.json"
        planner = runs.planner(name, game := games.load("platformer"), calls=3000)
        planner.act(game.start())
        return planner.root_children()["visits"].tolist()

    assert visits(UCB1) == visits(None)
    assert max(visits([("input", 3, 0)])) > 0.9 * sum(visits(None))


def test_no_saved_file_gets_an_agents_code_run(evoplay):
    agent = f"{EXAMPLES}/hill_climber.py:HillClimber"
    run("tune", "run", 2, settings={"episode.agent": agent})
    for command in "eval run", "watch run --out a.png", "tournament run random", "resume run":
        assert evoplay(command).refused("never runs code")
    assert evoplay("run tune --game crypt --set algorithm.start=run").refused("Python code")
    assert evoplay(f"resume run --agent {agent} --generations 3").status == 0

    run("tune", "plain", 1)
    saved = dict(np.load("plain/checkpoint.npz"))
    forged = saved["standing"].item().replace(b'"agent":"mcts"', f'"agent":"{agent}"'.encode())
    np.savez("plain/checkpoint.npz", **saved | {"standing": np.array(forged)})
    assert evoplay("resume plain --generations 2").refused("damaged")


def test_a_formula_never_plays_a_game_by_itself():
    """This game has fewer inputs than a formula."""
    game = {"game.name": f"{EXAMPLES}/catch.py:Catch", "game.levels": []}
    assert run("formula", "run", 1, settings=game).generations == 1


def test_a_short_run_keeps_a_late_champion_and_none_worse_than_its_start():
    short = run("generalist", "short", 64, settings={"training.retest_share": 0.001})
    assert Champion.load(short.champion).generation > 1
    assert run("topology", "tuned", 1, level="summit", settings={"algorithm.sigma": 5}).solved


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run cma --set algorithm.covariance=full --set algorithm.hidden=64", "GB of memory"),
        ("run cma --set algorithm.hidden=9000", "the limit is"),
        ("run cma --game crypt --set algorithm.start=mountaineer", "173 inputs"),
        ("run gp --set algorithm.start=mountaineer", "starts from a program"),
        ("run gp --set algorithm.program=formula", "cannot play by itself"),
        ("run formula --agent rhea", "takes no evolved `selection`"),
        ("run ga --agent olets", "takes no evolved `rollout`"),
        ("run ga --game skirmish", "two players"),
        ("run tune --agent random", "no settings to tune"),
        ("run tune --set algorithm.settings=lenght", "Did you mean 'length'"),
        ("run coevolve --game crypt", "a game of two"),
        ("run ga --game crypt --set training.generate=true", "no generator"),
        ("run ga --test-level nowhere", "no such level"),
        ("eval mcts:rollout=mountaineer --game crypt", "173 inputs"),
        ("eval mountaineer --set episode.agent=olets", "keeps its agent"),
        ("run tune --agent mcts:rollout=mountaineer", "cannot load"),
        ("eval mcts:selection=mountaineer", "no formula"),
        ("eval oep:weights=mountaineer --game skirmish", "no evolved weights"),
    ],
)
def test_what_cannot_work_is_refused_before_any_folder_is_made(line, words, evoplay):
    assert evoplay(line).refused(words) and not Path("results").exists()


def config(**changes):
    text = (EXAMPLES / "xor.cfg").read_text()
    for old, new in changes.items():
        text = text.replace(old, new)
    Path("my.cfg").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    return "my.cfg"


def test_a_config_file_gives_what_neat_python_itself_gives_at_first():
    import neat

    kinds = (
        neat.DefaultGenome,
        neat.DefaultReproduction,
        neat.DefaultSpeciesSet,
        neat.DefaultStagnation,
    )
    theirs = neat.Config(*kinds, str(EXAMPLES / "xor.cfg"))
    genomes = neat.Population(theirs, seed=4).population.values()
    best = max(neat.nn.FeedForwardNetwork.create(g, theirs).activate([1, 0])[0] for g in genomes)
    assert runs.evolve(config(), lambda net: net.activate([1, 0])[0], 1, seed=4).fitness == best


def test_a_config_file_may_have_no_seed_and_sections_of_its_own():
    name = config(**{"[NEAT]": "[Mine]\nx = 1\n[NEAT]\nseed = None"})
    assert runs.evolve(name, lambda net: 5).generation == 1


def test_a_config_file_runs_on_a_game_and_resumes_exactly(history):
    shape = {"num_inputs = 2": "num_inputs = 13", "num_outputs = 1": "num_outputs = 5"}
    terms = {"settings": {"game.view_radius": 1}, "workers": 1}
    assert runs.run(config(**shape), **terms).generations == 1  # Its threshold is met at once.
    name = config(
        **shape, **{"= 3.9": "= 1e9", "= 150": "= 20", "stagnation = 18": "stagnation = 2"}
    )
    runs.run(name, out="whole", generations=8, **terms)
    runs.run(name, out="parts", generations=3, **terms)
    runs.resume("parts", generations=8)
    assert history("whole") == history("parts")
    assert json.loads(Path("whole/champion.json").read_text())["algorithm"] == "neat-python"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("node_add_prob", "node_ad_prob", "Did you mean 'node_add_prob'"),
        ("initial_connection", "initial_conection", "Did you mean 'initial_connection'"),
        ("pop_size", "popsize", "Did you mean 'pop_size'"),
        ("max_stagnation", "max_stagnaton", "Did you mean 'max_stagnation'"),
        ("[DefaultStagnation]", "[Stagnation]", "no section"),
        ("= sigmoid", "= sigmod", "sigm"),
        ("full_direct", "fuller", "initial_connection"),
        ("num_hidden = 0", "num_hidden = 9999999", "links in all"),
        ("elitism = 2\nsurvival", "elitism 2\nsurvival", "line"),
        ("", "", "num_inputs = 2"),
    ],
)
def test_a_mistake_in_a_config_file_is_named(old, new, words, evoplay):
    assert evoplay(f"run {config(**{old: new})}").refused(words)


def test_the_xor_example_wins_and_is_drawn():
    winner = runpy.run_path(str(EXAMPLES / "xor.py"))["winner"]
    assert [round(winner.activate(case)[0]) for case in np.ndindex(2, 2)] == [0, 1, 1, 0]
    assert "a xor b" in Path("xor.svg").read_text()
