"""The `[algorithm]` section for NEAT."""

from typing import Literal

from pydantic import Field

from ...games.settings import Settings
from ..merit import Objective


class NeatSettings(Settings):
    """Evolves the topology and weights of a network. Rates are expected counts for one child."""

    population: int = Field(default=300, ge=2, le=100_000)
    """How many genomes each generation has."""
    genome: Literal["array", "stock"] = "array"
    """`array` is Evoplay's fast genome, and `stock` is neat-python's own `DefaultGenome`."""
    recurrent: bool = True
    """Whether links may form cycles, which give a network memory."""
    species: int = Field(default=15, ge=0)
    """Steer the threshold towards this many species. 0 keeps it fixed."""
    max_species: int = Field(default=60, ge=1)
    """Beyond this many species, or half the population, a genome joins the nearest one."""
    threshold: float = Field(default=1.0, gt=0)
    """Genomes closer than this are of one species."""
    disjoint_factor: float = Field(default=2.0, ge=0, le=1e6)
    """The weight, in the distance, of the share of unmatched genes."""
    weight_factor: float = Field(default=0.4, ge=0, le=1e6)
    """The weight, in the distance, of the mean difference of matched weights."""
    stagnation: int = Field(default=15, ge=1)
    """A species dies after this many generations with no progress, unless it is the best."""
    survival: float = Field(default=0.25, gt=0, le=1)
    """The share of each species that breeds."""
    crossover: float = Field(default=0.3, ge=0, le=1)
    """The chance that a child has two parents."""
    objective: Objective = "fitness"
    """What selection goes by. Novelty is ending where few episodes have ended, and Pareto is
    NSGA-II on fitness and size."""
    exploration: float = Field(default=0.03, ge=0, le=1e6)
    """How strongly selection avoids episodes that end where many have ended before."""
    parsimony: float = Field(default=5e-5, ge=0, le=1e6)
    """What selection charges for each link, as a share of the population's range of fitness."""
    mending: float = Field(default=0.6, ge=0, le=1)
    """The share of children that change their mother's play only just before she failed."""
    restart: int = Field(default=30, ge=0)
    """Start afresh after this many generations with no record, and wait longer each time."""
    weight_chance: float = Field(default=0.1, ge=0, le=1)
    """The chance that a child's weights are all nudged, and one in ten redrawn."""
    weight_step: float = Field(default=0.1, ge=0, le=20)
    """The largest nudge."""
    weight_range: float = Field(default=2.0, gt=0, le=1000)
    """New weights lie between this and its negative."""
    add_link: float = Field(default=1.0, ge=0, le=20)
    """The rate of new links."""
    add_bias: float = Field(default=0.2, ge=0, le=20)
    """The rate of new biases."""
    add_node: float = Field(default=0.1, ge=0, le=20)
    """The rate at which a link is split by a new node."""
    enable_link: float = Field(default=0.05, ge=0, le=20)
    """The rate at which links are switched back on."""
    disable_link: float = Field(default=0.1, ge=0, le=20)
    """The rate at which links are switched off."""
    delete_link: float = Field(default=1.0, ge=0, le=20)
    """The rate at which links are removed."""
    rate_drift: float = Field(default=0.95, ge=0.001, le=1)
    """Each genome carries its own rates. A child's are multiplied or divided by this."""
    max_links: int = Field(default=1000, ge=1, le=100_000)
    """The most links that a genome can grow to."""
    nearness: float = Field(default=0.7, gt=0, le=1)
    """How likely a cell is to feed a new link, compared with one a step nearer the player."""
    steepness: float = Field(default=2.5, ge=0.001, le=1000)
    """A neuron's value is tanh(steepness × sum)."""
