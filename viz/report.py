"""One page that needs no network: tables, charts and pictures in sections."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .charts import NIGHT, Chart, rendered
from .output import Destination, filled_page, save

_TYPES = {".svg": "image/svg+xml", ".gif": "image/gif", ".png": "image/png"}


class Picture(NamedTuple):
    """A file that is finished already, such as a film."""

    name: str
    content: bytes
    caption: str


class Listing(NamedTuple):
    title: str
    text: str


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    tables: Sequence[Any] = ()
    """Each has a `title`, `headings`, `rows` and the count of columns that hold `names`."""
    charts: Sequence[Chart] = ()
    pictures: Sequence[Picture] = ()
    listings: Sequence[Listing] = ()


@dataclass(frozen=True)
class Page:
    title: str
    facts: dict[str, str]
    notes: Sequence[str]
    sections: Sequence[Section]


def save_report(page: Page, path: Destination, figures: Path) -> list[Path]:
    """Write the page, and into `figures` each picture, and each chart as SVG and PDF."""
    files: dict[str, bytes] = {}
    for section in page.sections:
        files |= {picture.name: picture.content for picture in section.pictures}
        for chart in section.charts:
            files |= {f"{chart.name}.{kind}": each for kind, each in rendered(chart).items()}
    html = filled_page(
        "report",
        page=page,
        sections=[e for e in page.sections if e.tables or e.charts or e.pictures or e.listings],
        svg=lambda chart: _inline(files[f"{chart.name}.svg"].decode(), chart.name),
        address=_address,
        night=NIGHT,
    )
    _save_bytes(html, Path(path))
    for name, content in files.items():
        _save_bytes(content, figures / name)
    return [figures / name for name in files]


def _save_bytes(content: bytes, path: Path) -> None:
    def write(content: bytes, file: Path) -> None:
        file.write_bytes(content)

    save(content, path, {path.suffix.lower(): write})


class _Inline(NamedTuple):
    markup: str
    is_wide: bool


def _inline(svg: str, name: str) -> _Inline:
    """The page's own colours take the place of the paper's, and its ids become its own."""

    def adapt(tag: re.Match[str]) -> str:
        text = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{name}-", tag[0])
        return re.sub(r": #([0-9a-f]{6})\b", r": var(--c\1, #\1)", text)

    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", svg, flags=re.DOTALL)
    svg = re.sub(r"<[^>]+>", adapt, svg[svg.index("<svg") :])
    return _Inline(svg, float(re.findall(r'width="([\d.]+)pt"', svg)[0]) > 300)


def _address(picture: Picture) -> str:
    kind = _TYPES[Path(picture.name).suffix]
    return f"data:{kind};base64,{base64.b64encode(picture.content).decode()}"
