"""What the shaping stage leaves on the result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table

BETWEEN_KEYS = " / "  # in the label of a row before reshaping: "Bid A / Eval 2"


@dataclass(frozen=True, eq=False)
class Repeats:
    """The marks or runs behind a table's cells, one entry each, in order of cell and then run.

    rows     each entry's row in the table, whose labels are `objects`
    columns  its place in `column_names`
    runs     its place in `run_names`, the values of the column `by`
    values   never missing; levels are numbered from 1 for the worst
    """

    by: str
    are_raters: bool
    objects: pd.Index
    column_names: tuple[str, ...]
    run_names: pd.Index
    rows: Integers
    columns: Integers
    runs: Integers
    values: Floats

    @cached_property
    def cells(self) -> Integers:
        """Each entry's cell, counted along the table's rows."""
        return self.rows * len(self.column_names) + self.columns

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Objects by columns: how many repeats each cell has."""
        return self._as_table(self._sums(None))

    @cached_property
    def spreads(self) -> pd.DataFrame:
        """Objects by columns: the standard deviation of each cell's repeats, if it has two."""
        counts = self._sums(None)
        means = self._sums(self.values) / np.maximum(counts, 1)
        squares = self._sums((self.values - means[self.cells]) ** 2)
        return self._as_table(np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan)))

    def of(self, column: str) -> tuple[Integers, Integers, Floats]:
        """The rows, runs and values of one column. They are empty if it has no repeats."""
        place = self.column_names.index(column) if column in self.column_names else -1
        chosen = self.columns == place
        return self.rows[chosen], self.runs[chosen], self.values[chosen]

    def take(self, entries: np.ndarray) -> "Repeats":
        return replace(
            self,
            rows=self.rows[entries],
            columns=self.columns[entries],
            runs=self.runs[entries],
            values=self.values[entries],
        )

    def _sums(self, values: Floats | None) -> np.ndarray:
        return np.bincount(self.cells, values, len(self.objects) * len(self.column_names))

    def _as_table(self, cells: np.ndarray) -> pd.DataFrame:
        shape = len(self.objects), len(self.column_names)
        return pd.DataFrame(cells.reshape(shape), self.objects, list(self.column_names))


@dataclass(frozen=True, eq=False)
class Shaped:
    """A table with one row an object, and what it was made from.

    study, options    those to go on with: a long table's value column has become its criteria
    unshaped          the table before the reshaping, if there was one
    long_columns      the columns of `table` that a long table's criterion column named
    repeats           the marks or runs behind the cells
    applied_keep      the columns of `objects.keep` that filtered the rows before the reshaping
    applied_where     likewise, the formulas of `objects.where`
    """

    table: Table
    study: Study
    options: Mapping[str, Any] = field(default_factory=dict)
    unshaped: Table | None = None
    long_columns: tuple[str, ...] = ()
    repeats: Repeats | None = None
    applied_keep: tuple[str, ...] = ()
    applied_where: tuple[str, ...] = ()

    def unapplied(self, objects: Objects) -> Objects:
        """`objects` without the filters that have done their work before the reshaping."""
        if not self.applied_keep and not self.applied_where:
            return objects
        return objects.changed(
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

    def row_label(self, row: int, run: int, column: str) -> str:
        """The label by which a correction names the row that one of the `repeats` came from."""
        assert self.repeats is not None
        criterion = [column] if column in self.long_columns else []
        parts = [self.table.frame.index[row], *criterion, self.repeats.run_names[run]]
        return BETWEEN_KEYS.join(map(str, parts))
