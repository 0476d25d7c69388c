"""`check`, `run levels` and `adjust`, as users meet them."""

import json
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from rapidfuzz.distance import Levenshtein

from evoplay import games, runs
from evoplay.genomes.levels.proof import Proof
from evoplay.runs.adjustment import Coach

SMALL = "--workers 1 --set algorithm.population=12"


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    out, small = tmp_path_factory.mktemp("levels"), {"algorithm.population": 20}
    return runs.run("levels", out=out, generations=3, workers=1, settings=small)


def wins(game, actions, seed=0):
    *_, last = games.replay(game, actions, seed)
    return last.state.outcome == "win"


def files(run):
    return {file.name: file.read_bytes() for file in Path(run, "levels").iterdir()}


def test_check_names_a_bad_file_and_keeps_the_other_results(evoplay):
    Path("all mine").mkdir()
    sky = "-" * 12 + "\n"
    Path("all mine/flat.txt").write_text(
        f"\ufeff{sky * 5}M---------F-\n{'X' * 12}\n\n", newline="\r\n"
    )
    Path("all mine/wall.txt").write_text("-----XX-----\n" * 12 + f"M----XX---F-\n{'X' * 12}")
    Path("all mine/photo.txt").write_bytes(b"\xff\xd8\xff\0")
    Path("all mine/line.txt").touch()
    answer = evoplay("check all*/*.txt --json --out seen --workers 1")
    flat, wall = answer.json["levels"]
    assert answer.status == 2 and "photo.txt" in answer.err and "line.txt" in answer.err
    assert flat["playable"] is True and wins(
        games.load("platformer", flat["level"]), flat["actions"]
    )
    assert wall["playable"] is False and int(wall["place"][0]) == 4
    assert sorted(file.name for file in Path("seen").iterdir()) == [
        "flat-playtest.png",
        "flat.json",
        "wall-playtest.png",
    ]
    assert evoplay("watch seen/flat.json --out flat.gif").status == 0
    assert Image.open("flat.gif").n_frames > 10


def test_check_spares_other_files_and_no_proof_outlives_its_level(evoplay):
    flat = "------------\n" * 12 + f"M---------F-\n{'X' * 12}"
    for name in "mine/a/b.txt", "mine/a-b.txt", "mine/c.txt":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(flat)
    Path("mine/c.json").write_text("{}")
    assert evoplay("check mine --out mine").refused("c.json", "would replace")
    assert len(evoplay("check mine/a/b.txt mine/a-b.txt --out seen --json").json["levels"]) == 2
    assert len([*Path("seen").glob("*.json")]) == 2
    Path("mine/a-b.txt").write_text("-----XX-----\n" * 12 + f"M----XX---F-\n{'X' * 12}")
    Path("seen/notes.json").write_text("{")
    answer = evoplay("adjust seen astar --calls 99 --episodes 1 --json")
    assert [each["level"] for each in answer.json["tries"]] == ["mine/a/b.txt"]
    evoplay("check mine/a/b.txt mine/a-b.txt --out seen --steps 1000")
    assert len([*Path("seen").glob("a*.json")]) == 1


@pytest.mark.parametrize("line", ["check ~nobody7.txt", "eval ~nobody7", "run ~nobody7.toml"])
def test_a_tilde_that_is_no_home_is_an_ordinary_name(evoplay, line):
    assert evoplay(line).refused("~nobody7")


def test_check_gives_up_without_claiming_a_no(evoplay):
    answer = evoplay("check summit --steps 1000")
    assert answer.status == 0 and "gave up" in answer.out and "0 yes, 0 no, 1 unknown" in answer.out
    assert evoplay("check nowhere").refused("nowhere", "no such level")
    assert evoplay("check heath --game skirmish").refused("two players")
    assert evoplay("check summit --seconds 0").refused("seconds")


def test_check_is_the_same_on_a_pool():
    alone, shared = (runs.check("all", game="henyard", steps=10**6, workers=n) for n in (1, 2))
    assert [each.actions for each in alone.levels] == [each.actions for each in shared.levels]
    assert all(wins(games.load("henyard", e.level), e.actions, e.seed) for e in shared.levels)


def test_evolved_levels_are_proven_varied_and_not_trivial(evolved):
    levels = sorted((evolved.run / "levels").glob("*.txt"))
    assert len(levels) == evolved.levels >= 20
    columns = [[*zip(*file.read_text().split(), strict=True)] for file in levels]
    assert min(Levenshtein.normalized_distance(*pair) for pair in combinations(columns, 2)) > 0.2
    for file in levels:
        game, proof = games.load("platformer", file), Proof.load(file.with_suffix(".json"))
        assert wins(game, proof.actions) and not wins(game, [26, 10] * 400)
    assert Proof.load(evolved.champion).measures["fitness"] == evolved.fitness


@pytest.mark.parametrize(
    "options", ["", "--game henyard --set algorithm.method=fi-2pop --set algorithm.steps=20000"]
)
def test_a_resumed_search_ends_like_an_unbroken_one(evoplay, history, options):
    assert evoplay(f"run levels {SMALL} {options} --generations 4 --out whole").status == 0
    evoplay(f"run levels {SMALL} {options} --generations 2 --out parts")
    assert evoplay("resume parts --generations 4 --workers 2").status == 0
    assert history("whole") == history("parts") and files("whole") == files("parts")


def test_resuming_spares_a_level_that_the_user_has_edited(evoplay):
    evoplay(f"run levels {SMALL} --set algorithm.bins=1 --generations 1 --out run")
    [level] = Path("run/levels").glob("*.txt")
    level.write_text("mine")
    evoplay("resume run --generations 6")
    assert level.read_text() == "mine" and len([*Path("run/levels").glob("*.txt")]) == 2


def test_objectives_and_constraints_steer_the_levels(evoplay):
    terms = "--set algorithm.objectives=-gaps --set algorithm.constraints=enemies>=18"
    limit = "--generations 6 --out run"
    evoplay(f"run levels {SMALL} {terms} --set algorithm.descriptors=jumps:0..40 {limit}")
    proofs = [*map(Proof.load, Path("run/levels").glob("*.json"))]
    assert proofs and all(each.measures["enemies"] >= 18 for each in proofs)
    assert Proof.load("run/champion.json").measures["gaps"] == min(
        e.measures["gaps"] for e in proofs
    )


@pytest.mark.parametrize(
    ("agent", "measure"), [("wanderer", "agent_score=0.5"), ("rhea --calls 30", "gap")]
)
def test_an_agent_measures_the_levels(evoplay, agent, measure):
    terms = f"--set algorithm.objectives={measure} --set algorithm.episodes=2 --set game.timer=20"
    terms += " --set algorithm.width=60"
    answer = evoplay(f"run levels {SMALL} --agent {agent} {terms} --generations 1 --json")
    proof = Proof.load(answer.json["champion"])
    assert 0 < proof.measures["agent_score"] <= 1 and measure.partition("=")[0] in proof.measures
    assert evoplay(f"resume {answer.json['run']} --generations 2").status == 0


def test_a_saved_judge_that_is_code_is_not_run(evoplay):
    terms = "--agent random --set algorithm.objectives=win_rate --set algorithm.episodes=1"
    evoplay(f"run levels {SMALL} {terms} --set game.timer=20 --generations 1 --out run")
    Path("planted.py").write_text("open('ran', 'w')")
    stored = json.loads(Path("run/experiment.json").read_text())
    stored["judge"]["planner"] = "planted.py:Agent"
    Path("run/experiment.json").write_text(json.dumps(stored))
    assert evoplay("resume run --generations 2").refused("planted.py") and not Path("ran").exists()


def test_constraints_that_cannot_be_met_name_the_worst(evoplay):
    terms = "--set algorithm.constraints=enemies>=1,jumps<=1 --set algorithm.patience=2"
    answer = evoplay(f"run levels {SMALL} {terms}")
    assert answer.status == 2 and "'jumps<=1'" in answer.err and "2 generations" in answer.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--set algorithm.objectives=jmps", ["jmps", "'jumps'"]),
        ("--set algorithm.constraints=jumps>many", ["cannot read", "enemies>=5"]),
        ("--set algorithm.descriptors=jumps:9..3", ["must rise"]),
        ("--set algorithm.objectives=gap", ["--agent"]),
        ("--agent rhea", ["win_rate"]),
        ("--game skirmish", ["platformer and VGDL"]),
        ("--test-level summit", ["test_levels"]),
    ],
)
def test_mistakes_are_refused_before_any_work(evoplay, options, words):
    assert evoplay(f"run levels {options}").refused(*words) and not Path("results").exists()


def test_adjust_reports_what_the_agent_won(evoplay, evolved):
    answer = evoplay(f"adjust {evolved.run} wanderer --episodes 2 --tries 3 --workers 1 --json")
    assert len({each["level"] for each in answer.json["tries"]}) == 3
    for each in answer.json["tries"]:
        plain = {"episode.patience": 0}
        assert (
            each["win_rate"]
            == runs.evaluate("wanderer", level=each["level"], settings=plain).win_rate
        )
    assert evoplay("adjust . rhea").refused("no proven levels")


def test_a_person_who_keeps_losing_gets_easier_levels_and_is_remembered(evolved):
    shutil.copytree(evolved.run, "run")
    gaps = {
        file.stem: Proof.load(file).measures["gaps"] for file in Path("run/levels").glob("*.json")
    }
    coach, offered = Coach("run", 0.6), []
    for _ in range(4):
        game = coach.offer()
        offered.append(game.level.name)
        coach.record(game.start())
    assert max(gaps[name] for name in offered[2:]) < sum(gaps.values()) / len(gaps)
    assert Coach("run", 0.6).offer().level == coach.offer().level


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed.")
def test_a_click_in_the_gallery_shows_that_level(evolved):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        ).new_page()
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda it: it.url.startswith(("file:", "data:")) or problems.append(it))
        page.emulate_media(reduced_motion="reduce")
        page.set_viewport_size({"width": 380, "height": 700})
        page.goto((evolved.run / "gallery.html").as_uri())
        cell, picture = page.locator("#cells button").last, "level.toDataURL()"
        name, before = cell.get_attribute("title"), page.evaluate(picture)
        cell.click()
        assert page.inner_text("#name") == name and page.evaluate(picture) != before
        jumps = Proof.load(evolved.run / f"levels/{name}.json").measures["jumps"]
        assert page.inner_text("dt:text-is('jumps') + dd") == f"{jumps:g}"
        assert page.evaluate("document.documentElement.scrollWidth") <= 380 and not problems
