"""Other people's levels, games and figures: beside the project, or in EVOPLAY_REFERENCE."""

import json
import os
from pathlib import Path
from typing import Any

FOLDER = Path(os.environ.get("EVOPLAY_REFERENCE", Path(__file__).parents[2] / "shared"))
PLATFORMER_LEVELS = FOLDER / "platformer/levels"

if not (FOLDER / "baselines.json").is_file():
    raise SystemExit(f"{FOLDER} has no baselines.json. Name its folder in EVOPLAY_REFERENCE.")

BASELINES: dict[str, Any] = json.loads((FOLDER / "baselines.json").read_text())
