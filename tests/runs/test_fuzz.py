"""Damaged files are used or refused, and never give a traceback.

Set EVOPLAY_FUZZ to a number of rounds for a longer search.
"""

import json
import os
import random
import re
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import tomli_w

from evoplay import runs
from evoplay.games import InputError
from evoplay.runs import tournaments
from evoplay.runs.studies.design import read_design

ROUNDS = int(os.environ.get("EVOPLAY_FUZZ", "6"))
ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/formats/1"
ALGORITHMS = [
    pytest.param(file.parent.name, marks=[pytest.mark.bounds] * (file.parent.name == "neat"))
    for file in sorted(STORED.glob("*/checkpoint.npz"))
]
VALUES = [None, True, -1, 0, 1, 2, 7, 10**6, 2**63, -(2**31), 1e308, 0.5, "", "x", "\0é", [], {}]
WORDS = [
    "",
    "-1",
    "0",
    "1e400",
    "nan",
    "99999999999999999999",
    '"',
    "[",
    "=",
    "\n",
    "é",
    "[]",
    "0.5",
]


def places(value):
    """Every (container, key) within some JSON."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damaged_json(text, dice):
    value = json.loads(text)
    # A long list counts for no more than a short one.
    container, key = dice.choices(
        found := [*places(value)], [min(1, 8 / len(each)) for each, _ in found]
    )[0]
    if dice.random() < 0.2:
        del container[key]
    else:
        container[key] = dice.choice(VALUES)
    return json.dumps(value)


def damaged_text(text, dice):
    words = re.split(r"(\W)", text)
    for _ in range(dice.randint(1, 2)):
        words[dice.randrange(len(words))] = dice.choice([*WORDS, dice.choice(words)])
    return "".join(words)


def damage_checkpoint(path, dice):
    arrays = dict(np.load(path))
    name = dice.choice(sorted(arrays))
    array = arrays[name]
    if name == "standing":
        arrays[name] = np.array(damaged_json(array.item(), dice).encode())
    elif name == "archive":
        arrays[name] = np.frombuffer(damaged_json(array.tobytes(), dice).encode(), np.uint8)
    elif dice.random() < 0.3 or not array.size:
        arrays[name] = dice.choice(
            [array.ravel()[1:], array.ravel()[:0], array[None], np.array("x")]
        )
    else:
        raw = np.frombuffer(bytearray(array.tobytes()), np.uint8)
        raw[dice.randrange(len(raw))] = dice.choice([255, 127, 128, 9])
        arrays[name] = raw.view(array.dtype).reshape(array.shape)
    np.savez(path, **arrays)


def require_calm(answer):
    assert answer.status == 0 or (answer.status == 2 and "Error: " in answer.err), answer.err


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("file", ["champion.json", "experiment.json", "checkpoint.npz"])
def test_stored_runs(evoplay, algorithm, file):
    for seed in range(ROUNDS):
        dice, run = random.Random(f"{algorithm} {file} {seed}"), Path(f"run{seed}")
        path = shutil.copytree(STORED / algorithm, run) / file
        if file == "checkpoint.npz":
            damage_checkpoint(path, dice)
        else:
            path.write_text(damaged_json(path.read_text(), dice))
        if file != "champion.json":
            require_calm(evoplay(f"resume {run} --generations 3 --seconds 2 --workers 1"))
        elif algorithm == "levels":
            require_calm(evoplay(f"watch {run} --out still.png"))
        else:
            require_calm(evoplay(f"eval {run} --workers 1"))
            require_calm(evoplay(f"inspect {run}"))


@pytest.fixture(autouse=True)
def _a_game_with_the_inputs_and_outputs_of_xor(_in_an_empty_folder):
    Path("two.py").write_text(
        "class Two:\n"
        "    actions, score, outcome, stochastic = ('go',), 0, None, False\n"
        "    def __init__(self, level, random): pass\n"
        "    def observe(self): return [0, 1]\n"
        "    def step(self, action): self.outcome = 'loss'\n"
    )


SAMPLES = {
    "examples/xor.cfg": "run {} --game two.py:Two --generations 1 --workers 1",
    "runs/presets/classic.toml": "run {} --generations 1 --workers 1 --set algorithm.population=9",
    "runs/presets/rollouts.toml": "init {} --game wharf",
    "games/skirmish/maps/3-ruins.txt": "eval random --game skirmish --level {} --workers 1",
    "games/vgdl/bundled/crypt_lvl0.txt": "check {} --game crypt --steps 2000 --workers 1",
    "games/platformer/levels/3-kilns.txt": "check {} --steps 2000 --workers 1",
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_files_that_people_type(evoplay, sample):
    text, file = (ROOT / sample).read_text(), Path(Path(sample).name)
    for seed in range(4 * ROUNDS):
        file.write_text(damaged_text(text, random.Random(seed)))
        require_calm(evoplay(SAMPLES[sample].format(file)))


@pytest.mark.parametrize("sample", SAMPLES)
def test_ordinary_other_forms_of_a_file_give_the_same_result(evoplay, sample):
    def result(text, name):
        path = Path(name, Path(sample).name)
        path.parent.mkdir()
        path.write_bytes(text.encode())
        answer = evoplay(SAMPLES[sample].format(path))
        assert answer.status == 0, answer.err
        return re.sub(r"[\d.]+ s\b|results/\S+|\s+|--seconds \d+", "", answer.out.replace(name, ""))

    text = (ROOT / sample).read_text()
    forms = [text.replace("\n", "\r\n"), "\ufeff" + text, text.rstrip("\n"), f"\n{text}\n\n"]
    forms += [f"# Größe, 大きさ\n{text}"] * (not sample.endswith(".txt"))
    clean = result(text, "clean")
    assert all(result(form, f"уровни{at}") == clean for at, form in enumerate(forms))


def test_agents_that_people_type(evoplay):
    for seed in range(8 * ROUNDS):
        dice = random.Random(seed)
        label = dice.choice(["rhea:length=8,shift=false", "mcts:depth=4,calls=9", "olets:ms=0.2"])
        words = damaged_text(label, dice).replace("\n", "")
        terms = "--game wharf --level wharf_lvl0 --calls 9 --set episode.max_ticks=3 --workers 1"
        require_calm(evoplay(f"eval {terms} -- {words or 'x'}"))


SWEEP = """
seed = 3
[sweep]
seeds = 2
episodes = 1
algorithms = ["neat"]
games = ["platformer"]
levels = ["meadow", ["kilns", "cavern"]]
opponent = "random"
methods = [{label = "idle", agent = "random", set = {episode.calls = 5}}]
vary = {algorithm.population = [6], game.mode = ["small"]}
[algorithm]
name = "neat"
[episode]
max_ticks = 9
[stop]
generations = 2
"""


def test_sweep_files():
    file, values = Path("sweep.toml"), json.dumps(tomllib.loads(SWEEP))
    for seed in range(4 * ROUNDS):
        dice = random.Random(seed)
        other = json.loads(damaged_json(values, dice).replace("null", '"none"'))
        for text in damaged_text(SWEEP, dice), tomli_w.dumps(other):
            file.write_text(text)
            with suppress(InputError):
                assert read_design(file, {}).plans


def damage(file, dice):
    if dice.random() < 0.1:
        file.unlink()
    elif dice.random() < 0.1:
        file.write_bytes(file.read_bytes()[: dice.randrange(file.stat().st_size)])
    elif file.suffix == ".npz":
        damage_checkpoint(file, dice)
    else:
        lines = file.read_text().splitlines() if file.suffix == ".jsonl" else [file.read_text()]
        at = dice.randrange(len(lines))
        lines[at] = damaged_json(lines[at], dice)
        file.write_text("\n".join(lines) + "\n")


def test_stored_sweeps(evoplay):
    Path("sweep.toml").write_text(SWEEP.replace(', ["kilns", "cavern"]', ""))
    whole = runs.sweep("sweep.toml", workers=1).folder
    kinds = ["sweep.json", "tryout.json", "assessment.json", "experiment.json", "metrics.jsonl"]
    kinds += ["checkpoint.npz", "champion.json"]
    for seed in range(2 * ROUNDS):
        dice, folder = random.Random(seed), shutil.copytree(whole, Path(f"sweep{seed}"))
        damage(dice.choice(sorted(folder.rglob(kinds[seed % len(kinds)]))), dice)
        require_calm(evoplay(f"compare {folder} --workers 1"))
        metric = dice.choice(["score", "evaluations", "seconds", "fitness"])
        require_calm(evoplay(f"compare {folder} --workers 1 --episodes 2 --metric {metric} --json"))
        if seed % 13 == 12:  # A page is slow, so only a longer search draws any.
            require_calm(evoplay(f"report {folder}"))
        again = evoplay(f"sweep sweep.toml --workers 1 --out {folder} --json")
        assert again.json["finished"] + len(again.json["failed"]) == 4


@pytest.mark.parametrize("game", ["wharf --level wharf_lvl0", "skirmish"])
def test_stored_tournaments(evoplay, monkeypatch, game):
    monkeypatch.setattr(tournaments, "draw_heat_maps", lambda result: None)
    line = f"tournament random random-search --game {game} --calls 9 --episodes 2 --workers 1"
    line += " --set episode.max_ticks=3 --out"
    assert evoplay(f"{line} whole").status == 0
    for seed in range(3 * ROUNDS):
        folder = shutil.copytree("whole", Path(f"cup{seed}"))
        damage(folder / "episodes.jsonl", random.Random(seed))
        require_calm(evoplay(f"{line} {folder}"))
