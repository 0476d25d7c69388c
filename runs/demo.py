"""`evoplay demo`."""

from pathlib import Path

from ..genomes import Champion
from . import progress, running, terminal


def demo(out: Path | None, seed: int | None, workers: int | None) -> None:
    terminal.notes.print("Evolving a platformer champion with NEAT.")
    result = progress.Display().during(
        lambda callback: running.run("demo", out=out, seed=seed, workers=workers, callback=callback)
    )
    print(progress.summary(result, "Solved" if result.solved else "Not solved"))
    from . import portraits, showing  # Only now, so that the first figures come sooner.

    showing.watch(str(result.run), None, (), None, {}, result.run / "champion.gif")
    portraits.save_portrait(Champion.load(result.champion), diagram := result.run / "network.svg")
    print(f"Wrote {diagram}")
    terminal.print_next(
        {
            "see it play in a window": ["watch", result.run],
            "evolve one for the hardest level": ["run", "neat", "--level", "summit"],
            "try the game yourself": ["play", "platformer"],
        }
    )
