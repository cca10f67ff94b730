"""The command that sets the rankings against a real outcome."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import workbench as wb
from workbench.cli.options import Texts, option, pairs
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request
from workbench.files import check_writable
from workbench.messages.errors import NoCriteria, StudyError

if TYPE_CHECKING:
    from workbench.analyses.scorecard.scope import Scope
    from workbench.views.blocks import View

commands = typer.Typer()
PANEL = "Outcomes and scorecards"

Outcome = Annotated[
    str | None, option("Outcome", "COLUMN", "The column that says what really happened.")
]
Good = Annotated[
    Texts, option("Outcome", "VALUE", "A value that counts as good. All others are bad.")
]
Special = Annotated[
    Texts,
    option("Classes", "COLUMN=X", "X is a code, such as -9999, and no amount. Or COLUMN=none."),
]
Points = Annotated[
    Path | None, option("Scorecard", "FILE", "A typed table of points, or a saved scorecard.")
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
    special: Special = None,
    points: Points = None,
) -> None:
    """Check every ranking against a real outcome: KS, AUC and Gini, or Somers' D."""
    from workbench.analyses.outcomes.outcome import outcome_of, with_outcome
    from workbench.analyses.outcomes.validation import has_own_rankings
    from workbench.analyses.outcomes.view import outcome_view
    from workbench.analyses.scorecard.typed import NO_POINTS

    if scorecard and points:
        raise StudyError("--scorecard fits a card and --points gives one. Choose either.")
    study = with_outcome(
        request.study, column=outcome, good=good, levels=outcome_level, direction=outcome_direction
    )
    if scorecard or points:
        study = study.changed(scorecard=given_points(request, points) or NO_POINTS)
    if codes := numbers_by_column(special, "--special"):
        references = {*study.references, *(request.options.get("references") or ())}
        fitted = study.scorecard is not None and not study.scorecard.points
        if not fitted and not references.issuperset(codes):
            raise StudyError("--special is for a fitted scorecard or a reference. Add --scorecard.")
        study = with_outcome(study, special={**outcome_of(study).special, **codes})
    request.study = study

    def views(group: wb.Comparison) -> list["View"]:
        found = wb.validate(group)
        tell_once(request, found.notes)
        return [outcome_view(found, ranking)]

    try:
        result = request.compare()
    except NoCriteria:
        if not has_own_rankings(study) and not request.options.get("references"):
            raise
        _validate_without_criteria(request, ranking)
    else:
        request.show_for_each_group(result, views)


def _validate_without_criteria(request: Request, ranking: str | None) -> None:
    from workbench.analyses.groups import views_by_group
    from workbench.analyses.outcomes.validation import validate_without_criteria
    from workbench.analyses.outcomes.view import outcome_view

    def views(part: "Scope") -> list["View"]:
        found = validate_without_criteria(part)
        tell_once(request, found.notes)
        return [outcome_view(found, ranking)]

    scope = requested_scope(request)
    request.show(views_by_group(scope, views))
    save_scope(request, scope, request.save_study)


def requested_scope(request: Request) -> "Scope":
    from workbench.analyses.scorecard.scope import scope_of

    given = {name: value for name, value in request.options.items() if value not in ({}, [])}
    scope = scope_of(request.file, request.study, given)
    request.tell(scope.notes)
    return scope


def save_scope(request: Request, scope: "Scope", path: Path | None) -> None:
    if path:
        check_writable(path, request.inputs)
        wb.save_study(scope.settled, path)


def given_points(request: Request, points: Path | None) -> dict[str, Any]:
    """The scorecard settings that --points gives."""
    from workbench.analyses.scorecard.typed import points_in_file

    if points is None:
        return {}
    request.also_read.append(points)
    return points_in_file(points, points.name)


def numbers_by_column(given: Texts, flag: str) -> dict[str, list[float]] | None:
    """Repeated COLUMN=X options. COLUMN=none gives a column no numbers."""
    found: dict[str, list[float]] = {}
    for text in given or ():
        says_none = text.casefold().endswith("=none")
        [(name, number)] = pairs([text], flag, str if says_none else float).items()
        if name in found and says_none == bool(found[name]):
            raise StudyError(f"{flag} gives '{name}' both numbers and none. Choose either.")
        numbers = found.setdefault(name, [])
        if not says_none:
            numbers.append(number)
    return found or None


def tell_once(request: Request, notes: Sequence[str]) -> None:
    """Groups often have the same note."""
    request.tell([note for note in notes if note not in request.notes])
