"""Evolving levels, one generation after another."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from deap import algorithms, base

from ... import games
from ...games import InputError, Level
from ...games.memory import Array
from ...games.review import Measure, review
from ...genomes.levels.archive import RANGE_BINS, Archive, Entry
from ...genomes.levels.designer import Designer, as_array, as_text, designer_class
from ...genomes.levels.patterns import Patterns
from ..algorithm import Runnable
from ..evaluator import Evaluator
from ..evolution import Progress
from ..lending import seeded
from ..matches import Agent, Programme, built_in
from ..task import RETESTING, TRAINING, Task
from . import playtest
from .appraisal import Appraisal, Candidates
from .brief import PLAY, Brief, LevelOptions
from .methods import METHODS

_SAMPLES = 12  # Levels that show the usual range of each measure.
_FAR_SHARE, _MOST_MUTATIONS = 0.7, 6
_FRESH_SHARE = 0.05  # Of each generation after the first.


class _Fitness(base.Fitness):
    weights = (1.0,)


@dataclass
class _Sketch:
    """A level as DEAP's variation sees it. Its fitness is valid until it has been changed."""

    cells: Array
    fitness: _Fitness


class LevelSearch(Runnable):
    """Levels in the style of the given ones, each with a proof that it can be won."""

    Options = LevelOptions
    evolves = Level

    def __init__(
        self, options: LevelOptions, task: Task, seed: int, workers: int, judge: Agent | None
    ) -> None:
        """`task` has the examples. `judge` is the agent whose results are measured."""
        self.options, self.seed = options, seed
        self.progress, self.archive = Progress(), Archive()
        self.designer = designer_class(task.spec)(
            task.spec, task.levels, options.width, options.height
        )
        self.task = replace(task, levels=task.levels[:1])
        self.evaluator = Evaluator(self.task, workers)
        self.scales = _usual_scales(self.designer, task)
        own = self.designer.descriptors, self.designer.constraints(_measured(task))
        self.brief = Brief.read(options, self.scales, *own)
        self.method = METHODS[options.method](options, self.brief, self._near)
        self._agents = self._judges(judge)
        self._spacing = self.designer.spacing if options.spacing is None else options.spacing
        self._style = Patterns(self.designer.examples, options.window)
        self._examples = [*map(as_text, self.designer.examples)]
        self._toolbox: Any = base.Toolbox()
        self._toolbox.register("clone", lambda each: _Sketch(each.cells, _Fitness((0,))))
        self._toolbox.register("mate", self._mate)
        self._toolbox.register("mutate", self._mutate)

    def _judges(self, judge: Agent | None) -> list[Agent]:
        if not (needed := sorted(self.brief.measures & PLAY.keys())):
            if judge:
                raise InputError(
                    f"no measure needs --agent. Use one of {', '.join(PLAY)}, as in "
                    "--set algorithm.objectives=win_rate=0.6"
                )
            return []
        if judge is None:
            raise InputError(f"the measure {needed[0]} needs a planner or champion: add --agent.")
        weak = [self.task.agent(built_in(self.options.weak))] if "gap" in needed else []
        Programme(agents := [judge, *weak], self.task.venues).check()
        return agents

    def warm_up(self) -> None:
        playtest.warm_up(self.task.games[0])
        Programme(self._agents, self.task.venues).warm_up()

    def save(self) -> dict[str, Array]:
        return {"archive": np.frombuffer(self.archive.model_dump_json().encode(), np.uint8)}

    def restore(self, progress: Progress, saved: Mapping[str, Array]) -> None:
        """Go on from `save`'s result. Raises if it is damaged."""
        archive = saved_archive(saved)
        for entry in archive.proven:
            self.brief.fitness(entry.measures)
        if not (archive.proven or archive.failed) or archive.generations != progress.generations:
            raise ValueError("its archive is not that of its last generation")
        self.progress, self.archive = progress, archive

    def step(self, check: Callable[[], None] = lambda: None) -> dict[str, float]:
        """Breed and test one generation, and return its figures. `check` may raise to stop it."""
        before, number = self.progress, self.progress.generations
        texts = self._children(number)
        appraisals = self._appraised(texts, TRAINING, check)
        steps = sum(each.steps for each in appraisals)
        entries = self._entries(texts, appraisals)
        if self._agents:  # One that seems good enough may have been lucky, so it plays anew.
            hopeful = [
                at for at, each in enumerate(entries) if self._might_enter(each, appraisals[at])
            ]
            again = self._appraised([texts[at] for at in hopeful], RETESTING, check)
            steps += sum(each.steps for each in again)
            for at, appraisal in zip(hopeful, again, strict=True):
                appraisals[at] = appraisal
            entries = self._entries(texts, appraisals)
        archive = self._after(entries, appraisals)
        self.archive, self.progress = (
            archive,
            replace(
                before,
                generations=number + 1,
                evaluations=before.evaluations + len(texts),
                steps=before.steps + steps,
                finished=not archive.proven and number + 1 >= self.options.patience,
            ),
        )
        merits = [each.merit for each in archive.proven] or [0.0]
        return {
            "best": max(merits),
            "mean": float(np.mean(merits)),
            "levels": len(archive.proven),
            "coverage": self.coverage(archive),
            "qd_score": sum(max(merit, 0) for merit in merits),
            "feasible": float(np.mean([not each.violation for each in appraisals])),
        }

    def coverage(self, archive: Archive) -> float:
        """The share of the grid's cells that have a proven level."""
        cells = self.options.bins ** len(self.brief.descriptors)
        return len({*map(self.method.cell, archive.proven)}) / cells

    def _children(self, number: int) -> list[str]:
        options = self.options
        bred = int(options.population * (1 - _FRESH_SHARE)) if number else 0
        with seeded(int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])):
            parents = self.method.parents(self.archive, bred) if bred else []
            sketches = [_Sketch(as_array(each.text), _Fitness()) for each in parents]
            children = algorithms.varAnd(sketches, self._toolbox, options.crossover, mutpb=0.3)
            levels = [
                (self._mutate(each)[0] if each.fitness.valid else each).cells for each in children
            ]
            levels += [self.designer.fresh() for _ in range(options.population - bred)]
        return [*map(as_text, levels)]

    def _mate(self, one: _Sketch, other: _Sketch) -> tuple[_Sketch, _Sketch]:
        one.cells, other.cells = self.designer.mate(one.cells, other.cells)
        return one, other

    def _mutate(self, sketch: _Sketch) -> tuple[_Sketch]:
        """A child that is too like its parent can only replace it, so most are taken further."""
        parent = as_text(sketch.cells)
        for _ in range(_MOST_MUTATIONS if random.random() < _FAR_SHARE else 1):
            sketch.cells = self.designer.mutate(sketch.cells)
            if not self._is_near(parent, as_text(sketch.cells)):
                break
        return (sketch,)

    def likeness(self, text: str) -> float:
        return 1 / (
            1 + max(Patterns([as_array(text)], self.options.window).divergence(self._style), 0)
        )

    def _appraised(
        self, texts: Sequence[str], stream: int, check: Callable[[], None]
    ) -> list[Appraisal]:
        if not texts:
            return []
        episodes = self.options.episodes if self._agents else 1
        seeds = self.task.seeds(episodes, self.seed, stream, self.progress.generations)
        rated = [(text, self.likeness(text)) for text in texts]
        batch = Candidates(rated, self.brief.constraints, self.options.steps, self._agents)
        return self.evaluator.play(batch, seeds, (), check)[:, 0, 0].tolist()

    def _entries(self, texts: Sequence[str], appraisals: Sequence[Appraisal]) -> list[Entry]:
        entries = []
        for place, (text, each) in enumerate(zip(texts, appraisals, strict=True)):
            number, failed = self.progress.evaluations + place, bool(each.violation)
            merit = -each.violation if failed else self.brief.fitness(each.measures)
            proof: dict[str, Any] = {
                "seed": each.seed,
                "actions": each.actions,
                "score": each.score,
            }
            known = {"number": number, "text": text, "measures": each.measures, "merit": merit}
            entries.append(Entry(**known, **({} if failed else proof)))
        return entries

    def _might_enter(self, entry: Entry, appraisal: Appraisal) -> bool:
        return not appraisal.violation and bool(self.method.admits(self.archive.proven, entry))

    def _near(self, text: str, entries: Iterable[Entry]) -> list[Entry]:
        return [each for each in entries if self._is_near(text, each.text)]

    def _is_near(self, one: str, other: str) -> bool:
        return self.designer.distance(one, other) <= self._spacing

    def _after(self, entries: Sequence[Entry], appraisals: Sequence[Appraisal]) -> Archive:
        old = self.archive
        proven, failed, trials, spread = old.proven, [*old.failed], dict(old.trials), [*old.spread]
        for entry, appraisal in zip(entries, appraisals, strict=True):
            violations = appraisal.violations
            if not appraisal.violation:
                copied = any(self._is_near(entry.text, each) for each in self._examples)
                violations = violations | {"a level must differ from the examples": copied}
                across, up = (a.bin(entry.measures[a.name], RANGE_BINS) for a in self.brief.shown)
                spread[up * RANGE_BINS + across] += 1
            for name, miss in violations.items():
                failures, tried = trials.get(name, (0, 0))
                trials[name] = failures + bool(miss), tried + 1
            if any(violations.values()):
                failed.append(entry.model_copy(update={"merit": -appraisal.violation}))
            else:
                proven = self.method.admits(proven, entry) or proven
        return Archive(
            generations=old.generations + 1,
            proven=proven,
            failed=self.method.hopefuls(failed),
            trials=trials,
            spread=spread,
        )


def saved_archive(saved: Mapping[str, Array]) -> Archive:
    return Archive.model_validate_json(saved["archive"].tobytes())


def _measured(task: Task) -> Iterator[dict[str, float]]:
    for level in task.levels[:_SAMPLES]:
        test = playtest.playtest(games.build(task.spec, level), steps=100_000, refuting=False)
        if test.playable:
            yield test.measures


def _usual_scales(designer: Designer, task: Task) -> dict[str, Measure]:
    """They depend on the examples and the size, and not on the run's seed."""
    with seeded(0):
        texts = [as_text(designer.fresh()) for _ in range(_SAMPLES)]
    built = (games.build(task.spec, Level(name="a new level", text=text)) for text in texts)
    scales, usual = [review(game).scales() for game in built], {}
    for name, (meaning, _, _) in scales[0].items():
        lows, highs = np.sort([each[name][1:] for each in scales], axis=0).T.tolist()
        usual[name] = Measure(meaning, lows[1], highs[-2])  # One freak does not stretch it.
    return usual
