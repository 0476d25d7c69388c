"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CHAMPION = "A run folder, a champion file or a shipped champion's name."
AGENT = f"{CHAMPION} Or a planner, such as general, rhea:length=20 or file.py:name."

Agent = Annotated[str, Argument(help=AGENT)]
Game = Annotated[
    str | None, Option(help="A bundled game, a VGDL file, gym:ID or file.py:name.", metavar="GAME")
]
Levels = Annotated[
    list[str] | None,
    Option(
        "--level",
        help="A bundled name, 'all', a file, a folder, a glob or generated:SEED. May repeat.",
    ),
]
Within = Annotated[
    str | None,
    Option("--agent", help="A planner to tune, or to evolve a part of.", metavar="PLANNER"),
]
Generations = Annotated[int | None, Option(help="Stop at this many generations in all.")]
Seconds = Annotated[float | None, Option(help="Stop at this much running time in all.")]
Seed = Annotated[int | None, Option(help="The seed of all randomness.")]
Workers = Annotated[int | None, Option(help="How many processes play. Default: one a core.")]
Sets = Annotated[
    list[str] | None,
    Option("--set", help="Any key of an experiment file. May repeat.", metavar="KEY=VALUE"),
]
Calls = Annotated[
    int | None,
    Option(
        help="A planner's forward-model steps for each decision, or with two players for each "
        "turn. Default: 10,000, or 500,000 a turn."
    ),
]
Ms = Annotated[float | None, Option(help="A planner's CPU milliseconds for each decision or turn.")]
Opponent = Annotated[
    str | None,
    Option(help="With two players, the other planner. Default: greedy-action.", metavar="AGENT"),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Watch = Annotated[bool, Option("--watch", help="Show the best so far in a window.")]
Folder = Annotated[Path | None, Option(help="The run's folder. Default: a new one in results/.")]
