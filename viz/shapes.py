"""The few shapes that a diagram is made of. Each draws itself as pixels and as SVG.

A colour is a key of `style.LIGHT` and `style.DARK`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import batched, pairwise
from xml.etree.ElementTree import Element

import numpy as np
import pygame
from pygame import Color, Surface, Vector2

from .routes import Bezier, trace
from .style import LIGHT, Anchor, Colours, Point, canvas, printable, write

_DASH = 5


@dataclass(frozen=True)
class Pen:
    """Where and how large shapes are drawn as pixels."""

    surface: Surface
    colours: Colours
    scale: float
    origin: Point

    def at(self, point: Point) -> Vector2:
        return (Vector2(point) + self.origin) * self.scale

    def colour(self, name: str, strength: float) -> Color:
        return Color(self.colours["paper"]).lerp(self.colours[name], strength)


@dataclass(frozen=True)
class Box:
    """A rectangle, filled or else outlined. With enough `rounding` it is a disc or a pill."""

    centre: Point
    width: float
    height: float
    colour: str
    rounding: float = 0
    outline: float = 0
    strength: float = 1

    def draw(self, pen: Pen) -> None:
        area = pygame.Rect(0, 0, round(self.width * pen.scale), round(self.height * pen.scale))
        area.center = round(pen.at(self.centre))
        outline, rounding = round(self.outline * pen.scale), round(self.rounding * pen.scale)
        colour = pen.colour(self.colour, self.strength)
        pygame.draw.rect(pen.surface, colour, area, outline, rounding)

    def svg(self) -> Element:
        (x, y), width, height = self.centre, self.width - self.outline, self.height - self.outline
        place = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
        rounding = min(self.rounding, width / 2, height / 2)
        return _element("rect", self.colour, self.outline, self.strength, rx=rounding, **place)


def disc(centre: Point, radius: float, colour: str, outline: float = 0, strength: float = 1) -> Box:
    return Box(centre, 2 * radius, 2 * radius, colour, radius, outline, strength)


@dataclass(frozen=True)
class Arrow:
    curve: Bezier
    colour: str
    width: float
    strength: float = 1
    dashed: bool = False
    head: float = 0  # Its length.

    def strokes(self) -> list[list[Point]]:
        """The curve as a line of short pieces, or one such line for each dash."""
        points = trace(self.curve)
        if not self.dashed:
            return [[(each.real, each.imag) for each in points.tolist()]]
        along = np.append(0, np.abs(np.diff(points)).cumsum())
        ends = np.interp(np.arange(0, along[-1], _DASH), along, points).tolist()
        return [[(end.real, end.imag) for end in dash] for dash in batched(ends, 2, strict=False)]

    def _corners(self) -> list[Point]:
        tip = Vector2(self.curve[3])
        back = tip.move_towards(self.curve[2], self.head) - tip
        return [(x, y) for x, y in (tip, tip + back.rotate(24), tip + back.rotate(-24))]

    def draw(self, pen: Pen) -> None:
        colour, half = pen.colour(self.colour, self.strength), self.width * pen.scale / 2
        for stroke in self.strokes():
            for start, end in pairwise(map(pen.at, stroke)):
                if start != end:  # pygame's own thick lines thin out on a slant.
                    side = (end - start).normalize().rotate(90) * max(half - 0.5, 0)
                    corners = (start + side, end + side, end - side, start - side)
                    pygame.draw.polygon(pen.surface, colour, corners)
        if self.head:
            pygame.draw.polygon(pen.surface, colour, [pen.at(each) for each in self._corners()])

    def svg(self) -> Element:
        start, *rest = map(_pair, self.curve)
        line = _element("path", self.colour, self.width, d=f"M{start} C{' '.join(rest)}")
        if self.dashed:
            line.set("stroke-dasharray", str(_DASH))
        head = _element("polygon", self.colour, points=" ".join(map(_pair, self._corners())))
        group = Element("g", opacity=f"{self.strength:.2f}")
        group.extend([line, head])
        return group


@dataclass(frozen=True)
class Label:
    text: str
    at: Point
    size: int
    colour: str = "ink"
    anchor: Anchor = "start"

    def draw(self, pen: Pen) -> None:
        (x, y), size = pen.at(self.at), max(1, round(self.size * pen.scale))
        write(pen.surface, self.text, (x, y), size, pen.colours[self.colour], self.anchor)

    def svg(self) -> Element:
        x, y = self.at
        text = _element("text", self.colour, x=x, y=y + 0.35 * self.size)
        text.attrib |= {"font-size": str(self.size), "text-anchor": self.anchor}
        text.text = printable(self.text)
        return text


type Shape = Box | Arrow | Label


def rasterise(
    shapes: Iterable[Shape], size: Point, origin: Point, colours: Colours, scale: float = 1
) -> Surface:
    """Draw at twice the size and shrink, which smooths the edges."""
    width, height = round(size[0] * scale), round(size[1] * scale)
    pen = Pen(canvas((2 * width, 2 * height), colours["paper"]), colours, 2 * scale, origin)
    for shape in shapes:
        shape.draw(pen)
    return pygame.transform.smoothscale(pen.surface, (width, height))


def _pair(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def _element(
    tag: str, colour: str, stroke: float = 0, strength: float = 1, **values: float | str
) -> Element:
    """The light colour is an attribute, which any viewer reads. The class lets CSS darken it."""
    paint = "stroke" if stroke else "fill"
    values |= {"fill": "none", paint: LIGHT[colour], "class": f"{paint}-{colour}"}
    if stroke:
        values["stroke-width"] = stroke
    if strength < 1:
        values["opacity"] = strength
    texts = {
        name: f"{round(v, 2):g}" if not isinstance(v, str) else v for name, v in values.items()
    }
    return Element(tag, texts)
