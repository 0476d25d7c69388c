"""Finding the proofs that a user names, and showing them."""

import logging
from functools import partial
from pathlib import Path

from .. import games
from ..games import Game, InputError
from ..games.catalogue import MAX_LEVEL_CHARACTERS, Name, natural_order
from ..games.files import read_json, read_text, user_path
from ..genomes.champion import MAX_CHARACTERS
from ..genomes.levels.proof import Proof
from .agents import CHAMPION_FILE, stored_game

log = logging.getLogger(__name__)


def proof_file(name: Name) -> Path | None:
    """The proof that `name` stands for: its file, its level's file, or a level run's folder."""
    path = user_path(name)
    if path.is_dir():
        path /= CHAMPION_FILE
    elif path.suffix == ".txt":
        path = path.with_suffix(".json")
    values = read_json(path, MAX_CHARACTERS) if path.is_file() else None
    return path if isinstance(values, dict) and "proves" in values else None


def level_file(file: Path, proof: Proof) -> Path:
    """The level that a proof's file is for: the one beside it, or else the one that it names."""
    beside = file.with_suffix(".txt")
    return beside if beside.exists() else Path(proof.level.name)


def current_proof(file: Path) -> Proof:
    """Raises `InputError` if its level has been edited since."""
    proof = Proof.load(file)
    level = level_file(file, proof)
    if (
        level.is_file()
        and read_text(level, MAX_LEVEL_CHARACTERS).strip() != proof.level.text.strip()
    ):
        raise InputError(f"{level} has changed since it was proven. Try `evoplay check --out`.")
    return proof


def proofs_in(name: Name) -> dict[Path, Proof]:
    """Those of a level run, or of any folder, by their files. All must be of one game."""
    folder = user_path(name)
    folder = folder / "levels" if (folder / "levels").is_dir() else folder
    files = sorted(folder.glob("[!.]*.json"), key=lambda file: natural_order(file.name))
    proofs = {}
    for file in files:
        try:
            if proof_file(file):
                proofs[file] = current_proof(file)
        except InputError as error:
            log.warning("Left out: %s", error)
    if not proofs or (folder / "checkpoint.npz").exists():
        raise InputError(
            f"{name}: there are no proven levels here. Name the folder of an `evoplay run levels` "
            "that has ended, or one that `evoplay check --out` wrote."
        )
    first, *others = proofs
    for file in others:
        if proofs[file].game != proofs[first].game:
            raise InputError(f"{file}: its game or settings differ from those of {first.name}.")
    return proofs


def build(owner: Name, proof: Proof, game: Name | None = None) -> Game:
    return games.build(stored_game(owner, proof.game, game), proof.level)


def watch(file: Path, game: str | None, out: Path | None) -> None:
    from .. import viz
    from . import terminal

    def show() -> viz.Show:
        proof = current_proof(file)  # A run that is still going may have a better one.
        built, title = build(file, proof, game), Path(proof.level.name).stem
        return viz.Show(built, partial(proof.moments, built), f"{title}: the proof")

    with terminal.working():
        first = show()  # Mistakes in the input come to light before a window opens.
        if out is None:
            viz.watch(show)
            return
        viz.save_film(first, out)
    print(f"Wrote {out}")
