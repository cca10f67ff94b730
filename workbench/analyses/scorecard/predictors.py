"""Which columns are set against the outcome, and their values."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from workbench.analyses.outcomes.outcome import refuse_outcome, sources_of
from workbench.analyses.scorecard.cases import Cases
from workbench.analyses.scorecard.classing import ColumnValues
from workbench.analyses.scorecard.look_alikes import (
    holds_dates,
    holds_running_numbers,
    seeming_codes,
)
from workbench.arrays import Integers
from workbench.messages.errors import StudyError, TableError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.criteria import columns_with_a_role
from workbench.study.outcome import Outcome
from workbench.tables.cells import folded, shown
from workbench.tables.table import Table

# Up to so many values, a mix of numbers and text, such as 1, 2-3 and 4+, is taken as categories.
FEW_CATEGORIES = 20


@dataclass(frozen=True, eq=False)
class Predictors:
    """`doubts` has, by column, the values that seem to be codes and that nobody has ruled on."""

    values: dict[str, ColumnValues]
    doubts: dict[str, tuple[float, ...]]
    notes: list[Note]


def predictors(cases: Cases, names: Sequence[str] = ()) -> Predictors:
    """The named columns, or else all that have no other role and can be classed."""
    notes: list[Note] = []
    if names:
        refuse_outcome(names, cases.outcome.column, cases.study, cases.table, "predict itself")
        values = {name: column_values(cases.table, name, cases.rows) for name in names}
    else:
        values, notes = _default_columns(cases)
    doubts = unanswered_codes(values, cases.outcome)
    return Predictors(values, doubts, [*code_questions(doubts), *notes])


def column_values(table: Table, name: str, rows: Integers) -> ColumnValues:
    """A column's numbers, or its categories in an order that does not depend on the rows'."""
    column = table.column(name)
    if column.dtype.kind in "biuf" or (name in table.unclear and column.nunique() > FEW_CATEGORIES):
        return table.numbers(name, rows)
    categories = table.categories(name)[rows]
    return categories.reorder_categories(sorted(categories.categories, key=folded))


def unanswered_codes(
    columns: dict[str, ColumnValues], settings: Outcome
) -> dict[str, tuple[float, ...]]:
    found = {
        name: seeming_codes(values)
        for name, values in columns.items()
        if not isinstance(values, pd.Categorical) and name not in settings.special
    }
    return {name: codes for name, codes in found.items() if codes}


def codes_in_words(doubts: dict[str, tuple[float, ...]]) -> str:
    return "; ".join(
        f"{listing([shown(code) for code in codes], quote=False)} in '{name}'"
        for name, codes in doubts.items()
    )


def code_questions(doubts: dict[str, tuple[float, ...]]) -> list[Note]:
    return [
        Note(
            f"Does '{name}' hold special codes? {listing([shown(c) for c in codes], quote=False)}"
            " may stand for something like 'no record'. Name the codes, and each becomes a class"
            " of its own; or say that it has none. Until then they are classed as amounts.",
            "special codes",
            "warning",
            ["outcome.special"],
        )
        for name, codes in doubts.items()
    ]


def _default_columns(cases: Cases) -> tuple[dict[str, ColumnValues], list[Note]]:
    table, study, outcome = cases.table, cases.study, cases.outcome
    for name in study.ignore:
        table.column(name)  # raises, with the nearest name
    # A study ignores a column of the file's Factor row only to stop it being a criterion.
    ignored = {*outcome.ignore, *(set(study.ignore) - set(table.directions))}
    taken = columns_with_a_role(study, table) | sources_of([outcome.column], study, table)
    columns: dict[str, ColumnValues] = {}
    left_out: dict[str, list[str]] = defaultdict(list)
    for name in table.frame:
        if name in ignored or name == outcome.column:
            continue
        if taken & sources_of([name], study, table):
            left_out["for having another role in the study"].append(name)
            continue
        try:
            values = column_values(table, name, cases.rows)
        except TableError:
            left_out["until the cells that are not clear numbers are corrected"].append(name)
            continue
        if reason := _why_unfit(cases, name, values):
            left_out[reason].append(name)
        else:
            columns[name] = values
    notes = [
        Note(f"Left out of the classes and the scorecard {why}: {listing(names)}.", "predictors")
        for why, names in left_out.items()
    ]
    if former := [name for name in columns if name in study.ignore]:
        text = f"The classes and the scorecard use {listing(former)}, ignored only as a criterion."
        notes.append(Note(text, "predictors"))
    if not columns:
        nothing = f"There is no column to set against the outcome '{outcome.column}'."
        raise StudyError(" ".join([nothing, *notes]), settings=["scorecard.columns"])
    return columns, notes


def _why_unfit(cases: Cases, name: str, values: ColumnValues) -> str:
    """Why a column's classes would say nothing about later rows, if they would not."""
    outcome = cases.outcome
    asked_for = outcome.with_dates or name in outcome.cuts or name in outcome.special
    if not asked_for and holds_dates(cases.table, name):
        return "for holding dates, unless you name them"
    if not asked_for and holds_running_numbers(cases.table, name):
        return "for holding running numbers, unless you name them"
    # For names and account numbers, whose categories each hold a row or two.
    most = max(FEW_CATEGORIES, len(cases.rows) / 10)
    if isinstance(values, pd.Categorical) and len(values.unique()) > most:
        return "for having too many categories for so few rows"
    return ""
