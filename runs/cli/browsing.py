"""Commands that say what there is, and whether a game is sound."""

from typing import Annotated

from typer import Argument, Typer

from .options import Json, Levels, Sets

app = Typer()


@app.command(epilog="Example: evoplay validate my_game.txt")
def validate(
    game: Annotated[str, Argument(help="A bundled game, a VGDL file, gym:ID or file.py:name.")],
    level: Levels = None,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Check a game against the contract, and list the silent mistakes of a VGDL file."""
    from .. import validation
    from ..experiment import parse_assignments

    validation.validate(game, level or (), parse_assignments(sets or ()), as_json)


@app.command("list", epilog="Example: evoplay list neat")
def list_(
    name: Annotated[str | None, Argument(help="A game, algorithm or agent to explain.")] = None,
    as_json: Json = False,
) -> None:
    """List the games, levels, algorithms, agents, presets and shipped champions."""
    from .. import reference, terminal

    listing = reference.settings_of(name) if name else reference.catalogue()
    (terminal.print_json if as_json else terminal.print_listing)(listing)
