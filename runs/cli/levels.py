"""Commands about levels."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .options import Agent, Calls, Game, Json, Ms, Seed, Sets, Workers

app = Typer()


@app.command(epilog="Example: evoplay check summit generated:1-5 --out checked")
def check(
    levels: Annotated[list[str], Argument(help="Level files, folders, globs or bundled names.")],
    game: Game = None,
    seconds: Annotated[
        float | None, Option(help="Give up on a level after this long. Default: 10.")
    ] = None,
    steps: Annotated[
        int | None, Option(help="Give up after this many steps, which repeats exactly.")
    ] = None,
    seed: Seed = None,
    workers: Workers = None,
    out: Annotated[
        Path | None, Option(help="A folder for pictures and proofs, or a .png for one level.")
    ] = None,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Playtest levels: find actions that win each, or say why there are none."""
    from ...games import InputError
    from .. import checking, level_reports, terminal
    from ..experiment import parse_assignments

    with terminal.working(), terminal.counting("levels") as progress:
        result = checking.check(
            levels,
            game=game,
            seconds=seconds,
            steps=steps,
            seed=seed or 0,
            workers=workers or 0,
            out=out,
            settings=parse_assignments(sets or ()),
            progress=progress,
        )
    (terminal.print_json if as_json else level_reports.print_checked)(result)
    if result.errors:
        raise InputError("\n".join(result.errors))


@app.command(epilog="Example: evoplay adjust results/my-levels mcts --calls 300")
def adjust(
    run: Annotated[Path, Argument(help="A level run's folder, or one that `check` wrote.")],
    agent: Agent,
    target: Annotated[float, Option(help="The win rate to aim at.")] = 0.6,
    episodes: Annotated[int, Option(help="How often it plays each level that it tries.")] = 40,
    tries: Annotated[int, Option(help="The most levels to try.")] = 5,
    game: Game = None,
    calls: Calls = None,
    ms: Ms = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Find a level that an agent wins about as often as you ask."""
    from .. import adjustment, level_reports, terminal

    with terminal.working():
        result = adjustment.adjust(
            run,
            agent,
            target=target,
            episodes=episodes,
            tries=tries,
            game=game,
            calls=calls,
            ms=ms,
            seed=seed or 0,
            workers=workers or 0,
            callback=level_reports.print_try,
        )
    (terminal.print_json if as_json else level_reports.print_adjustment)(result)
