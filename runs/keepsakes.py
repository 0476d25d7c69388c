"""What a run leaves in its folder when it stops, besides its champion: plots, and its front."""

import json
from collections.abc import Sequence

from ..genomes import Champion
from .folder import RunFolder

_MOST_POINTS = 2000


def plot_progress(folder: RunFolder, title: str, opponent: str) -> None:
    """The champion's results where it was chosen, and in the test or against others."""
    from .. import viz  # Only now, so that training loads no graphics library.

    with folder.metrics_file.open(encoding="utf-8") as file:
        lines = [*map(json.loads, file)]

    def curve(key: str, scale: float = 1) -> list[tuple[float, float]]:
        points = [(line["generation"], scale * line[key]) for line in lines if key in line]
        return points[:: 1 + len(points) // _MOST_POINTS] + points[-1:]

    if not lines:
        return
    if opponent:
        keys = {f"against {opponent}": "champion", "the same, on the test's seeds": "test"}
        keys |= {key: key for key in lines[0] if key.startswith("against ")}
        curves = {name: curve(key, 100) for name, key in keys.items() if key in lines[0]}
        panels = {"the champion's score, %": curves}
    else:
        panels = {
            "the champion's fitness": {
                "where it was chosen": curve("champion"),
                "test": curve("test"),
            },
            "test episodes won, %": {"test": curve("test_wins", 100)},
        }
    viz.save_curves(panels, "generation", folder.progress_file, title)


def save_front(folder: RunFolder, front: Sequence[tuple[int, Champion]], title: str) -> None:
    """A champion's file for each size on the front, and a plot of them."""
    from .. import viz

    files = {folder.front_folder / f"size-{size}.json": champion for size, champion in front}
    for path, champion in files.items():
        champion.save(path)
    for outdated in set(folder.front_folder.glob("size-*.json")) - files.keys():
        outdated.unlink()
    points = [(size, champion.fitness) for size, champion in front]
    across = "links" if front[0][1].network else "nodes"
    viz.save_curves({"fitness": {"front": points}}, across, folder.front_file, title)
