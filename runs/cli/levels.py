"""Commands about levels."""

from typer import Typer

app = Typer()
