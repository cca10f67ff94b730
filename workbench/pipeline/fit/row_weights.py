"""How much each row counts as evidence."""

import numpy as np

from workbench.arrays import Floats, Integers
from workbench.expressions import evaluate
from workbench.messages.errors import NothingToRank, StudyError
from workbench.tables.table import Table


def row_weights_of(expression: str | None, table: Table, rows: Integers) -> Floats:
    """The weights of `rows`, with mean 1. `expression` may also be a column's bare name."""
    if expression is None:
        return np.ones(len(rows))
    weights = evaluate(expression, table, rows)
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        row, value = rows[bad[0]], weights[bad[0]]
        found = f"negative ({value:g})" if np.isfinite(value) else "infinite"
        if np.isnan(value):
            found = "missing"
        raise StudyError(
            f"The row weight {expression} is {found} for '{table.frame.index[row]}' (data row"
            f" {row + 1}). Row weights must be finite and not negative: mend the cell or the"
            " expression, or leave the object out.",
            settings=["objects.row_weights"],
        )
    if not weights.any():
        raise NothingToRank(
            f"The row weight {expression} is 0 for every ranked object. Some must be positive.",
            settings=["objects.row_weights"],
        )
    weights = weights / weights.max()
    return np.asarray(weights / weights.mean())


def effective_rows(weights: Floats) -> float:
    """Kish's effective sample size: how many equally weighted rows carry as much evidence."""
    return float(weights.sum() ** 2 / np.square(weights).sum())
