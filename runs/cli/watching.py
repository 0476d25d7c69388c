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
    """See an agent play: a champion with its network, or a planner with its plans."""
    from .. import showing
    from ..experiment import parse_assignments

    settings = parse_assignments(sets or ())
    showing.watch(agent, game, level or (), seed, settings, out, calls, ms, opponent)


@app.command(epilog="Example: evoplay inspect results/my-run --out network.html")
def inspect(
    champion: Annotated[str, Argument(help=CHAMPION)],
    out: Annotated[Path | None, Option(help="Write a .svg, .png, .html or .dot.")] = None,
) -> None:
    """Describe a champion's network, program or settings, and draw them."""
    from .. import showing

    showing.inspect(champion, out)


@app.command(epilog="Example: evoplay play platformer --level cavern")
def play(
    game: Annotated[str, Argument(help="A bundled game, a VGDL file or file.py:name.")],
    level: Annotated[str | None, Option(help="A bundled name or a file.")] = None,
    opponent: Opponent = None,
    side: Annotated[str | None, Option(help="With two players, yours. Default: the first.")] = None,
    calls: Calls = None,
    ms: Ms = None,
    seed: Seed = None,
    sets: Sets = None,
) -> None:
    """Play a game yourself, from the keyboard, or with the mouse against any planner."""
    from .. import showing
    from ..experiment import parse_assignments

    showing.play(game, level, seed, parse_assignments(sets or ()), opponent, side, calls, ms)
