"""Whole episodes in one kernel, against the same episodes stepped from Python."""

import numpy as np
import pytest

from evoplay import games
from evoplay.genomes import Champion, EpisodeSettings, Network, Node, shipped_champions
from evoplay.genomes.episodes import perform, play, record
from evoplay.genomes.wiring import pack

pytestmark = pytest.mark.bounds

SEEDS = np.zeros(1, np.int64)
IDLER = Network(inputs=173, outputs=5, nodes=[], links=[])
WALKER = Network(inputs=173, outputs=5, nodes=[Node(id=1, bias=1)], links=[])


def build(text):
    return games.build(games.find_game("platformer"), games.Level(name="level", text=text))


def test_fitness_is_progress_less_the_cost_of_ticks_plus_the_bonus():
    game = build("M---------F\nXXXXXXXXXXX")
    state = game.start()
    while state.outcome == "none":
        state.step(game.actions.index("right"))
    terms = EpisodeSettings(tick_cost=0.5, win_bonus=70, max_ticks=100)
    endings = play(game, pack([WALKER, IDLER]), SEEDS, terms)[:, 0]
    assert endings["steps"].tolist() == [state.tick, 100]
    assert endings["fitness"].tolist() == [160 - state.tick / 2 + 70, 8 - 50]


@pytest.mark.parametrize(
    ("terms", "steps"),
    [({"patience": 30}, 30), ({"patience": 30, "patience_growth": 0.25}, 40), ({}, 6666)],
)
def test_an_episode_with_no_progress_is_given_up(terms, steps):
    [[ending]] = play(build("M-F\nXXX"), pack([IDLER]), SEEDS, EpisodeSettings(**terms))
    assert ending["steps"] == steps


def test_an_episode_is_played_performed_and_recorded_alike():
    champion = Champion.load(shipped_champions()["mountaineer"])
    game, terms = games.load("platformer", "summit"), champion.episode
    players = pack([champion.network, WALKER, champion.network])
    first, _, again = play(game, players, SEEDS, terms)[:, 0]
    assert first == again  # No value is carried from one episode to the next.

    plain, tape, reads = game.start(), [], len(champion.network.read_inputs)
    for moment in list(perform(game, players, 0, terms))[1:]:
        if plain.tick % terms.repeat == 0:
            tape.append([*plain.observe(), *moment.activity[reads : reads + 5]])
        plain.step(moment.action)
    assert (plain.outcome, plain.tick) == ("win", first["steps"])
    assert np.array_equal(record(game, players, 0, terms, plain.tick), tape)


def test_an_episode_that_outgrows_its_state_is_played_again():
    text = ("-" * 30 + "g" * 12 + "\n") * 8 + "X" * 60 + "\nM\n" + "X" * 60
    cramped, roomy, terms = build(text), build(text), EpisodeSettings()
    first_size = cramped.capacity
    roomy.capacity *= 64
    [[ending]] = play(roomy, pack([WALKER]), SEEDS, terms)
    assert play(build(text), pack([WALKER]), SEEDS, terms)[0, 0] == ending
    tapes = [record(game, pack([WALKER]), 0, terms, ending["steps"]) for game in (cramped, roomy)]
    assert np.array_equal(*tapes)
    assert cramped.capacity > first_size
