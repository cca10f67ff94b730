"""The outcome column as numbers, and the rows that count towards it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.study.outcome import Outcome
from workbench.study.study import Study
from workbench.tables.cells import Cells
from workbench.tables.table import Table


class OneSidedOutcome(StudyError):
    """The rows that count have too few goods or too few bads."""


@dataclass(frozen=True, eq=False)
class KnownOutcomes:
    """Those of some rows that have an outcome and a positive weight.

    counted  which of the rows they are
    values   1 for good and 0 for bad, or an ordered outcome's values with the higher better
    weights  their row weights, with mean 1
    """

    counted: np.ndarray
    values: Floats
    weights: Floats
    notes: list[Note]


def with_outcome(study: Study, **settings: Any) -> Study:
    """The study with those `settings` of its outcome that are not None."""
    given = {name: value for name, value in settings.items() if value is not None}
    if study.outcome is None and "column" not in given:
        raise StudyError(
            "There is no outcome yet. Name its column and the values that count as good.",
            settings=["outcome.column", "outcome.good"],
        )
    return study.changed(outcome=given)


def outcome_of(study: Study) -> Outcome:
    """The study's outcome, or an error that asks for one."""
    outcome = study.outcome or with_outcome(study).outcome
    assert outcome is not None
    return outcome


def sources_of(names: Iterable[str], study: Study, table: Table) -> set[str]:
    """The columns, and all that they are derived from."""
    found = set(names)
    for name, expression in reversed(list(study.input.derive.items())):
        if name in found:
            from workbench.expressions import columns_in

            found.update(columns_in(expression, table))
    return found


def refuse_outcome(
    names: Iterable[str], outcome: str, study: Study, table: Table, role: str
) -> None:
    """Refuse a column that is the outcome, or is derived from it."""
    for name in names:
        if outcome in sources_of([name], study, table):
            through = "" if name == outcome else f", through '{name}'"
            raise StudyError(
                f"The outcome '{outcome}' cannot also {role}{through}. Leave '{name}' out."
            )


def known_outcomes(
    table: Table, settings: Outcome, rows: Integers, weights: Floats
) -> KnownOutcomes:
    """The outcomes of `rows`, whose row weights are `weights`."""
    name = settings.column
    read = _good_or_bad if settings.good else _ordered
    values, notes = read(table, settings, rows)
    gaps = np.isnan(values)
    counted = ~gaps & (weights > 0)
    if gaps.any():
        lacking = table.frame.index[rows[gaps]]
        text = (
            f"Gaps in the outcome '{name}' leave out {count(len(lacking), 'object')}:"
            f" {listing(lacking)}."
        )
        notes.append(Note(text, "outcome"))
    values, weights = values[counted], weights[counted]
    _refuse_one_class(values, settings)
    return KnownOutcomes(counted, values, weights / weights.mean(), notes)


def _refuse_one_class(values: Floats, settings: Outcome) -> None:
    if not len(values):
        raise OneSidedOutcome(
            f"No object that counts has a value in the outcome '{settings.column}'. Choose"
            " another.",
            settings=["outcome.column"],
        )
    if np.ptp(values) == 0:
        alike = "has the same value"
        if settings.good:
            alike = "is good" if values[0] else "is bad"
        raise OneSidedOutcome(
            f"The outcome '{settings.column}' has only one class: every object that counts"
            f" {alike}, so there is nothing to separate. Check the good values, the filters and"
            " the row weights.",
            settings=["outcome.good"],
        )


def _ordered(table: Table, settings: Outcome, rows: Integers) -> tuple[Floats, list[Note]]:
    name = settings.column
    cells = table.column(name)
    if settings.levels:
        return table.levels(name, settings.levels, rows), []
    sign, end = (1, "higher") if settings.direction == "max" else (-1, "lower")
    text = f"In the outcome '{name}', {end} counts as better."
    notes = [Note(text, "outcome", settings=["outcome.direction"])]
    if getattr(cells.dtype, "ordered", False):
        codes = cells.cat.codes.to_numpy()[rows]
        return sign * np.where(codes < 0, np.nan, codes), notes
    holds_numbers = cells.dtype.kind in "iuf" or name in table.unclear
    # In a column of 0 and 1, the 1 may mean repaid or defaulted.
    is_unexplained_flag = cells.nunique() == 2 and settings.direction == "max"
    if holds_numbers and not is_unexplained_flag:
        return sign * table.numbers(name, rows), notes
    raise StudyError(
        f"Say which values of the outcome '{name}' count as good, or give their order from worst to"
        f" best. It holds {listing(table.categories(name).categories, 12) or 'nothing'}.",
        settings=["outcome.good", "outcome.levels"],
    )


def _good_or_bad(table: Table, settings: Outcome, rows: Integers) -> tuple[Floats, list[Note]]:
    name = settings.column
    categories = table.categories(name)
    for value in settings.good:
        if not table.matches(name, [value]).any():
            raise StudyError(
                f"The outcome '{name}': " + unknown("value", value, categories.categories),
                settings=["outcome.good"],
            )
    spellings = Cells.typed(list(categories.categories))
    is_gap = np.r_[spellings.gaps_among_levels(), True][categories.codes[rows]]
    is_good = table.matches(name, settings.good)[rows]
    values = np.select([is_good, is_gap], [1.0, np.nan], 0.0)
    bad = categories[rows][values == 0].remove_unused_categories().categories
    if len(bad) < 2:
        return values, []
    text = f"In the outcome '{name}', {listing(bad)} all count as bad."
    return values, [Note(text, "outcome", settings=["outcome.good"])]
