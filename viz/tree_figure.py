"""An outline's diagram: the root on the left, and a row for each leaf."""

from itertools import count

from .figure import Part
from .outline import Outline
from .shapes import Arrow, Box, Label
from .style import shortened, text_width

_MARGIN, _HEADER, _ROW, _GAP, _SIZE = 28, 64, 26, 30, 12


class TreeFigure:
    """It has what `diagram` needs of a `Figure`."""

    def __init__(self, tree: Outline, title: str, summary: str) -> None:
        self.title, self.summary, self.origin = title or "Program", summary, (_MARGIN, _HEADER)
        self.parts: list[Part] = []
        self.labels: list[str] = []
        self.edges: list[tuple[int, int]] = []
        self._rows, self._right = count(), 420.0
        self._place(tree, 0)
        self.parts.append(Part([Label(shortened(self.title, 20, self._right), (0, -30), 20)]))
        self.size = self._right + 2 * _MARGIN, _HEADER + next(self._rows) * _ROW + _MARGIN

    def _place(self, tree: Outline, left: float) -> tuple[int, float]:
        """Draw a subtree. Returns its root's number and height."""
        number, text = len(self.labels), shortened(tree.label, _SIZE, 400)
        self.labels.append(tree.label)
        width = max(1.05 * text_width(text, _SIZE) + 18, 28)
        right, self._right = left + width, max(self._right, left + width)
        children = [self._place(child, right + _GAP) for child in tree.children]
        y = (children[0][1] + children[-1][1]) / 2 if children else (next(self._rows) + 0.5) * _ROW
        bend = right + _GAP / 2
        for child, to in children:
            self.edges.append((number, child))
            curve = (right, y), (bend, y), (bend, to), (right + _GAP, to)
            self.parts.append(Part([Arrow(curve, "line", 1.4)]))
        centre = left + width / 2, y
        box = Box(centre, width, _ROW - 5, tree.colour, 10, strength=0.22)
        self.parts.append(Part([box, Label(text, centre, _SIZE, "ink", "middle")], tree.label))
        return number, y
