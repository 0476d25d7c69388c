"""A generation of programs."""

import random
from collections.abc import Mapping
from typing import Any, Literal, override

import numpy as np
from deap import base, gp, tools
from pydantic import Field

from ...games import InputError
from ...games.memory import Array
from ...games.settings import Settings
from ...genomes.interpreter import Programs, pack_steps
from ...genomes.program import MAX_STEPS, TERMS, Program
from ..algorithm import Algorithm
from ..lending import seeded
from ..merit import Merit, Objective
from ..stalling import Stalling
from ..task import Task
from .grammar import TYPES, Behaviours, Formulas, Tree

_LEXICASE_MARGIN = 0.005  # Fitness this near the best, as a share of a level's range, ties with it.


class GeneticProgramming(Algorithm):
    """Evolves a behaviour tree, which plays or guides rollouts, or a selection formula for MCTS."""

    evolves = Program

    class Options(Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        program: Literal["behaviour", "formula"] = "behaviour"
        """A formula needs `episode.agent` to be `mcts`."""
        population: int = Field(default=200, ge=4, le=100_000)
        """How many programs each generation has."""
        max_steps: int = Field(default=60, ge=10, le=MAX_STEPS)
        """The most nodes in a tree."""
        elite: float = Field(default=0.05, ge=0, le=0.5)
        """The share that survives unchanged."""
        tournament: int = Field(default=5, ge=1, le=1000)
        """A parent is the best of this many."""
        crossover: float = Field(default=0.3, ge=0, le=1)
        """The chance that two children swap subtrees. Any other child mutates."""
        objective: Objective = "fitness"
        """What selection goes by. Novelty is ending where few episodes have ended, and Pareto is
        NSGA-II on fitness and size."""
        parsimony: float = Field(default=2e-4, ge=0, le=1e6)
        """What selection charges for each node, as a share of the range of fitness."""
        exploration: float = Field(default=0.03, ge=0, le=1e6)
        """How strongly selection avoids episodes that fail where many have failed before."""
        restart: int = Field(default=40, ge=0)
        """Start afresh after this many generations with no record, and wait longer each time."""

    def __init__(self, options: Any, task: Task, seed: int, start: Program | None = None) -> None:
        is_formula = options.program == "formula"
        if start and start.is_formula != is_formula:
            raise InputError(f"the champion to start from is no {options.program}.")
        if is_formula and (not task.episode.agent or task.training.rehearsal):
            raise InputError("a formula cannot play by itself. Use the preset `formula`.")
        self.options, self._seed, self._start = options, seed, start
        self._grammar = Formulas() if is_formula else Behaviours(task.games[0])
        self._inputs = len(TERMS if is_formula else task.inputs)
        self.keeps_front = options.objective == "pareto"
        self._merit = Merit(options.objective, 0 if task.varies else options.exploration)
        self._stalling = Stalling(
            options.restart * (options.objective == "fitness") * (not task.varies)
        )
        self.toolbox: Any = base.Toolbox()
        self.toolbox.register("clone", Tree)
        self.toolbox.register(
            "select", tools.selTournament, tournsize=options.tournament, fit_attr="merit"
        )
        if options.objective == "fitness" and not task.varies and len(task.levels) > 1:
            self.toolbox.register("select", _lexicase, tournament=options.tournament)
        self.toolbox.register("mate", gp.cxOnePoint)
        self.toolbox.register("mutate", self._mutate)
        self._generation = 0
        with seeded(self._luck()):
            self._adopt(self._found())

    def _luck(self) -> int:
        return self._generation << 63 | self._seed

    def _adopt(self, trees: list[Tree]) -> None:
        self._steps, self._trees = [tree.steps() for tree in trees], trees
        self._players = Programs.join([pack_steps(s, self._grammar.outputs) for s in self._steps])

    def _found(self) -> list[Tree]:
        """The founder, if there is one, and mutants."""
        count, limit = self.options.population, self.options.max_steps
        firsts = [self._start.steps if self._start else self._grammar.first() for _ in range(count)]
        trees = [*map(Tree.of, firsts)]
        mutants = [self._mutate(Tree(tree))[0] for tree in trees[1:]]
        fallback = trees[0] if self._start else Tree.of(self._grammar.least())
        return [each if len(each) <= limit else fallback for each in (trees[0], *mutants)]

    @override
    def ask(self) -> Programs:
        return self._players

    @override
    def tell(self, endings: Array) -> dict[str, float]:
        sizes = self._players.sizes()
        merits = self._merit.of(endings, sizes, self.options.parsimony)
        parents = [*map(self.toolbox.clone, self._trees)]
        by_level = endings["fitness"].mean(axis=2)
        for tree, merit, own in zip(parents, merits.tolist(), by_level, strict=True):
            tree.merit, tree.by_level = merit, own
        self._generation += 1
        with seeded(self._luck()):
            if restarting := self._stalling.gives_up(endings):
                self._merit.forget()
            self._adopt(self._found() if restarting else self._breed(parents))
        return {"nodes": float(sizes.mean())}

    def _breed(self, parents: list[Tree]) -> list[Tree]:
        toolbox, options = self.toolbox, self.options
        # Ties go to the later one. A child thus replaces its equal parent, and can drift.
        elite = tools.selBest(parents[::-1], round(options.elite * len(parents)), "merit")
        chosen = toolbox.select(parents, len(parents) - len(elite))
        children = [*map(toolbox.clone, chosen)]
        for first in range(0, len(children), 2):
            pair = children[first : first + 2]
            if len(pair) == 2 and random.random() < options.crossover:
                toolbox.mate(*pair)
            else:
                for child in pair:
                    toolbox.mutate(child)
        pairs = zip(children, chosen, strict=True)
        return elite + [new if len(new) <= options.max_steps else old for new, old in pairs]

    def _mutate(self, tree: Tree) -> tuple[Tree]:
        grammar, roll = self._grammar, random.random()
        if roll < 0.15:
            gp.mutUniform(tree, lambda pset, type_: Tree.of(grammar.grow(type_.__name__)), None)
        elif roll < 0.4:
            place = random.choice([at for at, node in enumerate(tree) if not node.arity])
            tree[place] = Tree.of([grammar.nudge(tree[place].value)])[0]
        else:
            places = [at for at, node in enumerate(tree) if node.ret is not TYPES["condition"]]
            span = tree.searchSubtree(random.choice(places))
            old = Tree(tree[span])
            tree[span] = Tree.of(grammar.extend(old.steps())) if roll < 0.8 else _shrunk(old)
        return (tree,)

    @override
    def save(self) -> dict[str, Array]:
        players = self._players
        own = {"generation": np.array(self._generation), "code": players.data}
        return own | {"starts": players.starts} | self._merit.save() | self._stalling.save()

    @override
    def restore(self, saved: Mapping[str, Array]) -> None:
        players = Programs(saved["code"], saved["starts"])
        programs = [players.genome(index, self._inputs) for index in range(len(players))]
        shapes = {(each.outputs, each.is_formula) for each in programs}
        wanted = self._grammar.outputs, self.options.program == "formula"
        if shapes != {wanted} or len(programs) != self.options.population:
            raise ValueError("its programs do not fit the experiment")
        self._adopt([Tree.of(each.steps) for each in programs])
        self._generation = int(saved["generation"])
        self._merit.restore(saved)
        self._stalling.restore(saved)


def _lexicase(trees: list[Tree], count: int, tournament: int) -> list[Tree]:
    """Each parent is among the best on one level, then of those on another, and so on.

    A tree that is alone in passing some place thus breeds, however it does elsewhere. DEAP's own
    lexicase would break the last tie by chance, and here merit does, so that trees stay small.
    """
    table = np.array([tree.by_level for tree in trees]).T
    margins, parents = _LEXICASE_MARGIN * np.ptp(table, axis=1), list[Tree]()
    for _ in range(count):
        left = np.arange(len(trees))
        for level in random.sample(range(len(table)), len(table)):
            if len(left) > 1:
                fitness = table[level, left]
                left = left[~(fitness < fitness.max() - margins[level])]
        rivals = [trees[each] for each in random.choices(list[int](left), k=tournament)]
        parents.append(max(rivals, key=lambda tree: tree.merit))
    return parents


def _shrunk(tree: Tree) -> list[Any]:
    """One of the root's own branches, to stand in its place."""
    spans, start = [], 1
    while start < len(tree):
        spans.append(span := tree.searchSubtree(start))
        start = span.stop
    fitting = [tree[span] for span in spans if tree[span.start].ret is tree.root.ret]
    return random.choice(fitting or [tree])
