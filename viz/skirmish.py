"""Skirmish's scene: the board, both hands, the turn in words and a key. It takes clicks too."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import override

import numpy as np
import pygame
from pygame import Rect, Surface

from ..games import Moment, Outcome, State
from ..games.errors import counted
from ..games.skirmish import Skirmish
from ..games.skirmish.game import Order
from ..games.skirmish.layout import KINDS, PASS, stands_for
from . import skirmish_story as story
from .painter import Painter
from .skirmish_board import EFFECT_COLOURS, BoardView, numbered
from .skirmish_icons import SIDE_COLOURS, icon
from .skirmish_key import card_key, ground_key
from .skirmish_log import Entry, draw_entries, entries_for
from .style import DARK, Point, canvas, shortened, write

_BOARD, _LOG = Rect(6, 0, 660, 380), Rect(682, 6, 306, 268)
_HANDS = Rect(22, 392, 316, 126), Rect(348, 392, 316, 126)
_END_TURN = Rect(_LOG.right - 96, _LOG.top + 10, 86, 26)
_CARD = (56, 74)
_STILL_BOARD, _STILL_TURNS = (440, 260), 12


class SkirmishPainter(Painter):
    size, sign_at = (1000, 570), (343, 472)

    def __init__(self, game: Skirmish) -> None:
        super().__init__(game)
        self._game, self._board = game, BoardView(game, _BOARD)
        self._picked: tuple[int | None, int | None] | None = None  # An order's card and source.

    @override
    def paint(self, surface: Surface, moment: Moment) -> None:
        surface.fill(DARK["paper"])
        state, deeds = moment.state, story.deeds(self._game, moment)
        self._board.draw(surface, state, () if self._picked else deeds)
        self._draw_choices(surface, state)
        for side, area in enumerate(_HANDS):
            self._draw_hand(surface, state, side, area)
        self._draw_log(surface, moment, deeds)
        surface.blit(card_key(_LOG.width + 12), (_LOG.left, _LOG.bottom + 12))
        surface.blit(ground_key(644), (22, 528))

    @override
    def readings(self, state: State) -> list[tuple[str, str]]:
        return [("turn", f"{self._game.position(state).turn} of {self._game.options.turns}")]

    def _cards(self, state: State, side: int) -> dict[int, Rect]:
        """Where each kind of card in a hand lies."""
        kinds = np.flatnonzero(self._game.position(state).piles["held"][side]).tolist()
        left, top = _HANDS[side].left + 10, _HANDS[side].top + 44
        return {kind: Rect((left + 60 * n, top), _CARD) for n, kind in enumerate(kinds)}

    def _draw_hand(self, surface: Surface, state: State, side: int, area: Rect) -> None:
        colour, piles = SIDE_COLOURS[side], self._game.position(state).piles[side]
        to_move = state.player == side and state.outcome == Outcome.NONE
        pygame.draw.rect(surface, DARK["cell"], area, border_radius=10)
        name = ": ".join([self._game.sides[side].capitalize(), *self.players[side : side + 1]])
        write(surface, shortened(name, 14, 210), (area.x + 10, area.y + 16), 14, colour)
        deck = f"{piles['stacked'].sum()} in the deck"
        write(surface, deck, (area.right - 10, area.y + 16), 12, DARK["muted"], "end")
        if to_move:
            pygame.draw.rect(surface, colour, area, 2, border_radius=10)
            left = f"{counted(state.actions_left, 'action')} left"
            write(surface, left, (area.x + 10, area.y + 33), 12, DARK["ink"])
        for kind, box in self._cards(state, side).items():
            picked = to_move and self._picked == (kind, None)
            pygame.draw.rect(surface, DARK["lit" if picked else "line"], box, border_radius=6)
            surface.blit(icon(KINDS[kind].name, 48, colour), box.move(4, 4))
            ink, held = DARK["paper" if picked else "ink"], int(piles["held"][kind])
            write(surface, KINDS[kind].name, (box.centerx, box.bottom - 11), 11, ink, "middle")
            if held > 1:
                numbered(surface, f"×{held}", (box.right - 10, box.top + 8), 10, DARK["ink"])

    def _draw_log(self, surface: Surface, moment: Moment, deeds: list[story.Deed]) -> None:
        state = moment.state
        side = moment.turn[0].state.player if moment.turn else state.player
        pygame.draw.rect(surface, DARK["cell"], _LOG, border_radius=10)
        verb = "plays" if side == state.player and state.outcome == Outcome.NONE else "has played"
        heading = f"{self._game.sides[side].capitalize()} {verb}"
        write(surface, heading, (_LOG.x + 12, _LOG.y + 23), 16, SIDE_COLOURS[side])
        entries = entries_for(self._game, moment, deeds)
        if state.player == self.person and state.outcome == Outcome.NONE:
            if side != self.person or not deeds:
                entries.append(Entry("Your turn. Click a unit or a card.", DARK["lit"]))
            pygame.draw.rect(surface, DARK["lit"], _END_TURN, border_radius=13)
            write(surface, "End turn", _END_TURN.center, 13, DARK["paper"], "middle")
        draw_entries(surface, _LOG, entries)

    def _choices(self, state: State) -> dict[int, int]:
        """The action for each square that the picked card or unit can be sent to."""
        orders = {action: self._game.order(action) for action in state.legal_actions()}
        return {
            order.target: action
            for action, order in orders.items()
            if isinstance(order, Order) and order[:2] == self._picked
        }

    def _draw_choices(self, surface: Surface, state: State) -> None:
        if self._picked is None:
            return
        view, pieces = self._board, self._game.position(state).pieces
        if (source := self._picked[1]) is not None:
            pygame.draw.rect(surface, DARK["lit"], view.box(source), 4, border_radius=8)
        for square in self._choices(state):
            is_own = pieces["kind"][square] and pieces["side"][square] == state.player
            if is_own or pieces["health"][square]:
                colour = EFFECT_COLOURS["help" if is_own else "harm"]
                pygame.draw.rect(surface, colour, view.box(square), 4, border_radius=8)
            else:
                pygame.draw.aacircle(surface, DARK["ink"], view.box(square).center, view.cell / 8)

    @override
    def click(self, state: State, point: Point) -> list[int]:
        square, choices, before = self._board.square_at(point), self._choices(state), self._picked
        self._picked = None
        if square in choices:
            return [choices[square]]
        if _END_TURN.collidepoint(point):
            return self.press(state, pygame.K_RETURN)
        for kind, box in self._cards(state, state.player).items():
            if box.collidepoint(point):
                self._picked = kind, None
        pieces = self._game.position(state).pieces.view(np.recarray)
        if square is not None and stands_for(pieces[square], state.player):  # pyright: ignore[reportArgumentType]
            self._picked = None, square
        if self._picked == before:
            self._picked = None
        return []

    @override
    def press(self, state: State, key: int) -> list[int]:
        self._picked = None
        return [PASS] * state.actions_left * (key in (pygame.K_RETURN, pygame.K_KP_ENTER))

    @override
    def hints(self) -> list[tuple[str, str]]:
        return [("Click", "a unit or a card, and then a marked square"), ("Enter", "end the turn")]

    @override
    def still(self, moments: Iterable[Moment]) -> Surface:
        """The boards after a dozen of the turns, from the first to the last."""
        kept = [Moment(each.state.copy(), turn=each.turn) for each in moments]
        ends = [one for one, after in pairwise(kept) if one.turn and len(after.turn) == 1]
        ends.append(kept[-1])
        chosen = np.linspace(0, len(ends) - 1, min(len(ends), _STILL_TURNS)).round().astype(int)
        if len(ends) >= 2 * _STILL_TURNS - 1:  # An even stride would show only one side's turns.
            chosen[1:-1] -= (chosen[1:-1] - np.arange(1, _STILL_TURNS - 1)) % 2
        width, height = _STILL_BOARD[0] + 12, _STILL_BOARD[1] + 36
        sheet = canvas((3 * width + 8, math.ceil(len(chosen) / 3) * height))
        for place, moment in enumerate(ends[index] for index in chosen):
            x, y = 4 + place % 3 * width, place // 3 * height
            began = moment.turn[0].state if moment.turn else moment.state
            side, turn = self._game.sides[began.player], self._game.position(began).turn
            caption = f"{side.capitalize()}'s turn {turn}"
            if moment.state.outcome != Outcome.NONE:
                caption += f". {story.verdict(self._game, moment.state)}"
            caption = shortened(caption, 14, width - 24)
            write(sheet, caption, (x + 20, y + 14), 14, SIDE_COLOURS[began.player])
            view = BoardView(self._game, Rect((x, y + 24), _STILL_BOARD))
            view.draw(sheet, moment.state, story.deeds(self._game, moment))
        return sheet
