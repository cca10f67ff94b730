"""The outcome column as numbers, and the rows and columns that classes and scorecards learn
from.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.analyses.scorecard.classing import FEW_CATEGORIES, Cells, OneSidedOutcome, read_cells
from workbench.arrays import Floats, Integers
from workbench.messages.errors import StudyError, TableError, unknown
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.criteria import columns_with_a_role
from workbench.pipeline.fit.row_weights import row_weights_of
from workbench.pipeline.select import failed_requirements, kept_rows
from workbench.study.outcome import Outcome
from workbench.study.study import Study
from workbench.tables import cells as typed
from workbench.tables.table import Table


def with_outcome(study: Study, **settings: Any) -> Study:
    """The study with those `settings` of its outcome that are not None."""
    given = {name: value for name, value in settings.items() if value is not None}
    if study.outcome is None and "column" not in given:
        raise StudyError(
            "There is no outcome yet. Name its column (--outcome) and the values that count as good"
            " (--good)."
        )
    return study.changed(outcome=given)


def sources_of(names: Iterable[str], study: Study, table: Table) -> set[str]:
    """The columns, and all that they are derived from."""
    found = set(names)
    for name, expression in reversed(list(study.input.derive.items())):
        if name in found:
            from workbench.expressions import columns_in

            found.update(columns_in(expression, table))
    return found


def read_outcome(table: Table, settings: Outcome, rows: Integers) -> tuple[Floats, list[str]]:
    """1 for good and 0 for bad, or an ordered outcome's values with the higher better; NaN for
    gaps.
    """
    name = settings.column
    cells = table.column(name)
    if settings.good:
        return _good_or_bad(table, settings, rows)
    if settings.levels:
        return table.levels(name, settings.levels, rows), []
    sign, end = (1, "higher") if settings.direction == "max" else (-1, "lower")
    note = f"In the outcome '{name}', {end} counts as better."
    if getattr(cells.dtype, "ordered", False):
        codes = cells.cat.codes.to_numpy()[rows]
        return sign * np.where(codes < 0, np.nan, codes), [note]
    if (cells.dtype.kind in "iuf" or name in table.unclear) and (cells.nunique() != 2 or sign < 0):
        return sign * table.numbers(name, rows), [note]
    raise StudyError(
        f"Say which values of the outcome '{name}' count as good (--good), or give their order from"
        " worst to best (--outcome-level). It holds"
        f" {listing(table.categories(name).categories, 12) or 'nothing'}."
    )


def _good_or_bad(table: Table, settings: Outcome, rows: Integers) -> tuple[Floats, list[str]]:
    name, categories = settings.column, table.categories(settings.column)
    for value in settings.good:
        if not table.matches(name, [value]).any():
            raise StudyError(
                f"The outcome '{name}': " + unknown("value", value, categories.categories)
            )
    spellings = typed.Cells.typed(list(categories.categories))
    marks_a_gap = np.r_[spellings.gaps_among_levels(), True]
    good = table.matches(name, settings.good)[rows]
    values = np.where(good, 1.0, np.where(marks_a_gap[categories.codes[rows]], np.nan, 0.0))
    bad = categories[rows][values == 0].remove_unused_categories().categories
    return values, [f"In the outcome '{name}', {listing(bad)} all count as bad."] * (len(bad) > 1)


def counted_rows(
    table: Table, settings: Outcome, rows: Integers, weights: Floats
) -> tuple[np.ndarray, Floats, Floats, list[str]]:
    """Which of `rows` have an outcome and a weight; their outcomes; their weights with mean 1; and
    notes.
    """
    values, notes = read_outcome(table, settings, rows)
    name, gaps = settings.column, np.isnan(values)
    counted = ~gaps & (weights > 0)
    if gaps.any():
        lacking = table.frame.index[rows[gaps]]
        notes.append(
            f"Gaps in the outcome '{name}' leave out {count(len(lacking), 'object')}:"
            f" {listing(lacking)}."
        )
    if not counted.any():
        raise OneSidedOutcome(
            f"No object that counts has a value in the outcome '{name}'. Choose another."
        )
    if np.ptp(values[counted]) == 0:
        alike = (
            ("is good" if values[counted][0] else "is bad")
            if settings.good
            else "has the same value"
        )
        raise OneSidedOutcome(
            f"The outcome '{name}' has only one class: every object that counts {alike}, so there"
            " is nothing to separate. Check the good values, the filters and the row weights."
        )
    return counted, values[counted], weights[counted] / weights[counted].mean(), notes


@dataclass(frozen=True, eq=False)
class Evidence:
    """The rows that pass the study's filters and have a good or bad outcome.

    Criteria play no part in it.
    """

    table: Table
    study: Study
    outcome: Outcome
    rows: Integers
    good: Floats
    weights: Floats
    notes: list[str]


def gather_evidence(table: Table, study: Study) -> Evidence:
    outcome = with_outcome(study).outcome
    assert outcome is not None
    if not outcome.good:
        values = listing(table.categories(outcome.column).categories, 12) or "nothing"
        raise StudyError(
            "Classes and scorecards need a good or bad outcome. Say which values of"
            f" '{outcome.column}' count as good (--good): it holds {values}."
        )
    if study.objects.by:
        raise StudyError(
            f"The study works within each '{study.objects.by}', so this needs one group: choose"
            " from result.groups, or keep one value of that column instead."
        )
    for name in outcome.cuts:
        table.column(name)
    kept, _ = kept_rows(table, study.objects)
    rows = np.setdiff1d(kept, failed_requirements(table, kept, study.objects)[0].index).astype(
        np.int64
    )
    weights = row_weights_of(study.objects.row_weights, table, rows) if len(rows) else np.ones(0)
    counted, good, weights, notes = counted_rows(table, outcome, rows, weights)
    return Evidence(table, study, outcome, rows[counted], good, weights, notes)


def studies_by_group(table: Table, study: Study) -> dict[str, Study]:
    """Under `by`, a study for each group's name; else the study itself, under the name ''."""
    if (by := study.objects.by) is None:
        return {"": study}
    names = (
        table.categories(by)[kept_rows(table, study.objects)[0]]
        .remove_unused_categories()
        .categories
    )
    if not len(names):
        raise StudyError(f"No object has a value for '{by}'. Group by another column.")
    return {
        name: study.changed(objects={"by": None, "keep": {**study.objects.keep, by: [name]}})
        for name in names
    }


def predictors(evidence: Evidence, names: Sequence[str] = ()) -> tuple[dict[str, Cells], list[str]]:
    """The cells of the named columns, or else of all that have no other role and can be classed."""
    table, study, outcome = evidence.table, evidence.study, evidence.outcome.column
    if names:
        refuse_outcome(names, outcome, study, table, "predict itself")
        return {name: read_cells(table, name, evidence.rows) for name in names}, []
    for name in study.ignore:
        table.column(name)
    taken = columns_with_a_role(study, table) | sources_of([outcome], study, table)
    free = [name for name in table.frame if name not in study.ignore and name != outcome]
    busy = [name for name in free if taken & sources_of([name], study, table)]
    cells, unclear = {}, []
    for name in (name for name in free if name not in busy):
        try:
            cells[name] = read_cells(table, name, evidence.rows)
        except TableError:
            unclear.append(name)
    most = max(FEW_CATEGORIES, len(evidence.rows) / 10)
    naming = [
        name
        for name, own in cells.items()
        if not isinstance(own, np.ndarray) and len(own.unique()) > most
    ]
    cells = {name: own for name, own in cells.items() if name not in naming}
    reasons = (
        (busy, "for having another role in the study"),
        (naming, "for having too many categories for so few rows"),
        (unclear, "until the cells that are not clear numbers are corrected"),
    )
    notes = [
        f"Left out of the classes and the scorecard {why}: {listing(each)}."
        for each, why in reasons
        if each
    ]
    if not cells:
        raise StudyError(
            " ".join([f"There is no column to set against the outcome '{outcome}'.", *notes])
        )
    return cells, notes


def refuse_outcome(
    names: Iterable[str], outcome: str, study: Study, table: Table, role: str
) -> None:
    for name in names:
        if outcome in sources_of([name], study, table):
            through = f", through '{name}'" * (name != outcome)
            raise StudyError(
                f"The outcome '{outcome}' cannot also {role}{through}. Leave '{name}' out."
            )
