"""The commands that audit an index, and follow it over time."""

import typer

commands = typer.Typer()
