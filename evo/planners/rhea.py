"""Rolling horizon evolution: DEAP breeds plans, and one kernel call plays each generation."""

import random
from array import array
from typing import Any, Literal, override

import numpy as np
from deap import base, tools
from pydantic import Field

from ..lending import seeded
from .guidance import GuidedOptions, follow
from .mcts import simulate
from .model import among
from .planner import Planner, Thought, WeighingOptions, ranked
from .plans import Fitness
from .tree import MAX_DEPTH
from .tree_search import SearchTree


class Plan(array):  # pyright: ignore[reportMissingTypeArgument]
    """An individual. Each gene is an index into the model's repertoire."""

    __slots__ = ("value",)
    value: float


class Rhea(Planner):
    """Rolling horizon evolution: evolves a plan of actions, and plays its first."""

    class Options(GuidedOptions, WeighingOptions):  # pyright: ignore[reportIncompatibleVariableOverride]
        population: int = Field(default=5, ge=1, le=10_000)
        """How many plans survive each generation, and how many children it has."""
        length: int = Field(default=30, ge=1, le=10_000)
        """The moves in a plan."""
        crossover: Literal["one-point", "uniform", "none"] = "one-point"
        """How two parents are mixed."""
        streak: float = Field(default=4.0, ge=1, le=10_000)
        """The mean length of the run of one move that a mutation writes. 1 redraws one gene."""
        shift: bool = True
        """Keep the plans for the next decision, less their first move."""
        rollouts: int = Field(default=0, ge=0, le=1000)
        """How many rollouts, half a plan long, follow each plan. With a policy, at least 1."""
        seeding: Literal["random", "one-step", "mcts"] = "random"
        """Where a new population comes from: chance, or the mutants of one searched plan."""
        repeat: int = Field(default=1, ge=1, le=1000)
        """Macro-actions: for how many ticks each move is held."""
        fitness: Fitness = "discounted"
        """How the values of the states along a plan make its fitness."""
        curiosity: float = Field(default=0.01, ge=0)
        """The cost of being where the player has been, times the root of its visits there."""

    @override
    def prepare(self) -> None:
        options = self.options
        self.repeat = options.repeat
        self.model.fields["curiosity"] = options.curiosity
        self._guidance = self.guide and follow(self.guide, self.model)
        self._tree = SearchTree(100_000, MAX_DEPTH) if options.seeding == "mcts" else None
        self._population: list[Plan] = []
        self._moves = np.array(self.model.repertoire, np.int32)
        self._chosen = False
        self._gene = "H" if len(self.game.actions) <= 1 << 16 else "I"  # Its C type.
        self.toolbox: Any = base.Toolbox()
        self.toolbox.register("clone", Plan, self._gene)
        self.toolbox.register("select", tools.selTournament, tournsize=2, fit_attr="value")
        self.toolbox.register("survive", tools.selBest, k=options.population, fit_attr="value")
        self.toolbox.register("mutate", self._write_streak)
        if options.crossover == "uniform":
            self.toolbox.register("mate", tools.cxUniform, indpb=0.5)
        else:
            self.toolbox.register("mate", tools.cxOnePoint)

    @override
    def think(self) -> None:
        self._moves = np.array(self.model.repertoire, np.int32)
        with seeded(int(self.random.integers(2**63))):  # DEAP draws from the global generator.
            if self._chosen:
                self._roll_on()
            plans = self._population or self._first_population()
            # Old plans play again, since the state is new. The best go first.
            played = self._evaluate(plans)
            population = self.toolbox.survive(played) + plans[len(played) :]
            while len(played) == len(plans):
                plans = self._breed(population)
                played = self._evaluate(plans)
                population = self.toolbox.survive(population + played)
        self._population = population

    @override
    def choose(self) -> int:
        self._chosen, actions = True, self.model.repertoire
        return among(self.model.moves, actions[self._population[0][0] % len(actions)])

    @override
    def thoughts(self) -> list[Thought]:
        return ranked(self._actions(self._population).tolist())

    def _roll_on(self) -> None:
        """The shift buffer: drop the move that was played, and add one at the end."""
        self._chosen = False
        if not self.options.shift:
            self._population = []
        for plan in self._population:
            plan.append(self._next_gene(plan[-1]))
            del plan[0]

    def _next_gene(self, last: int) -> int:
        ends = random.random() * self.options.streak < 1
        return int(random.random() * len(self._moves)) if ends else last

    def _write_streak(self, plan: Plan) -> tuple[Plan]:
        start, gene = int(random.random() * len(plan)), int(random.random() * len(self._moves))
        end = min(start + 1 + int(random.random() * (2 * self.options.streak - 1)), len(plan))
        plan[start:end] = array(self._gene, (gene,)) * (end - start)
        return (plan,)

    def _breed(self, population: list[Plan]) -> list[Plan]:
        toolbox = self.toolbox
        children = [*map(toolbox.clone, toolbox.select(population, len(population)))]
        if self.options.crossover != "none" and self.options.length > 1:
            for pair in zip(children[::2], children[1::2], strict=False):
                toolbox.mate(*pair)
        for child in children:
            toolbox.mutate(child)
        return children

    def _actions(self, plans: list[Plan]) -> np.ndarray:
        genes = np.frombuffer(b"".join(plans), self._gene).reshape(len(plans), -1)
        return self._moves.take(genes, mode="wrap")

    def _evaluate(self, plans: list[Plan]) -> list[Plan]:
        """Give each plan its value. Returns those that the budget paid for."""
        rollouts = self.options.rollouts or int(self.guide is not None)
        values = self.model.evaluate(self._actions(plans), self.options.fitness, rollouts)
        for plan, value in zip(plans, values.tolist(), strict=False):
            plan.value = value
        return plans[: len(values)]

    def _first_population(self) -> list[Plan]:
        options = self.options
        shape = options.population, options.length
        genes = self.random.integers(len(self._moves), size=shape, dtype=np.dtype(self._gene))
        fresh = self.random.random(shape) * options.streak < 1
        genes = np.take_along_axis(genes, np.maximum.accumulate(fresh * np.arange(shape[1]), 1), 1)
        if options.seeding == "random":
            return [self.toolbox.clone(row.tobytes()) for row in genes]
        self.model.allow(0.5)
        moves = self.model.repertoire
        actions = self._tree_line(self._tree) if self._tree else self._greedy_line()
        self.model.allow(1.0)
        genes[0, : len(actions)] = [moves.index(each) if each in moves else 0 for each in actions]
        plans = [self.toolbox.clone(genes[0].tobytes()) for _ in genes]
        for mutant in plans[1:]:
            self.toolbox.mutate(mutant)
        return plans

    def _greedy_line(self) -> list[int]:
        """Add the best next action, one at a time."""
        line: list[int] = []
        while len(line) < self.options.length:
            options = [[*line, action] for action in self.random.permutation(self._moves).tolist()]
            if len(values := self.model.evaluate(options)) < len(options):
                break
            line = options[values.argmax()]
        return line

    def _tree_line(self, tree: SearchTree) -> list[int]:
        tree.clear()
        self.model.run(simulate, tree.address, min(self.options.length, MAX_DEPTH), 2**0.5, 0)
        return list(tree.thoughts(1)[0].moves)
