"""`evoplay validate`: mistakes in a VGDL file, and breaches of the game contract."""

from collections.abc import Mapping, Sequence
from typing import Any

from .. import games
from ..games import InputError
from ..games.conformance import breaches
from ..games.errors import counted
from . import terminal


def validate(game: str, levels: Sequence[str], settings: Mapping[str, Any], as_json: bool) -> None:
    """Print a report on `game`, by default on all its levels. `settings` has dotted keys.

    After a report that holds any problem, this raises `InputError`.
    """
    for key in settings:
        if not key.startswith("game."):
            raise InputError(f"'{key}' cannot be set here. Use a key of the game section.")
    with terminal.working():
        spec = games.find_game(
            game, {key.removeprefix("game."): each for key, each in settings.items()}
        )
        chosen = games.find_levels(spec, levels or games.game_class(spec).named_levels(spec))
        findings = []
        if spec.kind == "vgdl":
            from ..games.vgdl import lint

            findings = lint(spec, chosen)
        broken = [
            {"level": level.name, "message": message}
            for level in chosen
            for message in breaches(games.build(spec, level))
        ]
    problems = len(findings) + len(broken)
    if as_json:
        terminal.print_json(
            {
                "game": spec.name,
                "levels": [level.name for level in chosen],
                "valid": not problems,
                "findings": [finding._asdict() for finding in findings],
                "breaches": broken,
            }
        )
    elif problems:
        print(*findings, *(f"{each['level']}: {each['message']}" for each in broken), sep="\n")
    else:
        print(f"{spec.name}: no problems on {counted(len(chosen), 'level')}.")
    if problems:
        raise InputError(f"{spec.name}: {counted(problems, 'problem')}, listed in the report.")
