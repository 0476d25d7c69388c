"""What a run that evolves levels leaves in its folder: the levels, their proofs, and pictures."""

from pathlib import Path
from typing import override

import numpy as np

from .. import games
from ..evo.levels.brief import PLAY, STYLE, LevelOptions
from ..evo.levels.search import LevelSearch, saved_archive
from ..games import InputError, Level
from ..games.errors import counted
from ..games.files import replacing
from ..genomes.levels.archive import RANGE_BINS, Archive, Entry
from ..genomes.levels.proof import Proof
from .experiment import Experiment
from .folder import Checkpoint, RunFolder
from .session import Keeper, Result


class LevelKeeper(Keeper):
    def __init__(self, experiment: Experiment) -> None:
        options = LevelOptions.parse(experiment.options, "algorithm.")
        terms = experiment.task, experiment.seed, experiment.workers, experiment.judge
        self.search = self._search = LevelSearch(options, *terms)
        self._spec, self._written = experiment.game, -1
        scales = self._search.scales | STYLE | PLAY
        self._meanings = {name: each.meaning for name, each in scales.items()}

    def _archive(self, last: Checkpoint) -> Archive:
        """Ctrl-C may come between a generation and its checkpoint."""
        latest = self._search.archive
        is_same = latest.generations == last.standing.progress.generations
        return latest if is_same else saved_archive(last.algorithm)

    def _proof(self, entry: Entry) -> Proof:
        return Proof(
            game=self._spec,
            level=Level(name=entry.name, text=entry.text),
            seed=entry.seed,
            actions=entry.actions,
            measures=entry.measures | {"fitness": entry.merit},
        )

    @override
    def result(self, folder: RunFolder, last: Checkpoint) -> Result:
        archive, progress = self._archive(last), last.standing.progress
        best, plots = archive.best, (folder.gallery_file, folder.archive_plot, folder.range_plot)
        return Result(
            solved=best is not None,
            fitness=best.merit if best else 0.0,
            score=best.score if best else 0.0,
            generations=progress.generations,
            evaluations=progress.evaluations,
            steps=progress.steps,
            seconds=last.standing.seconds,
            run=folder.path,
            champion=folder.champion_file,
            plots=plots if best else (),
            levels=len(archive.proven),
        )

    @override
    def reached_goal(self) -> bool:
        return self._search.progress.finished

    @override
    def write_champion(self, folder: RunFolder, last: Checkpoint) -> None:
        if (best := self._archive(last).best) and best.number != self._written:
            self._proof(best).save(folder.champion_file)
            self._written = best.number

    @override
    def write_keepsakes(self, folder: RunFolder, last: Checkpoint) -> None:
        if proofs := [*map(self._proof, (archive := self._archive(last)).proven)]:
            _write_levels(folder.levels_folder, proofs)
            self._draw(folder, archive, proofs)

    def _draw(self, folder: RunFolder, archive: Archive, proofs: list[Proof]) -> None:
        from ..viz import gallery  # Only now, so that the search loads no graphics library.

        search = self._search
        across, up = search.brief.shown
        exhibition = gallery.Exhibition(
            f"{counted(len(proofs), 'level')} for {Path(self._spec.name).name}",
            [(games.build(self._spec, proof.level), proof) for proof in proofs],
            across,
            up,
            search.options.bins,
            self._meanings,
        )
        gallery.save_gallery(exhibition, folder.gallery_file)
        gallery.save_archive_plot(exhibition, folder.archive_plot)
        spread = np.reshape(archive.spread, (RANGE_BINS, RANGE_BINS))
        gallery.save_range_plot(exhibition, spread, folder.range_plot)

    @override
    def require_success(self, folder: RunFolder, last: Checkpoint) -> None:
        if (archive := self._archive(last)).proven:
            return
        # A late test sees few levels, so its share of failures is taken with a pinch of doubt.
        name, (failures, tried) = max(
            archive.trials.items(), key=lambda item: item[1][0] / (item[1][1] + 1)
        )
        bound = [each for each in self._search.brief.constraints if str(each) == name]
        advice = "Raise algorithm.steps, give other examples with --level, or search for longer."
        if bound:
            measure = bound[0].axis.name
            advice = (
                f"({measure}: {self._meanings[measure]}) Set a looser one in "
                "algorithm.constraints, give other examples with --level, or search for longer."
            )
        raise InputError(
            f"no level met every constraint in {counted(archive.generations, 'generation')}. The "
            f"one that failed most is '{name}', in {failures:,} of the {tried:,} levels that were "
            f"tried for it. {advice} The run is in {folder.path}."
        )


def _write_levels(folder: Path, proofs: list[Proof]) -> None:
    """A level that has left the archive goes, unless the user has changed its file."""
    kept = {proof.level.name for proof in proofs}
    for leftover in folder.glob(".*.partial.*"):
        leftover.unlink()
    for file in folder.glob("level-*.json"):
        if file.stem not in kept and _is_unchanged(file):
            file.with_suffix(".txt").unlink(missing_ok=True)
            file.unlink()
    for proof in proofs:
        file = folder / f"{proof.level.name}.txt"
        if not file.with_suffix(".json").exists():
            proof.save(file.with_suffix(".json"))
        if not file.exists():
            with replacing(file) as temporary:
                temporary.write_text(proof.level.text, encoding="utf-8")


def _is_unchanged(proof_file: Path) -> bool:
    try:
        level, file = Proof.load(proof_file).level, proof_file.with_suffix(".txt")
    except InputError:
        return False
    return level.name == file.stem and (
        not file.exists() or file.read_bytes() == level.text.encode()
    )
