"""The commands that rank a table and look into the result."""

from typing import TYPE_CHECKING, Annotated

import typer

import workbench as wb
from workbench.cli.options import option
from workbench.cli.output import writing
from workbench.cli.request import DECIDING, RANKING, Request, with_request
from workbench.messages.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.views.blocks import View

commands = typer.Typer()
PANEL = "Rank and analyse"


@commands.command(rich_help_panel=PANEL)
@with_request(*DECIDING, writing)
def rank(
    request: Request,
    scores: Annotated[
        bool, option("Output", None, "Print each method's score, not its rank.", "--scores")
    ] = False,
) -> None:
    """Rank the objects of a table by several methods, and show their consensus."""
    from workbench.analyses.ranking.view import ranking_view

    if scores and request.kind != "table":
        raise WorkbenchError("--scores is for the terminal's table: files hold the scores already.")
    result = request.compare()
    if scores:
        request.show([ranking_view(result, scores=True), *wb.view(result).views[1:]])
    else:
        request.show_comparison(result)


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def relevance(
    request: Request,
    ranking: Annotated[
        str | None, option("Relevance", "KEY", "This ranking in full, with each of its thresholds.")
    ] = None,
) -> None:
    """Show which criteria drive each ranking."""
    from workbench.analyses.relevance.view import relevance_views

    request.show_for_each_group(request.compare(), lambda group: relevance_views(group, ranking))


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def pareto(
    request: Request,
    focus: Annotated[
        str | None,
        option("Pareto", "OBJECT", "Show who dominates it, and whom it dominates.", "--object"),
    ] = None,
    between: Annotated[
        tuple[str, str] | None, option("Pareto", "COLUMN COLUMN", "Two criteria to trade off.")
    ] = None,
) -> None:
    """Show the Pareto layers, who dominates whom, and the trade-offs between criteria."""
    from workbench.analyses.pareto.view import pareto_views

    result = request.compare()
    label = None if focus is None else result.label(focus)
    if between:
        between = result.table.resolve(between[0]), result.table.resolve(between[1])
    request.show_for_each_group(result, lambda group: pareto_views(group, label, between))


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def details(request: Request) -> None:
    """Show each method's formula and details, such as PCA weights or DRAPE's thresholds."""
    from workbench.analyses.methods.view import details_view

    def views(group: wb.Comparison) -> list["View"]:
        return [
            details_view(group, key)
            for key, each in group.rankings.items()
            if each.details or each.kind == "method"
        ]

    request.show_for_each_group(request.compare(), views)
