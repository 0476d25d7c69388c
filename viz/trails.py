"""The futures that a planner is considering, as lines over a scene."""

from collections.abc import Callable, Sequence

import numpy as np
import pygame
from pygame import Color, Surface, Vector2

from ..games import Outcome, Trail
from ..games.memory import Array
from .style import DARK

MOST_TRAILS = 60
_SHADES = 4  # Few shades keep a GIF small.
_GOLDEN_ANGLE = 137.5
_FAR = 20_000  # In pixels. pygame walks the whole of a line, on the surface or not.


def draw_trails(
    surface: Surface,
    trails: Sequence[Trail],
    place: Callable[[Array], Array],
    spread: float = 0,
    longest_step: float = np.inf,
    ink: str = DARK["ink"],
) -> None:
    """Draw the first trail bold, and the others as faint as their weights.

    `place` turns points into pixels. Trails that share a path fan out by up to `spread` pixels.
    """
    if not trails:
        return
    sheet = Surface(surface.size, pygame.SRCALPHA)
    ranked = [trails[0], *sorted(trails[1:], key=lambda trail: -trail.weight)][:MOST_TRAILS]
    for rank, trail in reversed(list(enumerate(ranked))):
        points = np.asarray(trail.points, float).reshape(-1, 2)
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            continue
        aside = Vector2(spread * (rank / len(ranked)) ** 0.5, 0).rotate(_GOLDEN_ANGLE * rank)
        pixels = (place(points) + np.array(aside)).clip(-_FAR, _FAR)
        if rank == 0:
            draw_path(sheet, pixels, Color(DARK["lit"]), longest_step)
        else:
            colour = Color(ink)
            weight = float(np.nan_to_num(trail.weight).clip(0, 1))
            colour.a = 80 + 130 * round(weight * _SHADES) // _SHADES
            for run in _runs(pixels, longest_step):
                pygame.draw.lines(sheet, colour, False, run, 1 + (weight > 0.5))
        _mark_end(sheet, Vector2(pixels[-1].tolist()), trail.outcome, favourite=rank == 0)
    surface.blit(sheet)


def draw_path(surface: Surface, pixels: Array, colour: Color, longest_step: float) -> None:
    """A bold line with a dark edge, which shows on any background."""
    for ink, width in (DARK["paper"], 5), (colour, 3):
        for run in _runs(pixels, longest_step):
            pygame.draw.lines(surface, ink, False, run, width)


def _runs(pixels: Array, longest_step: float) -> list[list[list[float]]]:
    """The unbroken stretches. A longer step is a teleport, or a way round the screen's edge."""
    jumps = np.flatnonzero(np.hypot(*np.diff(pixels, axis=0).T) > longest_step)
    return [run.tolist() for run in np.split(pixels, jumps + 1) if len(run) > 1]


def _mark_end(surface: Surface, end: Vector2, outcome: Outcome, favourite: bool) -> None:
    """A ring for a win and a cross for a loss, so that colour is not the only sign."""
    radius = 7 if favourite else 4
    if outcome == Outcome.WIN:
        pygame.draw.circle(surface, DARK["paper"], end, radius + 3)
        pygame.draw.circle(surface, DARK["positive"], end, radius + 2, 3)
    elif outcome in (Outcome.LOSS, Outcome.TIMEOUT):
        for ink, width in (DARK["paper"], 5), (DARK["negative"], 3):
            for arm in Vector2(radius, radius), Vector2(radius, -radius):
                pygame.draw.line(surface, ink, end - arm, end + arm, width)
    elif favourite:
        pygame.draw.circle(surface, DARK["paper"], end, 6)
        pygame.draw.circle(surface, DARK["lit"], end, 4)
