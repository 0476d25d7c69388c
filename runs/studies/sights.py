"""What a report plays again in order to show it: a champion, and a run's latest population."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np

from ... import games, viz
from ...evo import matches
from ...evo.evolution import Evolution
from ...evo.task import EVALUATION
from ...games import Level
from ...games.contract import WIN
from ...games.memory import Array
from ...games.replay import Recording
from ...genomes import Champion, Strategy
from ...genomes.controllers import Controllers
from ...genomes.episodes import perform
from ...genomes.genome import as_shown, packed
from ...genomes.levels.proof import Proof
from ...viz.charts import Endings
from ...viz.portraits import level_picture
from ...viz.report import Picture
from ..experiment import Experiment
from ..folder import RunFolder
from ..naming import short_name, slug
from ..portraits import content_of, save_portrait
from ..running import keeper_of, restored
from .assessment import assessed_task
from .folders import Run

_FILM_SECONDS, _FILM_TICKS = 30, 1000
_MOST_PLAYERS = 500


def film(run: Run, experiment: Experiment, title: str) -> Picture:
    """The start of the champion's first fresh episode. `run` has been assessed."""
    task = assessed_task(experiment)
    genome = Champion.load(RunFolder(run.path).champion_file).genome
    game, [[seed], *_] = task.games[0], task.seeds(1, experiment.seed, EVALUATION).tolist()
    most = min(round(_FILM_SECONDS * game.ticks_per_second), _FILM_TICKS)
    if task.episode.agent or isinstance(genome, Strategy):
        rivals = (
            [task.agent(genome.opponent)] if isinstance(genome, Strategy) and game.sides else []
        )
        agents, shown = [task.agent_with(genome), *rivals], None
        live = matches.perform(agents, game, seed, task.episode.max_ticks, trails=True)
        moments = Recording(game, seed, live).moments
    else:
        shown = as_shown(genome)
        moments = partial(perform, game, packed(shown), seed, task.episode)
    show = viz.Show(game, lambda: islice(moments(), most), title, shown)
    is_cut = next(islice(moments(), most, None), None) is not None
    caption = f"{title} plays {short_name(game.level.name)}{', for as long as fits here' * is_cut}."
    return Picture("champion.gif", content_of(partial(viz.save_film, show), "gif"), caption)


def diagram(run: Run, number: int, title: str) -> Picture:
    champion = Champion.load(RunFolder(run.path).champion_file)
    caption = f"{title}, from generation {champion.generation:,} of {run.path}."
    content = content_of(lambda path: save_portrait(champion, path, title), "svg")
    return Picture(f"diagram-{number}.svg", content, caption)


def best_level(run: Run, experiment: Experiment, number: int, title: str) -> list[Picture]:
    if not run.solved:
        return []
    level = Proof.load(RunFolder(run.path).champion_file).level
    if (picture := level_picture(games.build(experiment.game, level))) is None:
        return []
    caption = f"{title}. All the levels are in {RunFolder(run.path).gallery_file}."
    return [Picture(f"level-{number}.png", content_of(picture.image.save, "png"), caption)]


def last_endings(run: Run, experiment: Experiment, level: Level) -> Array | None:
    """How the checkpoint's population does on a level, unless it cannot play by itself."""
    if experiment.episode.agent or run.makes_levels:
        return None
    keeper = keeper_of(experiment)
    restored(keeper, RunFolder(run.path))
    search = keeper.search
    assert isinstance(search, Evolution)
    if not isinstance(players := search.algorithm.ask(), Controllers):
        return None
    some = players.take(range(0, len(players), 1 + len(players) // _MOST_PLAYERS))
    seeds = search.task.seeds(1, experiment.seed, EVALUATION, levels=1)
    return search.task.play(some, seeds, [level]).ravel()


def deaths(
    experiment: Experiment, level: Level, number: int, endings: Mapping[str, Sequence[Array]]
) -> list[Endings]:
    if not (endings and (picture := level_picture(games.build(experiment.game, level)))):
        return []
    failures = {}
    for label, parts in endings.items():
        every = np.concatenate(parts)
        failed = every[every["outcome"] != WIN]
        failures[label] = np.column_stack([failed["x"], failed["y"]]), len(every)
    name = short_name(level.name)
    return [Endings(f"deaths-{number}-{slug(name)}", name, "", picture, failures)]
