"""The command that opens the dashboard."""

from typing import Annotated

import typer

from workbench.cli.options import option
from workbench.cli.request import RANKING, Request, with_request

commands = typer.Typer()


@commands.command(rich_help_panel="Rank and analyse")
@with_request(*RANKING)
def ui(
    request: Request,
    port: Annotated[
        int | None, option("Dashboard", "N", "The port to listen on (8501 or the next free).")
    ] = None,
    no_browser: Annotated[
        bool, option("Dashboard", None, "Do not open a browser.", "--no-browser")
    ] = False,
) -> None:
    """Open the dashboard, on a file or on an example. `workbench` alone does the same."""
    from workbench.app.launch import Start, launch
    from workbench.app.state.work import work_named
    from workbench.app.workspace import Workspace
    from workbench.pipeline.sources import OPENING_EXAMPLE

    if request.file is None and request.study_file is None:
        request.file = OPENING_EXAMPLE
    workspace = Workspace(work_named(request.file, request.study))
    workspace.adopt(request.given_options({}))
    start = Start(workspace.work, request.threads, request.scheduler)
    launch(start, port, open_browser=not no_browser)
