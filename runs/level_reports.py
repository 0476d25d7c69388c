"""What `check` and `adjust` print."""

from pathlib import Path

from rich.table import Table
from rich.text import Text

from . import terminal
from .adjustment import Adjustment, Try
from .checking import Checked, Verdict

_ANSWERS = {True: Text("yes", "green"), False: Text("no", "red"), None: Text("unknown", "yellow")}
_OF_LEVEL = ("leniency", "linearity", "density")
_OF_RUN = ("ticks", "moves", "jumps", "kills", "coins", "score")


def print_checked(checked: Checked) -> None:
    levels = checked.levels
    folder = str(Path(levels[0].level).parent)
    folder *= all(each.level.startswith(f"{folder}/") for each in levels)
    shown = [name for name in (*_OF_LEVEL, *_OF_RUN) if name in levels[0].measures]
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    table.add_column(f"In {folder}" if folder else "Level", overflow="fold")
    for heading in ("winnable", *shown):
        table.add_column(heading.capitalize(), justify="right", no_wrap=True)
    for each in levels:
        name = each.level.removeprefix(f"{folder}/") if folder else each.level
        table.add_row(name, _ANSWERS[each.playable], *(_figure(each, key) for key in shown))
    terminal.out.print(table, "")
    for each in levels:
        if not each.playable:
            column, row = map(int, each.place)
            print(
                f"{each.level}: {each.reason}. The best try got to column {column}, row {row}, "
                f"with score {each.score:.3g}."
            )
    seconds = sum(each.seconds for each in levels)
    counts = f"{checked.yes:,} yes, {checked.no:,} no, {checked.unknown:,} unknown"
    print(f"{counts}, after {seconds:,.2f} s of search.")
    if picture := levels[0].picture:
        print(f"Wrote {picture if len(levels) == 1 else picture.parent}")
    else:
        print("For a picture of each level, and proofs to watch, add --out FOLDER.")
    if proof := next((each.proof for each in levels if each.proof), None):
        terminal.print_next({"see it won": ["watch", proof]})


def _figure(verdict: Verdict, name: str) -> str:
    if name in _OF_LEVEL:
        return f"{verdict.measures[name]:z.2f}"
    return f"{verdict.measures[name]:g}" if verdict.playable else ""


def print_try(each: Try) -> None:
    terminal.notes.print(
        f"{each.level}: won {each.wins} of {each.episodes} ({each.win_rate:.0%}), "
        f"where {each.expected:.0%} was expected."
    )


def print_adjustment(result: Adjustment) -> None:
    print(f"Nearest to {result.target:.0%} is {result.level}, at {result.win_rate:.0%}.")
    if not result.reached:
        print(
            "To come nearer, allow more --tries, or evolve levels for this agent: add --agent and "
            f"--set algorithm.objectives=win_rate={result.target:g} to `evoplay run levels`."
        )
