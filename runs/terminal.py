"""What commands print. Results go to standard output, and everything else to standard error."""

import dataclasses
import json
import os
import shlex
import sys
import time
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Table

from ..games.compiling import on_compile

if TYPE_CHECKING:
    from .evaluation import Evaluation, Progress, Tally
    from .tournaments import Tournament

# Names that users chose are never read as markup.
out = Console(markup=False, highlight=False, emoji=False)
if not out.is_terminal:
    out.width = 160  # A file has no edge to fold a table at.
notes = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


@cache  # A command may compile in several stages.
def _say_compiling() -> None:
    notes.print(
        "Compiling kernels for this machine. This takes up to half a minute, and happens once.",
        style="dim",
    )


@contextmanager
def working() -> Generator[None]:
    """Explain a wait for the compiler, and keep what a user's game prints out of the results."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)  # Workers inherit this too.
    try:
        with on_compile(_say_compiling):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


@contextmanager
def counting(things: str = "episodes") -> Generator[Progress]:
    """Show how many things are done: as a bar on a terminal, or else a line now and then."""
    columns = things.capitalize(), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Bar(*columns, console=notes, transient=True, auto_refresh=False)
    task, due = bar.add_task(""), time.monotonic() + 1

    def show(done: int, total: int) -> None:
        nonlocal due
        bar.update(task, completed=done, total=total)
        if time.monotonic() > due and notes.is_interactive:
            bar.start()
            bar.refresh()
            due = time.monotonic() + 0.2
        elif time.monotonic() > due:
            notes.print(f"{done:,} of {total:,} {things}")
            due = time.monotonic() + 10

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def print_json(value: Any) -> None:
    plain = value if isinstance(value, Mapping) else dataclasses.asdict(value)
    print(json.dumps(plain, default=os.fspath))


def print_next(suggestions: Mapping[str, list[Any]]) -> None:
    """Name the commands to try, each with its purpose."""
    print("Next:")
    lines = {why: shlex.join(["evoplay", *map(str, words)]) for why, words in suggestions.items()}
    for why, line in lines.items():
        print(f"  {line:<{max(map(len, lines.values()))}}  # {why}")


def _table(first: str, *others: str) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(first, overflow="fold")
    for heading in others:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _tally_headings(tally: Tally) -> tuple[str, ...]:
    if tally.score_interval:
        return "Games", "Won", "Drawn", "Lost", "Score", "95% interval"
    return "Episodes", "Wins", "95% interval", "Mean score", "Mean steps"


def _tally_cells(tally: Tally) -> list[str]:
    if tally.score_interval:
        counts = tally.episodes, tally.wins, tally.draws, tally.episodes - tally.wins - tally.draws
        score = f"{tally.mean_score:.1%}", "{:.0%} to {:.0%}".format(*tally.score_interval)
        return [*(f"{count:,}" for count in counts), *score]
    return [
        f"{tally.episodes:,}",
        f"{tally.wins:,} ({tally.win_rate:.0%})",
        "{:.0%} to {:.0%}".format(*tally.interval),
        f"{tally.mean_score:,.3f}",
        f"{tally.mean_steps:,.0f}",
    ]


def print_tournament(tournament: Tournament) -> None:
    tables = tournament.games | (
        {"All games": tournament.overall} if len(tournament.games) > 1 else {}
    )
    for name, rows in tables.items():
        rated = rows[0].rating is not None
        table = _table("Agent", *_tally_headings(rows[0]), *["Rating"] * rated, "Points")
        for row in rows:
            rating = [f"{row.rating:.0f} ± {row.rating_margin:.0f}"] if rated else []
            table.add_row(f"{row.place}. {row.agent}", *_tally_cells(row), *rating, str(row.points))
        out.print(name, style="bold")
        out.print(table, "")
    if crossed := tournament.cross_table:
        numbers = {agent: f"({number})" for number, agent in enumerate(crossed, 1)}
        table = _table("Agent", *numbers.values())
        for agent, row in crossed.items():
            scores = [f"{row[other].mean_score:.0%}" if other in row else "–" for other in crossed]
            table.add_row(f"{numbers[agent]} {agent}", *scores)
        out.print("Each row's score against each column", style="bold")
        out.print(table, "")
        print(f"Wrote the standings and the cross table, as CSV and PNG, in {tournament.folder}")
    else:
        print(f"Wrote {tournament.table} and {tournament.heat_map}")


def print_evaluation(evaluation: Evaluation) -> None:
    has_fitness = evaluation.fitness is not None and not evaluation.opponent
    table = _table("Level", *_tally_headings(evaluation), *["Fitness"] * has_fitness)
    rows = [*evaluation.levels.items()] + [("all", evaluation)] * (len(evaluation.levels) > 1)
    rows += [(f"as {side}", tally) for side, tally in evaluation.sides.items()]
    if evaluation.opponent:
        out.print(f"Against {evaluation.opponent}, with each seed played from both sides.")
    for name, tally in rows:
        fitness = [f"{tally.fitness:,.1f}"] if has_fitness else []
        style = "bold" if tally is evaluation else None
        table.add_row(name, *_tally_cells(tally), *fitness, style=style)
    out.print(table)
    if evaluation.chosen_on_these:
        print("These are the episodes that it was chosen on. For fresh ones, add --episodes 100.")


def print_listing(listing: Mapping[str, Mapping[str, str]]) -> None:
    for heading, entries in listing.items():
        table = Table(heading.capitalize(), "", box=None, pad_edge=False)
        for name, description in entries.items():
            table.add_row(f"  {name}", description)
        out.print(table, "")
