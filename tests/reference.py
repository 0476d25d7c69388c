"""Other people's levels, games and traces. They lie beside the project, and may be absent."""

import gzip
import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("EVOPLAY_REFERENCE", Path(__file__).parents[2] / "shared"))

needs_reference = pytest.mark.skipif(
    not (FOLDER / "platformer").is_dir(),
    reason="the reference levels and traces are absent; set EVOPLAY_REFERENCE to their folder",
)


def episodes(path):
    with gzip.open(path, "rt") as file:
        return [json.loads(line) for line in file]
