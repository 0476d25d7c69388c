"""The panel beside a game for a behaviour tree: its rules, with the one in force lit."""

import pygame
from pygame import Surface

from ..games import Game, Moment
from ..genomes.program import READERS, Program
from .outline import outline, rules
from .overlay import PANEL_WIDTH
from .painter import SCENE_SIZE
from .style import DARK, canvas, wrapped, write

_MARGIN, _TOP, _INDENT = 20, 44, 4


class RulePanel:
    def __init__(self, program: Program, game: Game) -> None:
        # A moment's values are the inputs that are read, the outputs, and then the result.
        reads = {step.number for step in program.steps if step.op in READERS}
        self._result_at = len(reads) + program.outputs
        listed = [*rules(outline(program, game.inputs, game.outputs))]
        self._lines: list[tuple[float, str, int | None]] = []
        for self._size in range(14, 5, -1):
            self._lines = [
                (left + 12 * (number > 0), part, place)
                for line, place in listed
                for left in [_MARGIN + _INDENT * (len(line) - len(line.lstrip()))]
                for number, part in enumerate(wrapped(line, self._size, PANEL_WIDTH - left - 32))
            ]
            if _TOP + 1.5 * self._size * len(self._lines) < SCENE_SIZE[1]:
                break
        self._panels: dict[float, Surface] = {}

    def draw(self, moment: Moment) -> Surface:
        active = -1.0 if moment.activity is None else float(moment.activity[self._result_at])
        if active not in self._panels:
            panel = self._panels[active] = canvas((PANEL_WIDTH, SCENE_SIZE[1]))
            write(panel, "The first rule that applies", (_MARGIN, 22), 12, DARK["muted"])
            pitch = round(1.5 * self._size)
            for row, (left, text, place) in enumerate(self._lines):
                top, lit = _TOP + row * pitch, place == active
                if lit:
                    pygame.draw.rect(panel, DARK["lit"], (12, top, PANEL_WIDTH - 24, pitch))
                ink = DARK["paper" if lit else "ink"]
                write(panel, text, (left, top + pitch / 2), self._size, ink)
        return self._panels[active]
