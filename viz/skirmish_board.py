"""Skirmish's board, with its pieces and the arrows of a turn, in any rectangle."""

from collections.abc import Sequence

import pygame
from pygame import Rect, Surface, Vector2

from ..games import State
from ..games.skirmish import Skirmish
from ..games.skirmish.layout import BLADED, GATE, GROUNDS, HEXED, KINDS, SHIELDED
from .skirmish_icons import MENDING_COLOUR, SIDE_COLOURS, icon
from .skirmish_story import Deed
from .style import DARK, Point, write

EFFECT_COLOURS = {"move": DARK["ink"], "harm": DARK["player"], "help": MENDING_COLOUR}
_MARKS = (("blade", BLADED, (-1, -1)), ("shield", SHIELDED, (1, -1)), ("hex", HEXED, (-1, 0.6)))
_MARGIN = 18  # For the names of rows and columns.


class BoardView:
    def __init__(self, game: Skirmish, room: Rect) -> None:
        self.game, board = game, game.board
        inner = Rect(room.x + _MARGIN, room.y + _MARGIN, room.w - _MARGIN, room.h - _MARGIN)
        self.cell = min(inner.w // board.width, inner.h // board.height)
        self.area = Rect(0, 0, self.cell * board.width, self.cell * board.height)
        self.area.center = inner.center

    def box(self, square: int) -> Rect:
        row, column = divmod(square, self.game.board.width)
        return Rect(self.area.topleft + self.cell * Vector2(column, row), (self.cell, self.cell))

    def square_at(self, point: Point) -> int | None:
        column, row = (Vector2(point) - self.area.topleft) // self.cell
        return int(row * self.game.board.width + column) if self.area.collidepoint(point) else None

    def draw(self, surface: Surface, state: State, deeds: Sequence[Deed]) -> None:
        board, pieces = self.game.board, self.game.position(state).pieces.tolist()
        for square, ground in enumerate(board.ground.tolist()):
            box, name = self.box(square), board.name(square)
            surface.blit(icon(GROUNDS[ground], self.cell, SIDE_COLOURS[ground > GATE]), box)
            if square < board.width:
                write(surface, name[0], (box.centerx, box.top - 9), 12, DARK["muted"], "middle")
            if square % board.width == 0:
                write(surface, name[1:], (box.left - 4, box.centery), 12, DARK["muted"], "end")
        for square, (kind, side, health, marks) in enumerate(pieces):
            if kind:
                self._piece(surface, self.box(square), KINDS[kind].name, side, health, marks)
        self._arrows(surface, deeds, [square for square, piece in enumerate(pieces) if piece[0]])
        for square, (kind, _, health, _) in enumerate(pieces):  # Last, so that nothing hides it.
            if kind:
                self._health(surface, self.box(square), health, KINDS[kind].health)

    def _piece(
        self, surface: Surface, box: Rect, name: str, side: int, health: int, marks: int
    ) -> None:
        image = icon(name, int(0.92 * self.cell), SIDE_COLOURS[side])
        if not health:
            image = pygame.transform.rotozoom(image, 90, 0.8)
            image.set_alpha(130)
        surface.blit(image, image.get_rect(center=box.center))
        for mark, bit, corner in _MARKS:
            if marks & bit:
                badge = icon(mark, int(0.34 * self.cell))
                centre = box.center + 0.31 * self.cell * Vector2(corner)
                surface.blit(badge, badge.get_rect(center=centre))

    def _health(self, surface: Surface, box: Rect, health: int, most: int) -> None:
        size = max(self.cell // 5, 9)
        pill = Rect(0, 0, size * (1.8 if health else 3.4), size + 3)
        pill.midbottom = box.centerx, box.bottom - 1
        pygame.draw.rect(surface, DARK["paper"], pill, border_radius=size)
        colour = DARK["ink" if health == most else "lit" if 3 * health > most else "player"]
        write(surface, str(health or "fallen"), pill.center, size, colour, "middle")

    def _arrows(self, surface: Surface, deeds: Sequence[Deed], occupied: list[int]) -> None:
        """A line from each source to its target, with the action's number. Repeats share one."""
        numbers: dict[Deed, list[int]] = {}
        for number, deed in enumerate(deeds, 1):
            numbers.setdefault(deed._replace(text=""), []).append(number)
        labels = list[tuple[str, Point, str]]()
        width, size = max(self.cell // 18, 2), max(self.cell // 6, 9)
        taken = [_pill("00", self.box(each).move(0, -size).midbottom, size) for each in occupied]
        for deed, shared in numbers.items():
            if deed.target is None:
                continue
            colour, box = EFFECT_COLOURS[deed.effect], self.box(deed.target)
            if deed.source is None:
                pygame.draw.rect(surface, colour, box, width, border_radius=self.cell // 9)
                spot = Vector2(box.centerx, box.top + 2)
            else:
                spot = self._arrow(surface, self.box(deed.source), box, colour, width)
            pill = _pill(text := _span(shared), spot, size)
            while pill.collidelist(taken) >= 0:
                pill.x += 2
            taken.append(pill.inflate(2, 2))
            labels.append((text, pill.center, colour))
        for text, centre, colour in labels:
            numbered(surface, text, centre, size, colour)

    def _arrow(self, surface: Surface, start: Rect, end: Rect, colour: str, width: int) -> Vector2:
        """Returns the place for its label."""
        way = (Vector2(end.center) - start.center).normalize() * self.cell
        tail, tip, across = start.center + 0.2 * way, end.center - 0.14 * way, way.rotate(90)
        neck = tip - 0.2 * way
        pygame.draw.line(surface, DARK["paper"], tail, neck, width + 3)
        pygame.draw.line(surface, colour, tail, neck, width)
        head = tip, neck + 0.11 * across, neck - 0.11 * across
        pygame.draw.polygon(surface, colour, head)
        pygame.draw.aalines(surface, DARK["paper"], True, head)
        return tail.lerp(neck, 0.35)


def _span(numbers: list[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]}–{numbers[-1]}"
    return ",".join(map(str, numbers))


def _pill(text: str, centre: Point | Vector2, size: int) -> Rect:
    pill = Rect(0, 0, size * (0.95 + 0.55 * len(text)), 1.5 * size)
    return pill.move_to(center=centre)


def numbered(surface: Surface, text: str, centre: Point | Vector2, size: int, colour: str) -> None:
    """An action's number, on a disc."""
    pill = _pill(text, centre, size)
    pygame.draw.rect(surface, DARK["paper"], pill.inflate(3, 3), border_radius=size)
    pygame.draw.rect(surface, colour, pill, border_radius=size)
    write(surface, text, (pill.centerx, pill.centery + 1), size, DARK["paper"], "middle")
