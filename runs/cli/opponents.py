"""Commands that prepare adaptive opponents."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from .options import Levels, Seed, Sets

app = Typer()


@app.command(epilog="Example: evoplay cases --level ruins --out ruins.npz")
def cases(
    out: Annotated[Path, Option(help="A new .npz file.")] = Path("cases.npz"),
    level: Annotated[str | None, Option(help="A bundled map or a file.")] = None,
    games: Annotated[int, Option(help="How many to play.")] = 20_000,
    clusters: Annotated[int, Option(help="How many kinds of opponent to tell apart.")] = 8,
    compact: Annotated[
        bool, Option("--compact", help="Keep the cases, but not the observations behind them.")
    ] = False,
    seed: Seed = None,
    sets: Sets = None,
) -> None:
    """Play games of Skirmish, and store a case base for the agent case-based."""
    from .. import rivals, terminal
    from ..experiment import parse_assignments

    with terminal.working(), terminal.counting() as progress:
        base = rivals.gather_cases(
            out,
            level=level,
            games=games,
            clusters=clusters,
            compact=compact,
            seed=seed or 0,
            settings=parse_assignments(sets or ()),
            progress=progress,
        )
    print(f"Wrote {out}: {base.about.summary()}.")
    agent, where = f"case-based:cases={out}", ["--level", level] if level else []
    where += [word for each in sets or () for word in ("--set", each)]
    against = ["--game", "skirmish", "--opponent", "scripted:style=random", "--episodes", 200]
    terminal.print_next(
        {"see its clusters": ["inspect", out], "measure it": ["eval", agent, *against, *where]}
    )


@app.command(epilog="Example: evoplay rules --opponent scripted:style=rush --out rules.json")
def rules(
    out: Annotated[Path, Option(help="A new .json file.")] = Path("rules.json"),
    level: Levels = None,
    opponent: Annotated[
        list[str] | None,
        Option(help="A scripted agent. May repeat. Default: the six rivalling styles."),
    ] = None,
    generations: Annotated[int, Option(help="How many to evolve.")] = 60,
    seed: Seed = None,
    sets: Sets = None,
) -> None:
    """Evolve a rule base for the agent dynamic-scripting, with the genetic algorithm."""
    from .. import rivals, terminal
    from ..experiment import parse_assignments

    def report(generation: int, score: float) -> None:
        if generation in (1, generations) or generation % 10 == 0:
            terminal.notes.print(f"Generation {generation:,}: the best scores {score:.1%}")

    with terminal.working():
        rivals.evolve_rules(
            out,
            level=level or (),
            opponents=opponent or (),
            generations=generations,
            seed=seed or 0,
            settings=parse_assignments(sets or ()),
            report=report,
        )
    print(f"Wrote {out}")
    agent, against = f"dynamic-scripting:rules={out}", (opponent or ["scripted:style=rush"])[0]
    measure = ["eval", agent, "--game", "skirmish", "--opponent", against, "--episodes", 100]
    terminal.print_next({"read its rules": ["inspect", out], "see it learn": measure})
