"""Commands that run, compare and report many runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from .options import Json, Sets, Workers

app = Typer()

Cluster = Annotated[
    str | None, Option(help="A Dask scheduler, such as tcp://HOST:8786.", metavar="ADDRESS")
]
Runs = Annotated[list[str], Argument(help="Folders of runs or sweeps, or folders above them.")]
Metric = Annotated[
    str | None,
    Option(
        help="score (the default), fitness, win_rate, solved, or evaluations, steps or seconds "
        "to solve. For level searches, levels."
    ),
]
By = Annotated[
    list[str] | None,
    Option(help="A key of the task to compare by, such as game.mode. May repeat.", metavar="KEY"),
]
OwnGame = Annotated[str | None, Option(help="The runs' game, if that is code.", metavar="GAME")]
OwnAgent = Annotated[str | None, Option(help="The runs' planner, if that is code.")]


@app.command(epilog="Example: evoplay sweep examples/study.toml")
def sweep(
    file: Annotated[Path, Argument(help="An experiment .toml with a \\[sweep] section.")],
    out: Annotated[Path | None, Option(help="Its folder. Default: results/ and its name.")] = None,
    workers: Workers = None,
    cluster: Cluster = None,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Cross algorithms, agents, levels, settings and seeds. Run it again to do what is missing."""
    from .. import terminal
    from ..experiment import parse_assignments
    from ..studies import following, sweeping

    settings = parse_assignments(sets or ())
    with terminal.working(), following.counting_runs() as progress:
        result = sweeping.sweep(
            file, out=out, workers=workers, cluster=cluster, settings=settings, progress=progress
        )
    (terminal.print_json if as_json else following.print_sweep)(result)
    if result.failed:
        raise Exit(1)


@app.command(epilog="Example: evoplay compare results/study --metric evaluations --out table.tex")
def compare(
    runs: Runs,
    metric: Metric = None,
    by: By = None,
    baseline: Annotated[str | None, Option(help="Test only against this method.")] = None,
    per_task: Annotated[bool, Option("--per-task", help="Test on each task too.")] = False,
    episodes: Annotated[
        int | None, Option(help="Fresh episodes a level for each champion. Default: 10.")
    ] = None,
    game: OwnGame = None,
    agent: OwnAgent = None,
    workers: Workers = None,
    form: Annotated[
        str | None, Option("--format", help="table, json, csv, markdown or latex.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write a .txt, .json, .csv, .md or .tex.")] = None,
    as_json: Json = False,
) -> None:
    """Say which method is better, and how sure that is."""
    from .. import terminal
    from ..studies import comparison, following

    form = following.chosen_form(form, out)
    with terminal.working():
        result = comparison.compare(
            runs,
            metric=metric,
            by=by or (),
            baseline=baseline,
            per_task=per_task,
            episodes=episodes,
            game=game,
            agent=agent,
            workers=workers or 0,
        )
    following.print_comparison(result, form, out, as_json)


@app.command(epilog="Example: evoplay report results/study")
def report(
    runs: Runs,
    out: Annotated[
        Path | None, Option(help="The .html to write. Default: report.html in the folder.")
    ] = None,
    metric: Metric = None,
    by: By = None,
    game: OwnGame = None,
    agent: OwnAgent = None,
    as_json: Json = False,
) -> None:
    """Write one offline page of a run or a sweep, and its figures as SVG and PDF."""
    from .. import terminal
    from ..studies import following, reporting
    from ..studies.reassessing import Trust

    with terminal.working():
        draft = reporting.Draft(runs, out, metric, by or (), Trust(game, agent))
    if not as_json:
        following.print_findings(draft.findings)
    with terminal.working():
        result = draft.write()
    (terminal.print_json if as_json else following.print_report)(result)
