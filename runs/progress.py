"""Following a run from the terminal: its live figures, its window and its closing summary."""

import math
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ..evo.planners import labels
from ..games.errors import counted
from ..genomes import Champion
from . import terminal
from .session import Callback, Generation, Interrupted, Result

_LIVE_SECONDS = 0.2
_PLAIN_SECONDS = 2.0
_BARS = "▁▂▃▄▅▆▇█"
_WIDTH = 48


def follow(start: Callable[[Callback], Result], as_json: bool, watch: bool) -> None:
    """Show the run that `start` begins, and then report how it ended."""
    display = Display(watch)
    try:
        result = display.during(start)
    except Interrupted as interruption:
        if interruption.result:
            _report(interruption.result, "Interrupted and saved", as_json)
        else:
            terminal.notes.print("Interrupted in the first generation, so there is no champion.")
        raise
    has_goal = result.levels is None and not Champion.load(result.champion).strategy
    unsolved = "Stopped, not solved" if has_goal else "Stopped"
    _report(result, "Solved" if result.solved and result.levels is None else unsolved, as_json)
    if display.window:
        sys.stdout.flush()
        display.window.wait()


class Display:
    """A run's callback. It redraws on a terminal, and elsewhere prints a line now and then."""

    def __init__(self, watch: bool = False) -> None:
        self.window: subprocess.Popen[bytes] | None = None
        self._watch = watch
        self._live = Live(console=terminal.notes, auto_refresh=False, transient=True)
        self._history: list[float] = []
        self._due = 0.0

    def during(self, start: Callable[[Callback], Result]) -> Result:
        with terminal.working():
            try:
                return start(self._show)
            except BaseException:
                if self.window:
                    self.window.terminate()
                raise
            finally:
                self._live.stop()

    def _show(self, generation: Generation) -> None:
        if (now := time.monotonic()) < self._due:
            return
        if self._watch and self.window is None and generation.result.champion.exists():
            self.window = _open_window(generation.result)
        if terminal.notes.is_interactive:
            self._history = [*self._history[1 - _WIDTH :], generation.figures["best"]]
            self._live.start()
            self._live.update(_panel(generation, self._history), refresh=True)
            self._due = now + _LIVE_SECONDS
        else:
            terminal.notes.print("  ".join(f"{k} {v}" for k, v in _figures(generation).items()))
            self._due = now + _PLAIN_SECONDS


def _open_window(result: Result) -> subprocess.Popen[bytes]:
    """`watch` follows a run by itself, so the run never waits for it.

    It keeps the normal priority: with a worker on every core, a lower one starves it.
    """
    game = _game(result.champion) if result.levels is None else []
    command = [sys.executable, "-P", "-m", str(__package__), "watch", *game]
    return subprocess.Popen([*command, "--", result.run])


def _figures(generation: Generation) -> dict[str, str]:
    result = generation.result
    own = {name: value for name, value in generation.figures.items() if name != "best"}
    return {
        "generation": f"{result.generations:,}",
        "champion": _number(result.fitness),
        "score": _score(result),
        **{name: _number(value).removesuffix(".0") for name, value in own.items()},
        "steps/s": f"{result.steps / result.seconds:,.0f}",
        "seconds": f"{result.seconds:,.1f}",
    }


def _number(value: float) -> str:
    return f"{value:.2f}" if 0 < abs(value) < 1 else f"{value:,.1f}"


def _score(result: Result) -> str:
    return f"{result.score:.4g}" if abs(result.score) < 1000 else f"{result.score:,.0f}"


def _panel(generation: Generation, history: list[float]) -> Group:
    figures, result, stop = _figures(generation), generation.result, generation.stop
    table = Table(*figures, box=None, pad_edge=False, header_style="dim")
    table.add_row(*figures.values())
    low, span = min(history), max(history) - min(history) or 1
    curve = "".join(_BARS[round((value - low) / span * (len(_BARS) - 1))] for value in history)
    parts = [table, Text(f"{curve:<{_WIDTH}}", "green") + Text("  Ctrl-C saves and stops", "dim")]
    done = max(
        result.generations / (stop.generations or math.inf),
        result.seconds / (stop.seconds or math.inf),
    )
    return Group(*parts, *[ProgressBar(1, done, width=_WIDTH)] * (done > 0))


def summary(result: Result, verdict: str) -> str:
    if result.levels is not None:
        return (
            f"{verdict}: {counted(result.levels, 'proven level')} of {result.evaluations:,} tried, "
            f"in {counted(result.generations, 'generation')} and {result.seconds:,.1f} s."
        )
    return (
        f"{verdict}: {counted(result.generations, 'generation')} and "
        f"{result.steps:,} steps in {result.seconds:,.2f} s. The champion has fitness "
        f"{_number(result.fitness)} and score {_score(result)}."
    ) + _tested(result)


def _tested(result: Result) -> str:
    if result.test_fitness is None:
        return ""
    return (
        f"\nIn the test, on which nothing was chosen, it has fitness "
        f"{_number(result.test_fitness)} and wins {result.test_win_rate:.0%}."
    )


def _report(result: Result, verdict: str, as_json: bool) -> None:
    if as_json:
        terminal.print_json(result)
        return
    print(summary(result, verdict))
    plots = ", ".join(plot.name for plot in result.plots)
    print(f"The run is in {result.run}", *[f"with {plots}"] * bool(plots), sep=", ")
    if result.levels is None:
        _suggest_for_champion(result, verdict)
    elif result.levels:
        terminal.print_next(
            {
                "see the best one won": ["watch", result.run],
                "play levels that suit you": ["play", result.run],
                "find one that suits an agent": ["adjust", result.run, "rhea"],
                "find more": ["resume", result.run, "--seconds", math.ceil(result.seconds + 60)],
            }
        )


def _suggest_for_champion(result: Result, verdict: str) -> None:
    run, game = result.run, _game(result.champion)
    champion = Champion.load(result.champion)
    suggestions = {"see it play": ["watch", run, *game], "look inside it": ["inspect", run]}
    if labels.runs_code(champion.episode.agent):  # No saved file gets it run.
        agent = champion.strategy.agent if champion.strategy else champion.episode.agent
        suggestions["see it play"] = ["watch", agent, "--game", champion.game.name]
        game = [*game, "--agent", champion.episode.agent]
    if verdict.startswith("Interrupted"):
        suggestions["go on"] = ["resume", run, *game]
    elif not result.solved:
        suggestions["go on"] = ["resume", run, *game, "--seconds", math.ceil(result.seconds + 60)]
    terminal.print_next(suggestions)


def _game(champion: Path) -> list[str]:
    """The option that later commands need, if the run's game is code."""
    spec = Champion.load(champion).game
    return ["--game", spec.name] if spec.runs_code else []
