"""The manual's page of settings, from the settings classes. `make docs` writes it."""

from collections.abc import Iterator, Mapping

from ..evo.algorithm import ALGORITHMS
from ..evo.planners import PLANNERS
from ..evo.syllabus import TrainingSettings
from ..genomes import EpisodeSettings
from . import reference
from .experiment import AlgorithmSection, ExperimentFile, GameSection, Stop

_INTRODUCTION = """# Settings

Every key with its default. `make docs` writes this page from the code, and `evoplay list NAME`
prints a part of it. A key goes in an [experiment file](experiments.md#experiment-files) or after
`--set`. An agent's settings follow its name, as in `rhea:length=20,shift=false`.
"""
_SECTIONS = {
    "": ExperimentFile,
    "game.": GameSection,
    "algorithm.": AlgorithmSection,
    "episode.": EpisodeSettings,
    "training.": TrainingSettings,
    "stop.": Stop,
}
_GAMES = {"platformer": "platformer", "skirmish": "skirmish", "VGDL games": "crypt"}


def text() -> str:
    return "\n".join(_parts())


def _parts() -> Iterator[str]:
    common = {}
    for prefix, kind in _SECTIONS.items():
        common |= reference.entries(prefix, kind, {})
    yield from (_INTRODUCTION, "## Any experiment\n", _table(common), "## Games\n")
    for title, name in _GAMES.items():
        own = {
            line: why for part in reference.settings_of(name).values() for line, why in part.items()
        }
        yield from (f"### {title}\n", _table({k: v for k, v in own.items() if k not in common}))
    for title, names in ("Algorithms", ALGORITHMS), ("Agents", PLANNERS):
        yield f"## {title}\n"
        for name in names:
            yield from (f"### {name}\n", _table(reference.settings_of(name)[name]))


def _table(entries: Mapping[str, str]) -> str:
    rows = [(f"`{' '.join(line.lstrip('# ').split())}`", why) for line, why in entries.items()]
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
    return "| Key and default | Meaning |\n|---|---|\n" + "".join(f"| {line} |\n" for line in lines)


if __name__ == "__main__":
    print(text(), end="")
