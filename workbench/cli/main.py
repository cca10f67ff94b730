"""The `workbench` command."""

import atexit
import gc
import sys
from typing import Annotated, Any

import typer

import workbench as wb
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
    preparation,
    ranking,
    repeats,
    robustness,
    scorecard,
    terminal,
)
from workbench.cli.remedies import command_line, with_flags
from workbench.cli.shape_options import proposed_arguments
from workbench.cli.streams import sound_streams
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
    scorecard,
    experts,
    model,
    movement,
    preparation,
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
        typer.echo(wb.__version__)
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0, with 2 for input that the user can mend, and with 1 for anything else."""
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["ui"]
    # A quarter of a short run would go to searching the libraries' own objects for garbage, again
    # and at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    command = typer.main.get_command(app)
    try:
        with sound_streams():
            _refuse_repeated_options(command, arguments)
            command(arguments, prog_name="workbench", windows_expand_args=False)
    except WorkbenchError as error:
        terminal.tell(with_flags(error.text, error.settings), "Error", "bold red")
        _propose_command(error, arguments)
        sys.exit(1 if isinstance(error, PluginError) else 2)
    except MemoryError:
        text = "There is not enough memory for this table. Use fewer objects or columns."
        terminal.tell(text, "Error", "bold red")
        sys.exit(1)


def _refuse_repeated_options(command: Any, arguments: list[str]) -> None:
    """Of an option that takes one value, the parser would silently keep only the last."""
    for word in arguments:
        command = getattr(command, "commands", {}).get(word, command)
    flags = [word.partition("=")[0] for word in arguments]
    for option in command.params:
        takes_one = option.param_type_name == "option" and not (option.multiple or option.is_flag)
        if takes_one and sum(flag in option.opts for flag in flags) > 1:
            raise WorkbenchError(f"{option.opts[0]} is given more than once. Give it only once.")


def _propose_command(error: WorkbenchError, arguments: list[str]) -> None:
    from workbench.pipeline.shape.recognition import NeedsShape

    if isinstance(error, NoCriteria) and error.columns:
        added = [word for column in error.columns[:6] for word in ("--maximize", column)]
        label = "Adapt this, with --minimize where less is better"
    elif isinstance(error, NeedsShape):
        added, label = proposed_arguments(error), "Use this command"
    else:
        return
    terminal.tell(command_line(["workbench", *arguments, *added]), label, "bold")
