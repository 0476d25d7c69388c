"""Evolves XOR from an ordinary neat-python config file, and draws the winner as xor.svg."""

from pathlib import Path

from neat.nn import FeedForwardNetwork

from evoplay import games, runs, viz

CASES = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}


def fitness(network: FeedForwardNetwork) -> float:
    return 4 - sum((network.activate(case)[0] - answer) ** 2 for case, answer in CASES.items())


winner = runs.evolve(Path(__file__).with_name("xor.cfg"), fitness)
print(f"Fitness {winner.fitness:.3f} in generation {winner.generation}")
for case in CASES:
    print(case, "->", round(winner.activate(case)[0], 2))
viz.save_diagram(winner.network, games.Inputs(extras=("a", "b")), ["a xor b"], "xor.svg", "XOR")
