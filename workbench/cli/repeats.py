"""The commands that test differences, and look at a panel of raters."""

import typer

commands = typer.Typer()
