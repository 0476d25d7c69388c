"""The kinds of champion, and what they have in common."""

from . import interpreter, wiring
from .controllers import Controllers
from .network import Network
from .program import Program
from .simplify import simplified
from .strategy import Strategy

type Genome = Network | Program | Strategy


def is_controller(genome: Genome) -> bool:
    """Whether it turns a game's inputs into its outputs. Any other is a part of a planner."""
    return isinstance(genome, Network) or (isinstance(genome, Program) and not genome.is_formula)


def fits(genome: Genome, inputs: int, outputs: int) -> bool:
    if isinstance(genome, Strategy) or not is_controller(genome):
        return True
    return (genome.inputs, genome.outputs) == (inputs, outputs)


def packed(genome: Network | Program) -> Controllers:
    return wiring.pack([genome]) if isinstance(genome, Network) else interpreter.pack([genome])


def as_shown(genome: Genome) -> Network | Program:
    """A network as it is, or a program without what can never count."""
    assert not isinstance(genome, Strategy)
    return genome if isinstance(genome, Network) else simplified(genome)
