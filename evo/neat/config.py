"""neat-python's own configuration files."""

import configparser
from collections.abc import Iterable
from difflib import get_close_matches
from types import SimpleNamespace
from typing import Any, Literal

import neat
from pydantic import Field

from ...games import InputError
from ...games.errors import suggest
from ...games.settings import Settings
from ...genomes.network import MAX_INPUTS, MAX_NODES, Network
from .settings import NeatSettings
from .stock import genome_config

_PARTS = {
    "genome": neat.DefaultGenome,
    "species_set": neat.DefaultSpeciesSet,
    "stagnation": neat.DefaultStagnation,
    "reproduction": neat.DefaultReproduction,
}
_MOST_GENES = 20_000_000  # In a first population that is fully connected.


class _Main(Settings, allow_inf_nan=True):
    pop_size: int = Field(ge=2, le=100_000)
    fitness_criterion: Literal["max", "min", "mean"]
    fitness_threshold: float
    reset_on_extinction: bool
    no_fitness_termination: bool = False
    seed: int | None = Field(default=None, ge=0, lt=2**63)


def parse_config(text: str) -> Any:
    """What `neat.Config` would read. Unlike it, this reports a misspelt key in any section."""
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text, "the config")
    except configparser.Error as error:
        raise InputError(" ".join(str(error).split())) from None
    names = ["NEAT", *(kind.__name__ for kind in _PARTS.values())]
    # A user's own sections are allowed, but not a misspelling of a missing one.
    missing = [name for name in names if name not in parser]
    _require_known(
        [s for s in parser.sections() if get_close_matches(s, missing) and s not in names],
        missing,
        "section",
    )
    sections = {name: dict(parser[name]) if name in parser else {} for name in names}
    if sections["NEAT"].get("seed") == "None":  # As `neat.Config.save` writes it.
        del sections["NEAT"]["seed"]
    config = SimpleNamespace(**dict(_Main.parse(sections["NEAT"], "[NEAT] ")))
    for part, kind in _PARTS.items():
        values = sections[kind.__name__]
        _require_known(values, _keys(kind), f"key of [{kind.__name__}]")
        try:
            if part == "genome":
                _require_room(values, config.pop_size)
            setattr(config, f"{part}_config", kind.parse_config(values))
        except (RuntimeError, ValueError, AssertionError) as error:
            reason = str(error) or "initial_connection has no such value"
            raise InputError(f"[{kind.__name__}]: {reason.rstrip('.')}.") from None
        setattr(config, f"{part}_type", kind)
    _require_functions(config)
    return config


def _keys(kind: Any) -> list[str]:
    if kind is neat.DefaultGenome:
        sample = genome_config(NeatSettings(), Network(inputs=1, outputs=1, nodes=[], links=[]))
    else:
        sample = kind.parse_config(
            {"compatibility_threshold": "1"} if kind is neat.DefaultSpeciesSet else {}
        )
    return [each.name for each in sample._params]


def _require_known(given: Iterable[str], known: Iterable[str], what: str) -> None:
    for word in given:
        if word not in known:
            raise InputError(f"'{word}' is no {what}. {suggest(word, known)}")


def _require_room(values: dict[str, str], population: int) -> None:
    inputs, hidden, outputs = (
        int(values.get(f"num_{n}", 1)) for n in ("inputs", "hidden", "outputs")
    )
    links = (inputs + hidden + 1) * (hidden + outputs)
    sizes_fit = 0 < inputs <= MAX_INPUTS and 0 < outputs <= MAX_NODES and hidden >= 0
    if not sizes_fit or links * population > _MOST_GENES:
        raise ValueError(
            f"these numbers of nodes are impossible, or past {_MOST_GENES:,} links in all"
        )


def _require_functions(config: Any) -> None:
    genome = config.genome_config
    for name, known in (
        ("activation", genome.activation_defs.functions),
        ("aggregation", genome.aggregation_function_defs.functions),
    ):
        given = [*getattr(genome, f"{name}_options"), getattr(genome, f"{name}_default")]
        _require_known(given, [*known, "random", "none"], f"built-in {name}")
    used = [config.stagnation_config.species_fitness_func]
    _require_known(used, neat.math_util.stat_functions, "species_fitness_func")  # pyright: ignore[reportAttributeAccessIssue]
