"""The commands that class columns against an outcome, and fit or read a scorecard."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from workbench.cli import options, terminal
from workbench.cli.options import Texts, option
from workbench.cli.outcomes import (
    PANEL,
    Good,
    Outcome,
    Points,
    Special,
    given_points,
    numbers_by_column,
    requested_scope,
    save_scope,
    tell_once,
)
from workbench.cli.output import writing
from workbench.cli.reading_options import reading
from workbench.cli.request import Request, source, with_request
from workbench.files import check_writable
from workbench.messages.errors import StudyError

if TYPE_CHECKING:
    from workbench.analyses.scorecard.scope import Scope
    from workbench.views.blocks import View

commands = typer.Typer()
WITHOUT_CRITERIA = (source, options.deriving, options.objects, reading, writing)

Columns = Annotated[
    Texts, option("Classes", "COLUMN", "Use this column (all that have no other role).")
]
Ignore = Annotated[Texts, option("Classes", "COLUMN", "Do not use this column.")]
Cuts = Annotated[
    Texts, option("Classes", "COLUMN=X", "Start a class at X, in place of the best cuts.")
]
MaxClasses = Annotated[int | None, option("Classes", "N", "At most this many classes (8).")]
MinShare = Annotated[
    float | None, option("Classes", "SHARE", "The least share of rows in a class (0.05).")
]
SaveStudy = Annotated[
    Path | None, option("Study", "FILE", "Save every setting, to replay with --study.")
]


@commands.command(rich_help_panel=PANEL)
@with_request(*WITHOUT_CRITERIA)
def classes(
    request: Request,
    outcome: Outcome = None,
    good: Good = None,
    column: Columns = None,
    ignore: Ignore = None,
    special: Special = None,
    cut: Cuts = None,
    max_classes: MaxClasses = None,
    min_share: MinShare = None,
    save_study: SaveStudy = None,
) -> None:
    """List the columns by information value, or show the best coarse classes of the named ones."""
    from workbench.analyses.groups import views_by_group
    from workbench.analyses.scorecard.classes_view import class_view
    from workbench.analyses.scorecard.fit import classes_in
    from workbench.analyses.scorecard.scope import real_names, with_classing

    classing = _classing(ignore, special, cut, max_classes, min_share)
    scope = with_classing(requested_scope(request), outcome, good, classing)
    named = list(
        dict.fromkeys(real_names(scope.table, [*(column or ()), *(classing["cuts"] or ())]))
    )

    def views(part: "Scope") -> list["View"]:
        found = classes_in(part, named, classing)
        tell_once(request, found.notes)
        return [class_view(found, name) for name in named] or found.views()

    request.show(views_by_group(scope, views))
    save_scope(request, scope, save_study)


@commands.command(rich_help_panel=PANEL)
@with_request(*WITHOUT_CRITERIA)
def scorecard(
    request: Request,
    outcome: Outcome = None,
    good: Good = None,
    column: Columns = None,
    ignore: Ignore = None,
    special: Special = None,
    cut: Cuts = None,
    max_classes: MaxClasses = None,
    min_share: MinShare = None,
    fit: Annotated[
        Literal["least-squares", "logistic"] | None,
        option("Scorecard", None, "How to fit (least-squares)."),
    ] = None,
    folds: Annotated[
        int | None, option("Scorecard", "N", "The folds of the cross-validation (5).")
    ] = None,
    points: Points = None,
    save_model: Annotated[
        Path | None, option("Scorecard", "FILE", "Save it, to score new rows with 'model apply'.")
    ] = None,
    save_study: SaveStudy = None,
) -> None:
    """Fit a scorecard to an outcome, or read a typed one, and show its table of points."""
    from workbench.analyses.groups import views_by_group
    from workbench.analyses.scorecard.fit import card_in, with_card
    from workbench.analyses.scorecard.scope import with_classing

    classing = _classing(ignore, special, cut, max_classes, min_share)
    fitting = {"columns": column, "fit": fit, "folds": folds}
    scope = with_card(requested_scope(request), given_points(request, points), fitting)
    if outcome or good or scope.settled.outcome:  # typed points need none
        scope = with_classing(scope, outcome, good, classing)
    if save_model and scope.groups:
        raise StudyError(
            "--by gives a scorecard for each group. To save one, choose its group with --keep."
        )

    def views(part: "Scope") -> list["View"]:
        card = card_in(part, classing)
        tell_once(request, card.notes)
        if save_model:
            check_writable(save_model, [*request.inputs, request.study_file])
            card.finished_model().save(save_model)
            request.also_read.append(save_model)
            terminal.tell(str(save_model), "Saved", "green")
        return card.views()

    request.show(views_by_group(scope, views))
    save_scope(request, scope, save_study)


def _classing(
    ignore: Texts, special: Texts, cut: Texts, max_classes: int | None, min_share: float | None
) -> dict[str, Any]:
    return {
        "ignore": ignore or None,
        "special": numbers_by_column(special, "--special"),
        "cuts": numbers_by_column(cut, "--cut"),
        "max_classes": max_classes,
        "min_share": min_share,
    }
