"""What commands print. Results go to standard output, and everything else to standard error."""

import dataclasses
import json
import os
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
from .naming import command

if TYPE_CHECKING:
    from .evaluation import Progress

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
    lines = {why: command(*words) for why, words in suggestions.items()}
    for why, line in lines.items():
        print(f"  {line:<{max(map(len, lines.values()))}}  # {why}")


def print_listing(listing: Mapping[str, Mapping[str, str]]) -> None:
    for heading, entries in listing.items():
        table = Table(heading.capitalize(), "", box=None, pad_edge=False)
        for name, description in entries.items():
            table.add_row(f"  {name}", description)
        out.print(table, "")
