"""The commands that rank a table and look into the result."""

from typing import Annotated

import typer

import workbench as wb
from workbench.cli.options import option
from workbench.cli.request import RANKING, Request, with_request, writing

commands = typer.Typer()
PANEL = "Rank and analyse"


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def rank(request: Request) -> None:
    """Rank the objects of a table by several methods, and show their consensus."""
    request.show_comparison(request.compare())


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def relevance(request: Request) -> None:
    """Show which criteria drive each ranking."""
    from workbench.analyses.relevance.view import relevance_views

    request.show_for_each_group(request.compare(), relevance_views)


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def pareto(
    request: Request,
    focus: Annotated[
        str | None,
        option("Pareto", "OBJECT", "Show who dominates it, and whom it dominates.", "--object"),
    ] = None,
) -> None:
    """Show the Pareto layers, and who dominates whom."""
    from workbench.analyses.pareto.view import pareto_view

    result = request.compare()
    label = None if focus is None else result.label(focus)
    request.show_for_each_group(result, lambda group: [pareto_view(group, label)])


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def details(request: Request) -> None:
    """Show each method's formula and details, such as PCA weights or DRAPE's thresholds."""
    from workbench.analyses.methods.view import details_view

    def views(group: wb.Comparison) -> list:  # type: ignore[type-arg]
        return [
            details_view(group, key)
            for key, each in group.rankings.items()
            if each.details or each.kind == "method"
        ]

    request.show_for_each_group(request.compare(), views)
