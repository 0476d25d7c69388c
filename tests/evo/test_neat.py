"""NEAT from one generation to the next."""

import gc
import io
import random

import neat
import numpy as np
import pytest
from neat.reporting import BaseReporter

from evoplay import games
from evoplay.evo.evaluator import Evaluator
from evoplay.evo.evolution import Evolution
from evoplay.evo.neat import Neat, NeatSettings
from evoplay.evo.neat.arrays import ArrayBrood
from evoplay.evo.task import Task
from evoplay.games.contract import WIN
from evoplay.genomes import Champion, EpisodeSettings, Link, Network, Node, shipped_champions
from evoplay.genomes.episodes import Ending, mean_fitness
from evoplay.genomes.wiring import pack

both_genomes = pytest.mark.parametrize("genome", ["array", "stock"])

PIT = games.Level(name="pit", text="-\n" * 6 + "M\nXXXXXXXXXX--XXXXXXXX")


def task(*levels):
    spec = games.find_game("platformer")
    found = [games.find_levels(spec, each)[0] if isinstance(each, str) else each for each in levels]
    return Task(spec, tuple(found), EpisodeSettings(repeat=4, patience=48))


def create(*levels, seed=0, start=None, population=30, **options):
    settings = NeatSettings(population=population, **options)
    return Neat(settings, task(*levels or ["summit"]), seed, start)


def advance(algorithm, generations):
    """Really play. Returns each generation's fitnesses."""
    history, task = [], algorithm.task
    for _ in range(generations):
        endings = task.play(algorithm.ask(), task.seeds(1, 0, 0))
        algorithm.tell(endings)
        history.append(mean_fitness(endings).tolist())
    return history


def pretend(algorithm, fitness, **fields):
    """Tell the algorithm these fitnesses, with no play."""
    endings = np.zeros((len(algorithm.ask()), 1, 1), Ending.dtype)
    for name, value in {"fitness": fitness, **fields}.items():
        endings[name][:, 0, 0] = value
    return algorithm.tell(endings)


def solve(algorithm, generations):
    evolution = Evolution(algorithm, Evaluator(algorithm.task), 0)
    for _ in range(generations):
        evolution.step()
        if evolution.progress.best.solved:
            break
    return evolution.progress.best


def networks(algorithm):
    controllers = algorithm.ask()
    return [controllers.packed(index).tobytes() for index in range(len(controllers))]


def stored(arrays):
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    file.seek(0)
    return dict(np.load(file))


@pytest.mark.bounds
def test_the_defaults_win_the_first_level():
    assert solve(create("meadow", population=300), 60).solved


@pytest.mark.parametrize("recurrent", [True, False])
def test_neat_pythons_own_genome_learns_to_cross_a_pit(recurrent):
    algorithm = create(PIT, genome="stock", recurrent=recurrent, population=50)
    best = solve(algorithm, 60)
    assert (best.solved, best.genome.synchronous) == (True, recurrent)
    assert {type(each) for each in algorithm.population.population.values()} == {neat.DefaultGenome}


@both_genomes
@pytest.mark.parametrize(
    ("population", "options", "most"),
    [
        (2, {}, 1),
        (3, {"survival": 1, "crossover": 1}, 1),
        (17, {"species": 0, "threshold": 1e-9, "stagnation": 1}, 8),
        (31, {"species": 1000, "max_species": 5, "survival": 0.001}, 5),
    ],
)
def test_the_size_is_exact_and_the_species_are_bounded(genome, population, options, most):
    algorithm, rng = create(genome=genome, population=population, **options), random.Random(0)
    counts = []
    for _ in range(20):
        counts.append(pretend(algorithm, [rng.gauss() for _ in range(population)])["species"])
        everyone, species = algorithm.population.population, algorithm.population.species
        members = [(key, each.key) for each in species.species.values() for key in each.members]
        assert len(everyone) == population
        assert sorted(members) == [(key, species.get_species_id(key)) for key in everyone]
    assert max(counts) == most


def test_the_threshold_is_steered_towards_the_wanted_species():
    algorithm, rng = create(population=200, species=8, restart=0), np.random.default_rng(0)
    counts = [pretend(algorithm, rng.random(200))["species"] for _ in range(100)]
    assert 5 <= np.mean(counts[50:]) <= 12


@both_genomes
def test_flat_fitness_ends_nothing(genome):
    algorithm = create(genome=genome, population=12, stagnation=2, restart=0)
    for _ in range(30):
        before = networks(algorithm)
        pretend(algorithm, 0)
    assert len(networks(algorithm)) == 12
    assert set(networks(algorithm)) != set(before)


@both_genomes
def test_the_best_genome_survives_unchanged(genome):
    algorithm, rng = create(genome=genome, stagnation=1, restart=0), np.random.default_rng(0)
    for generation in range(15):
        best = rng.integers(30)
        network = networks(algorithm)[best]
        pretend(algorithm, (np.arange(30) == best) - generation)
        assert network in networks(algorithm)


@pytest.mark.parametrize(("exploration", "survives"), [(0, False), (0.03, True)])
def test_exploration_prefers_a_slightly_worse_genome_that_ends_somewhere_new(exploration, survives):
    options = {"max_species": 1, "add_link": 9, "weight_chance": 1, "parsimony": 0}
    algorithm = create(exploration=exploration, **options)
    loner = networks(algorithm)[7]
    fitness, x = np.full(30, 100.0), np.full(30, 50)
    fitness[0], fitness[7], x[7] = 0, 99, 49
    pretend(algorithm, fitness, x=x)
    assert (networks(algorithm)[0] == loner) == survives


def test_mended_children_get_as_far_as_their_mother_more_often_than_mutants():
    network, shares = Champion.load(shipped_champions()["mountaineer"]).network, []
    [level] = task("summit").levels
    rows = level.text.split("\n")
    rows[:6] = [row[:212] + "X" + row[213:] for row in rows[:6]]  # A wall just before the flag.
    walled = games.Level(name="walled", text="\n".join(rows))
    for mending in 0, 1:
        algorithm = create(walled, start=network, mending=mending, population=100)
        shares.append(np.mean(np.array(advance(algorithm, 2)[1]) > 16 * 150))
    assert shares[0] + 0.25 < shares[1]


def test_in_a_game_of_chance_there_is_no_mending_and_no_restart(monkeypatch):
    monkeypatch.setattr(Task, "stochastic", True)
    algorithms = create(mending=0, restart=0, exploration=0), create(mending=1, restart=1)
    assert advance(algorithms[0], 12) == advance(algorithms[1], 12)


@pytest.mark.parametrize(("outcome", "expected"), [(0, [8, 19, 33]), (WIN, [])])
def test_restarts_wait_longer_each_time_and_spare_a_winner(outcome, expected):
    algorithm, restarts = create(restart=8, add_bias=2, delete_link=0), []
    for generation in range(40):
        pretend(algorithm, 1, outcome=outcome)
        if algorithm.lineage.brood.sizes()[0] == 0:  # The empty founder is back.
            restarts.append(generation)
    assert restarts == expected


def test_neat_pythons_stagnation_and_reporters_are_at_work():
    class Listener(BaseReporter):
        def post_evaluate(self, config, population, species, best_genome):
            bests.append(best_genome.fitness)

        def species_stagnant(self, sid, species):
            stagnant.append((len(bests), sid))

    algorithm, bests, stagnant = create(stagnation=3, threshold=3, species=0, add_link=3), [], []
    algorithm.population.add_reporter(Listener())
    algorithm.population.add_reporter(neat.StdOutReporter(show_species_detail=True))
    for _ in range(4):
        pretend(algorithm, np.arange(30))
    assert bests == [29] * 4
    assert {generation for generation, _ in stagnant} == {4}
    assert not {key for _, key in stagnant} & algorithm.population.species.species.keys()


def test_nothing_piles_up_from_generation_to_generation():
    def broods():
        gc.collect()
        return sum(type(each) is ArrayBrood for each in gc.get_objects())

    before, algorithm = broods(), create(stagnation=1000, restart=0)
    for generation in range(50):
        pretend(algorithm, generation)
    assert broods() - before <= 3  # The founder, this generation, and that of the best genome.
    species = algorithm.population.species.species.values()
    assert max(len(each.fitness_history) for each in species) == 1


@both_genomes
def test_the_seed_alone_decides_a_run_and_global_generators_are_left_alone(genome):
    histories = []
    for callers_seed, seed in (1, 0), (2, 0), (1, 1):
        random.seed(callers_seed)
        np.random.seed(callers_seed)
        algorithm = create(genome=genome, seed=seed)
        histories.append((advance(algorithm, 4), networks(algorithm)))
        assert random.random() == random.Random(callers_seed).random()
        assert np.random.random() == np.random.RandomState(callers_seed).random()
    assert histories[0] == histories[1] != histories[2]


@pytest.mark.parametrize(
    ("genome", "generations"), [pytest.param("array", 60, marks=pytest.mark.bounds), ("stock", 14)]
)
def test_saving_and_restoring_changes_nothing(genome, generations):
    options = {"genome": genome, "population": 20, "stagnation": 2, "restart": 2, "add_node": 0.5}
    unbroken, broken, saves = create(**options), create(**options), []
    history = advance(unbroken, generations)
    for fitnesses in history:
        saves.append((broken.save(), stored(broken.save())))
        successor = Neat(broken.settings, broken.task, 0)
        successor.restore(saves[-1][1])
        assert advance(broken, 1) == advance(successor, 1) == [fitnesses]
        broken = successor
    assert unbroken.stalling.restarts > 0
    np.testing.assert_equal(broken.save(), unbroken.save())
    for live, copy in saves:  # Later generations have left them alone.
        np.testing.assert_equal(live, copy)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("lengths", lambda lengths: lengths + 1),
        ("lengths", lambda lengths: lengths[:0]),
        ("key", lambda keys: keys[::-1]),
        ("key", lambda keys: keys + 173),
        ("key", lambda keys: keys + (5 << 32)),
        ("weight", lambda weights: weights * np.nan),
        ("weight", lambda weights: weights[1:]),
        ("rates", lambda rates: rates * 1e9),
        ("rates", lambda rates: rates[:, 1:]),
        ("species", lambda ids: ids[1:]),
        ("species", lambda ids: ids + 1000),
        ("histories", lambda rows: rows[1:]),
        ("histories", lambda rows: np.full_like(rows, np.inf)),
        ("steering", lambda pair: pair * np.inf),
        ("steering", lambda pair: pair * [np.nan, 1]),
        ("generation", lambda count: -count),
        ("stalls", lambda counts: counts + 10**6),
        ("visits", lambda visits: visits[1:]),
    ],
)
def test_a_damaged_checkpoint_is_refused(name, damage):
    algorithm = create()
    advance(algorithm, 3)
    saved = algorithm.save()
    with pytest.raises(ValueError):
        create().restore(saved | {name: damage(saved[name])})


@pytest.mark.parametrize("text", [b"", b"[[], 0, 0]", b"[[[[], [[-1, 9, 1, 1.0, true]]]], 0, 0]"])
def test_a_damaged_stock_checkpoint_is_refused(text):
    algorithm = create(genome="stock")
    with pytest.raises((ValueError, LookupError)):
        algorithm.restore(algorithm.save() | {"stock": np.array(text)})


@pytest.mark.bounds
def test_a_run_starts_from_a_champion_and_its_mutants():
    champion = Champion.load(shipped_champions()["mountaineer"])
    algorithm = create("summit", start=champion.network)
    assert len(set(networks(algorithm))) > 10
    assert advance(algorithm, 1)[0][0] == champion.fitness


@pytest.mark.parametrize("recurrent", [True, False])
def test_a_stock_run_starts_from_a_stock_champion(recurrent):
    options = {"genome": "stock", "recurrent": recurrent, "population": 50}
    best = solve(create(PIT, **options), 60)
    assert advance(create(PIT, start=best.genome, **options), 2)[0][0] == best.fitness


@both_genomes
def test_either_genome_starts_from_a_network_with_no_memory(genome):
    nodes = [Node(id=9, activation="relu", bias=1), Node(id=1), Node(id=4, bias=-0.5)]
    links = [Link(source=9, target=1, weight=1), Link(source=-171, target=4, weight=2)]
    network = Network(inputs=173, outputs=5, nodes=nodes, links=links)
    algorithm = create("meadow", genome=genome, start=network)
    [expected] = mean_fitness(algorithm.task.play(pack([network]), np.zeros((1, 1), np.int64)))
    assert advance(algorithm, 1)[0][0] == expected > 100


def test_a_stock_run_refuses_a_champion_with_the_other_kind_of_memory():
    loop = Network(
        inputs=173, outputs=5, nodes=[Node(id=0)], links=[Link(source=0, target=0, weight=1)]
    )
    with pytest.raises(games.InputError, match="genome=array"):
        create(genome="stock", start=loop)


@pytest.mark.bounds
def test_several_levels_are_learned_at_once():
    wall = games.Level(name="wall", text="-\n" * 6 + "------X\nM-----X\nXXXXXXXXXXXXXXX")
    best = solve(create(PIT, wall, population=100), 60)
    assert best.solved
    assert best.fitness == 1000 + 16 * (19 + 14) / 2
