"""Saving the diagram of a network or a program as SVG, PNG, DOT or a web page."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import pygame

from ..games import Inputs
from ..genomes import Network, Program
from .figure import Figure
from .layout import Layout
from .outline import Outline, describe_program, outline
from .output import Destination, filled_page, save
from .shapes import Box, rasterise
from .style import DARK, LIGHT, printable, sign
from .tree_figure import TreeFigure

_WIDEST_PNG = 2400


def save_diagram(
    genome: Network | Program,
    inputs: Inputs,
    outputs: Sequence[str],
    path: Destination,
    title: str = "",
) -> None:
    """Write an .svg, .png, .dot or .html diagram. Of a network, only the live parts are drawn.

    Raises `InputError` for any other suffix, or a path that cannot be written.
    """
    if isinstance(genome, Program):
        terms = genome, inputs, outputs
        save_tree(outline(*terms), path, title, describe_program(*terms))
    else:
        _save(Figure(Layout(genome, inputs, outputs), title), path)


def save_tree(tree: Outline, path: Destination, title: str = "", summary: str = "") -> None:
    _save(TreeFigure(tree, title, summary), path)


def _save(figure: Figure | TreeFigure, path: Destination) -> None:
    writers = {".svg": _write_svg, ".png": _write_png, ".dot": _write_dot, ".html": _write_page}
    save(figure, path, writers)


def _write_png(figure: Figure | TreeFigure, path: Path) -> None:
    shapes = (shape for part in figure.parts for shape in part.shapes)
    scale = min(2, _WIDEST_PNG / max(figure.size))
    pygame.image.save(rasterise(shapes, figure.size, figure.origin, LIGHT, scale), path)


def _write_svg(figure: Figure | TreeFigure, path: Path) -> None:
    path.write_text(_svg(figure), encoding="utf-8")


def _svg(figure: Figure | TreeFigure) -> str:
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


def _write_page(figure: Figure | TreeFigure, path: Path) -> None:
    title = printable(figure.title)
    path.write_bytes(filled_page("diagram", title=title, svg=_svg(figure), summary=figure.summary))


def _write_dot(figure: Figure | TreeFigure, path: Path) -> None:
    """`dot` lays the graph out afresh, and `neato -n` keeps our positions."""
    body = _network_dot(figure) if isinstance(figure, Figure) else _tree_dot(figure)
    lines = [
        "digraph network {",
        f"  graph [label={_quoted(figure.title)}, labelloc=t, rankdir=LR, fontname=Helvetica];",
        "  node [fontname=Helvetica, fontsize=10];",
    ]
    path.write_text("\n".join([*lines, *body, "}\n"]), encoding="utf-8")


def _tree_dot(figure: TreeFigure) -> list[str]:
    nodes = [f"  {n} [label={_quoted(text)}, shape=box];" for n, text in enumerate(figure.labels)]
    return nodes + [f"  {parent} -> {child};" for parent, child in figure.edges]


def _network_dot(figure: Figure) -> list[str]:
    layout, lines = figure.layout, list[str]()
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
    return lines


def _quoted(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'
