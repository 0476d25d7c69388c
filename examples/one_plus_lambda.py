"""An algorithm of your own: keep the best weights, and try random changes to them.

python examples/one_plus_lambda.py
"""

from collections.abc import Mapping

import numpy as np

from evoplay import runs
from evoplay.evo.algorithm import ALGORITHMS, Algorithm
from evoplay.evo.task import Task
from evoplay.games.memory import Array
from evoplay.genomes import Network
from evoplay.genomes.controllers import Controllers
from evoplay.genomes.episodes import mean_fitness
from evoplay.genomes.template import ShapeOptions, Template


class OnePlusLambda(Algorithm):
    """Keeps the best weights, and tries random changes to them."""

    class Options(ShapeOptions):
        children: int = 100
        """How many changes each generation tries."""

    def __init__(self, options: Options, task: Task, seed: int, start: Network | None) -> None:
        self.template = Template.of(options, task.inputs, len(task.outputs), start)
        self.children, self.seed = options.children, seed
        self.parent, self.generation = self.template.weights, 0

    def ask(self) -> Controllers:
        # Draws that follow from the seed and the generation need no saving.
        dice = np.random.default_rng([self.seed, self.generation])
        changes = dice.normal(0, 0.3, (self.children, len(self.parent)))
        self.family = np.vstack([self.parent + changes, self.parent]).astype(np.float32)
        return self.template.fill(self.family)

    def tell(self, endings: Array) -> dict[str, float]:
        self.parent = self.family[mean_fitness(endings).argmax()]
        self.generation += 1
        return {}

    def save(self) -> dict[str, Array]:
        return {"parent": self.parent, "generation": np.array(self.generation)}

    def restore(self, saved: Mapping[str, Array]) -> None:
        self.parent = saved["parent"].reshape(self.parent.shape)
        self.generation = int(saved["generation"])


ALGORITHMS["one-plus-lambda"] = OnePlusLambda

if __name__ == "__main__":
    result = runs.run("one-plus-lambda", level="meadow", seconds=20)
    print(f"Fitness {result.fitness:,.0f} after {result.generations} generations, in {result.run}")
