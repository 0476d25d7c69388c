"""Gathering what the page of a run or a sweep shows. `viz.report` lays it out."""

import json
import os
import shlex
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import Any

from ...evo.planners import labels
from ...games import InputError, display
from ...games.catalogue import Name, names
from ...games.files import user_path
from ...games.memory import Array
from ...viz.charts import Chart
from ...viz.report import Listing, Page, Picture, Section, save_report
from ..experiment import Experiment
from ..folder import RESULTS, RunFolder
from . import caveats, curves, sights, tables
from .comparison import compared, counting, nothing_to_show, require_metric
from .folders import Found, Run, find_runs, read_lines
from .grouping import Entry, grouped, shown, terms_of
from .records import record_of
from .retesting import Trust

_MOST_TASKS, _MOST_METHODS = 24, 12  # With charts of their own.
_DEATH_LEVELS, _DEATH_METHODS, _DEATH_RUNS = 9, 6, 3
_MOST_PORTRAITS, _MOST_COMMANDS = 6, 50
_LINES_IN_ALL = 200_000


@dataclass(frozen=True)
class Report:
    page: Path
    figures: list[Path]
    left_out: dict[str, str]

    def _repr_html_(self) -> str:
        counts = {"figure files": len(self.figures), "runs left out": len(self.left_out)}
        return display.table([{"page": self.page, **counts}])


def report(
    runs: Name | Iterable[Name],
    *,
    out: Name | None = None,
    metric: str | None = None,
    by: Sequence[str] = (),
    game: Name | None = None,
    agent: str | None = None,
) -> Report:
    """Write the page `out`, by default `report.html` in the one folder named, or else in `results`.

    Its figures go into a folder beside it. The other arguments are those of `compare`.
    """
    require_metric(metric)
    folders = [user_path(each) for each in names(runs)]
    home = folders[0] if len(folders) == 1 else RESULTS
    path = home / "report.html" if out is None else user_path(out)
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: give the name of a file that ends in .html.")
    found = find_runs(folders)
    title = ", ".join(each.resolve().name for each in folders[:3]) + ", ..." * (len(folders) > 3)
    page = _Reporter(found, Trust(game, agent), by).page(title, metric)
    figures = save_report(page, path, path.with_name(f"{path.stem}-figures"))
    return Report(path, figures, found.left_out)


def _sorted(entries: Iterable[Entry], key: str) -> dict[str, list[Entry]]:
    groups = defaultdict[str, list[Entry]](list)
    for entry in entries:
        groups[getattr(entry, key)].append(entry)
    return groups


class _Reporter:
    def __init__(self, found: Found, trust: Trust, by: Sequence[str]) -> None:
        self._found, self._trust = found, trust
        self._metrics: dict[Path, curves.Metrics] = {}
        most = min(max(_LINES_IN_ALL // (len(found.runs) or 1), 60), curves.MOST_LINES)
        for run in found.runs:
            try:
                self._metrics[run.path] = curves.metrics_of(read_lines(run, most))
            except InputError as error:
                found.left_out[str(run.path)] = str(error)
        found.runs = [run for run in found.runs if run.path in self._metrics]
        # A run whose champion may not be played still has its curves.
        barred = {str(run.path): why for run in found.runs if (why := trust.objection(run))}
        self._counted, self._notes = counting(found, None, trust, 0, by)
        self._notes += [*dict.fromkeys(map(_unplayed, barred.values()))][:3]
        assessed = {entry.run.path: entry.run for entry in self._counted}
        for path in barred:
            found.left_out.pop(path, None)
        kept = [run for run in found.runs if str(run.path) not in found.left_out]
        if not kept:
            raise nothing_to_show(found)
        self._entries = grouped([assessed.get(run.path, run) for run in kept], by)
        self._counted = [entry for entry in self._entries if entry.run.path in assessed]
        self._methods = _sorted(self._entries, "method")
        self._looks = dict(zip(self._methods, count(), strict=False))
        self._notes += caveats.of_runs(self._counted)

    def page(self, title: str, metric: str | None) -> Page:
        if len(self._entries) == 1 and self._entries[0].run.last:
            facts, sections = self._of_run(self._entries[0])
        else:
            facts, sections = self._of_study(metric)
        dying = (
            "The latest generation plays the level once more. A circle's area is the share of "
            "its episodes that end there without a win."
        )
        sections += [
            Section("Where the population dies", dying, charts=self._deaths()),
            Section("The best", pictures=self._portraits()),
            Section("Settings", tables=self._settings(), listings=self._commands()),
        ]
        left_out = [f"Left out {path}: {why}" for path, why in self._found.left_out.items()]
        return Page(title, facts, [*dict.fromkeys(self._notes), *left_out], sections)

    def _of_run(self, entry: Entry) -> tuple[dict[str, str], list[Section]]:
        record, metrics = record_of(entry), self._metrics[entry.run.path]
        facts = {"algorithm": entry.method, "task": entry.task}
        facts["solved"] = "yes" if entry.run.solved else "no" if entry.run.finished else "not yet"
        facts |= {key: f"{record[key]:,}" for key in ("generations", "evaluations")}
        facts |= {"seconds": tables.number(record["seconds"])}
        if record["proven_levels"] is not None:
            facts["proven levels"] = tables.number(record["proven_levels"], 0)
            del facts["solved"]
        if record["score"] is not None:
            facts["score on fresh seeds"] = tables.number(record["score"])
            facts["wins on fresh seeds"] = f"{record['win_rate']:.0%}"
        return facts, [
            Section("Learning", charts=curves.learning(metrics)),
            Section("The population", charts=curves.growth(metrics)),
        ]

    def _of_study(self, metric: str | None) -> tuple[dict[str, str], list[Section]]:
        tasks, looks = _sorted(self._entries, "task"), self._looks
        facts = {"methods": len(self._methods), "tasks": len(tasks), "runs": len(self._entries)}
        facts["evaluations"] = sum(e.run.last.evaluations for e in self._entries if e.run.last)
        if len(tasks) > _MOST_TASKS or len(looks) > _MOST_METHODS:
            most = f"{_MOST_TASKS} tasks and {_MOST_METHODS} methods"
            self._notes.append(f"Curves are drawn for only the first {most}.")
        reading = (
            "A line is the median over runs of the champion's fitness in training, and its band "
            "holds the middle half of the runs. A run that has ended keeps its last value."
        )
        sections = [self._results(metric)]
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
        return {name: f"{value:,}" for name, value in facts.items() if value}, sections

    def _metrics_by_method(self, entries: Iterable[Entry]) -> curves.Methods:
        drawn = (e for e in entries if e.run.last and self._looks[e.method] < _MOST_METHODS)
        groups = _sorted(drawn, "method").items()
        return {name: [self._metrics[e.run.path] for e in own] for name, own in groups}

    def _results(self, metric: str | None) -> Section:
        if not self._counted:
            return Section("Results")
        comparison = compared([*map(record_of, self._counted)], metric)
        self._notes += comparison.notes
        shared = {entry.task for entry in self._counted}
        for own in (methods := _sorted(self._counted, "method")).values():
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
            self._notes.append(_unplayed(str(error).removeprefix(f"{run.path}: ")))

    def _deaths(self) -> list[Chart]:
        charts: list[Chart] = []
        places = [
            (entries, level)
            for entries in _sorted(self._entries, "task").values()
            for first in [e.run for e in entries if e.run.last and not e.run.makes_levels][:1]
            for level in first.subject.levels[: 3 if len(self._entries) == 1 else 1]
        ]
        for number, (entries, level) in enumerate(places[:_DEATH_LEVELS], 1):
            endings, experiment = defaultdict[str, list[Array]](list), None
            trained = _sorted((entry for entry in entries if entry.run.last), "method")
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

        groups = _sorted((entry for entry in self._entries if entry.run.last), "method").values()
        ranked = sorted(groups, key=lambda own: -fmean(merit(entry)[0] for entry in own))
        best = [max(own, key=merit) for own in ranked]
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

    def _settings(self) -> list[tables.Table]:
        made = []
        for method, entries in [*self._methods.items()][:_MOST_COMMANDS]:
            values = defaultdict[str, dict[str, None]](dict)
            for run, _, _ in entries:
                task, own = terms_of(run)
                versions = {f"{name} version": each for name, each in run.subject.versions.items()}
                for key, value in ({"seed": run.subject.seed} | task | own | versions).items():
                    values[key][shown(value)] = None
            rows = [(key, _listed([*each])) for key, each in values.items()]
            made.append(tables.Table(f"Every setting of {method}", ("Key", "Value"), rows, 2))
        return made

    def _commands(self) -> list[Listing]:
        listings = []
        for manifest in self._found.sweeps.values():
            sets = [word for each in manifest.settings.items() for word in ("--set", _set(*each))]
            command = ["evoplay", "sweep", manifest.file, *sets, "--out", "repeat"]
            listings += [
                Listing("To repeat the sweep", shlex.join(command)),
                Listing(manifest.file, manifest.text),
            ]
        lone = [entry.run for entry in self._entries if entry.run.episodes is None]
        if lines := [*filter(None, map(_repeating, lone[:_MOST_COMMANDS]))]:
            listings.append(Listing(f"To repeat the run{'s' * (len(lines) > 1)}", "\n".join(lines)))
        return listings


def _unplayed(reason: str) -> str:
    return f"What needs a game to be played is missing: {reason}"


def _listed(values: Sequence[str]) -> str:
    return ", ".join(values[:12]) + f" and {len(values) - 12:,} more" * (len(values) > 12)


def _set(key: str, value: Any) -> str:
    return f"{key}={value if isinstance(value, str) else json.dumps(value)}"


def _repeating(run: Run) -> str:
    """By generations, since a limit on time does not repeat."""
    if not (isinstance(experiment := run.subject, Experiment) and run.last):
        return ""
    words = ["evoplay", "run", os.fspath(RunFolder(run.path).experiment_file)]
    words += ["--generations", str(run.last.generation)]
    words += ["--game", experiment.game.name] * experiment.game.runs_code
    words += ["--agent", experiment.episode.agent] * labels.runs_code(experiment.episode.agent)
    return shlex.join(words)
