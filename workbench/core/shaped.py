"""What the shaping stage leaves on the result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table

BETWEEN_KEYS = " / "  # in the label of a row before reshaping: "Bid A / Eval 2"


class Marks(NamedTuple):
    """One column's marks or runs, in order of row and then of run.

    `values` are never missing, and levels are numbered from 1 for the worst.
    """

    rows: Integers
    runs: Integers
    values: Floats

    def where(self, chosen: np.ndarray) -> "Marks":
        return Marks(self.rows[chosen], self.runs[chosen], self.values[chosen])


@dataclass(frozen=True, eq=False)
class Repeats:
    """The marks or runs behind a table's cells.

    `objects` label the table's rows, and `run_names` are the values of the column `by`.
    """

    by: str
    are_raters: bool
    objects: pd.Index
    run_names: pd.Index
    columns: Mapping[str, Marks]

    def of(self, column: str) -> Marks:
        """A column's marks. There are none if it was joined or derived."""
        rows, runs, values = self.columns.get(column, ([], [], []))
        return Marks(
            np.asarray(rows, np.intp), np.asarray(runs, np.intp), np.asarray(values, float)
        )

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Objects by columns: how many repeats each cell has."""
        counts = {name: self._sums(marks.rows) for name, marks in self.columns.items()}
        return pd.DataFrame(counts, self.objects)

    @cached_property
    def spreads(self) -> pd.DataFrame:
        """Objects by columns: the standard deviation of each cell's repeats, if it has two."""
        spreads = {}
        for name, (rows, _, values) in self.columns.items():
            counts = self._sums(rows)
            means = self._sums(rows, values) / np.maximum(counts, 1)
            squares = self._sums(rows, (values - means[rows]) ** 2)
            spreads[name] = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
        return pd.DataFrame(spreads, self.objects)

    def _sums(self, rows: Integers, values: Floats | None = None) -> np.ndarray:
        return np.bincount(rows, values, len(self.objects))


@dataclass(frozen=True, eq=False)
class Shaped:
    """A table with one row an object, and what it was made from.

    study, options    those to go on with: a long table's value column has become its criteria
    unshaped          the table before the reshaping, if there was one
    long_columns      the columns of `table` that a long table's criterion column named
    repeats           the marks or runs behind the cells
    applied_keep      the columns of `objects.keep` that filtered the rows before the reshaping
    applied_where     likewise, the formulas of `objects.where`
    excluded          `objects.exclude`, as the labels of `table`
    """

    table: Table
    study: Study
    options: Mapping[str, Any] = field(default_factory=dict)
    unshaped: Table | None = None
    long_columns: tuple[str, ...] = ()
    repeats: Repeats | None = None
    applied_keep: tuple[str, ...] = ()
    applied_where: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    def unapplied(self, objects: Objects) -> Objects:
        """`objects` without the filters that have done their work before the reshaping."""
        if self.unshaped is None:
            return objects
        return objects.changed(
            exclude=self.excluded,
            keep={name: v for name, v in objects.keep.items() if name not in self.applied_keep},
            where=[formula for formula in objects.where if formula not in self.applied_where],
        )

    def table_of(self, column: str) -> tuple[Table, str]:
        """The table and the column that hold a column's cells as they were typed."""
        if self.unshaped is not None and column in self.long_columns:
            return self.unshaped, self.study.shape.long[1]
        if self.unshaped is not None and column in self.unshaped.frame:
            return self.unshaped, column
        return self.table, column
