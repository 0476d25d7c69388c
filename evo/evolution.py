"""One generation after another: play it, learn from it, and keep the best genome."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pydantic import NonNegativeInt

from ..games import Level
from ..games.contract import WIN
from ..games.memory import Array
from ..genomes import Genome, Strategy
from ..genomes.controllers import Controllers
from ..genomes.episodes import mean_fitness
from ..genomes.genome import is_controller
from ..genomes.lessons import Pupil
from .algorithm import Algorithm
from .evaluator import Evaluator
from .merit import undominated
from .planners import labels
from .syllabus import Syllabus
from .task import RETESTING, TESTING, TRAINING, Contenders, Players

_FRONT_FINALISTS = 6


@dataclass(frozen=True)
class Trial:
    """How a genome did on the test levels."""

    fitness: float
    win_rate: float


@dataclass(frozen=True)
class Best:
    """A genome, as measured on `Evolution.retest_levels` and `retest_seeds`."""

    genome: Genome
    generation: int
    fitness: float
    score: float
    solved: bool
    size: int
    trial: Trial | None = None


@dataclass(frozen=True)
class Progress:
    """How far an evolution has come."""

    generations: NonNegativeInt = 0
    evaluations: NonNegativeInt = 0  # Genomes.
    steps: NonNegativeInt = 0  # Of the game, retests included.
    best: Best | None = None
    front: tuple[Best, ...] = ()  # If size is an aim too, the fittest of each size worth having.
    stage: int = 0  # Of the curriculum.
    retest_due: int = 0  # A number of generations.
    finished: bool = False  # By the algorithm's own rule.


class Evolution:
    """Runs an algorithm on an evaluator. Each episode's seed follows from `seed` and its place.

    Each new champion plays `test_levels`, and nothing depends on how it does there.
    """

    def __init__(
        self,
        algorithm: Algorithm,
        evaluator: Evaluator,
        seed: int,
        test_levels: Sequence[Level] = (),
        start: Genome | None = None,
    ) -> None:
        self.algorithm, self.evaluator, self.seed = algorithm, evaluator, seed
        self.task = task = evaluator.task
        self.progress, self.test_levels = Progress(), test_levels
        self._start = start
        self.retest_seconds = 0.0
        """How long the latest retest took."""
        self._untried: tuple[Players, Array] | None = None
        self._varies = task.varies or algorithm.explores
        self._syllabus = Syllabus(task.training, task.spec, task.levels, seed)
        self.retest_levels = self._syllabus.retested()
        self._retests = task.episode.retests if task.stochastic else 1
        self.retest_seeds = task.seeds(self._retests, seed, RETESTING)[self.retest_levels]
        for level in (*test_levels, *self._syllabus.draw(0, 0)[:1]):
            task.game(level)  # A bad one is refused before any work.

    def save(self) -> dict[str, Array]:
        return self.algorithm.save() | self._syllabus.save()

    def restore(self, progress: Progress, saved: Mapping[str, Array]) -> None:
        """Go on from `progress` and `save`'s result. Raises if either is damaged."""
        kept = [progress.best, *progress.front]
        if not all(each and self._could_evolve(each.genome) for each in kept):
            raise ValueError("its champion does not fit the game's inputs and outputs, or the run")
        if progress.generations < 1 or progress.stage < 0:
            raise ValueError("it counts no generations")
        self.algorithm.restore(saved)
        self._syllabus.restore(saved)
        self.progress = progress

    def _could_evolve(self, genome: Genome) -> bool:
        """A saved genome may be played, so it must name no planner that the run does not."""
        agent = self.task.episode.agent
        if isinstance(genome, Strategy):
            code = {
                labels.split(each)[0]
                for each in (genome.agent, genome.opponent)
                if labels.runs_code(each)
            }
            return self.algorithm.evolves is Strategy and code <= {labels.split(agent)[0]}
        plays = is_controller(genome) or bool(agent)
        return isinstance(genome, self.algorithm.evolves) and plays and self.task.fits(genome)

    def warm_up(self) -> None:
        """Compile what the first generation needs, so that no clock counts it."""
        first = self.algorithm.ask().span(0, 1)
        if self.task.training.rehearsal:
            self.task.warm_up(first)
        self.task.warm_up(self._fielded(first))

    def step(self, check: Callable[[], None] = lambda: None) -> dict[str, float]:
        """Play and breed one generation, and return its figures. `check` may raise to stop it."""
        task, before, play = self.task, self.progress, partial(self.evaluator.play, check=check)
        number, players = before.generations, self.algorithm.ask()
        self._untried = None
        levels, seeds = self._fixtures()
        rehearsing = number < task.training.rehearsal
        endings = play(players if rehearsing else self._fielded(players), seeds, levels)
        fitness = mean_fitness(endings)
        figures = {"best": float(fitness.max()), "mean": float(fitness.mean())}
        figures |= self.algorithm.tell(endings)
        if self._varies:
            self._syllabus.learn(number, before.stage, endings)
        now = replace(
            before,
            generations=number + 1,
            evaluations=before.evaluations + len(players),
            steps=before.steps + int(endings["steps"].sum()),
            stage=before.stage + int((endings["outcome"] == WIN).mean(axis=(1, 2)).max() >= 0.5),
            finished=self.algorithm.finished,
        )
        if not (self._varies or isinstance(players, Pupil)):
            if number == 0 and self._start:  # It may be better than all its mutants.
                own = task.players_for([self._start])
                now = self._judged(now, own, play(own, seeds))
            now = self._judged(now, players, endings)
        elif number >= before.retest_due:  # The top of a noisy generation is partly luck.
            finalists, tests = self._retest(players, fitness, check)
            played = endings.size * (players.episodes if isinstance(players, Pupil) else 1)
            due = self._next_retest(number + 1, tests.size / played)
            now = replace(now, steps=now.steps + int(tests["steps"].sum()), retest_due=due)
            now = self._judged(now, finalists, tests)
            figures |= self.algorithm.measure(partial(play, seeds=self.retest_seeds))
        else:
            self._untried = players, fitness
        self.progress = now = self._tested(now, check)
        if now.best and (trial := now.best.trial):
            figures |= {"test": trial.fitness, "test_wins": trial.win_rate}
        return figures

    def closing(self, check: Callable[[], None] = lambda: None) -> Best | None:
        """A better champion, if the last generation skipped its retest and has one.

        This is for a run that stops here. The search itself never learns of it, so that it goes on
        as if it had not stopped.
        """
        if self._untried is None:
            return None
        now = self._judged(self.progress, *self._retest(*self._untried, check))
        return None if now.best is self.progress.best else self._tested(now, check).best

    def _retest(
        self, players: Players, fitness: Array, check: Callable[[], None]
    ) -> tuple[Contenders, Array]:
        began, finalists = time.perf_counter(), self._finalists(players, fitness)
        if self.task.training.rehearsal and not self.progress.best:
            finalists = finalists.take([0])  # It has learnt nothing yet, and a planner is slow.
        fielded = self._fielded(finalists)
        tests = self.evaluator.play(fielded, self.retest_seeds, self.retest_levels, check)
        self.retest_seconds = time.perf_counter() - began
        return finalists, tests

    def _next_retest(self, done: int, cost: float) -> int:
        """After how many generations. `cost` is a retest's episodes for each of a generation's.

        Early ones come sooner than their share allows, so that a short run has a fair champion.
        """
        training = self.task.training
        if done < training.rehearsal:
            return min(10 * done, training.rehearsal) - 1
        return done + min(math.floor(cost / training.retest_share - 1e-9), done - 1)

    def _fixtures(self) -> tuple[Sequence[int | Level], Array]:
        """This generation's levels and seeds."""
        task, number = self.task, self.progress.generations
        if not self._varies:
            return (), self.retest_seeds
        levels = self._syllabus.draw(number, self.progress.stage)
        samples = task.episode.samples if task.stochastic else 1
        return levels, task.seeds(samples, self.seed, TRAINING, number, len(levels))

    def _fielded(self, players: Players) -> Players:
        """Controllers play by themselves, unless they are to guide a planner."""
        if not (isinstance(players, Controllers) and self.task.episode.agent):
            return players
        inputs = len(self.task.inputs)
        return self.task.players_for([players.genome(each, inputs) for each in range(len(players))])

    def _finalists(self, players: Players, fitness: Array) -> Contenders:
        if self.algorithm.keeps_front and isinstance(players, Controllers):
            return players.take(undominated(fitness, players.sizes(), _FRONT_FINALISTS))
        return self.algorithm.finalists(players, fitness)

    def _judged(self, now: Progress, finalists: Contenders, tests: Array) -> Progress:
        """A genome that wins every episode beats any that does not. Then fitness decides."""
        fitness, solved = mean_fitness(tests), (tests["outcome"] == WIN).all(axis=(1, 2))
        sizes, best, front = finalists.sizes(), now.best, now.front

        def record(index: int) -> Best:
            genome = finalists.genome(index, len(self.task.inputs))
            results = float(fitness[index]), float(tests["score"][index].mean())
            return Best(genome, now.generations, *results, bool(solved[index]), int(sizes[index]))

        top = int(np.lexsort((-sizes, fitness, solved))[-1])
        always = best is None or self.algorithm.crowns_the_latest
        if always or (best and (solved[top], fitness[top]) > (best.solved, best.fitness)):
            best = record(top)
        if self.algorithm.keeps_front:
            all_fitness = np.append([each.fitness for each in front], fitness)
            kept = undominated(all_fitness, np.append([each.size for each in front], sizes))
            old = len(front)
            front = tuple(front[each] if each < old else record(each - old) for each in kept)
        return replace(now, best=best, front=front)

    def _tested(self, now: Progress, check: Callable[[], None]) -> Progress:
        best, levels = now.best, self.test_levels
        if not (best and levels) or best.trial:
            return now
        seeds = self.task.seeds(self._retests, self.seed, TESTING, 0, len(levels))
        endings = self.evaluator.play(self.task.players_for([best.genome]), seeds, levels, check)
        trial = Trial(float(mean_fitness(endings)[0]), float((endings["outcome"] == WIN).mean()))
        return replace(now, best=replace(best, trial=trial))
