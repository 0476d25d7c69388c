"""What commands print. Results go to standard output, and everything else to standard error."""

import dataclasses
import json
import os
import shlex
import sys
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table

from ..games.compiling import on_compile

if TYPE_CHECKING:
    from .evaluation import Evaluation

# Names that users chose are never read as markup.
out = Console(markup=False, highlight=False, emoji=False)
notes = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


@contextmanager
def working() -> Generator[None]:
    """Explain a wait for the compiler, and keep what a user's game prints out of the results."""
    message = (
        "Compiling kernels for this machine. This takes up to half a minute, and happens once."
    )
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)  # Workers inherit this too.
    try:
        with on_compile(lambda: notes.print(message, style="dim")):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def print_json(value: Any) -> None:
    plain = value if isinstance(value, Mapping) else dataclasses.asdict(value)
    print(json.dumps(plain, default=os.fspath))


def print_next(suggestions: Mapping[str, list[Any]]) -> None:
    """Name the commands to try, each with its purpose."""
    print("Next:")
    lines = {why: shlex.join(["evoplay", *map(str, words)]) for why, words in suggestions.items()}
    for why, line in lines.items():
        print(f"  {line:<{max(map(len, lines.values()))}}  # {why}")


def print_evaluation(evaluation: Evaluation) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("Level", overflow="fold")
    for heading in ("Episodes", "Wins", "Mean score", "Mean steps", "Fitness"):
        table.add_column(heading, justify="right")
    rows = [*evaluation.levels.items()] + [("all", evaluation)] * (len(evaluation.levels) > 1)
    for name, tally in rows:
        table.add_row(
            name,
            f"{tally.episodes:,}",
            f"{tally.wins:,} ({tally.win_rate:.0%})",
            f"{tally.mean_score:,.3f}",
            f"{tally.mean_steps:,.0f}",
            f"{tally.fitness:,.1f}",
            style="bold" if tally is evaluation else None,
        )
    out.print(table)
    if evaluation.chosen_on_these:
        print("These are the episodes that it was chosen on. For fresh ones, add --episodes 100.")


def print_listing(listing: Mapping[str, Mapping[str, str]]) -> None:
    for heading, entries in listing.items():
        table = Table(heading.capitalize(), "", box=None, pad_edge=False)
        for name, description in entries.items():
            table.add_row(f"  {name}", description)
        out.print(table, "")
