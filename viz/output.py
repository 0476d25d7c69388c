"""Writing pictures and pages. The destination is checked before the work of drawing."""

from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from ..games import InputError
from ..games.files import replacing, user_path
from .style import DARK, LIGHT

type Destination = str | PathLike[str]


def save[T](
    subject: T, path: Destination, writers: Mapping[str, Callable[[T, Path], None]]
) -> None:
    """Write `subject` atomically, with the writer for the path's suffix."""
    path = user_path(path)
    write = writers.get(path.suffix.lower())
    if write is None:
        raise InputError(f"{path}: the name must end in one of {', '.join(writers)}.")
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Give the name of a file.")
        with replacing(path) as temporary:
            temporary.touch()
            write(subject, temporary)
    except OSError as error:
        raise InputError(f"{path}: cannot write here: {error.strerror or error}.") from error


def filled_page(template: str, **values: Any) -> bytes:
    """Fill in one of this folder's templates, which also gets both sets of colours."""
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = pages.get_template(f"{template}.html.jinja").render(values, light=LIGHT, dark=DARK)
    return page.encode(errors="replace")


def save_plot(figure: Any, path: Destination) -> None:
    """Write a Matplotlib figure as a .png, .svg or .pdf."""
    save(figure, path, {f".{kind}": partial(_write_plot, kind) for kind in ("png", "svg", "pdf")})


def _write_plot(kind: str, figure: Any, path: Path) -> None:
    figure.savefig(path, format=kind, dpi=130, bbox_inches="tight", pad_inches=0.2)
