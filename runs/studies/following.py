"""What `sweep`, `compare` and `report` show on a terminal."""

import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TextColumn

from ...games import InputError
from ...games.errors import counted
from ...games.files import replacing, user_path
from .. import terminal
from . import formats, tables

if TYPE_CHECKING:
    from .comparison import Comparison
    from .findings import Findings
    from .reporting import Report
    from .sweeping import Sweep

_PLAIN_SECONDS = 10


@contextmanager
def counting_runs() -> Generator[Callable[[Sweep], None]]:
    """A bar on a terminal, and elsewhere a line now and then. A failure is told at once."""
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=terminal.notes, transient=True, auto_refresh=False)
    task, began, due, told = bar.add_task(""), 0.0, 0.0, 0

    def show(sweep: Sweep) -> None:
        nonlocal began, due, told
        now, done = time.monotonic(), sweep.finished + len(sweep.failed)
        began = began or now
        for run, reason in [*sweep.failed.items()][told:]:
            terminal.notes.print(f"{run} failed: {reason}", style="red")
        told, words = len(sweep.failed), f"{done:,} of {counted(sweep.runs, 'run')}"
        if done > sweep.skipped:
            left = (now - began) / (done - sweep.skipped) * (sweep.runs - done)
            words += f", about {timedelta(seconds=round(left))} left"
        if terminal.notes.is_interactive:
            bar.start()
            bar.update(task, completed=done, total=sweep.runs, description=words, refresh=True)
        elif now >= due and done < sweep.runs:
            terminal.notes.print(words)
            due = now + _PLAIN_SECONDS

    try:
        yield show
    except KeyboardInterrupt:
        terminal.notes.print("Finished runs are kept. Run the same command to go on.")
        raise
    finally:
        if bar.live.is_started:
            bar.stop()


def print_sweep(sweep: Sweep) -> None:
    before = f", {sweep.skipped:,} of them before" * bool(sweep.skipped)
    print(f"Finished {sweep.finished:,} of {counted(sweep.runs, 'run')}{before}, in {sweep.folder}")
    if sweep.failed:
        print(
            f"{len(sweep.failed):,} failed, and failure.txt in each one's folder says why. "
            "The same command tries them again."
        )
    if sweep.finished:
        suggestions = {"see which is better": "compare", "write a page with figures": "report"}
        terminal.print_next({why: [word, sweep.folder] for why, word in suggestions.items()})


def chosen_form(form: str | None, out: Path | None) -> str:
    if form is None and out and out.suffix.lower() not in formats.SUFFIXES:
        raise InputError(f"{out}: the name must end in one of {', '.join(formats.SUFFIXES)}.")
    if out and out.is_dir():
        raise InputError(f"{out}: this is a folder. Give the name of a file.")
    formats.require_form(form := form or (formats.SUFFIXES[out.suffix.lower()] if out else "table"))
    return form


def print_comparison(comparison: Comparison, form: str, out: Path | None, as_json: bool) -> None:
    if out:
        with replacing(user_path(out)) as temporary:
            temporary.write_text(comparison.text(form), "utf-8", "replace", newline="")
    if as_json:
        print(comparison.text("json"), end="")
    elif out:
        print(f"Wrote {out}")
    elif form == "table":
        formats.print_tables(comparison, terminal.out)
    else:
        print(comparison.text(form), end="")
    if out or form == "csv":
        for remark in tables.remarks(comparison):
            terminal.notes.print(remark)


def print_findings(findings: Findings) -> None:
    """The top of a report's page."""
    terminal.print_listing({"findings": findings.facts})
    if findings.comparison:
        for table in tables.tables_of(findings.comparison)[:1]:
            formats.print_table(table, terminal.out)
    for note in findings.notes:
        terminal.out.print(tables.printable(note), style="yellow", soft_wrap=True)


def print_report(report: Report) -> None:
    for path, reason in report.left_out.items():
        terminal.notes.print(f"Left out {path}: {reason}")
    print(f"Wrote {report.page}")
    if report.figures:
        print(f"The figures are in {report.figures[0].parent}, as SVG and PDF.")
