"""The commands that make pictures: they find what to show, and `viz` draws it."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count, permutations, repeat
from pathlib import Path
from typing import Any

from .. import games, viz
from ..evo import matches
from ..evo.matches import Agent
from ..evo.planners import Planner, labels
from ..games import Game, GameSpec, InputError, State
from ..games.errors import suggest
from ..games.reasons import Reason, explained
from ..games.replay import Recording
from ..genomes import Champion, Network, Strategy
from ..genomes.episodes import perform
from ..genomes.genome import as_shown, packed
from . import progress, running, sketching, terminal
from .agents import champion_task, find_agent, find_champion, game_with, is_planner, new_task
from .duels import find_opponents, sides_of
from .evaluation import episode_seeds, own_terms


def demo(out: Path | None, seed: int | None, workers: int | None) -> None:
    terminal.notes.print("Evolving a platformer champion with NEAT.")
    result = progress.Display().during(
        lambda callback: running.run("demo", out=out, seed=seed, workers=workers, callback=callback)
    )
    print(progress.summary(result, "Solved" if result.solved else "Not solved"))
    watch(str(result.run), None, (), None, {}, result.run / "champion.gif")
    _draw(find_champion(result.run), result.run / "network.svg")
    terminal.print_next(
        {
            "see it play in a window": ["watch", result.run],
            "evolve one for the hardest level": ["run", "neat", "--level", "summit"],
            "try the game yourself": ["play", "platformer"],
        }
    )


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
        viz.save_film(first, out)
    print(f"Wrote {out}")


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
        title = _title(champion, task.levels[level].name)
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
            title = f"{' against '.join(names)}: {_place(built.spec, built.level.name)}"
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
        _draw(champion, out)
    levels = ", ".join(level.name for level in champion.levels[:5])
    more = f" and {len(champion.levels) - 5} more" * (len(champion.levels) > 5)
    print(f"A {champion.algorithm} champion of generation {champion.generation:,}.")
    print(f"Trained on {champion.game.name}: {levels}{more}.")
    if champion.strategy and champion.strategy.opponent:
        print(f"It scores {champion.fitness:.1%} against {champion.strategy.opponent}.\n")
    else:
        within = f" within {champion.episode.agent}" * bool(
            champion.episode.agent and not champion.strategy
        )
        verdict = "solved" if champion.solved else "not solved"
        print(f"Fitness {champion.fitness:,.1f}{within}, {verdict}.\n")
    print(_describe(champion))
    if out is None:
        terminal.print_next({"draw it": ["inspect", agent, "--out", "champion.html"]})


def _describe(champion: Champion) -> str:
    if champion.strategy:
        text = sketching.as_text(_settings_tree(champion.strategy))
        return f"{text}\n\nAs one word: {champion.strategy.agent}"
    if isinstance(controller := as_shown(champion.genome), Network):
        return viz.describe(controller, champion.inputs, champion.outputs)
    return viz.describe_program(controller, champion.inputs, champion.outputs)


def _settings_tree(strategy: Strategy) -> viz.Outline:
    if not labels.runs_code(strategy.agent) and (tree := sketching.sketch_for(strategy.agent)):
        return tree
    name, written = labels.split(strategy.agent)
    return viz.Outline(
        name, [viz.Outline(f"{k} = {v}", (), "positive") for k, v in written.items()]
    )


def _draw(champion: Champion, out: Path) -> None:
    single = len(champion.levels) == 1
    title = _title(champion, champion.levels[0].name if single else champion.game.name)
    if champion.strategy:
        viz.save_tree(_settings_tree(champion.strategy), out, title, _describe(champion))
    else:
        viz.save_diagram(as_shown(champion.genome), champion.inputs, champion.outputs, out, title)
    print(f"Wrote {out}")


def _title(champion: Champion, place: str) -> str:
    return f"{_place(champion.game, place)}, generation {champion.generation:,}"


def _place(game: GameSpec, level: str) -> str:
    return Path(game.name if level == "default" else level).name.removesuffix(".txt")


def play(
    game: str,
    level: str | None,
    seed: int | None,
    settings: Mapping[str, Any],
    opponent: str | None = None,
    side: str | None = None,
    calls: int | None = None,
    ms: float | None = None,
) -> None:
    spec = game_with(game, settings)
    others, sides = find_opponents(spec, opponent, calls, ms), sides_of(spec)
    if side is not None and side not in sides:
        hint = suggest(side, sides) or "It has one player."
        raise InputError(f"{spec.name} has no side '{side}'. {hint}")
    own = sides.index(side) if side else 0
    with terminal.working():
        built = games.build(spec, games.find_levels(spec, level or ())[0])
        state = _face(others[0], built, own, seed) if others else viz.play(built, seed or 0)
    if others:
        outcome = state.outcome.for_opponent() if own else state.outcome
        ending = "unfinished" if outcome == "none" else f"a {outcome} for you"
        print(f"The game against {others[0].label} is {ending}.")
    else:
        print(f"Outcome: {state.outcome}. Score {state.score:.4g} after {state.tick:,} ticks.")


def _face(opponent: Agent, game: Game, side: int, seed: int | None) -> State:
    """With no seed the decks are shuffled anew, or a person would soon know them."""
    opponent.require_fit(game)
    opponent.new_planner(game, 0).rehearse(game.start())
    seeds = count(random.getrandbits(31)) if seed is None else repeat(seed)
    series, planners = matches.Series(), list[Planner]()

    def new_game() -> tuple[State, Callable[[State], int]]:
        chosen = next(seeds)
        planners[:] = [series.planner(opponent, side, game, chosen)]
        return game.start(chosen), planners[0].act

    return viz.duel(new_game, side, opponent.label, lambda state: planners[0].conclude(state))
