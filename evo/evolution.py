"""One generation after another: play it, learn from it, and keep the best controller."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..games.contract import WIN
from ..games.memory import Array
from ..genomes.controllers import Controllers
from ..genomes.episodes import mean_fitness
from ..genomes.network import Network
from ..genomes.wiring import unpack
from .algorithm import Algorithm
from .evaluator import Evaluator
from .task import RETESTING, TRAINING

_FINALISTS = 2  # In a game of chance, how many of each generation are retested.


@dataclass(frozen=True)
class Best:
    """The best controller so far, as measured on `Evolution.test_seeds`."""

    network: Network
    generation: int
    fitness: float
    score: float
    solved: bool


@dataclass(frozen=True)
class Progress:
    """How far an evolution has come."""

    generations: int = 0
    evaluations: int = 0  # Genomes.
    steps: int = 0  # Of the game, retests included.
    best: Best | None = None


class Evolution:
    """Runs an algorithm on an evaluator. Each episode's seed follows from `seed` and its place."""

    def __init__(self, algorithm: Algorithm, evaluator: Evaluator, seed: int) -> None:
        self.algorithm, self.evaluator, self.seed = algorithm, evaluator, seed
        self.task = task = evaluator.task
        self.progress = Progress()
        self.test_seeds = task.seeds(
            task.episode.retests if task.stochastic else 1, seed, RETESTING
        )

    def restore(self, progress: Progress, saved: Mapping[str, Array]) -> None:
        """Go on from `progress` and the algorithm's `save`. Raises if either is damaged."""
        if progress.best is None or not self.task.fits(progress.best.network):
            raise ValueError("its champion does not fit the game's inputs and outputs")
        if progress.generations < 1:
            raise ValueError("it counts no generations")
        self.algorithm.restore(saved)
        self.progress = progress

    def step(self, check: Callable[[], None] = lambda: None) -> dict[str, float]:
        """Play and breed one generation, and return its figures. `check` may raise to stop it."""
        task, before = self.task, self.progress
        controllers, seeds = self.algorithm.ask(), self.test_seeds
        if task.stochastic:
            seeds = task.seeds(task.episode.samples, self.seed, TRAINING, before.generations)
        endings = self.evaluator.play(controllers, seeds, check)
        fitness, steps = mean_fitness(endings), int(endings["steps"].sum())

        finalists, tests = controllers, endings
        if task.stochastic:  # The top of a noisy generation is partly luck, so it plays again.
            finalists = controllers.take(np.argsort(-fitness, kind="stable")[:_FINALISTS].tolist())
            tests = self.evaluator.play(finalists, self.test_seeds, check)
            steps += int(tests["steps"].sum())
        best = self._better_of(before.best, finalists, tests)

        figures = self.algorithm.tell(endings)
        self.progress = Progress(
            before.generations + 1,
            before.evaluations + len(controllers),
            before.steps + steps,
            best,
        )
        return {"best": float(fitness.max()), "mean": float(fitness.mean()), **figures}

    def _better_of(self, best: Best | None, finalists: Controllers, tests: Array) -> Best:
        """A controller that wins every episode beats any that does not. Then fitness decides."""
        fitness, solved = mean_fitness(tests), (tests["outcome"] == WIN).all(axis=(1, 2))
        top = int(np.lexsort((-np.diff(finalists.starts), fitness, solved))[-1])
        if best is not None and (solved[top], fitness[top]) <= (best.solved, best.fitness):
            return best
        return Best(
            unpack(finalists.packed(top), len(self.task.inputs)),
            self.progress.generations + 1,
            float(fitness[top]),
            float(tests["score"][top].mean()),
            bool(solved[top]),
        )
