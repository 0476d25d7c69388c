"""The optimisers, on functions whose optimum is known."""

import random

import numpy as np
import pytest

from evoplay.evo.merit import Merit, undominated
from evoplay.evo.optimisers import Cma, CmaOptions, Es, Ga
from evoplay.evo.optimisers.cma_es import _library
from evoplay.evo.optimisers.ntbea import Ntbea
from evoplay.games import InputError
from evoplay.genomes.episodes import Ending

KINDS = [(Cma, {"covariance": "full"}), (Cma, {"covariance": "diagonal"}), (Ga, {}), (Es, {})]
GOAL = np.linspace(-1, 1, 8)


def create(kind, options, size=8, seed=0):
    return kind(kind.Options.parse({"population": 24, **options}), np.zeros(size), seed)


def advance(optimiser, generations):
    for _ in range(generations):
        vectors = optimiser.ask()
        optimiser.tell(-((vectors - np.resize(GOAL, vectors.shape[1])) ** 2).sum(axis=1))
    return optimiser


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_it_finds_the_bottom_of_a_bowl_and_leaves_global_generators_alone(kind, options):
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    optimiser = advance(create(kind, options), 60 if kind is Cma else 400)
    assert np.abs(optimiser.centre - GOAL).max() < (1e-3 if kind is Cma else 0.15)
    assert (
        random.getstate(),
        np.random.get_state()[1].tolist(),
        np.random.get_state()[2],
    ) == before


@pytest.mark.parametrize(("kind", "options"), KINDS)
@pytest.mark.parametrize("size", [1, 8, 420])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_restored_optimiser_goes_on_exactly(kind, options, size, restarts):
    size = min(size, 60) if options.get("covariance") == "full" else size
    first = advance(create(kind, options, size), 7)
    if restarts:
        first.restart()
    saved, second = first.save(), create(kind, options, size)
    ahead = advance(first, 15).ask()
    second.restore(saved)
    assert (advance(second, 15).ask() == ahead).all()
    assert (advance(create(kind, options, size, seed=1), 22).ask() != ahead).any()


def test_cma_is_the_package_itself():
    ours = create(Cma, {})
    noise = lambda *shape: ours.dice().standard_normal(shape)  # noqa: E731
    settings = {"popsize": 24, "seed": np.nan, "randn": noise, "verbose": -9}
    theirs = _library().CMAEvolutionStrategy(np.zeros(8), 0.1, settings)
    for _ in range(10):
        asked = theirs.ask()
        theirs.tell(asked, [((each - GOAL) ** 2).sum() for each in asked])
        advance(ours, 1)
    assert ours.centre == pytest.approx(theirs.mean)


def test_cma_picks_its_covariance_and_survives_flat_fitness():
    assert create(Cma, {}, 150).is_full and not create(Cma, {}, 151).is_full
    with pytest.raises(InputError, match="8 GB of memory"):
        Cma(CmaOptions(covariance="full"), np.zeros(10_000), 0)
    flat = create(Cma, {})
    for _ in range(50):
        flat.tell(np.zeros(24))
    assert np.isfinite(flat.ask()).all() and flat.ask().std(axis=0).min() > 0


def test_ntbea_finds_a_pair_that_pays_only_together_under_noise():
    bandits, dice = Ntbea([4, 3, 2, 5], [0, 0, 0, 0]), np.random.default_rng(0)
    for _ in range(40):
        points = bandits.propose(16, dice)
        true = ((points[:, 0] == 2) & (points[:, 1] == 1)) + 0.6 * (points[:, 3] == 4)
        bandits.tell(points, true + dice.normal(0, 0.7, 16))
    assert bandits.recommend()[[0, 1, 3]].tolist() == [2, 1, 4]


def endings(**fields):
    records = np.zeros((len(next(iter(fields.values()))), 1, 1), Ending.dtype)
    for name, values in fields.items():
        records[name][:, 0, 0] = values
    return records


def test_novelty_is_the_mean_distance_to_others_and_wears_off():
    merit, played = Merit("novelty", 0), endings(x=[0, 0, 3], y=[0, 0, 4], fitness=[9, 9, 0])
    assert merit.of(played, np.zeros(3)) == pytest.approx([2.5, 2.5, 5])
    assert merit.of(played, np.zeros(3)) == pytest.approx([2, 2, 4])


@pytest.mark.parametrize("seed", range(5))
def test_the_front_is_what_comparing_all_pairs_gives(seed):
    fitness, sizes = np.random.default_rng(seed).integers(25, size=(2, 60)).astype(float)
    pairs = set(zip(fitness, sizes, strict=True))
    front = {a for a in pairs if not any(b != a and b[0] >= a[0] and b[1] <= a[1] for b in pairs)}
    assert [(fitness[at], sizes[at]) for at in undominated(fitness, sizes)] == sorted(front)
    order = np.argsort(-Merit("pareto", 0).of(endings(fitness=fitness), sizes))
    assert {(fitness[at], sizes[at]) for at in order[: len(front)]} == front
