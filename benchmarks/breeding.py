"""Selection, crossover, mutation and speciation of 300 genomes, beside neat-python and radiate.

All three get the same job. Genomes have 170 inputs and 6 outputs, and start with the same links
and random weights. Fitness is random, every child has two parents, a tenth of the weights mutate,
and a few links and nodes are added. Playing and building networks are left out, and so is mending,
which the others lack. The count of species cannot be made equal, so the others get their cheapest
case, a threshold that keeps one species, while Evoplay steers its own as usual.

Run it on an idle machine. The second comparison needs `pip install radiate`.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from types import SimpleNamespace
from typing import Any, NamedTuple

import neat
import numpy as np

from evoplay.evo.neat import Neat, NeatSettings
from evoplay.evo.neat.stock import genome_config
from evoplay.games import Inputs
from evoplay.genomes import Link, Network, Node
from evoplay.genomes.episodes import Ending

INPUTS, OUTPUTS = 170, 6
ONE_SPECIES = 1000.0  # A threshold.
WARM_UP = 3  # Generations.


class Sample(NamedTuple):
    """One generation."""

    seconds: float
    links: float
    species: int


def settings(population: int) -> NeatSettings:
    return NeatSettings(
        population=population,
        crossover=1,
        add_link=0.2,
        add_bias=0,
        delete_link=0.2,
        max_links=2000,
        mending=0,
        restart=0,
    )


def network(links: int) -> Network:
    pairs = random.sample([(i, o) for i in range(INPUTS) for o in range(OUTPUTS)], links)
    return Network(
        inputs=INPUTS,
        outputs=OUTPUTS,
        nodes=[Node(id=output) for output in range(OUTPUTS)],
        links=[Link(source=-1 - source, target=target, weight=0) for source, target in pairs],
    )


def ours(population: int, links: int) -> Iterator[Sample]:
    inputs, rng = Inputs(extras=("",) * INPUTS), np.random.default_rng(0)
    task: Any = SimpleNamespace(inputs=inputs, outputs=range(OUTPUTS), levels=[0], stochastic=False)
    algorithm = Neat(settings(population), task, 0, network(links))
    brood: Any = algorithm.lineage.brood
    genes = brood.genes.copy()
    genes["weight"] = rng.normal(size=len(genes))
    algorithm.lineage.brood = replace(brood, genes=genes)
    endings: Any = np.zeros((population, 1, 1), Ending.dtype)
    while True:
        endings["fitness"] = rng.random(endings.shape)
        began = time.perf_counter()
        figures = algorithm.tell(endings)
        yield Sample(time.perf_counter() - began, figures["links"], int(figures["species"]))


def neat_python(population: int, links: int) -> Iterator[Sample]:
    start = network(links)

    class Genome(neat.DefaultGenome):
        def configure_new(self, config: Any) -> None:
            self.nodes = {key: self.create_node(config, key) for key in range(OUTPUTS)}
            for link in start.links:
                key = link.source, link.target
                innovation = config.innovation_tracker.get_innovation_number(*key)
                self.connections[key] = self.create_connection(config, *key, innovation)

    def assign(genomes: list[tuple[int, Any]], config: Any) -> None:
        for _, genome in genomes:
            genome.fitness = random.random()

    config = SimpleNamespace(
        pop_size=population,
        fitness_criterion="max",
        no_fitness_termination=True,
        reset_on_extinction=False,
        genome_type=Genome,
        genome_config=genome_config(settings(population), start),
        reproduction_type=neat.DefaultReproduction,
        reproduction_config=SimpleNamespace(elitism=1, survival_threshold=0.25, min_species_size=1),
        species_set_type=neat.DefaultSpeciesSet,
        species_set_config=SimpleNamespace(compatibility_threshold=ONE_SPECIES),
        stagnation_type=neat.DefaultStagnation,
        stagnation_config=SimpleNamespace(
            species_fitness_func="max", max_stagnation=15, species_elitism=1
        ),
    )
    run: Any = neat.Population(config)
    while True:
        began = time.perf_counter()
        run.run(assign, 1)
        seconds, species = time.perf_counter() - began, len(run.species.species)
        sizes = [len(genome.connections) for genome in run.population.values()]
        yield Sample(seconds, statistics.mean(sizes), species)


def radiate(population: int, links: int) -> Iterator[Sample]:
    import radiate as rd  # pyright: ignore[reportMissingImports]

    assert links == INPUTS * OUTPUTS  # Its graphs start fully connected.
    rd.random.seed(0)
    tanh = rd.Op.tanh()
    engine = (
        rd.Engine(rd.GraphCodec.weighted_directed((INPUTS, OUTPUTS), tanh, rd.Op.weight(), tanh))
        .fitness(lambda graph: random.random())
        .size(population)
        .select(rd.Select.tournament(3), rd.Select.elite(), frac=0.95)
        .alter(rd.Cross.graph(1.0, 0.5), rd.Mutate.op(0.1, 0.1), rd.Mutate.graph(0.1, 0.1))
        .diversity(rd.Dist.neat(2.0, 2.0, 0.4), threshold=ONE_SPECIES)
        .limit(rd.Limit.generations(10**6))
    )
    for generation in engine:
        # By its own clock, which leaves out evaluation and its checks of each graph.
        metrics = generation.metrics()
        seconds = sum(
            metrics[f"step.{step}.time"].value_last() for step in ("recombine", "speciate")
        )
        genes = metrics["genome.size"].value_last() - INPUTS - OUTPUTS
        yield Sample(seconds, genes, len(generation.species()))


def measure(name: str, samples: Iterator[Sample], generations: int) -> float:
    """Print a row of medians, and return the seconds of a generation."""
    kept = islice(samples, WARM_UP, WARM_UP + generations)
    seconds, links, species = map(statistics.median, zip(*kept, strict=True))
    print(f"{name:14}{1000 * seconds:16.2f}{links:8.0f}{species:9.0f}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--population", type=int, default=300)
    parser.add_argument("--generations", type=int, default=30)
    arguments = parser.parse_args()
    population, generations = arguments.population, arguments.generations
    random.seed(0)
    print(f"{'':14}{'ms a generation':>16}{'links':>8}{'species':>9}")
    for name, rival, links, target in (
        ("neat-python", neat_python, 50, 30),
        ("radiate", radiate, 1020, 2),
    ):
        seconds = measure("Evoplay", ours(population, links), generations)
        if rival is radiate and find_spec("radiate") is None:
            print("radiate is not installed, so there is nothing to compare: pip install radiate")
            continue
        ratio = measure(name, rival(population, links), generations) / seconds
        print(f"At {links:,} links: {ratio:.1f}× {name} (target: {target}× or more)\n")


if __name__ == "__main__":
    main()
