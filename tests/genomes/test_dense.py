"""Networks of a fixed shape, against the general kernel, and their gradient against differences."""

import numpy as np
import pytest

from evoplay import games
from evoplay.genomes import Champion, EpisodeSettings, shipped_champions
from evoplay.genomes.dense import DenseNetworks, Shape
from evoplay.genomes.episodes import perform
from evoplay.genomes.lessons import Pupil
from evoplay.genomes.template import ShapeOptions, Template
from evoplay.genomes.wiring import pack

TERMS = EpisodeSettings(repeat=2, max_ticks=80)


def outputs(game, player, reads):
    moments = list(perform(game, player, 0, TERMS))[1:]
    return [moment.activity[reads : reads + 5].tolist() for moment in moments]


@pytest.mark.bounds
@pytest.mark.parametrize("controller", ["linear", "dense", "recurrent"])
@pytest.mark.parametrize(("view", "reach"), [("tiles", None), ("survey", None), ("survey", 2)])
def test_a_dense_network_plays_as_its_champion_does_to_the_bit(controller, view, reach):
    game = games.load("platformer", "summit", view=view)
    options = ShapeOptions(controller=controller, hidden=7, reach=reach)
    template = Template.of(options, game.inputs, 5, None)
    vector = np.random.default_rng(1).normal(0, 0.1, (1, len(template.weights)))
    dense = template.fill(vector)
    network = dense.genome(0, len(game.inputs))
    reads = len(network.read_inputs)
    assert outputs(game, dense, reads) == outputs(game, pack([network]), reads)
    again = Template.of(ShapeOptions(), game.inputs, 5, network)
    assert isinstance(again.network, DenseNetworks)
    assert (again.weights == vector.astype(np.float32)).all()


@pytest.mark.bounds
@pytest.mark.parametrize("recurrent", [False, True])
def test_so_does_a_deep_one(recurrent):
    game = games.load("platformer", "summit", view="survey")
    reads = len(game.inputs)
    template = Template.dense(range(reads), Shape(reads, 7, 5, 3, recurrent), ("relu", "tanh"))
    dense = template.fill(np.random.default_rng(1).normal(0, 0.3, (1, len(template.weights))))
    network = dense.genome(0, reads)
    assert len(network.nodes) == 26
    assert outputs(game, dense, reads) == outputs(game, pack([network]), reads)
    again = Template.of(ShapeOptions(), game.inputs, 5, network)
    assert again.network.data.tobytes() == dense.data.tobytes()


def test_a_neat_champion_keeps_its_topology():
    champion = Champion.load(shipped_champions()["mountaineer"])
    template = Template.of(ShapeOptions(), champion.inputs, 5, old := champion.network)
    new = template.fill(2 * template.weights[None]).genome(0, old.inputs)
    assert [link.weight for link in new.links] == [2 * link.weight for link in old.links]
    assert [node.bias for node in new.nodes] == [2 * node.bias for node in old.nodes]


@pytest.mark.bounds
@pytest.mark.parametrize(("ticks", "layers"), [(1, 1), (600, 1), (1, 3)])
def test_the_gradient_of_the_guess_is_that_of_its_squared_error(ticks, layers):
    """All buttons are off for certain, so the player stands still and meets one state."""
    game = games.build(games.find_game("platformer"), games.Level(name="flat", text="M--F\nXXXX"))
    state = game.start()
    for _ in range(3):
        state.step(0)
    seen, hidden = (game.start() if ticks == 1 else state).observe(), 7
    shape = Shape(len(seen), hidden, 6, layers)
    template = Template.dense(range(len(seen)), shape, ("relu", "identity"))
    weights = np.random.default_rng(0).normal(0, 0.3, len(template.weights))
    weights[-6:-1] = -80

    def guess(weights):
        inner = seen
        for _ in range(layers):
            own, weights = np.split(weights, [(len(inner) + 1) * hidden])
            inner = np.maximum(np.append(inner, 1) @ own.reshape(-1, hidden), 0)
        return (np.append(inner, 1) @ weights.reshape(-1, 6))[-1]

    aims = {"discount": 0, "penalty": 0, "curiosity": 0}
    pupil = Pupil(template.fill(weights[None]), shape, 1, aims)
    [[ending]] = pupil.play(game, np.array([0]), EpisodeSettings(max_ticks=ticks), lambda: None)
    nudges = 1e-6 * np.eye(len(weights))
    slope = np.array([guess(weights + each) ** 2 - guess(weights) ** 2 for each in nudges]) / 2e-6
    error = np.linalg.norm(ending["gradient"] + 0.3 * ticks * slope)
    assert error < 0.01 * 0.3 * ticks * np.linalg.norm(slope)
