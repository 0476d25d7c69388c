"""What `check` and `adjust` print."""

from rich.table import Table

from . import terminal
from .adjustment import Adjustment, Try
from .checking import Checked, Verdict

_ANSWERS = {True: ("yes", "green"), False: ("no", "red"), None: ("unknown", "yellow")}
_COLUMNS = ("leniency", "linearity", "density")
_DEEDS = ("ticks", "moves", "jumps", "kills", "coins", "score")


def print_checked(checked: Checked) -> None:
    shown = [name for name in _COLUMNS if name in checked.levels[0].measures]
    table = Table(box=None, pad_edge=False)
    table.add_column("Level", overflow="fold")
    table.add_column("Winnable")
    for heading in ("Seconds", *map(str.capitalize, shown)):
        table.add_column(heading, justify="right")
    table.add_column("The winning run, or how far it got")
    for each in checked.levels:
        figures = [f"{each.measures[name]:.2f}" for name in shown]
        answer = terminal.out.render_str(
            _ANSWERS[each.playable][0], style=_ANSWERS[each.playable][1]
        )
        table.add_row(each.level, answer, f"{each.seconds:.3f}", *figures, _story(each))
    terminal.out.print(table)
    print(f"{checked.yes:,} yes, {checked.no:,} no, {checked.unknown:,} unknown.")
    if picture := checked.levels[0].picture:
        print(f"Wrote {picture if len(checked.levels) == 1 else picture.parent}")
    if proof := next((each.proof for each in checked.levels if each.proof), None):
        terminal.print_next({"see it won": ["watch", proof]})
    elif not picture:
        print("For a picture of each level, and proofs to watch, add --out FOLDER.")


def _story(verdict: Verdict) -> str:
    if verdict.playable:
        done = (name for name in _DEEDS if name in verdict.measures)
        return ", ".join(f"{name} {verdict.measures[name]:g}" for name in done)
    column, row = map(int, verdict.place)
    return f"{verdict.reason}; it got to column {column}, row {row}, with score {verdict.score:.3g}"


def print_try(each: Try) -> None:
    print(
        f"{each.level}: won {each.wins} of {each.episodes} ({each.win_rate:.0%}), "
        f"where {each.expected:.0%} was expected.",
        flush=True,
    )


def print_adjustment(result: Adjustment) -> None:
    print(f"Nearest to {result.target:.0%} is {result.level}, at {result.win_rate:.0%}.")
    if not result.reached:
        print(
            "To come nearer, allow more --tries, or evolve levels for this agent: add --agent and "
            f"--set algorithm.objectives=win_rate={result.target:g} to `evoplay run levels`."
        )
