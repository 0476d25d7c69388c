"""Commands that show games and champions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .options import (
    CHAMPION,
    Agent,
    Calls,
    Game,
    Levels,
    Ms,
    Opponent,
    Seed,
    Sets,
)

app = Typer()


@app.command(epilog="Example: evoplay watch results/my-run --out film.gif")
def watch(
    agent: Agent,
    game: Game = None,
    level: Levels = None,
    opponent: Opponent = None,
    calls: Calls = None,
    ms: Ms = None,
    seed: Seed = None,
    sets: Sets = None,
    out: Annotated[Path | None, Option(help="Write a .gif, .mp4 or .png, with no window.")] = None,
) -> None:
    """See an agent play: a champion with its network, a planner with its plans, or a proof."""
    from ...games import InputError
    from .. import proofs, showing
    from ..experiment import parse_assignments

    settings = parse_assignments(sets or ())
    if proof := proofs.proof_file(agent):
        if level or opponent or settings or seed is not None:
            raise InputError(f"{agent}: a proof plays only its own level, settings and seed.")
        proofs.watch(proof, game, out)
        return
    showing.watch(agent, game, level or (), seed, settings, out, calls, ms, opponent)


@app.command(epilog="Example: evoplay inspect results/my-run --out network.html")
def inspect(
    champion: Annotated[str, Argument(help=f"{CHAMPION} Or an agent such as htn, or its file.")],
    out: Annotated[Path | None, Option(help="Write a .svg, .png, .html or .dot.")] = None,
) -> None:
    """Describe a champion's network, program or settings, and draw them."""
    from .. import showing

    showing.inspect(champion, out)


@app.command(epilog="Example: evoplay play platformer --level cavern")
def play(
    game: Annotated[
        str,
        Argument(help="A bundled game, a VGDL file, file.py:name, or a folder of evolved levels."),
    ],
    level: Annotated[str | None, Option(help="A bundled name or a file.")] = None,
    opponent: Opponent = None,
    side: Annotated[str | None, Option(help="With two players, yours. Default: the first.")] = None,
    calls: Calls = None,
    ms: Ms = None,
    seed: Seed = None,
    sets: Sets = None,
    target: Annotated[float, Option(help="With evolved levels, how often you should win.")] = 0.6,
) -> None:
    """Play a game yourself, against any planner, or on evolved levels that adapt to you."""
    from ...games import InputError, bundled_games
    from ...games.files import user_path
    from .. import playing
    from ..experiment import parse_assignments

    if user_path(game).is_dir() and game not in bundled_games():
        from .. import adjustment

        if level or opponent or side or sets:
            raise InputError(f"{game}: evolved levels take only --target and --seed.")
        adjustment.play(game, target, seed)
        return
    playing.play(game, level, seed, parse_assignments(sets or ()), opponent, side, calls, ms)
