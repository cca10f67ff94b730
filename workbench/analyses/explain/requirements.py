"""Which requirements an object fails, and with which values."""

import numpy as np
import pandas as pd

from workbench.core.comparison import Comparison
from workbench.expressions import columns_in, evaluate
from workbench.pipeline.select import kept_rows
from workbench.views.numbers import plain_value


def failed_requirements(result: Comparison, name: object) -> pd.DataFrame | None:
    """Every requirement, with whether the object has `met` it and its `values`.

    None unless a requirement keeps the object unranked. The selection holds only the first reason.
    """
    table, objects = result.table, result.shaped.unapplied(result.settled.objects)
    row = table.frame.index.get_loc(result.label(name))
    if not objects.where or row not in result.selection.failing:
        return None
    # A requirement may look at the rows of other groups or periods too.
    rows = kept_rows(table, objects)[0]
    place = np.searchsorted(rows, row)
    met = np.array([evaluate(each, table, rows)[place] for each in objects.where])
    if (met > 0).all():
        return None

    def values(requirement: str) -> str:
        cells = {
            column: table.column(column).iloc[row] for column in columns_in(requirement, table)
        }
        return ", ".join(
            f"{result.settled.label_of(column)} is {_cell_text(cell)}"
            for column, cell in cells.items()
        )

    columns = {
        "met": pd.arrays.BooleanArray(met > 0, np.isnan(met)),
        "values": [values(each) for each in objects.where],
    }
    return pd.DataFrame(columns, pd.Index(objects.where, name="requirement"))


def _cell_text(cell: object) -> str:
    """With digits enough that 4.9996 does not read as the 5 that it falls short of."""
    if pd.isna(cell):
        return "missing"
    return f"{cell:,.7g}" if isinstance(cell, float) and abs(cell) < 1e7 else plain_value(cell)
