"""Experiment files, and the levels that they name."""

from pathlib import Path

import pytest

from evoplay.games import InputError
from evoplay.runs.experiment import assignment, parse_assignments, resolve

LEVEL = "-M------F-\nXXXXXXXXXX\n"
FILE = 'seed = 3\n[game]\nlevels = ["flat.txt"]\ntimer = 30  # café\n[algorithm]\npopulation = 20\n'


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def test_paths_are_relative_to_the_file_and_set_has_the_last_word():
    write("study/flat.txt", LEVEL)
    write("study/one.toml", FILE)
    experiment = resolve("study/one.toml", parse_assignments(["seed=0", "game.mode=fire"]))
    assert [level.text for level in experiment.levels] == [LEVEL]
    assert (experiment.seed, experiment.options["population"]) == (0, 20)
    assert experiment.game.settings.items() >= {"timer": 30, "mode": "fire"}.items()


def test_a_folder_beside_the_file_does_not_hide_a_bundled_game():
    write("study/platformer/flat.txt", LEVEL)
    write("study/one.toml", '[game]\nname = "platformer"\nlevels = "platformer/*.txt"')
    experiment = resolve("study/one.toml", {})
    assert (experiment.game.kind, len(experiment.levels)) == ("platformer", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_are_read_as_people_save_them(encoding, newline):
    write("flat.txt", LEVEL)
    write("one.toml", FILE)
    plain = resolve("one.toml", {})
    for name, text in ("flat.txt", LEVEL), ("one.toml", FILE):
        Path(name).write_text(text, encoding=encoding, newline=newline)
    assert resolve("one.toml", {}) == plain


@pytest.mark.parametrize("levels", ["set", "set/*.txt", ["set/lvl-2.txt", "set"]])
def test_folders_and_globs_give_each_level_once_in_natural_order(levels):
    for number in (10, 2):
        write(f"set/lvl-{number}.txt", LEVEL)
    found = resolve("neat", {"game.levels": levels}).levels
    assert [level.name for level in found] == ["set/lvl-2.txt", "set/lvl-10.txt"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[algorithm]\npopluation = 9", "one.toml: unknown key 'algorithm.popluation'"),
        ("[game]\nlevel = 'kilns'", "one.toml: .*Did you mean 'levels'"),
        ("[stop]\nseconds = -1", "one.toml: stop.seconds = -1"),
        ("seed = 1\nseed 2", "one.toml: .*line 2"),
    ],
)
def test_a_mistake_names_the_file_and_the_key_or_line(text, message):
    write("one.toml", text)
    with pytest.raises(InputError, match=message):
        resolve("one.toml", {})


def test_a_mistake_on_the_command_line_is_not_blamed_on_the_file():
    write("one.toml", "seed = 1")
    with pytest.raises(InputError, match=r"^unknown key 'sede'"):
        resolve("one.toml", {"sede": 2})


def test_set_takes_toml_or_a_plain_word():
    given = ["a=1", "b = false", "c=fire", "d=[1, 2]", "e=x=y"]
    assert parse_assignments(given) == {"a": 1, "b": False, "c": "fire", "d": [1, 2], "e": "x=y"}


@pytest.mark.parametrize(
    "value", ["fire", "12", "a b", True, 0.5, ["é", [1]], {"algorithm.population": [1, 2]}]
)
def test_an_assignment_is_read_as_it_was_written(value):
    assert parse_assignments([assignment("a.b", value)]) == {"a.b": value}
