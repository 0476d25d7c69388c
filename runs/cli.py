"""The `evoplay` command. Each command imports what it needs, so that help is instant."""

import errno
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(
    help="Evolve game players in seconds, watch them play and look inside their networks.",
    epilog="Start with: evoplay demo",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_CHAMPION = "A run folder, a champion file or a shipped champion's name."
_AGENT = f"{_CHAMPION} Or a planner, such as general, rhea:length=20 or file.py:name."

Agent = Annotated[str, Argument(help=_AGENT)]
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


@app.command(epilog="Example: evoplay demo --out my-demo")
def demo(out: Folder = None, seed: Seed = None, workers: Workers = None) -> None:
    """Evolve a platformer champion, film it and draw its network."""
    from . import showing

    showing.demo(out, seed, workers)


@app.command(epilog="Example: evoplay run neat --level summit --seconds 30")
def run(
    what: Annotated[
        str, Argument(help="An experiment .toml, a neat-python config, a preset or an algorithm.")
    ],
    game: Game = None,
    level: Levels = None,
    test_level: Annotated[
        list[str] | None, Option(help="A level to test on, and never to select by. May repeat.")
    ] = None,
    agent: Within = None,
    calls: Annotated[
        int | None, Option(help="That planner's steps a decision. Default: 300, or 10,000 a turn.")
    ] = None,
    ms: Ms = None,
    generations: Generations = None,
    seconds: Seconds = None,
    seed: Seed = None,
    workers: Workers = None,
    out: Folder = None,
    sets: Sets = None,
    watch: Watch = False,
    as_json: Json = False,
) -> None:
    """Evolve a champion, until it wins or a limit is reached."""
    from . import progress, running
    from .experiment import parse_assignments

    progress.follow(
        lambda callback: running.run(
            what,
            game=game,
            level=level or (),
            test_level=test_level or (),
            agent=agent,
            calls=calls,
            ms=ms,
            generations=generations,
            seconds=seconds,
            seed=seed,
            workers=workers,
            out=out,
            settings=parse_assignments(sets or ()),
            callback=callback,
        ),
        as_json=as_json,
        watch=watch,
    )


@app.command(epilog="Example: evoplay resume results/my-run --seconds 120")
def resume(
    run: Annotated[Path, Argument(help="The run's folder.")],
    generations: Generations = None,
    seconds: Seconds = None,
    workers: Workers = None,
    game: Game = None,
    agent: Annotated[str | None, Option(help="The run's planner, if that is code.")] = None,
    sets: Annotated[
        list[str] | None,
        Option("--set", help="A key of the stop section, or workers.", metavar="KEY=VALUE"),
    ] = None,
    watch: Watch = False,
    as_json: Json = False,
) -> None:
    """Go on with a run. New limits replace the stored ones."""
    from . import progress, running
    from .experiment import parse_assignments

    progress.follow(
        lambda callback: running.resume(
            run,
            generations=generations,
            seconds=seconds,
            workers=workers,
            game=game,
            agent=agent,
            settings=parse_assignments(sets or ()),
            callback=callback,
        ),
        as_json=as_json,
        watch=watch,
    )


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
    from . import evaluation, terminal
    from .experiment import parse_assignments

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
    (terminal.print_json if as_json else terminal.print_evaluation)(result)


@app.command(epilog="Example: evoplay tournament random mcts rhea --game platformer --level all")
def tournament(
    agents: Annotated[list[str], Argument(help=_AGENT)],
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
    from . import terminal, tournaments
    from .experiment import parse_assignments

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
            )
    except KeyboardInterrupt:
        terminal.notes.print("Finished episodes are kept. Run the same command to go on.")
        raise
    (terminal.print_json if as_json else terminal.print_tournament)(result)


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
    from . import showing
    from .experiment import parse_assignments

    settings = parse_assignments(sets or ())
    showing.watch(agent, game, level or (), seed, settings, out, calls, ms, opponent)


@app.command(epilog="Example: evoplay inspect results/my-run --out network.html")
def inspect(
    champion: Annotated[str, Argument(help=_CHAMPION)],
    out: Annotated[Path | None, Option(help="Write a .svg, .png, .html or .dot.")] = None,
) -> None:
    """Describe a champion's network, program or settings, and draw them."""
    from . import showing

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
    from . import showing
    from .experiment import parse_assignments

    showing.play(game, level, seed, parse_assignments(sets or ()), opponent, side, calls, ms)


@app.command(epilog="Example: evoplay validate my_game.txt")
def validate(
    game: Annotated[str, Argument(help="A bundled game, a VGDL file, gym:ID or file.py:name.")],
    level: Levels = None,
    sets: Sets = None,
    as_json: Json = False,
) -> None:
    """Check a game against the contract, and list the silent mistakes of a VGDL file."""
    from . import validation
    from .experiment import parse_assignments

    validation.validate(game, level or (), parse_assignments(sets or ()), as_json)


@app.command("list", epilog="Example: evoplay list neat")
def list_(
    name: Annotated[str | None, Argument(help="A game, algorithm or agent to explain.")] = None,
    as_json: Json = False,
) -> None:
    """List the games, levels, algorithms, agents, presets and shipped champions."""
    from . import reference, terminal

    listing = reference.settings_of(name) if name else reference.catalogue()
    (terminal.print_json if as_json else terminal.print_listing)(listing)


@app.command(epilog="Example: evoplay init classic --out mine.toml")
def init(
    what: Annotated[str, Argument(help="An algorithm or a preset.")],
    game: Game = None,
    level: Levels = None,
    sets: Sets = None,
    out: Annotated[Path | None, Option(help="The file to write. Default: print it.")] = None,
) -> None:
    """Write an experiment file that lists and explains every setting."""
    from . import reference
    from .experiment import overrides, parse_assignments

    changes = overrides(parse_assignments(sets or ()), game=game, level=level or ())
    if out is None:
        print(reference.template(what, changes, Path()), end="")
    else:
        reference.write_template(what, changes, out)
        print(f"Wrote {out}. Edit it, and then: evoplay run {out}")


def main() -> None:
    try:
        app(prog_name="evoplay")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS):
            raise
        place = f"{error.filename}: " if error.filename else "Cannot write: "
        sys.exit(f"Error: {place}{error.strerror}. What was saved before is whole.")
    except ValueError as error:
        from ..games import InputError

        if not isinstance(error, InputError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
