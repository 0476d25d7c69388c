"""What a reader of a comparison must be told, in plain words."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from ...games.errors import counted
from ..experiment import Experiment
from .folders import Run
from .grouping import Entry

_FEWEST, _ADVISED = 5, 10
_TOLERANCE = 1.1  # Budgets within this ratio count as equal.


def of_counts(
    counts: Mapping[str, Mapping[str, int]], shared: Sequence[str], is_hopeless: bool
) -> list[str]:
    """`counts` has the runs of each method on each task."""
    notes, fewest = list[str](), min(min(own.values()) for own in counts.values())
    if is_hopeless:
        notes.append(
            "Too few runs: no test could find a difference, however large. "
            f"Use {_ADVISED} seeds or more."
        )
    elif fewest < _FEWEST:
        notes.append(
            f"Too few runs: a method has only {fewest} on a task. Intervals are then too narrow, "
            f"and tests miss all but huge differences. Use {_ADVISED} seeds or more."
        )
    if (tasks := len(set[str]().union(*counts.values()))) > len(shared):
        notes.append(
            f"The methods share {len(shared)} of {counted(tasks, 'task')}. Totals cover only "
            "those, and each pair is tested on the tasks that both have."
        )
    return notes


def of_runs(entries: Sequence[Entry]) -> list[str]:
    notes = list[str]()
    if cut := [str(each.run.path) for each in entries if not each.run.finished]:
        listed = ", ".join(cut[:3]) + ", ..." * (len(cut) > 3)
        notes.append(f"Not at its limit yet, and counted as it stands: {listed}.")
    by_task = defaultdict[str, dict[str, list[Run]]](lambda: defaultdict(list))
    for run, method, task in entries:
        by_task[task][method].append(run)
    for measure in _training_budget, _planning_budget:
        notes += [*filter(None, (_unequal(own, measure) for own in by_task.values()))][:1]
    if len({each.run.last is None for each in entries}) > 1:
        notes.append(
            "Agents that are only evaluated spend their effort as they play, and champions before, "
            "so their budgets cannot be equal. Such an agent solves a task by winning every time."
        )
    versions = {each.run.subject.versions.get("evoplay") for each in entries} - {None}
    if len(versions) > 1:
        notes.append(f"These runs come from Evoplay {' and '.join(sorted(map(str, versions)))}.")
    return notes


type _Budget = tuple[float, str]
type _Measure = Callable[[Run], _Budget | None]


def _training_budget(run: Run) -> _Budget | None:
    """The limit that ends an unsolved run. Generations differ, so evaluations are counted."""
    if not (isinstance(run.subject, Experiment) and run.last):
        return None
    stop, last = run.subject.stop, run.last
    pace = last.seconds / max(last.generation, 1)
    if stop.seconds and not (stop.generations and stop.generations * pace < stop.seconds):
        return stop.seconds, "seconds"
    generations = stop.generations or last.generation
    return generations * last.evaluations / max(last.generation, 1), "evaluations"


def _planning_budget(run: Run) -> _Budget | None:
    if isinstance(subject := run.subject, Experiment):
        budget, plans = subject.episode, subject.episode.agent
    else:
        budget, plans = subject.agent.budget, subject.agent.planner
    if not plans:
        return None
    return (budget.ms, "ms a decision") if budget.ms else (budget.calls or 0, "calls a decision")


def _unequal(methods: Mapping[str, Sequence[Run]], measure: _Measure) -> str:
    budgets: dict[str, _Budget] = {}
    for method, runs in methods.items():
        if own := [*filter(None, map(measure, runs))]:
            unit = own[0][1]
            budgets[method] = median(amount for amount, its in own if its == unit), unit
    amounts, units = [each[0] for each in budgets.values()], {each[1] for each in budgets.values()}
    if not budgets or (len(units) == 1 and max(amounts) <= _TOLERANCE * min(amounts)):
        return ""
    having = defaultdict[str, list[str]](list)
    for name, (amount, unit) in budgets.items():
        figure = f"{amount:,.6g}" if amount < 1000 else f"{amount:,.0f}"
        having[f"{figure} {unit}" if amount else "the default"].append(name)
    listed = (f"{budget} for {', '.join(names)}" for budget, names in having.items())
    return f"The budgets are unequal: {'; '.join(listed)}."
