"""The painter for any VGDL game."""

import math
from collections.abc import Container, Iterable, Set
from typing import override

import numpy as np
import pygame
from pygame import Color, Rect, Surface

from ..games import Moment, Outcome, State
from ..games.memory import Array
from ..games.vgdl import GridGame
from ..games.vgdl.layout import DOWN, LEFT, NIL, RIGHT, UP, USE
from .grid_icons import icon
from .grid_legend import HOLDINGS_HEIGHT, draw_holdings, key_sheet
from .grid_looks import FILLS_CELL, Look, Shape, choose_looks
from .painter import SCENE_SIZE, Collage, Painter, Stamp
from .style import DARK, canvas
from .trails import draw_path, draw_trails

_LARGEST_CELL = 56
_SMALLEST_CELL, _SCROLLING_CELL = 9, 18  # A level that would need smaller cells scrolls instead.
_STILL_CELL, _STILL_PIXELS, _STILL_SIDE = 32, 16_000_000, 8000
_COLLAGE_CELL = 40
_LONGEST_STEP = 2.5  # In cells.

_KEYS = {
    UP: {pygame.K_UP, pygame.K_w},
    LEFT: {pygame.K_LEFT, pygame.K_a},
    DOWN: {pygame.K_DOWN, pygame.K_s},
    RIGHT: {pygame.K_RIGHT, pygame.K_d},
    USE: {pygame.K_SPACE},
}


class GridPainter(Painter):
    def __init__(self, game: GridGame) -> None:
        super().__init__(game)
        self._grid = game
        self.looks = looks = choose_looks(game)
        self._look_of = {
            at: looks[name] for at, name in enumerate(game.type_names) if name in looks
        }
        order = sorted(looks, key=lambda name: _depth(looks[name]))
        ranks = {name: rank for rank, name in enumerate(order)}
        self._ranks = np.array([ranks.get(name, -1) for name in game.type_names])
        avatars = {name for name, look in looks.items() if look.shape == Shape.AVATAR}
        self._avatar_ranks = np.array([0 if name in avatars else -1 for name in game.type_names])

        self._key = key_sheet(game, looks, SCENE_SIZE[0])
        width, height = SCENE_SIZE
        room = Rect(0, HOLDINGS_HEIGHT, width, height - HOLDINGS_HEIGHT - self._key.height)
        cell = min(room.width // game.width, room.height // game.height, _LARGEST_CELL)
        self._cell = cell if cell >= _SMALLEST_CELL else _SCROLLING_CELL
        level = Rect(0, 0, self._cell * game.width, self._cell * game.height)
        self._board = level.move_to(center=room.center).clip(room)
        self._held: dict[int, int] = {}  # For how many ticks, by action.

    @override
    def paint(self, surface: Surface, moment: Moment) -> None:
        game, state, cell = self._grid, moment.state, self._cell
        surface.fill(DARK["paper"])
        board = surface.subsurface(self._board)
        size, whole = np.array(board.size), cell * np.array([game.width, game.height])
        corner = (_pixels(_player(state), cell) - size / 2).clip(0, whole - size).astype(int)
        board.fill(DARK["cell"])
        self._draw_sprites(board, state, cell, corner, self._ranks)
        draw_trails(
            board,
            moment.trails,
            lambda points: _pixels(points, cell) - corner,
            spread=0.3 * cell,
            longest_step=_LONGEST_STEP * cell,
        )
        if moment.trails:  # They all start at the avatar, and would bury it.
            self._draw_sprites(board, state, cell, corner, self._avatar_ranks)
        draw_holdings(surface, self.looks, *game.belongings(state))
        surface.blit(self._key, (0, surface.height - self._key.height))

    def _draw_sprites(
        self, board: Surface, state: State, cell: int, corner: Array, ranks: Array
    ) -> None:
        """Draw from the level's pixel `corner`, by the types' `ranks`. A rank of -1 is left out."""
        board.fblits(self._stamps(board.size, state, cell, corner, ranks))

    def _stamps(
        self, size: tuple[int, int], state: State, cell: int, corner: Array, ranks: Array
    ) -> list[Stamp]:
        places, facings = self._grid.live(state)
        ranks = ranks[places[:, 0]]
        pixels = places[:, 1:].astype(int) * cell // self._grid.block_size - corner
        shown = np.flatnonzero((ranks >= 0) & ((pixels > -cell) & (pixels < size)).all(1))
        shown = shown[np.argsort(ranks[shown], kind="stable")]
        kinds, facings = places[shown, 0].tolist(), facings[shown].round(1).tolist()
        return [
            (icon(self._look_of[kind], cell, tuple(facing)), (x, y))
            for kind, facing, (x, y) in zip(kinds, facings, pixels[shown].tolist(), strict=True)
        ]

    @override
    def collage(self) -> Collage:
        cell = _COLLAGE_CELL
        size = cell * self._grid.width, cell * self._grid.height
        stamps = self._stamps(size, self._grid.start(), cell, np.zeros(2, int), self._ranks)
        floor = canvas(size, DARK["cell"])
        stamps = [(floor, (0, 0)), *stamps, (self._key, (0, size[1]))]
        size = max(size[0], self._key.width), size[1] + self._key.height
        return Collage(size, DARK["paper"], stamps, cell, (cell / 2, cell / 2))

    @override
    def still(self, moments: Iterable[Moment]) -> Surface:
        """The whole level as it began, with the path taken and a ring at its end."""
        game = self._grid
        cell = min(
            max(self._cell, _STILL_CELL),
            math.isqrt(_STILL_PIXELS // (game.width * game.height)),
            _STILL_SIDE // max(game.width, game.height),
        )
        board = canvas((cell * game.width, cell * game.height), DARK["cell"])
        path, won = [], False
        for moment in moments:
            if not path:
                self._draw_sprites(board, moment.state, cell, np.zeros(2, int), self._ranks)
            path.append(_player(moment.state))
            won = moment.state.outcome == Outcome.WIN
        points = _pixels(np.array(path), cell)
        draw_path(board, points, Color(DARK["ink"]), _LONGEST_STEP * cell)
        for ink, more, width in ("paper", 1, 6), ("lit" if won else "negative", 0, 4):
            radius = max(0.6 * cell, 12) + more
            pygame.draw.aacircle(board, DARK[ink], points[-1].tolist(), radius, width)

        sheet = canvas((max(board.width, self._key.width), board.height + self._key.height))
        sheet.blit(board, board.get_rect(centerx=sheet.width // 2))
        sheet.blit(self._key, (0, board.height))
        return sheet

    @override
    def hints(self) -> list[tuple[str, str]]:
        classes = {kind.sprite_class for kind in self._grid.types.values()}
        armed = any("Shoot" in each or "Flak" in each for each in classes)
        return [("Arrows/WASD", "move"), *[("Space", "use")] * armed]

    @override
    def action(self, keys: Set[int], legal: Container[int]) -> int:
        """The newest key wins. A held arrow rests in its second tick, so that a tap is one step."""
        pressed = [action for action, its in _KEYS.items() if its & keys and action in legal]
        held = self._held = {action: self._held.get(action, 0) + 1 for action in pressed}
        if held.get(USE, 0) % 2:  # It takes turns with the arrows, to fire on the move.
            return USE
        newest = min(held.keys() - {USE}, key=held.__getitem__, default=NIL)
        return NIL if held.get(newest) == 2 else newest


def _depth(look: Look) -> int:
    """Solid squares go beneath what they would hide. Otherwise the game's order holds."""
    if look.shape in FILLS_CELL:
        return int(look.shape != Shape.GROUND)
    return 2


def _player(state: State) -> Array:
    return np.array([state.header.x, state.header.y], float)


def _pixels(cells: Array, cell: int) -> Array:
    """The middles of sprites whose top left corners are at `cells`."""
    return (cells + 0.5) * cell
