"""neat-python's config files, with a plain fitness function in place of a game."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from neat.nn import FeedForwardNetwork, RecurrentNetwork

from ..evo.neat.config import parse_config
from ..evo.neat.original import Stock
from ..games import InputError
from ..games.catalogue import Name
from ..games.files import read_text, user_path
from ..genomes import Network
from ..genomes.stock import to_network
from .experiment import MAX_CHARACTERS


@dataclass(frozen=True)
class Winner:
    fitness: float
    generation: int
    network: Network
    """For `viz.save_diagram`."""
    activate: Callable[[Any], list[float]]
    """Gives its outputs for a list of inputs."""


def evolve(
    config: Name, fitness: Callable[[Any], float], generations: int = 300, seed: int | None = None
) -> Winner:
    """Evolve until the config's threshold is met. `fitness` gets a network with `activate`."""
    text = read_text(user_path(config), MAX_CHARACTERS)
    try:
        parsed = parse_config(text)
    except InputError as error:
        raise InputError(f"{config}: {error}") from None
    stock, best = Stock(parsed, parsed.seed or 0 if seed is None else seed), None
    kind = FeedForwardNetwork if parsed.genome_config.feed_forward else RecurrentNetwork
    for generation in range(1, max(generations, 1) + 1):
        values = [float(fitness(kind.create(genome, parsed))) for genome in stock.genomes]
        if not all(map(math.isfinite, values)):
            raise InputError("the fitness function must always give a finite number.")
        if best is None or max(values) > best.fitness:
            genome = stock.genomes[values.index(max(values))]
            network = to_network(genome, parsed.genome_config)
            best = Winner(max(values), generation, network, kind.create(genome, parsed).activate)
        stock.tell(values)
        if stock.finished:
            break
    assert best is not None
    return best
