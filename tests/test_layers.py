"""Which folder may import which, and what stays unloaded."""

import ast
import os
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "games": set(),
    "genomes": {"games"},
    "evo": {"games", "genomes"},
    "viz": {"games", "genomes"},
    "runs": {"games", "genomes", "evo", "viz"},
}


def imported_folders(file):
    package = ".".join(["evoplay", *file.parent.relative_to(ROOT).parts])
    for node in ast.walk(ast.parse(file.read_bytes())):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("evoplay."))


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_below_it(folder):
    found = {
        (file, other) for file in (ROOT / folder).rglob("*.py") for other in imported_folders(file)
    }
    assert found
    assert not [pair for pair in found if pair[1] not in {folder, *MAY_IMPORT[folder]}]


def loaded_by(line, folder):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from evoplay.runs.cli import main; main()"
    )
    command = [sys.executable, "-c", script, *line.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def test_help_loads_nothing_heavy(tmp_path):
    loaded = loaded_by("--help", tmp_path)
    assert "typer" in loaded and not loaded & {"numba", "numpy", "matplotlib", "pygame"}


def test_training_loads_no_graphics(tmp_path):
    loaded = loaded_by("run neat --generations 2 --workers 1", tmp_path)
    assert "numba" in loaded and not loaded & {"evoplay.viz", "matplotlib", "pygame", "PIL"}


def test_a_wheel_would_hold_every_package_and_data_file():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    files = [file for folder in MAY_IMPORT for file in (ROOT / folder).rglob("*.*")]
    files = [file.relative_to(ROOT) for file in files if "__pycache__" not in file.parts]
    packages = {".".join(("evoplay", *file.parent.parts)) for file in files if file.suffix == ".py"}
    assert packages == set(setup["packages"])
    for file in files:
        assert any(
            file.match(each.removeprefix("**/")) for each in ["*.py", *setup["package-data"]["*"]]
        )


def test_kernels_are_cached_even_if_the_usual_folder_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "mine.py").write_text(
        "from evoplay.games.compiling import entry\n@entry\ndef one(): return 1\nprint(one())"
    )
    places = {"NUMBA_CACHE_DIR": str(tmp_path / "file/cache"), "TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, tmp_path / "mine.py"], env=os.environ | places)
    assert done.returncode == 0 and [*tmp_path.glob("evoplay-kernels-*/**/*.nbi")]
