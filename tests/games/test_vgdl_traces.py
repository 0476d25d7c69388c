"""Every state recorded from GVGAI, field for field."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from reference import FOLDER, episodes, needs_reference

from evoplay import games
from evoplay.games.vgdl.layout import ACTIONS

pytestmark = needs_reference

GAMES = FOLDER / "vgdl/games"
NAMES = sorted(file.name.partition(".")[0] for file in FOLDER.glob("vgdl/traces/*.jsonl.gz"))
PLAYABLE = [name for name in NAMES if name != "invest"]
RECORDED_ACTIONS = {f"ACTION_{name.upper()}": number for number, name in enumerate(ACTIONS)}


def advanced(random, draws):
    for _ in range(draws):
        random = (random * 0x5DEECE66D + 11) % 2**48
    return random


def fingerprints(places, sizes):
    """For each run of (type, x, y) rows, 64 bits that stand for it whatever its order."""
    mixed = (places.astype(np.int64) @ [1, 1 << 10, 1 << 37]).view(np.uint64)
    for factor in 0xBF58476D1CE4E5B9, 0x94D049BB133111EB:
        mixed = (mixed ^ mixed >> 29) * np.uint64(factor)
    totals = np.cumulative_sum(mixed, include_initial=True)
    return np.diff(totals[np.cumulative_sum(sizes, include_initial=True)])


def recorded_fingerprints(game, ticks):
    numbers = {name: number for number, name in enumerate(game.type_names)}

    def of(field):
        lists = [tick.get(field, ()) for tick in ticks]
        rows = [(numbers[name], x, y) for each in lists for name, x, y in each]
        return fingerprints(np.reshape(rows, (-1, 3)), list(map(len, lists)))

    return np.cumsum(of("sprites") + of("added") - of("removed"))


def replay(game, episode):
    ticks, where = episode["ticks"], (episode["level"], episode["seed"])
    state = game.start(episode["seed"])
    assert Counter(state.sprites()) == Counter(map(tuple, ticks[0]["sprites"])), where
    random, seen = int(state.header.random), []
    for number, tick in enumerate(ticks):
        if number:
            state.step(RECORDED_ACTIONS[episode["actions"][number - 1]])
        random = advanced(random, tick["draws"])
        ours = state.header.random, state.score, state.outcome, *game.belongings(state)
        theirs = random, tick["score"], tick["outcome"], tick["resources"], tick["health"]
        assert ours == theirs, (where, number)
        seen.append(game.live(state)[0])
    ours = fingerprints(np.concatenate(seen), list(map(len, seen)))
    wrong_ticks = np.flatnonzero(ours != recorded_fingerprints(game, ticks))
    assert not wrong_ticks.size, (where, wrong_ticks[0])


def test_the_traces_are_all_there():
    assert len(PLAYABLE) == 117


@pytest.mark.parametrize("name", PLAYABLE)
def test_every_state_of_every_trace(name):
    load = cache(lambda level: games.load(GAMES / f"{name}.txt", GAMES / level))
    for episode in episodes(FOLDER / f"vgdl/traces/{name}.jsonl.gz"):
        game = load(episode["level"])
        # GVGAI counts the empty line that ends this level as a row.
        height = episode["height"] - (episode["level"] == "realsokoban_lvl1.txt")
        assert (game.width, game.height) == (episode["width"], height)
        assert game.block_size == episode["block_size"]
        replay(game, episode)


def test_a_game_that_gvgai_reads_only_in_part_is_refused():
    with pytest.raises(games.InputError, match=r"invest.txt, line 37: .*'killIfScoreNegative'"):
        games.load(GAMES / "invest.txt")
