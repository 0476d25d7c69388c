"""The pictures with which champions, games and results show themselves in a notebook."""

import base64
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..games import Game, InputError, build, display
from ..genomes import Champion
from ..genomes.levels.proof import Proof

if TYPE_CHECKING:
    from .session import Result

# Each function imports `viz` itself, so that training loads no graphics library.


@display.picture.register
def _champion(champion: Champion) -> str:
    from .portraits import save_portrait

    return _image(lambda path: save_portrait(champion, path), "The champion's diagram")


@display.picture.register
def _game(game: Game) -> str:
    from ..viz.portraits import level_picture

    if (picture := level_picture(game)) is None:
        return ""
    return _image(picture.image.save, "The level", "png")


@display.picture.register
def _proof(proof: Proof) -> str:
    from ..viz import Show, save_film

    if proof.game.runs_code:
        return ""
    game = build(proof.game, proof.level)
    show = Show(game, lambda: proof.moments(game), proof.level.name)
    return _image(lambda path: save_film(show, path), "The level and its solution", "png")


def result_html(result: Result) -> str:
    """Its figures, its learning curve and its champion."""
    from ..viz.charts import rendered
    from .studies import curves, folders

    facts = {
        "run": result.run,
        **({"solved": "yes" if result.solved else "no"} if result.levels is None else {}),
        **({} if result.levels is None else {"proven levels": f"{result.levels:,}"}),
        "fitness": f"{result.fitness:,.6g}",
        "generations": f"{result.generations:,}",
        "evaluations": f"{result.evaluations:,}",
        "seconds": f"{result.seconds:,.2f}",
    }
    parts = [display.table([facts])]
    with suppress(InputError):  # The folder may be gone.
        for run in folders.find_runs(result.run).runs:
            metrics = folders.read_metrics(run)
            svg = rendered(curves.learning(metrics)[0], ["svg"])["svg"]
            parts.append(_tag(svg, "The learning curve", "svg"))
        kind = Champion if result.levels is None else Proof
        parts.append(display.picture(kind.load(result.champion)))
    return "".join(parts)


def _image(save: Callable[[Path], None], meaning: str, kind: str = "svg") -> str:
    from .portraits import content_of

    return _tag(content_of(save, kind), meaning, kind)


def _tag(picture: bytes, meaning: str, kind: str) -> str:
    content = base64.b64encode(picture).decode()
    address = f"data:image/{kind.replace('svg', 'svg+xml')};base64,{content}"
    return (
        f'<div><img alt="{meaning}" style="max-width:100%;background:#fff" src="{address}"></div>'
    )
