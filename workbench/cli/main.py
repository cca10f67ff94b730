"""The `workbench` command."""

import atexit
import gc
import shlex
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from workbench.cli import (
    agreement,
    catalogue,
    dashboard,
    decision,
    experts,
    index,
    model,
    movement,
    outcomes,
    ranking,
    repeats,
    robustness,
    terminal,
)
from workbench.messages.errors import NoCriteria, PluginError, WorkbenchError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
for module in (
    dashboard,
    ranking,
    decision,
    agreement,
    robustness,
    repeats,
    index,
    outcomes,
    experts,
    model,
    movement,
    catalogue,
):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def workbench(
    show_version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Rank objects on several criteria with many methods side by side.

    With no command, open the dashboard.
    """
    if show_version:
        typer.echo(version("ranking-workbench"))
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0, with 2 for input that the user can mend, and with 1 for anything else."""
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["ui"]
    # A quarter of a short run would go to searching the libraries' own objects for garbage, again
    # and at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="workbench", windows_expand_args=False)
    except WorkbenchError as error:
        terminal.tell(str(error), "Error", "bold red")
        if isinstance(error, NoCriteria) and error.columns:
            senses = [word for column in error.columns[:6] for word in ("--maximize", column)]
            command = shlex.join(["workbench", *arguments, *senses])
            terminal.tell(command, "Adapt this, with --minimize where less is better", "bold")
        sys.exit(1 if isinstance(error, PluginError) else 2)
    except MemoryError:
        terminal.tell(
            "There is not enough memory for this table. Use fewer objects or columns.",
            "Error",
            "bold red",
        )
        sys.exit(1)
