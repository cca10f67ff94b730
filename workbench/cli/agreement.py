"""The commands that show where the methods agree, and the weights under each scheme."""

from typing import Annotated

import typer

from workbench.cli.options import option
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request

commands = typer.Typer()


@commands.command(rich_help_panel="Rank and analyse")
@with_request(*RANKING, writing)
def agreement(
    request: Request,
    measure: Annotated[
        str,
        option(
            "Agreement",
            "NAME",
            "spearman (the default), kendall, weighted-spearman, ws, overlap or srd.",
        ),
    ] = "spearman",
    places: Annotated[
        int | None, option("Agreement", "K", "How many top places the overlap compares (10).")
    ] = None,
    against: Annotated[
        str, option("Agreement", "KEY", "Measure distances from this ranking (the consensus).")
    ] = "consensus",
    between: Annotated[
        list[tuple[str, str]] | None,
        option("Agreement", "KEY KEY", "List the objects that these two dispute."),
    ] = None,
) -> None:
    """Show how far the methods agree, their families, and whether any breaks dominance."""
    from workbench.analyses.agreement import view as views

    request.show_for_each_group(
        request.compare(),
        lambda group: [
            *views.agreement_views(group, measure, places, against),
            *(views.dispute_view(group, *pair) for pair in between or ()),
        ],
    )


@commands.command(rich_help_panel="Rank and analyse")
@with_request(*RANKING, writing)
def weights(request: Request) -> None:
    """Show the criteria's weights under each scheme, and the consistency of AHP judgements."""
    from workbench.analyses.weights.view import weights_views

    request.show_for_each_group(request.compare(), weights_views)
