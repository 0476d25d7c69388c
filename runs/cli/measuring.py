"""Commands that measure agents."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .options import (
    AGENT,
    Agent,
    Calls,
    Game,
    Json,
    Levels,
    Ms,
    Opponent,
    Seed,
    Sets,
    Workers,
)

app = Typer()


@app.command("eval", epilog="Example: evoplay eval results/my-run --level all")
def evaluate(
    agent: Agent,
    game: Game = None,
    level: Levels = None,
    opponent: Opponent = None,
    episodes: Annotated[int | None, Option(help="Episodes a level, on fresh seeds.")] = None,
    calls: Calls = None,
    ms: Ms = None,
    seed: Seed = None,
    workers: Workers = None,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Measure a planner, or a champion: by default on the episodes that it was chosen on."""
    from .. import evaluation, match_reports, terminal
    from ..experiment import parse_assignments

    with terminal.working(), terminal.counting() as progress:
        result = evaluation.evaluate(
            agent,
            game=game,
            level=level or (),
            opponent=opponent,
            episodes=episodes,
            seed=seed,
            calls=calls,
            ms=ms,
            workers=workers or 0,
            settings=parse_assignments(sets or ()),
            progress=progress,
        )
    (terminal.print_json if as_json else match_reports.print_evaluation)(result)


@app.command(epilog="Example: evoplay tournament random mcts rhea --game platformer --level all")
def tournament(
    agents: Annotated[list[str], Argument(help=AGENT)],
    game: Annotated[
        list[str] | None, Option(help="A bundled game, a VGDL file or file.py:name. May repeat.")
    ] = None,
    level: Levels = None,
    episodes: Annotated[int, Option(help="Episodes on each level, for each agent or pair.")] = 1,
    calls: Calls = None,
    ms: Ms = None,
    seed: Seed = None,
    workers: Workers = None,
    out: Annotated[Path | None, Option(help="Its folder. Default: one in results/.")] = None,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Compare agents on the same games and seeds. Run it again to go on after a stop."""
    from .. import match_reports, terminal, tournaments
    from ..experiment import parse_assignments

    try:
        with terminal.working(), terminal.counting() as progress:
            result = tournaments.tournament(
                agents,
                game=game or (),
                level=level or (),
                episodes=episodes,
                seed=seed,
                calls=calls,
                ms=ms,
                workers=workers or 0,
                out=out,
                settings=parse_assignments(sets or ()),
                progress=progress,
                heat_maps=False,
            )
    except KeyboardInterrupt:
        terminal.notes.print("Finished episodes are kept. Run the same command to go on.")
        raise
    if not as_json:
        match_reports.print_standings(result)  # They are ready long before the pictures.
    tournaments.draw_heat_maps(result)
    (terminal.print_json if as_json else match_reports.print_files)(result)
