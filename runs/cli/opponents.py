"""Commands that prepare adaptive opponents."""

from typer import Typer

app = Typer()
