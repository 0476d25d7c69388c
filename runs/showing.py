"""`watch` and `inspect`: they find what to show, and `viz` draws it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, count, permutations
from pathlib import Path
from typing import Any

from .. import viz
from ..evo import matches
from ..games import Moment, Outcome
from ..games.reasons import Reason, explained
from ..games.replay import Recording
from ..genomes.episodes import perform
from ..genomes.genome import as_shown, packed
from . import portraits, sketching, terminal
from .agents import champion_task, find_agent, find_champion, is_planner, new_task
from .duels import find_opponents
from .evaluation import episode_seeds, own_terms
from .naming import place_name


def watch(
    agent: str,
    game: str | None,
    levels: Sequence[str],
    seed: int | None,
    settings: Mapping[str, Any],
    out: Path | None,
    calls: int | None = None,
    ms: float | None = None,
    opponent: str | None = None,
) -> None:
    with terminal.working():
        if is_planner(agent) or find_champion(agent).episode.agent:
            endless = _planner_shows(agent, game, levels, seed, settings, opponent, calls, ms)
        else:
            endless = _champion_shows(agent, game, levels, seed, settings)
        first = next(endless)  # Mistakes in the input come to light before a window opens.
        find_opponents(first.game.spec, opponent, calls, ms)
        if out is None:
            viz.watch(chain([first], endless).__next__)
            return
        viz.save_film(_telling_outcome(first), out)
    print(f"Wrote {out}")


def _telling_outcome(show: viz.Show) -> viz.Show:
    """The same show, which says how it ends once that is known, long before a film is ready."""
    say = cache(terminal.notes.print)  # A film takes several passes.

    def moments() -> Iterator[Moment]:
        for moment in show.moments():
            yield moment
        state = moment.state  # pyright: ignore[reportPossiblyUnboundVariable]
        outcome = "unfinished" if state.outcome == Outcome.NONE else state.outcome
        score = f"for {show.players[0]}" if show.game.sides else f"with score {state.score:.4g}"
        say(f"{show.title}: {outcome} {score} after {state.tick:,} ticks.")

    return replace(show, moments=moments)


def _champion_shows(
    agent: str,
    game: str | None,
    levels: Sequence[str],
    seed: int | None,
    settings: Mapping[str, Any],
) -> Iterator[viz.Show]:
    """Each level in turn, and then each further seed."""
    for turn in count():
        champion = find_champion(agent)  # A run that is still going may have a better one.
        task = champion_task(agent, champion, game, levels, settings)
        seeds = episode_seeds(champion, task, None, seed)
        episode, level = divmod(turn % seeds.size, len(seeds))
        controller = as_shown(champion.genome)
        terms = task.games[level], packed(controller), int(seeds[level, episode])
        moments = partial(perform, *terms, task.episode)
        title = portraits.title_of(champion, task.levels[level].name)
        yield viz.Show(task.games[level], moments, title, controller)


def _planner_shows(
    agent: str,
    game: str | None,
    levels: Sequence[str],
    seed: int | None,
    settings: Mapping[str, Any],
    opponent: str | None,
    calls: int | None,
    ms: float | None,
) -> Iterator[viz.Show]:
    """The episodes that `eval` plays, each level in turn, and with two players from both sides."""
    series = defaultdict[int, matches.Series](matches.Series)
    for turn in count():
        champion = None if is_planner(agent) else find_champion(agent)  # Its run may be going on.
        terms = game, levels, settings
        task = champion_task(agent, champion, *terms) if champion else new_task(*terms)
        rival, own_calls, own_ms = own_terms(champion, task, opponent, calls, ms)
        others = find_opponents(task.spec, rival, own_calls, own_ms)
        agents = [find_agent(agent, own_calls, own_ms), *others]
        episode, level = divmod(turn, len(task.levels))
        built = agents[0].build(task.spec, task.levels[level])
        for each in agents:
            each.require_fit(built)
        seeds = episode_seeds(champion, task, None if champion else episode + 1, seed)
        chosen = int(seeds[level, episode % seeds.shape[1]])
        for order in permutations(range(len(agents))):
            seated, reasons = [agents[each] for each in order], dict[int, Reason]()
            ticks = task.episode.max_ticks
            live = matches.perform(
                seated, built, chosen, ticks, True, series[level], order, reasons
            )
            names = tuple(each.label for each in seated)
            title = f"{' against '.join(names)}: {place_name(built.spec.name, built.level.name)}"
            moments = partial(explained, Recording(built, chosen, live), reasons)
            yield viz.Show(built, moments, title, players=names)


def inspect(agent: str, out: Path | None) -> None:
    if tree := sketching.sketch_for(agent):
        print(text := sketching.as_text(tree))
        if out is None:
            terminal.print_next({"draw it": ["inspect", agent, "--out", "agent.svg"]})
        else:
            viz.save_tree(tree, out, agent, text)
            print(f"Wrote {out}")
        return
    champion = find_champion(agent)
    if out is not None:
        portraits.save_portrait(champion, out)
        print(f"Wrote {out}")
    levels = ", ".join(level.name for level in champion.levels[:5])
    more = f" and {len(champion.levels) - 5} more" * (len(champion.levels) > 5)
    print(f"A champion of {champion.algorithm}, from generation {champion.generation:,}.")
    print(f"Trained on {champion.game.name}: {levels}{more}.")
    if champion.strategy and champion.strategy.opponent:
        print(f"It scores {champion.fitness:.1%} against {champion.strategy.opponent}.\n")
    else:
        within = f" within {champion.episode.agent}" * bool(
            champion.episode.agent and not champion.strategy
        )
        verdict = "solved" if champion.solved else "not solved"
        print(f"Fitness {champion.fitness:,.1f}{within}, {verdict}.\n")
    print(portraits.describe(champion))
    if out is None:
        terminal.print_next({"draw it": ["inspect", agent, "--out", "champion.html"]})
