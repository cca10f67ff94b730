"""The commands that set rankings, columns and scorecards against a real outcome."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import workbench as wb
from workbench.cli import options, terminal
from workbench.cli.options import Texts, option, pairs
from workbench.cli.reading_options import reading
from workbench.cli.request import RANKING, Request, source, with_request, writing
from workbench.files import check_writable
from workbench.messages.errors import StudyError

if TYPE_CHECKING:
    from workbench.views.blocks import View

commands = typer.Typer()
PANEL = "Outcomes and scorecards"
WITHOUT_CRITERIA = (source, options.deriving, options.objects, reading, writing)

Outcome = Annotated[
    str | None, option("Outcome", "COLUMN", "The column that says what really happened.")
]
Good = Annotated[
    Texts, option("Outcome", "VALUE", "A value that counts as good. All others are bad.")
]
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
Points = Annotated[
    Path | None, option("Scorecard", "FILE", "A typed table of points, or a saved scorecard.")
]
SaveStudy = Annotated[
    Path | None, option("Study", "FILE", "Save every setting, to replay with --study.")
]


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def validate(
    request: Request,
    outcome: Outcome = None,
    good: Good = None,
    outcome_level: Annotated[
        Texts,
        option("Outcome", "VALUE", "For an ordered outcome: one level at a time, worst first."),
    ] = None,
    outcome_direction: Annotated[
        Literal["max", "min"] | None,
        option("Outcome", None, "For a numeric outcome: min if less is better."),
    ] = None,
    ranking: Annotated[
        str | None, option("Outcome", "KEY", "Whose KS and deciles to draw (the best).")
    ] = None,
    scorecard: Annotated[
        bool,
        option(
            "Scorecard", None, "Fit a scorecard, and judge it beside the methods.", "--scorecard"
        ),
    ] = False,
    points: Points = None,
) -> None:
    """Check every ranking against a real outcome: KS, AUC and Gini, or Somers' D."""
    from workbench.analyses.outcomes.outcome import with_outcome
    from workbench.analyses.outcomes.view import outcome_view

    request.study = with_outcome(
        request.study, column=outcome, good=good, levels=outcome_level, direction=outcome_direction
    )

    def views(group: wb.Comparison) -> list["View"]:
        found = wb.validate(group)
        _tell_once(request, found.notes)
        return [outcome_view(found, ranking)]

    result = request.compare(scorecard=_typed(request, points) if scorecard or points else None)
    _show(
        request,
        {name: partial(views, group) for name, group in (result.groups or {"": result}).items()},
    )


@commands.command(rich_help_panel=PANEL)
@with_request(*WITHOUT_CRITERIA)
def classes(
    request: Request,
    outcome: Outcome = None,
    good: Good = None,
    column: Columns = None,
    ignore: Ignore = None,
    cut: Cuts = None,
    max_classes: MaxClasses = None,
    min_share: MinShare = None,
    save_study: SaveStudy = None,
) -> None:
    """List the columns by information value, or show the best coarse classes of the named ones."""
    from workbench.analyses.outcomes.outcome import gather_evidence
    from workbench.analyses.scorecard.classes import classes_of
    from workbench.analyses.scorecard.classes_view import class_view, information_view

    table, study = _table_and_study(request, ignore)
    study = _classing(
        study, cut, column=outcome, good=good, max_classes=max_classes, min_share=min_share
    )
    named = list(dict.fromkeys([*(column or ()), *_cuts(cut)]))

    def views(part: wb.Study) -> list["View"]:
        found = classes_of(gather_evidence(table, part), named)
        _tell_once(request, found.notes)
        if named:
            return [class_view(found, name) for name in named]
        _tell_once(request, [note for each in found.chosen.values() for note in each.notes])
        return [information_view(found), class_view(found, next(iter(found.chosen)))]

    _show_and_save(request, table, study, views, save_study)


@commands.command(rich_help_panel=PANEL)
@with_request(*WITHOUT_CRITERIA)
def scorecard(
    request: Request,
    outcome: Outcome = None,
    good: Good = None,
    column: Columns = None,
    ignore: Ignore = None,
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
    from workbench.analyses.outcomes.outcome import gather_evidence
    from workbench.analyses.scorecard.ranking import fitted_scorecard, typed_model
    from workbench.analyses.scorecard.view import fitted_view, typed_view
    from workbench.pipeline.select import kept_rows

    fitting = {
        name: value
        for name, value in {"columns": column, "fit": fit, "folds": folds}.items()
        if value is not None
    }
    if points and (fitting or cut):
        raise StudyError(
            "--points gives the whole scorecard, so --column, --cut, --fit and --folds do not"
            " apply."
        )
    table, study = _table_and_study(request, ignore)
    study = study.changed(
        scorecard=fitting | {"points": (), "base": 0} if fitting else _typed(request, points)
    )
    if outcome or good or cut or typed_model(table, study) is None:
        study = _classing(
            study, cut, column=outcome, good=good, max_classes=max_classes, min_share=min_share
        )
    if save_model and study.objects.by:
        raise StudyError(
            "--by gives a scorecard for each group. To save one, choose its group with --keep."
        )

    def views(part: wb.Study) -> list["View"]:
        if model := typed_model(table, part):
            view, notes = (
                typed_view(model, table, part),
                model.score(table, kept_rows(table, part.objects)[0])[2],
            )
        else:
            card = fitted_scorecard(gather_evidence(table, part))
            model, view, notes = card.model, fitted_view(card), card.notes
        _tell_once(request, notes)
        if save_model:
            check_writable(save_model, [*request.inputs, request.study_file])
            model.save(save_model)
            request.also_read.append(save_model)
            terminal.tell(str(save_model), "Saved", "green")
        return [view]

    _show_and_save(request, table, study, views, save_study)


def _typed(request: Request, points: Path | None) -> dict[str, Any]:
    """The scorecard settings that --points gives."""
    from workbench.analyses.scorecard.fit import points_in_file

    if points is None:
        return {}
    request.also_read.append(points)
    return points_in_file(points, points.name)


def _cuts(given: Texts) -> dict[str, list[float]]:
    cuts: dict[str, list[float]] = {}
    for name, value in (
        pair for text in given or () for pair in pairs([text], "--cut", float).items()
    ):
        cuts.setdefault(name, []).append(value)
    return cuts


def _classing(study: "wb.Study", cut: Texts, **settings: Any) -> "wb.Study":
    from workbench.analyses.outcomes.outcome import with_outcome

    return with_outcome(
        study, cuts={**(study.outcome.cuts if study.outcome else {}), **_cuts(cut)}, **settings
    )


def _table_and_study(request: Request, ignore: Texts) -> tuple["wb.Table", "wb.Study"]:
    from workbench.analyses.scorecard.classes import table_and_study

    table, study = table_and_study(
        request.table, request.study, request.options | {"ignore": ignore}
    )
    request.tell(table.notes)
    return table, study


def _tell_once(request: Request, notes: list[str]) -> None:
    request.tell([note for note in notes if note not in request.notes])


def _show(request: Request, groups: dict[str, Callable[[], list["View"]]]) -> None:
    """Each group's views.

    One whose outcome is one-sided says so, and the others are still shown.
    """
    from workbench.analyses.report.sections import titled
    from workbench.analyses.scorecard.classing import OneSidedOutcome
    from workbench.views.blocks import View

    if list(groups) == [""]:
        request.show(groups[""]())
        return
    views = []
    for name, make in groups.items():
        try:
            views += titled(name, make())
        except OneSidedOutcome as error:
            views.append(View(name, str(error), group=name))
    request.show(views)


def _show_and_save(
    request: Request,
    table: "wb.Table",
    study: "wb.Study",
    views: Callable[["wb.Study"], list["View"]],
    path: Path | None,
) -> None:
    from workbench.analyses.outcomes.outcome import studies_by_group

    _show(
        request,
        {name: partial(views, part) for name, part in studies_by_group(table, study).items()},
    )
    if path:
        check_writable(path, request.inputs)
        wb.save_study(study, path)
