"""The commands that test differences, and look at a panel of raters."""

from typing import Annotated, Literal

import typer

from workbench.cli.options import option
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request

commands = typer.Typer()


@commands.command(rich_help_panel="Rank and analyse")
@with_request(*RANKING, writing)
def significance(
    request: Request,
    over: Annotated[
        Literal["criteria", "repeats"] | None,
        option("Significance", "WHAT", "Would the order hold on other criteria, or other repeats?"),
    ] = None,
    test: Annotated[
        Literal["sign", "wilcoxon"] | None,
        option(
            "Significance", "NAME", "Over criteria: sign (the default), or wilcoxon for one unit."
        ),
    ] = None,
    alpha: Annotated[
        float | None, option("Significance", "X", "The chance of any false finding (0.05).")
    ] = None,
    independent: Annotated[
        bool | None,
        option(
            "Significance",
            None,
            "Over repeats: each criterion has its own runs, or one run yields them all.",
            "--independent/--whole-runs",
        ),
    ] = None,
) -> None:
    """Show which objects really differ, with intervals for their ranks."""
    from workbench.analyses.significance.differences import significance as differences
    from workbench.study.significance import Significance

    stated = request.study.significance or Significance()
    settings = stated.overridden(over=over, test=test, alpha=alpha, independent=independent)
    found = differences(request.compare(significance=settings.model_dump()))
    request.tell(found.notes)
    request.show(found.views())


@commands.command(rich_help_panel="Rank and analyse")
@with_request(*RANKING, writing)
def raters(request: Request) -> None:
    """Show how a panel marked: agreement, leniency, disputes, and the winner without each rater."""
    from workbench.analyses.raters.panel import raters as panel

    found = panel(request.compare())
    request.tell(found.notes)
    request.show(found.views())
