"""Columns that are computed from others."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.arrays import Floats
from workbench.expressions import ExpressionError, depends_on_other_rows, evaluate
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.select import kept_rows
from workbench.study.objects import Objects
from workbench.tables.table import Table


def with_derived(table: Table, formulas: Mapping[str, str], filters: Objects) -> Table:
    """The table with a column for each formula. A formula may use those before it."""
    for name, formula in formulas.items():
        if name in table.frame or name in table.names:
            raise StudyError(
                f"The table already has a column '{name}'. Give the derived one another name.",
                settings=["input.derive"],
            )
        values = _values(formula, table, filters)
        notes = table.notes
        if (infinite := np.isinf(values)).any():
            values[infinite] = np.nan
            notes = (*notes, _infinite_note(name, table, infinite))
        frame = table.frame.copy(deep=False)
        frame[name] = values
        table = replace(table, frame=frame, notes=notes)
    return table


def _values(formula: str, table: Table, filters: Objects) -> Floats:
    """A cell that is no number does not matter in an object that is left out."""
    try:
        return evaluate(formula, table)
    except ExpressionError:
        if depends_on_other_rows(formula, table):
            raise
    present = {*table.frame, *table.names}
    keep = {name: values for name, values in filters.keep.items() if name in present}
    rows = kept_rows(table, filters.changed(keep=keep))[0]
    values = np.full(len(table.frame), np.nan)
    values[rows] = evaluate(formula, table, rows)
    return values


def _infinite_note(name: str, table: Table, infinite: np.ndarray) -> Note:
    return Note(
        f"'{name}' divides by zero or is infinite for {count(int(infinite.sum()), 'object')}, and"
        f" has a gap there: {listing(table.frame.index[infinite])}.",
        "gaps",
        "warning",
        ["input.derive"],
    )
