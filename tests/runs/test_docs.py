"""The manual's commands and programs, and the examples, run as they are written, but briefly."""

import os
import re
import runpy
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from typer.main import get_command

from evoplay import viz
from evoplay.evo import matches
from evoplay.evo.planners import Budget
from evoplay.evo.task import Task
from evoplay.runs import cli, reference, settings_page
from evoplay.runs.session import Session
from evoplay.viz.renderer import Renderer

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STEP = re.compile(r"^ *```python\n(.*?)^```|^ *(evoplay [^\n]*)", re.MULTILINE | re.DOTALL)
NEEDS_A_CLUSTER = ("--cluster", "SLURMCluster")
BRIEFLY = {"cases": "--games 200", "rules": "--generations 1"}
BRIEFLY["levels"] = "--set algorithm.population=12 --set algorithm.episodes=1"

# What the pages suppose that a reader has.
OWN_FILES = {
    "my-level.txt": "games/platformer/levels/1-meadow.txt",
    "my-levels/one.txt": "games/platformer/levels/1-meadow.txt",
    "held-back/two.txt": "games/platformer/levels/2-orchard.txt",
    "my-map.txt": "games/skirmish/maps/1-heath.txt",
    "maze.txt": "games/vgdl/bundled/wharf.txt",
    "maze_lvl0.txt": "games/vgdl/bundled/wharf_lvl0.txt",
    "moles.txt": "games/vgdl/bundled/truffles.txt",
    "moles_lvl0.txt": "games/vgdl/bundled/truffles_lvl0.txt",
}


@pytest.fixture(autouse=True)
def _briefly(_in_an_empty_folder, monkeypatch):
    """One generation, short episodes of planners, one process, and one frame for a window."""

    def first_frame(next_show):
        show = next_show()
        Renderer(show).draw(next(show.moments()))

    def short(planners, seed, max_ticks, *others, moments=matches._moments, **terms):
        return moments(planners, seed, min(max_ticks, 3), *others, **terms)

    def lose(new_game, side, opponent, ended):
        state, act = new_game()
        while state.outcome == "none":
            state.step(state.legal_actions()[0] if state.player == side else act(state))
        ended(state)
        return state

    def few_seeds(task, episodes, *others, seeds=Task.seeds, **terms):
        return seeds(task, min(episodes, 8), *others, **terms)

    monkeypatch.setattr(Session, "_finished", lambda self: self.last is not None)
    monkeypatch.setattr(Budget, "most_calls", property(lambda self: 200))
    monkeypatch.setattr(matches, "_moments", short)
    monkeypatch.setattr(Task, "seeds", few_seeds)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    monkeypatch.setattr(viz, "watch", first_frame)
    monkeypatch.setattr(viz, "play", lambda game, *others: game.start())
    monkeypatch.setattr(viz, "duel", lose)
    monkeypatch.setattr("subprocess.Popen", Mock())
    shutil.copytree(ROOT / "examples", "examples")
    study = Path("examples/study.toml")
    text = re.sub(r"(?m)^levels = .*", "levels = ['meadow']", study.read_text())
    study.write_text(re.sub(r"(?m)^seeds = \d+", "seeds = 2", text))
    config = Path("examples/xor.cfg").read_text()
    config = re.sub(r"num_outputs *= 1", "num_outputs = 2", config)
    Path("config-feedforward").write_text(re.sub(r"num_inputs *= 2", "num_inputs = 4", config))
    for name, source in OWN_FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / source, name)


def run_line(line, monkeypatch):
    for command in line.split(" && "):
        words = shlex.split(command, comments=True)
        extra = BRIEFLY.get("levels" if words[1:3] == ["run", "levels"] else words[1], "")
        monkeypatch.setattr(sys, "argv", [*words, *extra.split()])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        assert not ended.value.code, command


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # Self-play misses the seeds that are cut.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if STEP.search(page.read_text())], ids=lambda page: page.name
)
def test_a_page_runs_from_top_to_bottom(page, monkeypatch):
    names = {}
    for program, line in STEP.findall(page.read_text()):
        if not any(word in program + line for word in NEEDS_A_CLUSTER):
            run_line(line, monkeypatch) if line else exec(program, names)


@pytest.mark.parametrize(
    "file", sorted((ROOT / "examples").glob("*.py")), ids=lambda file: file.name
)
def test_an_example_runs_as_its_docstring_says(file, monkeypatch):
    known = reference.ALGORITHMS
    before, lines = dict(known), re.findall(r"(?m)^ *((?:evoplay|python) .*)", file.read_text())
    for line in lines or ["python"]:
        script = partial(runpy.run_path, f"examples/{file.name}", run_name="__main__")
        script() if line.startswith("python") else run_line(line, monkeypatch)
    for added in known.keys() - before.keys():
        del known[added]


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                file,
                anchor,
            )


def test_the_settings_page_is_what_the_code_says():
    page = (ROOT / "docs/settings.md").read_text()
    assert page == settings_page.text(), "Run `make docs`."


@pytest.mark.parametrize("name", get_command(cli.app).commands)
def test_help_gives_an_example_that_the_command_can_parse(evoplay, name):
    command = get_command(cli.app).commands[name]
    example = shlex.split(command.epilog.removeprefix("Example: "))
    assert example[:2] == ["evoplay", name] and "Example:" in evoplay(f"{name} --help").out
    command.make_context(name, example[2:])


def test_the_shell_completes_commands_and_options(evoplay, monkeypatch):
    for typed, wanted in ("evoplay che", "check"), ("evoplay run neat --gen", "--generations"):
        asked = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
        for key, value in (asked | {"_EVOPLAY_COMPLETE": "complete_bash"}).items():
            monkeypatch.setenv(key, value)
        assert evoplay("").out.split() == [wanted]
