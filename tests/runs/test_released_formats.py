"""What a release stored opens in every later one. `tests/formats/N` is never written again."""

import json
import shutil
from pathlib import Path

import pytest

from evoplay import runs

STORED = Path(__file__).parents[1] / "formats"
RUNS = sorted(file.parent.relative_to(STORED) for file in STORED.glob("*/*/checkpoint.npz"))


@pytest.mark.parametrize("name", RUNS, ids=str)
def test_a_stored_run_is_whole_and_goes_on(evoplay, name):
    shutil.copytree(STORED / name, "run")
    champion, metrics = json.loads(Path("run/champion.json").read_text()), Path("run/metrics.jsonl")
    before = metrics.read_text()
    if "proves" in champion:
        assert evoplay("watch run --out proof.png").status == 0
    else:
        assert runs.evaluate("run", workers=1).fitness == pytest.approx(champion["fitness"])
        assert evoplay("inspect run").status == 0
    assert runs.resume("run", generations=3).generations == 3
    assert metrics.read_text().startswith(before) and metrics.read_text().count("\n") == 3


def test_a_stored_tournament_plays_nothing_twice(evoplay):
    shutil.copytree(STORED / "1/tournament", "games")
    before = Path("games/episodes.jsonl").read_text()
    terms = "--game wharf --level wharf_lvl0 --calls 20 --episodes 2 --workers 1 --out games"
    assert evoplay(f"tournament random one-step {terms}").status == 0
    assert Path("games/episodes.jsonl").read_text() == before
