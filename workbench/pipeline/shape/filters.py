"""The filters that choose rows before a table is reshaped."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Integers
from workbench.expressions import ExpressionError, columns_in, evaluate
from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.shape.keys import Key, distinct, key_of
from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Filtered:
    """The rows that are left, and the settings of `objects` that chose them."""

    rows: Integers
    keep: tuple[str, ...]
    where: tuple[str, ...]
    notes: list[Note]


def filter_rows(table: Table, study: Study, objects: list[Key]) -> Filtered:
    """Apply the filters on the table's own columns, but not the requirements on its `objects`."""
    kept, notes = np.ones(len(table.frame), bool), []
    keep = {name: values for name, values in study.objects.keep.items() if has(table, name)}
    for column, values in keep.items():
        matching = _matching(table, column, values, "objects.keep")
        text = (
            f"Kept only the rows whose '{column}' is one of {listing(values)}, leaving out"
            f" {count(int((kept & ~matching).sum()), 'row')}."
        )
        notes.append(Note(text, "filters", settings=["objects.keep"]))
        kept &= matching
    if study.shape.rater is not None and (raters := study.shape.without_raters):
        kept &= ~_matching(table, study.shape.rater, raters, "shape.without_raters")
        text = f"Left out the marks of {listing(raters)}."
        notes.append(Note(text, "filters", settings=["shape.without_raters"]))
    where = tuple(
        each for each in study.objects.where if _is_about_rows(each, table, study, objects)
    )
    for formula in where:
        rows = np.flatnonzero(kept)
        failing = rows[~(evaluate(formula, table, rows) > 0)]
        kept[failing] = False
        text = f"The condition {formula} leaves out {count(len(failing), 'row')}."
        notes.append(Note(text, "filters", settings=["objects.where"]))
    return Filtered(np.flatnonzero(kept), tuple(keep), where, notes)


def has(table: Table, column: str | None) -> bool:
    return column is not None and (column in table.frame or column in table.names)


def columns_named(formula: str, table: Table) -> list[str]:
    """The columns of a formula; none if it is about columns that come with the reshaping."""
    try:
        return columns_in(formula, table)
    except ExpressionError:
        return []


def _is_about_rows(formula: str, table: Table, study: Study, objects: list[Key]) -> bool:
    """`fold < 5` chooses rows, and `Security >= 5` judges an object by its combined cell.

    In a long table, any column that differs within an object is about rows: `year >= 2015`.
    """
    named = columns_named(formula, table)
    if any(name in study.shape.columns for name in named):
        return True
    if not study.shape.long or not named:
        return False
    return distinct([*objects, *(key_of(table, name) for name in named)]) > distinct(objects)


def _matching(table: Table, column: str, values: tuple[str, ...], setting: str) -> np.ndarray:
    matching = table.matches(column, values)
    found = table.categories(column).categories
    for value in values:
        if value not in found and not table.matches(column, [value]).any():
            text = f"Column '{column}': " + unknown("value", value, found)
            raise StudyError(text, settings=[setting])
    return matching
