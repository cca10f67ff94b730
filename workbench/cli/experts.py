"""The commands that set a ranking beside experts, outside rankings and an earlier one."""

from typing import Annotated, Any, Literal

import typer

from workbench.cli.options import Texts, option, pairs
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request
from workbench.messages.errors import StudyError

commands = typer.Typer()
PANEL = "Experts, outside rankings and later years"


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def experts(
    request: Request,
    expert_score: Annotated[
        Texts, option("Experts", "OBJECT=X", "The experts' score of an object.")
    ] = None,
    expert_column: Annotated[
        str | None,
        option("Experts", "COLUMN[=min]", "A column of their scores; =min if lower is better."),
    ] = None,
    expert_order: Annotated[
        Texts, option("Experts", "OBJECT", "Their order: repeat it, best first.")
    ] = None,
    expert_weight: Annotated[
        Texts, option("Experts", "COLUMN=W", "Their weight. Others are 0.")
    ] = None,
    trust: Annotated[
        float | None,
        option("Experts", "X", "From 0, their weights, to 1, their scores or order (0.5)."),
    ] = None,
    form: Annotated[
        Literal["concordance", "ridge"] | None,
        option("Experts", None, "How to reconcile (concordance)."),
    ] = None,
    gamma: Annotated[
        float | None, option("Experts", "X", "The pull of their weights in the ridge (1).")
    ] = None,
) -> None:
    """Reconcile experts' scores and weights, and show what drives an outside ranking."""
    from workbench.analyses.experts.view import report_views

    weights = pairs(expert_weight, "--expert-weight", float) or None
    settings = {"weights": weights, "trust": trust, "form": form, "gamma": gamma}
    given: dict[str, Any] = {name: each for name, each in settings.items() if each is not None}
    if expert_score or expert_column or expert_order:  # a new judgement replaces the study's
        column, direction = expert_column, "max"
        if expert_column and expert_column.endswith(("=min", "=max")):
            column, _, direction = expert_column.rpartition("=")
        given |= {
            "column": column,
            "direction": direction,
            "scores": pairs(expert_score, "--expert-score", float),
            "order": expert_order or (),
        }
    if not (
        given or request.study.experts or request.study.references or request.options["references"]
    ):
        raise StudyError(
            "Give the experts' opinion (--expert-score, --expert-column, --expert-order,"
            " --expert-weight), or an outside ranking (--reference COLUMN)."
        )
    request.show_for_each_group(request.compare(experts=given or None), report_views)
