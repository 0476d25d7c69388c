"""Any text as a level is played, or refused by name."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoplay import games

pytestmark = pytest.mark.bounds

load = cache(games.load)
shares = st.floats(0, 1)
scraps = st.text("\n\r\t\0 -.#*AwhV[]<tTMFGgCc", max_size=4) | st.text(max_size=2)
edits = st.lists(st.tuples(shares, st.sampled_from([0, 1, 1, 3, 10_000]), scraps), max_size=4)


@pytest.mark.parametrize("name", ["platformer", "skirmish", "henyard"])
@settings(max_examples=60)
@given(edits, st.integers(0, 2**32))
def test_a_damaged_level_is_played_or_refused_by_name(name, edits, seed):
    text = load(name).level.text
    for share, cut, scrap in edits:
        place = int(share * len(text))
        text = text[:place] + scrap + text[place + cut :]
    try:
        game = games.build(load(name).spec, games.Level(name="level.txt", text=text))
    except games.InputError as error:
        assert str(error).startswith("level.txt")
        return
    state, rng = game.start(seed), np.random.default_rng(seed)
    while state.outcome == "none" and state.tick < 20:
        assert np.isfinite(state.observe()).all()
        state.step(rng.choice(state.legal_actions()))
