"""Commands that start and carry on runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ..naming import command
from .options import (
    Folder,
    Game,
    Generations,
    Json,
    Levels,
    Ms,
    Seconds,
    Seed,
    Sets,
    Watch,
    Within,
    Workers,
)
from .studies import Cluster

app = Typer()


@app.command(epilog="Example: evoplay demo --out my-demo")
def demo(out: Folder = None, seed: Seed = None, workers: Workers = None) -> None:
    """Evolve a platformer champion, film it and draw its network."""
    from ..demo import demo

    demo(out, seed, workers)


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
    cluster: Cluster = None,
    watch: Watch = False,
    as_json: Json = False,
) -> None:
    """Evolve a champion, until it wins or a limit is reached."""
    from .. import progress, running
    from ..experiment import parse_assignments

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
            cluster=cluster,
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
    cluster: Cluster = None,
    watch: Watch = False,
    as_json: Json = False,
) -> None:
    """Go on with a run. New limits replace the stored ones."""
    from .. import progress, running
    from ..experiment import parse_assignments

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
            cluster=cluster,
        ),
        as_json=as_json,
        watch=watch,
    )


@app.command(epilog="Example: evoplay init classic --out mine.toml")
def init(
    what: Annotated[str, Argument(help="An algorithm or a preset.")],
    game: Game = None,
    level: Levels = None,
    sets: Sets = None,
    out: Annotated[Path | None, Option(help="The file to write. Default: print it.")] = None,
) -> None:
    """Write an experiment file that lists and explains every setting."""
    from .. import reference
    from ..experiment import overrides, parse_assignments

    changes = overrides(parse_assignments(sets or ()), game=game, level=level or ())
    if out is None:
        print(reference.template(what, changes, Path()), end="")
    else:
        reference.write_template(what, changes, out)
        print(f"Wrote {out}. Edit it, and then: {command('run', out)}")
