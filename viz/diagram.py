"""Saving a network's diagram as SVG, PNG, DOT or a web page."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import jinja2
import pygame

from ..games import Inputs
from ..genomes.network import Network
from .figure import Figure
from .layout import Layout
from .output import Destination, save
from .shapes import Box, rasterise
from .style import DARK, LIGHT, printable, sign
from .summary import describe

_WIDEST_PNG = 2400


def save_diagram(
    network: Network, inputs: Inputs, outputs: Sequence[str], path: Destination, title: str = ""
) -> None:
    """Write an .svg, .png, .dot or .html diagram of the parts that some output depends on.

    Raises `InputError` for any other suffix, or a path that cannot be written.
    """
    writers = {".svg": _write_svg, ".png": _write_png, ".dot": _write_dot, ".html": _write_page}
    save(Figure(Layout(network, inputs, outputs), title), path, writers)


def _write_png(figure: Figure, path: Path) -> None:
    shapes = (shape for part in figure.parts for shape in part.shapes)
    scale = min(2, _WIDEST_PNG / max(figure.size))
    pygame.image.save(rasterise(shapes, figure.size, figure.origin, LIGHT, scale), path)


def _write_svg(figure: Figure, path: Path) -> None:
    path.write_text(_svg(figure), encoding="utf-8")


def _svg(figure: Figure) -> str:
    (width, height), (x, y) = map(round, figure.size), figure.origin
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width}", height=f"{height}")
    root.set("viewBox", f"{-x} {-y} {width} {height}")
    root.set("font-family", "Helvetica, Arial, sans-serif")
    SubElement(root, "title").text = printable(figure.title)
    rules = "".join(
        f".{paint}-{name}{{{paint}:{colour}}}"
        for name, colour in DARK.items()
        for paint in ("fill", "stroke")
    )
    SubElement(root, "style").text = f"@media (prefers-color-scheme: dark){{{rules}}}"
    root.append(Box((width / 2 - x, height / 2 - y), width, height, "paper").svg())
    for part in figure.parts:
        group = SubElement(root, "g")
        if part.details:
            SubElement(group, "title").text = part.details
        if part.node is not None:
            group.set("data-node", str(part.node))
        if part.link:
            group.set("data-link", f"{part.link.source} {part.link.target}")
        group.extend(shape.svg() for shape in part.shapes)
    return tostring(root, encoding="unicode")


def _write_page(figure: Figure, path: Path) -> None:
    source = Path(__file__).with_name("diagram.html.jinja").read_text(encoding="utf-8")
    layout = figure.layout
    page = jinja2.Template(source, autoescape=True).render(
        title=printable(figure.title),
        svg=_svg(figure),
        summary=describe(layout.network, layout.inputs, layout.outputs),
        light=LIGHT,
        dark=DARK,
    )
    path.write_text(page, encoding="utf-8")


def _write_dot(figure: Figure, path: Path) -> None:
    """`dot` lays the graph out afresh, and `neato -n` keeps our positions."""
    layout = figure.layout
    lines = [
        "digraph network {",
        f"  graph [label={_quoted(figure.title)}, labelloc=t, rankdir=LR, fontname=Helvetica];",
        "  node [fontname=Helvetica, fontsize=10];",
    ]
    read = {-1 - index for index in layout.network.read_inputs}
    for node, (x, y) in layout.places.items():
        if node >= 0 or node in read:
            bias = [f"bias {figure.nodes[node].bias:+.2f}"] if node in figure.nodes else []
            shape = "box" if node < 0 else "octagon" if node < len(layout.outputs) else "ellipse"
            label, place = _quoted(figure.name(node), *bias), f"{3 * x:.0f},{-3 * y:.0f}"
            lines.append(f'  {node} [label={label}, shape={shape}, pos="{place}"];')
    for link, size in figure.links:
        style = "dashed" if layout.network.is_recurrent(link) else "solid"
        lines.append(
            f'  {link.source} -> {link.target} [label="{link.weight:+.2f}", style={style}, '
            f'color="{LIGHT[sign(link.weight)]}", penwidth={0.8 + 2.4 * size:.1f}];'
        )
    path.write_text("\n".join([*lines, "}\n"]), encoding="utf-8")


def _quoted(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'
