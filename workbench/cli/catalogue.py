"""The commands that describe a file, the methods and the examples."""

from pathlib import Path
from typing import Annotated

import typer

import workbench as wb
from workbench.cli import terminal
from workbench.cli.options import option
from workbench.cli.output import writing
from workbench.cli.request import READING, Request, with_request
from workbench.files import write_whole
from workbench.messages.errors import PluginError, WorkbenchError

commands = typer.Typer()
PANEL = "Look around"


@commands.command(rich_help_panel=PANEL)
@with_request(*READING, writing)
def inspect(request: Request) -> None:
    """Show how a file is read: its layout, its columns, every repair, and what deserves a look."""
    from workbench.analyses.inspection.view import inspection_view
    from workbench.pipeline.sources import working_table

    table, study = request.table, request.study
    if not study.shape.reshapes:  # otherwise its corrections and formulas are about the new shape
        table = working_table(table, study)
    criteria = [each.name for each in study.criteria] or list(table.directions)
    request.show([inspection_view(table, criteria, study.shape)])


@commands.command(rich_help_panel=PANEL)
@with_request(writing)
def methods(
    request: Request,
    key: Annotated[
        str | None, typer.Argument(help="A method whose formula and parameters to show.")
    ] = None,
    plugin: Annotated[
        list[Path] | None, option("Methods", "PATH", "Load methods from a Python file.")
    ] = None,
    check: Annotated[
        bool, option("Methods", None, "Hold the method to the laws that all must keep.", "--check")
    ] = False,
) -> None:
    """List the ranking methods, or describe one."""
    from workbench.analyses.methods.view import method_list_view, method_view
    from workbench.core.registry import find_method, plugin_failures

    request.plugins = plugin or ()
    loaded = request.load_plugins()
    request.tell(list(plugin_failures().values()))
    request.failed |= bool(plugin_failures())
    if not check:
        return request.show([method_view(find_method(key)) if key else method_list_view()])
    keys = [key] if key else loaded or wb.list_methods()
    for each in keys:
        try:
            wb.check_method(each)
            terminal.tell(f"{each} keeps every law.", "Passed", "green")
        except PluginError as error:
            terminal.tell(str(error), "Failed", "red")
            request.failed = True
    return None


@commands.command(rich_help_panel=PANEL)
@with_request(writing)
def datasets(request: Request) -> None:
    """List the bundled examples. Their names work in place of a file."""
    import pandas as pd

    from workbench.views.blocks import Grid, View

    rows = [(name, study.title, study.description) for name, study in wb.list_examples().items()]
    grid = Grid("Examples", pd.DataFrame(rows, columns=["Name", "Title", "Description"]))
    request.show(
        [View("Examples", "Use a name in place of a file, as in: workbench rank cars", [grid])]
    )


@commands.command(rich_help_panel=PANEL)
def template(
    output: Annotated[
        Path | None, option("Output", "FILE", "Save as .csv or .xlsx.", "--output", "-o")
    ] = None,
) -> None:
    """Write an empty table with Factor and Weight rows, to fill in."""
    from workbench.export.template import template_bytes

    if output is None:
        return typer.echo(template_bytes("csv"), nl=False)
    if output.exists():
        raise WorkbenchError(f"{output} exists already, and may be filled in. Choose another name.")
    write_whole(output, template_bytes(output.suffix.lower().lstrip(".")))
    return terminal.tell(str(output), "Saved", "green")
