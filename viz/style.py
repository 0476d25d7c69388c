"""The colours and lettering that all pictures share."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Literal

import pygame
from pygame import Surface

type Point = tuple[float, float]
type Colours = Mapping[str, str]
type Anchor = Literal["start", "middle", "end"]

_OVERSIZE = 3  # Letters are drawn large and shrunk, as small ones are unevenly spaced.

# Blue and orange stay apart for people who confuse red and green.
LIGHT: Colours = {
    "paper": "#fcfbf8",
    "cell": "#ebe9f0",
    "line": "#b9b6c8",
    "muted": "#6b6882",
    "ink": "#26223a",
    "positive": "#1f7fd1",
    "negative": "#e8642c",
    "player": "#d63d78",
    "lit": "#f0b429",
}
DARK: Colours = {
    "paper": "#191729",
    "cell": "#282540",
    "line": "#4b4770",
    "muted": "#9d99bd",
    "ink": "#f3f0fa",
    "positive": "#58bdff",
    "negative": "#ff8a54",
    "player": "#ff7fae",
    "lit": "#ffd45c",
}


def sign(value: float) -> str:
    """The name of the colour for a weight, a bias or an activity."""
    return "negative" if value < 0 else "positive"


def printable(text: str) -> str:
    """A user's text on one line, without the characters that fonts and XML refuse."""
    return "".join(each if each.isprintable() else " " for each in text)


@cache
def _font(size: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(pygame.font.get_default_font(), _OVERSIZE * size)


def text_width(text: str, size: int) -> int:
    return _font(size).size(printable(text))[0] // _OVERSIZE


@lru_cache(256)
def shortened(text: str, size: int, width: float) -> str:
    """`text`, cut to fit in `width` pixels."""
    text = printable(text[:400])
    while len(text) > 1 and text_width(text, size) > width:
        text = text[:-2] + "…"
    return text


@lru_cache(256)
def wrapped(text: str, size: int, width: float) -> tuple[str, ...]:
    """`text`, broken between words into lines that fit in `width` pixels."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)


@lru_cache(512)
def _lettering(text: str, size: int, colour: str) -> Surface:
    if not text_width(text, size):
        return Surface((0, 0))
    large = _font(size).render(printable(text), True, colour)
    return pygame.transform.smoothscale_by(large, 1 / _OVERSIZE)


def write(
    surface: Surface, text: str, at: Point, size: int, colour: str, anchor: Anchor = "start"
) -> pygame.Rect:
    """Draw one line of text, centred on the height of `at`. Returns where it went."""
    image = _lettering(text, size, colour)
    left = at[0] - image.width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    return surface.blit(image, (round(left), round(at[1] - image.height / 2)))


def canvas(size: tuple[int, int], colour: str = DARK["paper"]) -> Surface:
    """An opaque surface whose pixels are 0x00RRGGBB, whatever the display's format is."""
    surface = Surface(size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))
    surface.fill(colour)
    return surface
