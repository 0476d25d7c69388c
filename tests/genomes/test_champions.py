"""Saved champions: those that are shipped, and damaged ones."""

import json
from contextlib import suppress

import numpy as np
import pytest

from evoplay import games
from evoplay.evo.task import Task
from evoplay.games.contract import WIN
from evoplay.genomes import Champion, shipped_champions
from evoplay.genomes.episodes import mean_fitness
from evoplay.genomes.wiring import pack

FILE = shipped_champions()["mountaineer"]


def replayed(champion):
    task = Task(champion.game, tuple(champion.levels), champion.episode)
    return task.play(pack([champion.network]), np.array(champion.seeds))


def edited(folder, path, value):
    """A copy of the shipped champion, with another value at a dotted path."""
    part = whole = json.loads(FILE.read_text())
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parents:
        part = part[key]
    part[last] = value
    file = folder / "champion.json"
    file.write_text(json.dumps(whole))
    return file


@pytest.mark.parametrize("name", shipped_champions())
def test_a_shipped_champion_replays_its_fitness(name):
    champion = Champion.load(shipped_champions()[name])
    endings = replayed(champion)
    assert mean_fitness(endings).tolist() == [champion.fitness]
    assert (endings["outcome"] == WIN).all() == champion.solved


def test_the_mountaineer_wins_the_bundled_summit():
    champion = Champion.load(FILE)
    assert champion.levels == games.find_levels(champion.game, "summit")
    assert champion.solved
    assert champion.fitness == 16 * champion.levels[0].text.split("\n")[5].index("F") + 1000


def test_a_champion_comes_back_as_it_was_saved(tmp_path):
    champion = Champion.load(FILE)
    champion.save(tmp_path / "new" / "copy.json")
    assert Champion.load(tmp_path / "new" / "copy.json") == champion
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["copy.json"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"", "damaged", id="empty"),
        pytest.param(FILE.read_bytes()[:2000], "damaged", id="cut short"),
        pytest.param(b"[" * 100_000, "damaged", id="deep"),
        pytest.param(b"\x80\x04\x95", "not UTF-8", id="pickle"),
        pytest.param(b"[]", "not a usable champion", id="list"),
        pytest.param(b"{}", "is missing", id="no keys"),
    ],
)
def test_a_file_that_is_no_champion_is_refused(tmp_path, content, cause):
    (tmp_path / "champion.json").write_bytes(content)
    with pytest.raises(games.InputError, match=rf"champion\.json: .*{cause}"):
        Champion.load(tmp_path / "champion.json")


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("format", 2, "format"),
        ("fitnes", 1, "Did you mean 'fitness'"),
        ("fitness", float("nan"), "finite"),
        ("seeds", [[]], "seeds"),
        ("seeds", [[1], [2]], "seeds"),
        ("seeds.0.0", 2**63, "seeds"),
        ("levels", [], "levels"),
        ("episode.repeat", 0, "episode.repeat"),
        ("inputs.rows", 12, "does not fit"),
        ("inputs.centre", [13, 0], "impossible shape"),
        ("network.outputs", 4, "does not fit|no node or input"),
        ("network.nodes.0.activation", "eval", "activation"),
        ("network.nodes.0.id", 0, "same id"),
        ("network.links.0.source", -174, "no node or input"),
        ("network.links.0.source", 10**6, "no node or input"),
        ("network.links.0.target", -1, "does not exist"),
        ("network.links.0.weight", 1e39, "weight"),
    ],
)
def test_a_damaged_champion_is_refused_by_name_and_cause(tmp_path, path, value, cause):
    with pytest.raises(games.InputError, match=rf"champion\.json: .*({cause})") as raised:
        Champion.load(edited(tmp_path, path, value))
    assert "\n" not in str(raised.value)


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return [path[1:]]
    parts = value.items() if isinstance(value, dict) else enumerate(value[:2])
    return [leaf for key, part in parts for leaf in leaves(part, f"{path}.{key}")]


@pytest.mark.bounds
@pytest.mark.parametrize("value", [None, "", -1, 0, 7, 2**64, 1e38, 1e308])
def test_any_one_wrong_value_is_refused_or_plays(tmp_path, value):
    for path in leaves(json.loads(FILE.read_text())):
        with suppress(games.InputError):
            champion = Champion.load(edited(tmp_path, path, value))
            game = games.build(champion.game, champion.levels[0])
            if len(game.inputs) == champion.network.inputs:  # The commands refuse any other.
                assert np.isfinite(mean_fitness(replayed(champion))).all(), path
