"""Comparing, reporting and loading runs, and how they show in a notebook."""

import csv
import io
import json
import math
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from evoplay import games, runs
from evoplay.genomes import Champion
from evoplay.runs.studies import curves, sights
from evoplay.runs.studies.comparison import compared
from evoplay.runs.studies.pages import Editor
from evoplay.runs.studies.reassessing import Trust
from evoplay.runs.studies.reporting import Draft
from evoplay.viz.charts import rendered

NASTY = r"=<img src=x onerror=alert(1)> $\input{x}$ 100% a_b|c"
STUDY = f"""
[sweep]
seeds = 5
levels = ["meadow"]
methods = [{{label = '{NASTY}', algorithm = "neat"}}, {{label = "idle", agent = "random"}}]
episodes = 2
[game]
timer = 5
[algorithm]
population = 20
[stop]
generations = 6
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    (file := tmp_path_factory.mktemp("study") / "study.toml").write_text(STUDY)
    return runs.sweep(file, out=file.with_suffix(""), workers=1)


@pytest.fixture(autouse=True)
def _short_films(monkeypatch):
    monkeypatch.setattr(sights, "_FILM_SECONDS", 0.2)


def records(method, scores, task="t", costs=None):
    return [
        {"method": method, "task": task, "score": score, "win_rate": 0.0, "evaluations": 1000}
        | {"solved": cost is not None, "evaluations_to_solve": cost, "seconds_to_solve": cost}
        for score, cost in zip(scores, costs or [None] * len(scores), strict=True)
    ]


def test_unsolved_runs_count_against_a_method():
    lucky = records("lucky", [0] * 8, costs=[10, 10] + [None] * 6)
    steady = records("steady", [0] * 8, costs=[*range(100, 900, 100)])
    result = compared(lucky + steady, "evaluations")
    assert [(row.method, row.estimate.value) for row in result.methods] == [
        ("steady", 450),
        ("lucky", math.inf),
    ]
    assert result.methods[1].expected_evaluations == (20 + 6000) / 2
    assert (result.pairs[0].method, result.pairs[0].improvement.value) == ("steady", 0.75)
    assert json.loads(result.text("json"))["methods"][1]["estimate"] is None


def test_tasks_share_one_scale_and_totals_cover_only_common_ones():
    given = records("a", [0, 1], "small") + records("b", [2, 4], "small")
    given += records("a", [3000, 4000], "big") + records("b", [0, 1000], "big")
    result = compared([*given, *records("a", [9e9], "extra")])
    assert {row.method: row.estimate.value for row in result.methods} == {"a": 0.5, "b": 0.375}
    assert any("share 2 of 3 tasks" in note for note in result.notes)


def test_tasks_weigh_the_same_however_many_runs_they_have():
    def method(name, easy, hard):
        wins = records(name, [1] * easy, "easy", costs=[10] * easy)
        return wins + records(name, [0] * hard, "hard", costs=[None] * hard)

    for row in compared(method("a", 9, 3) + method("b", 2, 10)).methods:
        assert (row.estimate.value, row.success.value) == pytest.approx((0.5, 0.5))
        assert row.evaluations_to_solve == math.inf


def test_an_unfinished_sweep_counts_only_the_seeds_before_its_first_gap(study, evoplay):
    shutil.copytree(study, "study")
    shutil.rmtree(next(Path("study/runs").glob("img*-seed2-*")))
    result = runs.compare("study")
    assert [row.runs for row in result.methods] == [2, 2] and "1 run still" in result.notes[0]
    shutil.rmtree(next(Path("study/runs").glob("idle*-seed0-*")))
    assert evoplay("compare study").refused("2 runs still to finish")


def test_a_run_that_has_won_only_a_sample_of_its_levels_is_not_finished():
    def halt(now):
        if now.result.solved:
            now.halt()

    sample = {"training.batch": 1, "training.retest_levels": 1}
    terms = {"level": ["orchard", "meadow"], "settings": sample, "generations": 300, "workers": 1}
    [record] = runs.load(runs.run(callback=halt, **terms).run)
    assert record["solved"] and not record["finished"]


def test_three_runs_are_called_too_few_however_they_fall():
    result = compared(records("a", [7, 8, 9]) + records("b", [1, 2, 3]))
    assert not result.pairs[0].significant and "no test could find" in result.notes[0]


def test_runs_are_grouped_by_what_differs_and_unequal_budgets_are_named(small_run, evoplay):
    for population in 10, 30:
        for seed in range(2):
            small_run(f"r/{population}-{seed}", 2, {"algorithm.population": population}, seed=seed)
    shutil.copytree("r/10-0", "r/copy")
    answer = evoplay("compare r r/10-1 --json").json
    methods = {row["method"]: row["runs"] for row in answer["methods"]}
    assert methods == {"neat population=10": 2, "neat population=30": 2}
    assert [*answer["left_out"]] == ["r/copy"]
    assert any("unequal" in note and "20 evaluations" in note for note in answer["notes"])
    assert evoplay("compare r --metric scor").refused("Did you mean 'score'")
    assert evoplay("compare r --out table.doc").refused(".tex")
    assert evoplay("compare nowhere").refused("nowhere")


def test_champions_are_scored_on_fresh_seeds(small_run):
    result = small_run(game="hailstorm", seed=4, settings={"episode.retests": 2})
    [record] = runs.load(result.run, episodes=3)
    assert record["fitness"] == runs.evaluate(result.run, episodes=3, seed=4).fitness
    assert record["fitness"] != record["training_fitness"] == result.fitness
    recorded = runs.evaluate(result.run)
    assert recorded.fitness == result.fitness != recorded.fresh.fitness
    assert recorded.fresh == runs.evaluate(result.run, episodes=2)


def test_the_cost_of_solving_is_that_of_the_first_win_also_in_older_folders(small_run):
    first = small_run("first", 200, {"stop.solved": True}, level="orchard")
    longer = small_run("longer", first.generations + 3, level="orchard")
    for run in first.run, longer.run:
        assert runs.load(run)[0]["evaluations_to_solve"] == first.evaluations

    metrics, checkpoint = first.run / "metrics.jsonl", first.run / "checkpoint.npz"
    metrics.write_text(metrics.read_text().replace(', "solved": true', ""))
    arrays = dict(np.load(checkpoint))
    standing = json.loads(arrays["standing"].item()) | {"metrics_bytes": metrics.stat().st_size}
    del standing["closing"]
    np.savez(checkpoint, **arrays | {"standing": np.array(json.dumps(standing).encode())})
    assert runs.load(first.run)[0]["evaluations_to_solve"] == first.evaluations
    more = {"generations": longer.generations, "settings": {"stop.solved": False}}
    assert runs.resume(first.run, **more).fitness == longer.fitness


@pytest.mark.parametrize(
    "name", ["experiment.json", "champion.json", "checkpoint.npz", "metrics.jsonl"]
)
@pytest.mark.parametrize("damage", [lambda old: old[: len(old) // 2], lambda old: b"[]", None])
def test_a_damaged_folder_is_named_and_left_out(study, name, damage):
    shutil.copytree(study, "study")
    file = next(Path("study/runs").glob(f"*/{name}"))
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    result = runs.compare("study")
    assert [*result.left_out] == [str(file.parent)] and name in result.left_out[str(file.parent)]
    assert sum(row.runs for row in result.methods) == 9


def test_runs_that_a_release_stored_compare_and_report():
    shutil.copytree(Path(__file__).parents[1] / "formats" / "1", "old")
    records = runs.load("old", episodes=1)
    assert len(records) == len([*Path("old").glob("*/checkpoint.npz")])
    assert not runs.compare("old", episodes=1).left_out
    assert "champion.gif" in {file.name for file in runs.report(records[0]["run"]).figures}


def test_level_searches_are_compared_by_their_proven_levels_even_if_none():
    Path("search.toml").write_text("""
        sweep = {seeds = 1, vary.algorithm.constraints = ["enemies>=0", "enemies>=9999"]}
        algorithm = {name = "levels", population = 8, width = 40}
        stop.generations = 2
    """)
    done = runs.sweep("search.toml", workers=1)
    proven = len([*done.folder.glob("runs/*/levels/*.txt")])
    assert [row.estimate.value for row in runs.compare(done).methods] == [proven, 0]
    assert proven and "level-1.png" in {file.name for file in runs.report(done).figures}


def test_a_saved_run_gets_no_code_run_unless_it_is_named(evoplay):
    shutil.copy(Path(__file__).parents[2] / "examples" / "catch.py", "catch.py")
    settings = {"algorithm.population": 8, "episode.retests": 2}
    runs.run(game="catch.py:Catch", generations=2, out="run", workers=1, settings=settings)
    Path("catch.py").write_text(Path("catch.py").read_text() + "\nopen('ran', 'w').close()\n")
    assert evoplay("compare run").refused("--game")
    assert evoplay("run run/experiment.json").refused("--game")
    assert "--game" in runs.report("run").page.read_text() and not Path("ran").exists()
    assert evoplay("compare run --game catch.py:Catch").status == 0


def test_names_stay_text_in_every_format(study):
    result = runs.compare(study)
    assert result.pairs[0].method == NASTY and result.pairs[0].significant
    assert next(csv.DictReader(io.StringIO(result.text("csv"))))["method"] == f"'{NASTY}"
    assert r"\$\textbackslash{}input\{x\}\$ 100\% a\_b\textbar{}c &" in result.text("latex")
    assert r"\<img" in result.text("markdown") and r"a\_b\|c |" in result.text("markdown")
    assert "<img" not in result._repr_html_() and NASTY in str(result)


def test_json_goes_to_standard_output_and_a_file_keeps_its_own_format(study, evoplay):
    assert evoplay(f"compare {study.folder} --json --out table.tex").json["metric"] == "score"
    assert r"\toprule" in Path("table.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed.")
def test_wide_and_long_latex_tables_fit_their_pages():
    given = [each for at in range(11) for each in records(f"{NASTY} {at}", [at, 2 * at])]
    start = r"\documentclass{article}\usepackage{booktabs, graphicx}\begin{document}"
    Path("paper.tex").write_text(f"{start}\n{compared(given).text('latex')}\\end{{document}}")
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper"], text=True)
    assert "Overfull" not in log and "too large" not in log


def test_the_chart_of_pairs_starts_with_the_best_and_keeps_both_names():
    scores = {"worst" * 20: [0, 1], "middle": [2, 3], "best": [4, 5]}
    result = compared([each for name, own in scores.items() for each in records(name, own)])
    _, pairs = curves.estimates(result, dict.fromkeys(scores, 0))
    texts = [*ElementTree.fromstring(rendered(pairs, ["svg"])["svg"]).itertext()]
    assert [each[:11] for each in texts if " > " in each] == [
        "best > midd",
        "best > wors",
        "middle > wo",
    ]


def test_the_film_is_of_the_best_method_even_if_none_wins(small_run):
    small_run("both/a", 1, {"algorithm.population": 4}, level="summit")
    small_run("both/b", 3, {"algorithm.population": 40}, level="summit")
    poor, good = runs.load("both")
    assert poor["score"] < good["score"] < 1
    page = Editor(Draft("both", None, None, (), Trust()).findings).page("")
    assert good["method"] in page.sections[-2].pictures[0].caption


def test_pandas_takes_the_records(study):
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame(runs.load(study))
    assert table.groupby("method").size().to_dict() == {NASTY: 5, "idle": 5}
    assert table["algorithm.population"].max() == 20 and table.score.dtype == float
    generations = pandas.DataFrame(runs.history(study))
    assert generations.groupby("seed").evaluations.max().tolist() == [120] * 5


def test_things_show_themselves_in_a_notebook(small_run):
    formatters = pytest.importorskip("IPython.core.formatters")
    shown, result = formatters.HTMLFormatter(), small_run()
    assert shown(result).count("<img") == 2 and "<td>90</td>" in shown(result)
    assert "<img" in shown(Champion.load(result.champion)) and "<img" in shown(games.load())
    assert "<script" not in shown(games.Level(name="<script>", text="<script>\n--XX"))


def test_the_command_in_a_runs_report_repeats_it(small_run, evoplay, history):
    small_run(level="kilns", seed=3)
    said = " ".join(evoplay("report run").out.split())
    assert said.index("task kilns solved no generations 3") < said.index("Wrote run/report.html")
    page = Path("run/report.html").read_text()
    command = page.partition("evoplay run ")[2].partition("<")[0]
    assert history(evoplay(f"run {command} --json").json["run"]) == history("run")
    made = {file.name for file in Path("run/report-figures").iterdir()}
    assert {"species.pdf", "links.svg", "deaths-1-kilns.pdf", "champion.gif"} <= made


def test_the_page_of_a_sweep_works_offline_in_light_dark_and_narrow(study):
    shutil.copytree(study, "study")
    broken, going = sorted(Path("study/runs").glob("img*"))[:2]
    (broken / "checkpoint.npz").write_text("no")
    shutil.rmtree(going)
    report = runs.report("study")
    for file in report.figures:
        if file.suffix == ".svg":
            ElementTree.parse(file)
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed.")
    with playwright.sync_playwright() as driver:
        page, requests = driver.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address := report.page.resolve().as_uri())
        text = page.inner_text("body")
        assert NASTY in text and broken.name in text and "1 run still to finish" in text
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 2
        assert [each for each in requests if not each.startswith("data:")] == [address]

        def brightness(selector, paint):
            colour = page.eval_on_selector(selector, f"e => getComputedStyle(e).{paint}")
            return sum(map(int, colour[4:-1].split(","))) / 765

        for scheme, is_light in ("light", True), ("dark", False):
            page.emulate_media(color_scheme=scheme)
            assert (brightness("body", "backgroundColor") > 0.7) == is_light
            assert (brightness("svg text", "fill") < 0.3) == is_light
        page.set_viewport_size({"width": 340, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_callback_can_halt_a_run_and_what_it_returns_means_nothing(small_run, history):
    result = small_run("halted", 9, callback=lambda now: now.result.generations < 3 or now.halt())
    assert result.generations == 3
    assert history(runs.resume("halted").run) == history(small_run("whole", 9).run)


def test_the_last_generation_is_retested_and_resuming_stays_exact(history):
    rare = {"algorithm.population": 10, "training.retest_share": 0.001, "stop.solved": False}
    terms = {"game": "hailstorm", "workers": 1, "settings": rare | {"episode.retests": 2}}
    whole = runs.run("ga", generations=14, out="whole", **terms)
    runs.run("ga", generations=8, out="parts", **terms)
    closings = 0
    for generations in range(9, 15):  # None of these has a retest of its own.
        result = runs.resume("parts", generations=generations)
        closings += Champion.load(result.champion).generation == generations
        assert runs.evaluate(result.run).fitness == result.fitness == runs.resume("parts").fitness
    assert closings and history("parts") == history("whole") and result.fitness == whole.fitness
