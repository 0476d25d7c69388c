"""Assessing the champions whose folders hold no assessment."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from ...evo.planners import labels
from ...evo.scheduler import finished
from ...games import InputError
from ...games.catalogue import Name
from ..evaluation import require_workers
from ..experiment import Experiment
from ..folder import RunFolder
from ..running import revived
from .assessment import EPISODES, Assessment, assess_agent, assess_champion
from .folders import Found, Run


@dataclass(frozen=True)
class Trust:
    """The code that the user has named, which a saved run may therefore use."""

    game: Name | None = None
    agent: str | None = None

    def experiment(self, run: Run) -> Experiment:
        """Raises `InputError` if the run names other code."""
        stored = run.subject
        assert isinstance(stored, Experiment)
        if not (stored.game.runs_code or stored.code):
            return stored
        game = self.game if stored.game.runs_code else None
        agent = self.agent if labels.runs_code(stored.episode.agent) else None
        return revived(run.path, stored, game, agent, {})

    def objection(self, run: Run) -> str:
        """Why a run that needs an assessment may not be played, if it may not."""
        try:
            if run.last and not (run.assessment or run.makes_levels):
                self.experiment(run)
        except InputError as error:
            return _without_path(error, run)
        return ""


def assess_all(found: Found, episodes: int | None, trust: Trust, workers: int = 0) -> None:
    """Give each run an assessment, or leave it out. Nothing is written."""
    require_workers(workers)
    if episodes is not None and not 1 <= episodes <= 10_000:
        raise InputError(f"episodes = {episodes}: use 1 to 10,000.")
    jobs = [
        (number, run, episodes or run.episodes or EPISODES)
        for number, run in enumerate(found.runs)
        if not (
            run.makes_levels or (run.assessment and episodes in (None, run.assessment.episodes))
        )
    ]
    with closing(finished(_Assessor(trust), jobs, workers)) as results:
        for (number, run, _), result in results:
            if isinstance(result, str):
                found.left_out[str(run.path)] = result
            else:
                found.runs[number] = replace(run, assessment=result)
    found.runs = [run for run in found.runs if str(run.path) not in found.left_out]


@dataclass(frozen=True)
class _Assessor:
    trust: Trust

    def warm_up(self) -> None: ...

    def do(
        self, job: tuple[int, Run, int], check: Callable[[], None] = lambda: None
    ) -> Assessment | str:
        _, run, episodes = job
        try:
            check()
            if isinstance(run.subject, Experiment):
                file = RunFolder(run.path).champion_file
                return assess_champion(self.trust.experiment(run), file, episodes, check)
            if run.subject.game.runs_code or run.subject.code:
                return "it names code, so only its sweep can play it again. Set sweep.episodes."
            run.subject.programme.check()
            return assess_agent(run.subject, episodes, check)
        except InputError as error:
            return _without_path(error, run)


def _without_path(error: InputError, run: Run) -> str:
    return str(error).removeprefix(str(run.path)).lstrip("/: ")
