"""Playtesting level files: `evoplay check`."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from .. import games
from ..evo import scheduler
from ..evo.levels import playtest
from ..evo.levels.playtest import Playtest
from ..games import GameSpec, InputError, Level, replay
from ..games.catalogue import MAX_LEVEL_CHARACTERS, Name, level_files, names
from ..games.files import read_text, require_folders, user_path
from ..games.settings import Settings
from ..genomes.levels.proof import Proof, Seed
from .agents import game_with
from .proofs import proof_file


class Terms(Settings):
    seconds: float | None = Field(gt=0)
    steps: int | None = Field(ge=1)
    seed: Seed = Field(lt=2**62)
    workers: int = Field(ge=0, le=1024)


@dataclass(frozen=True)
class Verdict(Playtest):
    level: str
    """A path or a name that loads."""
    picture: Path | None = None
    proof: Path | None = None


@dataclass(frozen=True)
class Checked:
    levels: list[Verdict]
    errors: list[str]
    """A message for each file that is no level of the game."""
    yes: int
    no: int
    unknown: int


class _Place(NamedTuple):
    picture: Path
    proof: Path


@dataclass(frozen=True)
class _Tester:
    """What `scheduler` runs. A level that the game refuses gives its message."""

    spec: GameSpec
    terms: Terms
    sample: Level

    def warm_up(self) -> None:
        playtest.warm_up(games.build(self.spec, self.sample))

    def do(self, job: Level, check: Callable[[], None] = lambda: None) -> Playtest | str:
        limits = {key: limit for key in ("seconds", "steps") if (limit := getattr(self.terms, key))}
        try:
            return playtest.playtest(
                games.build(self.spec, job), self.terms.seed, check=check, **limits
            )
        except InputError as error:
            return _naming(job.name, error)


def check(
    level: Name | Sequence[Name],
    *,
    game: Name | None = None,
    seconds: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    workers: int = 0,
    out: Name | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Checked:
    """Search each level for a win, for `seconds` and `steps` at most, or by default for 10 s.

    `out` is a folder for a picture of each level and the proof of each win, or one level's .png.
    `settings` has dotted keys of the `[game]` section. A bad file is listed among the `errors`.
    """
    seconds = 10 if seconds is None and steps is None else seconds
    terms = Terms.parse({"seconds": seconds, "steps": steps, "seed": seed, "workers": workers})
    spec = game_with(game or "platformer", settings or {})
    if games.game_class(spec).sides:
        raise InputError(f"{spec.name} has two players, and `check` is for games of one.")
    found = [*_read(spec, names(level))]
    levels = [*dict.fromkeys(each for each in found if isinstance(each, Level))]
    errors = [each for each in found if isinstance(each, str)]
    places = _places(levels, user_path(out)) if out else {}
    results: dict[Level, Playtest | str] = {}
    if sample := next((each for each in levels if _loads(spec, each, results)), None):
        jobs = [each for each in levels if each not in results]
        with closing(scheduler.finished(_Tester(spec, terms, sample), jobs, workers)) as finished:
            for job, result in finished:
                results[job] = result
                progress(len(results), len(levels))
    verdicts = []
    for each in levels:
        if isinstance(result := results[each], str):
            errors.append(result)
        else:
            verdicts.append(_verdict(spec, each, result, places.get(each)))
    if not verdicts:
        raise InputError("\n".join(errors) or "name a level, or a folder of them.")
    counts = Counter(each.playable for each in verdicts)
    return Checked(verdicts, errors, counts[True], counts[False], counts[None])


def _read(spec: GameSpec, wanted: Sequence[str]) -> Iterator[Level | str]:
    """Each level, or else what is wrong with its file. A name that matches nothing raises."""
    named = games.game_class(spec).named_levels(spec)
    for name in wanted:
        if name.startswith("generated:"):
            yield from games.find_levels(spec, name)
            continue
        for label, path in level_files(name, named).items():
            try:
                text = read_text(path, MAX_LEVEL_CHARACTERS)
            except InputError as error:
                yield str(error)
            else:
                if not text or text != spec.source:  # A game often lies among its levels.
                    yield Level(name=label, text=text)


def _loads(spec: GameSpec, level: Level, results: dict[Level, Playtest | str]) -> bool:
    try:
        games.build(spec, level)
    except InputError as error:
        results[level] = _naming(level.name, error)
    return level not in results


def _naming(level: str, error: InputError) -> str:
    return str(error) if level in str(error) else f"{level}: {error}"


def _places(levels: Sequence[Level], out: Path) -> dict[Level, _Place]:
    """Where each level's picture and proof go. Raises `InputError` if another file is there."""
    if out.suffix.lower() == ".png":
        if len(levels) > 1:
            raise InputError(f"{out}: there are {len(levels)} levels, so --out must be a folder.")
        places = dict.fromkeys(levels, _Place(out, out.with_suffix(".json")))
    else:
        paths, places, taken = [Path(level.name).absolute() for level in levels], {}, set[str]()
        shared = os.path.commonpath([path.parent for path in paths] or ["/"])
        for level, path in zip(levels, paths, strict=True):
            stem = "-".join(path.relative_to(shared).parts).removesuffix(".txt").replace(":", "-")
            while stem in taken:
                stem += "+"
            taken.add(stem)
            places[level] = _Place(out / f"{stem}-playtest.png", out / f"{stem}.json")
    for _, proof in places.values():
        require_folders(proof)
        if proof.exists() and not proof_file(proof):
            raise InputError(f"{proof}: a proof would replace this file. Choose another --out.")
    return places


def _verdict(spec: GameSpec, level: Level, test: Playtest, place: _Place | None) -> Verdict:
    verdict = Verdict(**vars(test), level=level.name)
    if place is None:
        return verdict
    from .. import viz

    game = games.build(spec, level)
    title = f"{Path(level.name).name}: {test.reason or 'it can be won'}"
    show = viz.Show(game, partial(replay, game, test.actions, test.seed), title)
    viz.save_film(show, place.picture)
    if test.playable:
        known = {"seed": test.seed, "actions": test.actions, "measures": test.measures}
        Proof(game=spec, level=level, **known).save(place.proof)
    elif place.proof.exists() and Proof.load(place.proof).level.text != level.text:
        place.proof.unlink()  # It proves an earlier version.
    return replace(verdict, picture=place.picture, proof=place.proof if test.playable else None)
