"""`evoplay validate`: mistakes in a VGDL file, and breaches of the game contract."""

from collections.abc import Mapping, Sequence
from typing import Any

from .. import games
from ..games import InputError
from ..games.conformance import breaches
from ..games.errors import counted
from . import terminal
from .agents import game_with


def validate(game: str, levels: Sequence[str], settings: Mapping[str, Any], as_json: bool) -> None:
    """Print a report on `game`, by default on all its levels. `settings` has dotted keys.

    After a report that holds any problem, this raises `InputError`.
    """
    with terminal.working():
        spec = game_with(game, settings)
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
