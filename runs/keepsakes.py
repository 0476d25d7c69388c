"""What a run that evolves a player leaves in its folder: its champion, plots, and its front."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, override

from ..evo.evolution import Best, Evolution
from ..genomes import Champion, Strategy
from .experiment import Experiment
from .folder import Checkpoint, RunFolder
from .session import Keeper, Result

_MOST_POINTS = 2000


class ChampionKeeper(Keeper):
    def __init__(self, experiment: Experiment, evolution: Evolution, draws: bool) -> None:
        self._experiment, self._draws = experiment, draws
        self.search = self._evolution = evolution
        self._written: Best | None = None

    @override
    def result(self, folder: RunFolder, last: Checkpoint) -> Result:
        standing, progress, best = last.standing, last.standing.progress, last.standing.champion
        assert best is not None
        trial = best.trial
        return Result(
            solved=best.solved,
            fitness=best.fitness,
            score=best.score,
            generations=progress.generations,
            evaluations=progress.evaluations,
            steps=progress.steps,
            seconds=standing.seconds,
            run=folder.path,
            champion=folder.champion_file,
            test_fitness=trial.fitness if trial else None,
            test_win_rate=trial.win_rate if trial else None,
            plots=self._plots(folder),
        )

    @override
    def reached_goal(self) -> bool:
        progress = self._evolution.progress
        solved = bool(progress.best and progress.best.solved) and self._experiment.can_be_solved
        return self._experiment.stop.solved and (progress.finished or solved)

    @override
    def closing_seconds(self) -> float:
        return self._evolution.retest_seconds

    @override
    def closing(self, check: Callable[[], None]) -> Best | None:
        return self._evolution.closing(check)

    @override
    def write_champion(self, folder: RunFolder, last: Checkpoint) -> None:
        if (best := last.standing.champion) and best is not self._written:
            self._champion(best).save(folder.champion_file)
            self._written = best

    @override
    def write_keepsakes(self, folder: RunFolder, last: Checkpoint) -> None:
        if not (best := (progress := last.standing.progress).best):
            return
        title = f"{self._experiment.algorithm} on {Path(self._experiment.game.name).name}"
        if folder.progress_file in self._plots(folder):
            opponent = best.genome.opponent if isinstance(best.genome, Strategy) else ""
            _plot_progress(folder, title, opponent)
        if front := [(each.size, self._champion(each)) for each in progress.front]:
            _save_front(folder, front, title)

    def _plots(self, folder: RunFolder) -> tuple[Path, ...]:
        algorithm = self._evolution.algorithm
        measured = self._draws and bool(self._experiment.test_levels or algorithm.crowns_the_latest)
        return (folder.progress_file,) * measured + (folder.front_file,) * algorithm.keeps_front

    def _champion(self, best: Best) -> Champion:
        experiment = self._experiment
        genome: dict[str, Any] = {type(best.genome).__name__.lower(): best.genome}
        return Champion(
            algorithm=experiment.algorithm,
            generation=best.generation,
            fitness=best.fitness,
            solved=best.solved,
            game=experiment.game,
            episode=experiment.episode,
            seeds=self._evolution.retest_seeds.tolist(),
            inputs=experiment.task.inputs,
            outputs=experiment.task.outputs,
            levels=[experiment.levels[number] for number in self._evolution.retest_levels],
            **genome,
        )


def _plot_progress(folder: RunFolder, title: str, opponent: str) -> None:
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


def _save_front(folder: RunFolder, front: Sequence[tuple[int, Champion]], title: str) -> None:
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
