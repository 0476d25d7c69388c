"""The platformer's pixel art, loaded from its text files."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pygame
from pygame import Surface


@dataclass(frozen=True, eq=False)
class Theme:
    """The colours of a landscape. `themes.toml` describes the fields."""

    levels: list[str]
    sky: list[str]
    ranges: list[str]
    sun: str | None = None
    cloud: str | None = None
    colours: dict[str, str] = field(default_factory=dict)


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _themes() -> list[Theme]:
    return [Theme(**table) for table in _read("themes")["themes"]]


def theme_for(level: str) -> Theme:
    return next((theme for theme in _themes() if level in theme.levels), _themes()[0])


@cache
def tile(name: str, frame: int, theme: Theme) -> Surface:
    """One frame of a map in `tiles.toml`."""
    return _coloured(_rows("tiles", name, frame), _read("themes")["colours"] | theme.colours)


@cache
def sprite(
    *parts: tuple[str, int], swap: tuple[str, str] = ("", ""), flip: bool = False
) -> Surface:
    """Frames of the maps in `sprites.toml`, stacked from the top down and outlined.

    `swap` replaces each colour letter in its first string by the one in its second.
    """
    colours, table = _read("themes")["colours"], str.maketrans(*swap)
    rows = [row.translate(table) for name, frame in parts for row in _rows("sprites", name, frame)]
    image = pygame.transform.flip(_coloured(rows, colours), flip, False)
    shadow = pygame.mask.from_surface(image).to_surface(setcolor=colours["k"], unsetcolor=(0,) * 4)
    outlined = Surface((image.width + 2, image.height + 2), pygame.SRCALPHA)
    outlined.fblits([(shadow, at) for at in ((0, 1), (2, 1), (1, 0), (1, 2))])
    outlined.blit(image, (1, 1))
    return outlined


def _rows(file: str, name: str, frame: int) -> list[str]:
    lines = [line.split() for line in _read(file)[name].splitlines()]
    return [frames[frame % len(frames)] for frames in lines]


def _coloured(rows: list[str], colours: dict[str, str]) -> Surface:
    image = Surface((len(rows[0]), len(rows)), pygame.SRCALPHA)
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                image.set_at((x, y), colours[letter])
    return image
