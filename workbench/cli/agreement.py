"""The command that shows where the methods agree."""

from typing import Annotated

import typer

from workbench.cli.options import option
from workbench.cli.request import RANKING, Request, with_request, writing

commands = typer.Typer()


@commands.command(rich_help_panel="Rank and analyse")
@with_request(*RANKING, writing)
def agreement(
    request: Request,
    measure: Annotated[str, option("Agreement", "NAME", "spearman (the default) or kendall.")] = "spearman",
    between: Annotated[
        list[tuple[str, str]] | None,
        option("Agreement", "KEY KEY", "List the objects that these two dispute."),
    ] = None,
) -> None:
    """Show how far the methods agree."""
    from workbench.views.agreement import agreement_view, dispute_view

    request.show_for_each_group(
        request.compare(),
        lambda group: [
            agreement_view(group, measure),
            *(dispute_view(group, *pair) for pair in between or ()),
        ],
    )
