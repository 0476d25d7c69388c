"""Choosing the sections of a report's page. `viz.report` lays them out."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import contextmanager

import numpy as np

from ...games import InputError
from ...games.memory import Array
from ...viz.charts import Chart
from ...viz.report import Page, Picture, Section
from . import curves, repeating, sights, tables
from .comparison import Comparison
from .findings import Findings, split, unplayed
from .folders import Run
from .grouping import Entry

_MOST_TASKS, _MOST_METHODS = 24, 12  # With charts of their own.
_DEATH_LEVELS, _DEATH_METHODS, _DEATH_RUNS = 9, 6, 3
_MOST_PORTRAITS = 6


class Editor:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._entries, self._trust = findings, findings.entries, findings.trust
        self._notes = [*findings.notes]
        self._methods = split(self._entries, "method")
        self._looks = {method: look for look, method in enumerate(self._methods)}

    def page(self, title: str) -> Page:
        found = self._findings.found
        sections = self._of_run() if self._findings.is_of_one_run else self._of_study()
        dying = (
            "The latest generation plays the level once more. A circle's area is the share of "
            "its episodes that end there without a win."
        )
        sections += [
            Section("Where the population dies", dying, charts=self._deaths()),
            Section("The best", pictures=self._portraits()),
            Section(
                "Settings",
                tables=repeating.settings_tables(self._methods),
                listings=repeating.commands(found.sweeps.values(), self._entries),
            ),
        ]
        left_out = [f"Left out {path}: {why}" for path, why in found.left_out.items()]
        return Page(title, self._findings.facts, [*dict.fromkeys(self._notes), *left_out], sections)

    def _of_run(self) -> list[Section]:
        metrics = self._findings.metrics[self._entries[0].run.path]
        return [
            Section("Learning", charts=curves.learning(metrics)),
            Section("The population", charts=curves.growth(metrics)),
        ]

    def _of_study(self) -> list[Section]:
        tasks, looks = split(self._entries, "task"), self._looks
        if len(tasks) > _MOST_TASKS or len(looks) > _MOST_METHODS:
            most = f"{_MOST_TASKS} tasks and {_MOST_METHODS} methods"
            self._notes.append(f"Curves are drawn for only the first {most}.")
        reading = (
            "A line is the median over runs of the champion's fitness in training, and its band "
            "holds the middle half of the runs. A run that has ended keeps its last value."
        )
        comparison = self._findings.comparison
        sections = [self._results(comparison)] if comparison else []
        for across, words in ("evaluations", "evaluations"), ("seconds", "time"):
            charts = [
                curves.learning_on(task, number, methods, looks, across)
                for number, (task, entries) in enumerate([*tasks.items()][:_MOST_TASKS], 1)
                if (methods := self._metrics_by_method(entries))
            ]
            sections.append(Section(f"Learning by {words}", reading, charts=charts))
        growth = curves.growth_of(self._metrics_by_method(self._entries), looks)
        text = "The median and the middle half of the runs that are still going, over all tasks."
        sections.append(Section("The population", text, charts=growth))
        return sections

    def _metrics_by_method(self, entries: Iterable[Entry]) -> curves.Methods:
        drawn = (e for e in entries if e.run.last and self._looks[e.method] < _MOST_METHODS)
        groups = split(drawn, "method").items()
        return {name: [self._findings.metrics[e.run.path] for e in own] for name, own in groups}

    def _results(self, comparison: Comparison) -> Section:
        shared = {entry.task for entry in self._findings.sample}
        for own in (methods := split(self._findings.sample, "method")).values():
            shared &= {entry.task for entry in own}
        runs = {
            name: [entry.run for entry in own if entry.task in shared]
            for name, own in [*methods.items()][:_MOST_METHODS]
        }
        charts: list[Chart] = [
            *curves.solving(runs, self._looks, "evaluations"),
            *curves.solving(runs, self._looks, "seconds"),
            *curves.estimates(comparison, self._looks),
        ]
        return Section("Results", tables.key(comparison), tables.tables_of(comparison), charts)

    @contextmanager
    def _showing(self, run: Run) -> Generator[None]:
        """One picture that cannot be made spoils no other."""
        try:
            yield
        except InputError as error:
            self._notes.append(unplayed(str(error).removeprefix(f"{run.path}: ")))

    def _deaths(self) -> list[Chart]:
        charts: list[Chart] = []
        places = [
            (entries, level)
            for entries in split(self._entries, "task").values()
            for first in [e.run for e in entries if e.run.last and not e.run.makes_levels][:1]
            for level in first.subject.levels[: 3 if len(self._entries) == 1 else 1]
        ]
        for number, (entries, level) in enumerate(places[:_DEATH_LEVELS], 1):
            endings, experiment = defaultdict[str, list[Array]](list), None
            trained = split((entry for entry in entries if entry.run.last), "method")
            for method, own in [*trained.items()][:_DEATH_METHODS]:
                for run, _, _ in own[:_DEATH_RUNS]:
                    with self._showing(run):
                        experiment = self._trust.experiment(run)
                        if (ended := sights.last_endings(run, experiment, level)) is not None:
                            endings[method].append(ended)
            charts += sights.deaths(experiment, level, number, endings) if experiment else []
        return charts

    def _portraits(self) -> list[Picture]:
        """Each method's best run, and a film of the best method's."""

        def merit(entry: Entry) -> tuple[float, float]:
            run = entry.run
            fresh = run.assessment.win_rate if run.assessment else 0
            return fresh, run.fitness or 0.0

        groups = split((entry for entry in self._entries if entry.run.last), "method")
        comparison = self._findings.comparison
        ranked = [row.method for row in comparison.methods] if comparison else []
        means = {name: np.mean([*map(merit, own)], axis=0).tolist() for name, own in groups.items()}
        ranked += sorted(
            groups, key=means.__getitem__, reverse=True
        )  # Those that it has no row for.
        best = [max(groups[name], key=merit) for name in dict.fromkeys(ranked) if name in groups]
        pictures, has_film = list[Picture](), False
        for number, (run, method, task) in enumerate(best[:_MOST_PORTRAITS], 1):
            with self._showing(run):
                if run.makes_levels:
                    title = f"The best level of {method}"
                    pictures += sights.best_level(run, self._trust.experiment(run), number, title)
                    continue
                pictures.append(sights.diagram(run, number, f"A champion of {method} on {task}"))
                if run.assessment and not has_film:
                    experiment = self._trust.experiment(run)
                    pictures.insert(0, sights.film(run, experiment, f"A champion of {method}"))
                    has_film = True
        return pictures
