"""The command that turns a ranking into a decision."""

import typer

commands = typer.Typer()
