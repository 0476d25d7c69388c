"""The platformer's painter."""

import math
from collections.abc import Container, Iterable, Set
from typing import override

import numpy as np
import pygame
from pygame import Surface

from ..games import Moment, Outcome, State
from ..games.platformer import layout
from ..games.platformer.game import Platformer
from ..games.platformer.layout import KINDS, NO_HOME, PLANT, PLAYER, Body, World
from . import art
from .backdrop import paint_backdrop
from .painter import SCENE_SIZE, Collage, Painter
from .scenery import CELL, Scenery
from .style import DARK, LIGHT, Point, canvas
from .trails import draw_trails

# Enemies appear 144 pixels ahead of the player, so a wider view would show them popping up.
_VIEW = (SCENE_SIZE[0] // 2, SCENE_SIZE[1] // 2)
_AHEAD = 152
_WAIST = 7  # Paths are drawn this far above the feet.

_STILL_COLUMNS, _STILL_PIXELS, _STILL_GAP = 80, 16_000_000, 8

_KEYS = {
    layout.LEFT: {pygame.K_LEFT, pygame.K_a},
    layout.RIGHT: {pygame.K_RIGHT, pygame.K_d},
    layout.DOWN: {pygame.K_DOWN, pygame.K_s},
    layout.RUN: {pygame.K_LSHIFT, pygame.K_RSHIFT, pygame.K_x},
    layout.JUMP: {pygame.K_SPACE, pygame.K_UP, pygame.K_w, pygame.K_z},
}
_AS_DRAWN, _TEAL, _VIOLET, _FIERY = ("", ""), ("orR", "ctT"), ("orR", "uvV"), ("qpPmtT", "wyYowz")


class PlatformerPainter(Painter):
    def __init__(self, game: Platformer) -> None:
        super().__init__(game)
        self._platformer = game
        self._theme = art.theme_for(game.level.name)
        self._scenery = Scenery(game.terrain, self._theme)
        self._rows, self._columns = game.terrain.tiles.shape
        self._view = canvas(_VIEW)

    @override
    def paint(self, surface: Surface, moment: Moment) -> None:
        state, view = moment.state, self._view
        scene = self._platformer.scene(state)
        player = scene.world.player
        left = int(max(0, min(player.x + _AHEAD, CELL * self._columns) - view.width))
        # A low level rests on the bottom of the view.
        top = int(min(max(0, player.y - view.height / 2), CELL * self._rows - view.height))
        paint_backdrop(view, self._theme, left, view.height)
        behind, before = [], []
        for body in scene.bodies:
            if body.kind == PLAYER:
                images = _hero(scene.world, state.tick)
            else:
                images = _creature(body.kind, body.facing, body.winged, state.tick)
            # What rises out of a pipe or a block is hidden by it.
            rises = body.kind == PLANT or layout.MUSHROOM <= body.kind <= layout.LIFE
            (behind if rises else before).extend(_placed(images, _feet(body, left, top)))
        view.fblits(behind)
        self._scenery.paint(view, left, top, state.tick, self._platformer.changed_tiles(state))
        view.fblits(before)
        pygame.transform.scale(view, surface.size, surface)
        zoom, corner = surface.width / view.width, np.array([left, top + _WAIST])
        ink = LIGHT["player"]  # It shows against a bright sky and a dark one.
        draw_trails(surface, moment.trails, lambda at: zoom * (CELL * at - corner), ink=ink)

    @override
    def still(self, moments: Iterable[Moment]) -> Surface:
        """The whole level as it began, in strips, with the path taken and a ring at its end."""
        path: list[Point] = []
        hero, won = [], False
        for moment in moments:
            world = World.view(moment.state.buffer)
            x, y = float(world.player.x), min(max(float(world.player.y), 16), CELL * self._rows)
            if path[-1:] != [(x, y - _WAIST)]:
                path.append((x, y - _WAIST))
            hero, won = _hero(world, 0), moment.state.outcome == Outcome.WIN

        cells = self._rows * self._columns
        cell = min(CELL, math.isqrt(_STILL_PIXELS // cells))
        level, points = self._whole_level(cell), np.array(path) * cell / CELL
        if len(path) > 1:
            pygame.draw.lines(level, DARK["paper"], False, points.tolist(), 4)
            pygame.draw.lines(level, DARK["ink"], False, points.tolist(), 2)
        x, y = points[-1].tolist()
        pygame.draw.aacircle(level, DARK["paper"], (x, y), 20)
        pygame.draw.aacircle(level, DARK["lit" if won else "negative"], (x, y), 20, 3)
        level.fblits([(image, image.get_rect(center=(x, y))) for image, _ in hero])

        strips = math.ceil(self._columns / max(_STILL_COLUMNS, math.sqrt(2 * cells)))
        width, pitch = math.ceil(level.width / strips), level.height + _STILL_GAP
        sheet = canvas((width, strips * pitch - _STILL_GAP))
        sheet.fblits([(level, (-strip * width, strip * pitch)) for strip in range(strips)])
        return sheet

    def _whole_level(self, cell: int) -> Surface:
        """Draw a few columns at a time, so that a vast level is never held at full size."""
        step = 20
        level = canvas((cell * self._columns, cell * self._rows))
        part = canvas((CELL * step, CELL * self._rows))
        for first in range(0, self._columns, step):
            paint_backdrop(part, self._theme, CELL * first, part.height, parallax=False)
            part.fblits(self._enemies_at_home(first, first + step))
            self._scenery.paint(part, CELL * first, 0, 0, {})
            level.blit(pygame.transform.smoothscale_by(part, cell / CELL), (cell * first, 0))
        return level

    def _enemies_at_home(self, first: int, end: int) -> list[tuple[Surface, pygame.Rect]]:
        """Those that show in these columns, placed from the first."""
        terrain, start, images = self._platformer.terrain, max(first - 2, 0), []
        homes = np.argwhere(terrain.enemies[:, start : end + 1] != NO_HOME)
        for row, column in (homes + np.array([0, start])).tolist():
            kind, winged = int(terrain.enemies[row, column]), bool(terrain.winged[row, column])
            x, y = CELL * (column - first) + 8, CELL * row + 15
            feet = (x + 8, y - 16) if kind == PLANT else (x, y)
            images += _placed(_creature(kind, -1, winged, 0), feet)
        return images

    @override
    def collage(self) -> Collage:
        size = CELL * self._columns, CELL * self._rows
        stamps = [(image, at.topleft) for image, at in self._enemies_at_home(0, self._columns)]
        stamps += self._scenery.stamps(size, 0, 0, 0, {})
        return Collage(size, self._theme.sky[0], stamps, CELL, (0, -_WAIST))

    @override
    def readings(self, state: State) -> list[tuple[str, str]]:
        world = World.view(state.buffer)
        seconds = state.tick / self.game.ticks_per_second
        left = [("left", f"{math.ceil(world.clock / 1000)} s")] if 0 < world.clock <= 20_000 else []
        return [*left, ("coins", str(world.coins)), ("time", f"{seconds:.1f}")]

    @override
    def progress(self, state: State) -> float:
        return state.score

    @override
    def hints(self) -> list[tuple[str, str]]:
        return [("Arrows/WASD", "move"), ("Space", "jump"), ("Shift", "run, throw")]

    @override
    def action(self, keys: Set[int], legal: Container[int]) -> int:
        return sum(button for button, its_keys in _KEYS.items() if its_keys & keys)


type _Images = list[tuple[Surface, tuple[int, int]]]  # Each with its offset from the feet.


def _feet(body: Body, left: int, top: int) -> tuple[int, int]:
    return int(body.x) - left, int(body.y) - top


def _placed(images: _Images, feet: tuple[int, int]) -> list[tuple[Surface, pygame.Rect]]:
    x, y = feet
    return [(image, image.get_rect(midbottom=(x + dx, y + dy + 2))) for image, (dx, dy) in images]


def _hero(world: World, tick: int) -> _Images:
    player, moving = world.player, bool(abs(world.vx) > 0.5)
    if world.shield > 1 and tick % 5 == 4:  # It flickers while nothing can harm it.
        return []
    stride = (1, 2, 3, 2)[int(player.x) // 14 % 4] if moving else 0
    legs = stride if player.grounded or world.ticks <= 1 else 4
    tall = world.mode != layout.SMALL and not world.crouching
    middle = ("torso" if tall else "scarf", int(moving))
    swap = _FIERY if world.mode == layout.FIRE else _AS_DRAWN
    image = art.sprite(("head", 0), middle, ("legs", legs), swap=swap, flip=bool(player.facing < 0))
    return [(image, (0, 0))]


def _creature(kind: int, facing: int, winged: bool, tick: int) -> _Images:
    name = "turtle" if KINDS[kind].endswith("turtle") else KINDS[kind]
    swap = {layout.GREEN_TURTLE: _TEAL, layout.SHELL: _VIOLET}.get(kind, _AS_DRAWN)
    frame, flip = tick // 5 % 2, bool(facing < 0)
    image = art.sprite((name, frame), swap=swap, flip=flip)
    if kind == layout.SHELL and facing:
        image = pygame.transform.rotate(image, -90 * int(facing) * (tick % 4))
    wing = (art.sprite(("wing", frame), flip=flip), (6 if flip else -6, -9))
    return [(image, (0, 0)), wing] if winged else [(image, (0, 0))]
