"""Commands that run, compare and report many runs."""

from typer import Typer

app = Typer()
