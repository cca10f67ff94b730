"""Classes and scorecards of a table, as the library and the command line ask for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.scorecard.cases import gather_cases
from workbench.analyses.scorecard.classes import Classes, classes_of
from workbench.analyses.scorecard.fitted import FittedScorecard
from workbench.analyses.scorecard.ranking import Card, scorecard_of
from workbench.analyses.scorecard.scope import (
    ClassOptions,
    Scope,
    ScopeOptions,
    real_names,
    refuse_unused,
    scope_of,
    with_classing,
)
from workbench.analyses.scorecard.typed import NO_POINTS
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.messages.notes import as_note
from workbench.pipeline.sources import Data
from workbench.study.scorecard import Fit
from workbench.study.study import Study


def information_values(
    data: Data | Comparison = None,
    outcome: str | None = None,
    *,
    good: Any = None,
    study: Study | str | Path | None = None,
    **options: Unpack[ScopeOptions],
) -> pd.DataFrame:
    """The columns by how well they tell goods from bads.

    Args:
        data: A Comparison, or anything that `compare` takes. It needs no criteria.
        outcome: The column that says what happened; by default the study's.
        good: The value or values that count as good.
        study: A Study, or the path of a study file.
        options: `cuts`, `special`, `ignore`, `max_classes`, `min_share` and `pure_classes`, as in
            the study's outcome; and those of `compare` that choose rows, such as `row_weights`.

    Returns:
        By column, strongest first: iv, strength, classes and chi_square. Notes are in `attrs`.

    >>> information_values("credit").index[0]
    'status_of_existing_checking_account'
    """
    scope = with_classing(scope_of(data, study, options), outcome, good, options)
    notes = list(scope.notes)

    def summary(part: Scope) -> pd.DataFrame:
        found = classes_in(part, (), options)
        opening = f"In '{part.settled.objects.only}': " if scope.groups else ""
        notes.extend(as_note(note).within(opening) for note in found.notes)
        return found.summary

    table = for_each_group(summary)(scope)
    table.attrs["notes"] = notes
    return table


def fit_scorecard(
    data: Data | Comparison = None,
    outcome: str | None = None,
    *,
    good: Any = None,
    columns: Sequence[str] | None = None,
    fit: Fit | None = None,
    folds: int | None = None,
    study: Study | str | Path | None = None,
    **options: Unpack[ScopeOptions],
) -> FittedScorecard:
    """Fit points to the coarse classes of some columns.

    Args:
        data, outcome, good, study, options: As for `information_values`.
        columns: The columns to use; by default all that have no other role.
        fit: "least-squares", the default, or "logistic".
        folds: The folds of the cross-validation; by default 5.

    Returns:
        The card, with `points_table()`, `gini`, `score(table)` and `save(path)`. Under `by`, a
        mapping with one for each group.

    >>> card = fit_scorecard("credit")
    >>> card.gini < card.in_sample_gini
    True
    """
    scope = with_classing(scope_of(data, study, options), outcome, good, options)
    scope = with_card(scope, NO_POINTS, {"columns": columns, "fit": fit, "folds": folds})

    def fitted(part: Scope) -> FittedScorecard:
        card = card_in(part, options)
        assert isinstance(card, FittedScorecard)
        return replace(card, notes=[*part.notes, *card.notes])

    return for_each_group(fitted)(scope)


def with_card(scope: Scope, points: Mapping[str, Any], fitting: Mapping[str, Any]) -> Scope:
    """The scope with given `points`, or with settings for `fitting` in place of the study's points.

    With neither, the study's card stays as it is.
    """
    given = {name: value for name, value in fitting.items() if value is not None}
    if "columns" in given:
        given["columns"] = real_names(scope.table, given["columns"])
    if given and not points:
        points = NO_POINTS
    study = scope.settled.changed(scorecard={**points, **given})
    assert study.scorecard is not None
    study.scorecard.refuse_idle(given)
    return replace(scope, settled=study)


def classes_in(scope: Scope, columns: Sequence[str], options: Mapping[str, Any]) -> Classes:
    """The classes of one group. The `options` that the user gave must all take effect."""
    found = classes_of(gather_cases(scope.table, scope.settled, scope.selection.admitted), columns)
    refuse_unused(scope.table, list(found.chosen), options)
    return found


def card_in(scope: Scope, options: Mapping[str, Any]) -> Card:
    """The scorecard of one group. The `options` that the user gave must all take effect."""
    card = scorecard_of(scope.table, scope.settled, scope.selection.admitted)
    if isinstance(card, FittedScorecard):
        refuse_unused(scope.table, list(card.sample.cells), options)
    elif idle := [name for name in ClassOptions.__annotations__ if options.get(name) is not None]:
        raise StudyError(
            f"The typed points are the whole scorecard, so '{idle[0]}' does not apply.",
            settings=[f"outcome.{idle[0]}"],
        )
    return card
