"""The command line, as its users meet it."""

import json
import tomllib
from pathlib import Path

import pytest
from PIL import Image
from rich.console import Console

from evoplay import games
from evoplay.runs import experiment, terminal

SMALL = "--workers 1 --set algorithm.population=30"


def test_run_prints_one_json_object_and_eval_replays_its_fitness(evoplay):
    levels = "--level meadow --level kilns"
    result = evoplay(f"run neat {SMALL} {levels} --generations 2 --json").json
    assert (result["generations"], result["evaluations"], result["solved"]) == (2, 60, False)
    assert result["steps"] > 0 and result["seconds"] > 0
    assert Path(result["run"]).parent == Path("results")
    measured = evoplay(f"eval {result['champion']} --json").json
    assert (measured["fitness"], measured["episodes"]) == (result["fitness"], 2)
    assert evoplay(f"eval {result['run']} --episodes 3 --json").json["episodes"] == 6
    assert [*evoplay(f"eval {result['run']} --level cavern --json").json["levels"]] == ["cavern"]


def test_the_suggested_command_goes_on_with_the_run(evoplay):
    answer = evoplay(f"run neat {SMALL} --level summit --generations 1 --out mine")
    assert answer.out.startswith("Stopped, not solved: 1 generation and")
    assert "evoplay watch mine" in answer.out and "evoplay resume mine --seconds" in answer.out
    assert "generation 1  champion" in answer.err and "\x1b" not in answer.err
    assert evoplay("resume mine --generations 3 --json").json["generations"] == 3


def test_a_terminal_gets_a_live_display(evoplay, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(terminal, "notes", Console(stderr=True, force_terminal=True, width=100))
    answer = evoplay(f"run neat {SMALL} --generations 2 --json")
    assert "Ctrl-C saves and stops" in answer.err
    assert answer.json["evaluations"] >= 30


def test_the_demo_wins_and_writes_a_film_and_a_diagram(evoplay):
    answer = evoplay("demo --out shown --workers 1")
    assert answer.status == 0 and answer.out.startswith("Solved")
    with Image.open("shown/champion.gif") as film:
        assert film.n_frames > 20
    assert "<svg" in Path("shown/network.svg").read_text()


def test_list_names_what_can_be_run(evoplay):
    listing = evoplay("list --json").json
    assert [*listing["games"]] == games.bundled_games()
    assert "neat" in listing["algorithms"] and {"classic", "demo"} <= listing["presets"].keys()
    assert "algorithm.population = " in evoplay("list neat").out


@pytest.mark.parametrize("what", ["neat", *experiment.presets()])
def test_init_writes_the_experiment_that_it_was_asked_for(evoplay, what):
    assert evoplay(f"init {what} --out mine.toml --set seed=4").status == 0
    assert experiment.resolve("mine.toml", {}) == experiment.resolve(what, {"seed": 4})
    assert evoplay(f"init {what} --out mine.toml").refused("mine.toml", "exists")


def test_init_prints_the_settings_of_the_chosen_game(evoplay):
    assert tomllib.loads(evoplay("init neat --game gym:CartPole-v1").out)["game"]["goal"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run naet", ["naet", "'neat'"]),
        ("run absent.toml", ["absent.toml", "No such file"]),
        ("run neat --set algorithm.popluation=9", ["algorithm.popluation", "'population'"]),
        ("run neat --set game.timre=9", ["game.timre", "'timer'"]),
        ("run neat --set algorithm.population=many", ["algorithm.population", "many"]),
        ("run neat --set seed", ["KEY=VALUE"]),
        ("run neat --seconds nan", ["stop.seconds"]),
        ("run neat --generations 0", ["stop.generations"]),
        ("run neat --level medow", ["medow", "'meadow'"]),
        ("run neat --game platfromer", ["platfromer", "'platformer'"]),
        ("run neat --game absent.py:Game", ["absent.py", "no such file"]),
        ("run neat --game gym:CartPol-v1", ["CartPol-v1", "CartPole"]),
        ("resume nowhere", ["nowhere", "not a run"]),
        ("eval nowhere", ["nowhere"]),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing_behind(evoplay, line, words):
    assert evoplay(line).refused(*words)
    assert not [*Path().iterdir()]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "UTF-8"),
        (b"--\0-\nXXXX", "binary"),
        ("----\nXXXX".encode("utf-16"), "UTF-8"),
        (b"-" * 60_000 + b"\nX", "too large"),
        (b"-" * 3_000_000, "too large"),
    ],
    ids=["empty", "picture", "binary", "utf-16", "wide", "vast"],
)
def test_a_bad_level_is_named_with_its_cause(evoplay, content, cause):
    Path("bad.txt").write_bytes(content)
    assert evoplay("run neat --level bad.txt").refused("bad.txt", cause)


@pytest.mark.parametrize(
    "damage",
    [
        lambda champion: champion.update(format=2),
        lambda champion: champion.pop("network"),
        lambda champion: champion.update(seeds=[]),
        lambda champion: champion["network"]["links"].append(
            {"source": -99_999, "target": 0, "weight": 1}
        ),
    ],
)
def test_a_damaged_champion_is_refused(evoplay, small_run, damage):
    champion = json.loads(small_run(generations=1).champion.read_text())
    damage(champion)
    Path("odd.json").write_text(json.dumps(champion))
    assert evoplay("eval odd.json").refused("odd.json")


def test_a_cut_champion_is_refused(evoplay, small_run):
    file = small_run(generations=1).champion
    file.write_bytes(file.read_bytes()[:200])
    assert evoplay("eval run").refused("champion.json", "damaged")


def test_watch_tells_once_how_the_episode_ends(evoplay):
    terms = "astar --calls 50 --set episode.max_ticks=9"
    score = evoplay(f"eval {terms} --json").json["mean_score"]
    answer = evoplay(f"watch {terms} --out film.gif")
    assert answer.err.count(f"meadow: unfinished with score {score:.4g} after 9 ticks.") == 1
    assert evoplay(f"watch {terms} --out film.doc").refused(".gif")
