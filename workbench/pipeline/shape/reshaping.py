"""From placed rows to a table with one row an object."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.core.shaped import Marks, Repeats
from workbench.messages.errors import StudyError
from workbench.pipeline.fit.reading import refuse_outside_marks
from workbench.pipeline.shape import combining
from workbench.pipeline.shape.leniency import fit_leniency
from workbench.pipeline.shape.placement import Placement
from workbench.study.criteria import Criterion
from workbench.study.shape import Shape
from workbench.tables.columns import read_column
from workbench.tables.table import Table, assembled, may_be_text

YEAR_HEADING = re.compile(r"(1[89]|20)\d\d( \[YR\d{4}\])?")  # the World Bank adds "[YR2015]"


@dataclass(frozen=True, eq=False)
class _Column:
    """One column of the new table, with its repeats if it holds numbers or levels."""

    cells: Any
    marks: Marks | None = None
    unclear: bool = False
    differs: bool = False  # text on which an object's rows disagree, and which is then a gap


@dataclass(frozen=True, eq=False)
class Reshaping:
    """`counted` says of each object whether its rows are read: not if it is left out by name."""

    source: Table
    placement: Placement
    settings: Shape
    counted: np.ndarray
    in_formulas: Collection[str]
    _read: dict[str, Floats] = field(default_factory=dict)

    def table(self, criteria: Mapping[str, Criterion]) -> tuple[Table, Repeats | None]:
        """The new table and its repeats. Columns that are no `criteria` take the mean or median."""
        columns = {
            name: self._combined(name, held_in, part, criteria.get(name))
            for name, (held_in, part) in self._parts().items()
        }
        return self._table_of(columns), self._repeats(columns)

    def samples(self) -> Table:
        """The new table with one of each cell's repeats, to show what its columns hold."""
        columns = {}
        for name, (held_in, part) in self._parts().items():
            alone = self._alone(name, held_in, part, labelled=False)
            filled = np.flatnonzero(alone.frame[name].notna())
            objects = self.placement.objects.codes[part][filled]
            cells = self._cells_at(alone.frame[name].array, filled, objects)
            columns[name] = _Column(cells, unclear=name in alone.unclear)
        return self._table_of(columns)

    def _table_of(self, columns: Mapping[str, _Column]) -> Table:
        source, placed = self.source, self.placement
        facts = {name: placed.splits[name].array for name in placed.splits}
        if self.settings.long:
            facts |= self._facts(len(columns))
        if both := [name for name in columns if name in facts or name in placed.names]:
            raise StudyError(
                f"'{both[0]}' is both a column of {source.source} and a criterion in its column"
                f" '{self.settings.long[0]}'. Rename one of them in the file."
            )
        cells = {name: column.cells for name, column in columns.items()} | facts
        return replace(
            source,
            frame=pd.DataFrame(cells, index=placed.objects.labels, copy=False),
            names=placed.names,
            typed={},
            recipe={},
            unclear=frozenset(name for name, column in columns.items() if column.unclear),
            directions=self._of_new_columns(source.directions, cells),
            weights=self._of_new_columns(source.weights, cells),
            layout=replace(source.layout, name_columns=tuple(placed.names)),
        )

    def _parts(self) -> dict[str, tuple[str, slice]]:
        """For each new column, the old one that holds it, and which of the placed rows."""
        criteria = self.placement.criteria
        if criteria is None:
            return {name: (name, slice(None)) for name in self._other_columns()}
        ends = np.searchsorted(
            criteria.codes, np.arange(len(criteria) + 1, dtype=criteria.codes.dtype)
        )
        return {
            name: (self.settings.long[1], slice(ends[at], ends[at + 1]))
            for at, name in enumerate(criteria.texts())
        }

    def _other_columns(self) -> list[str]:
        placed = self.placement
        used = {*self.settings.columns, *placed.name_columns, *placed.names, *placed.splits}
        return [name for name in self.source.frame if name not in used]

    def _of_new_columns(self, stated: Mapping[str, Any], new: Collection[str]) -> dict[str, Any]:
        """What a Factor or Weight row says of the value column holds for all its criteria."""
        kept = {name: value for name, value in stated.items() if name in new}
        criteria = self.placement.criteria
        if criteria is not None and self.settings.long[1] in stated:
            return dict.fromkeys(criteria.texts(), stated[self.settings.long[1]]) | kept
        return kept

    def _facts(self, criteria: int) -> dict[str, Any]:
        """A long table's other columns, where they say one thing about each object."""
        names = self._other_columns()
        if YEAR_HEADING.fullmatch(self.settings.long[1]):
            names = [name for name in names if not YEAR_HEADING.fullmatch(name)]
        if criteria == 1:  # a further number, such as an error, is then about that criterion
            names = [name for name in names if name not in self.source.numeric_columns]
        placed, facts = self.placement, {}
        for name in names:
            column = self._agreed(self.source, name, placed.rows, placed.objects.codes)
            if not column.differs and not pd.isna(column.cells).all():
                facts[name] = column.cells
        return facts

    def _combined(
        self, name: str, held_in: str, part: slice, criterion: Criterion | None
    ) -> _Column:
        placed = self.placement
        entries: slice | Integers = part
        if not self.counted.all():
            entries = np.arange(len(placed.rows))[part][self.counted[placed.objects.codes[part]]]
        rows, objects = placed.rows[entries], placed.objects.codes[entries]
        runs = [key.codes[entries] for key in placed.runs]
        cells = self.source.column(held_in).array
        if cells.dtype.kind in "biuf" and not (criterion and criterion.levels):
            values = self._numbers(held_in)[entries]
            if criterion is not None and np.isinf(values).any():
                self._alone(name, held_in, entries).numbers(name)  # raises, and names the row
        else:
            may_fail = criterion is not None or name in self.in_formulas
            alone = self._alone(name, held_in, entries, labelled=may_fail)
            cells, rows = alone.frame[name].array, np.arange(len(rows))
            if criterion is not None and criterion.levels:
                values = alone.levels(name, criterion.levels)
            elif criterion is not None or self._is_for_numbers(name, alone):
                values = alone.numbers(name)
            else:
                agreed = self._agreed(alone, name, rows, objects)
                return replace(agreed, unclear=name in alone.unclear)

        if criterion is not None and not criterion.denominator:
            refuse_outside_marks(values, criterion, lambda at: placed.row_labels(entries)[at])
        if np.isnan(values).any():
            known = ~np.isnan(values)
            rows, objects, values = rows[known], objects[known], values[known]
            runs = [codes[known] for codes in runs]
        if len(runs) == 2:  # a rater's own repeats come first, so that each rater counts once
            starts = combining.starts_of(objects.astype(np.intp) * len(placed.runs[0]) + runs[0])
            values, chosen = self._one_each(values, starts, criterion)
            rows, objects, runs = rows[chosen], objects[starts], [runs[0][starts]]
        starts = combining.starts_of(objects)
        combined, chosen = self._one_each(values, starts, criterion)
        if criterion is not None and criterion.levels:
            new = self._cells_at(cells, rows[chosen], objects[starts])
        else:
            if self.settings.correct_leniency and criterion and not criterion.is_ordinal:
                combined = _corrected(combined, objects, runs[0], values, criterion)
            new = np.full(len(placed.objects), np.nan)
            new[objects[starts]] = combined
        return _Column(new, Marks(objects, runs[0], values) if runs else None)

    def _is_for_numbers(self, name: str, alone: Table) -> bool:
        """A stray word among numbers matters only if the column is used."""
        is_needed = name in alone.unclear and name in self.in_formulas
        return name in alone.numeric_columns or is_needed

    def _numbers(self, column: str) -> Floats:
        """A numeric column in the order of the placed rows."""
        if column not in self._read:
            cells = np.asarray(self.source.column(column).array, dtype=float)
            self._read[column] = cells.take(self.placement.rows)
        return self._read[column]

    def _one_each(
        self, values: Floats, starts: Integers, criterion: Criterion | None
    ) -> tuple[Floats, Integers]:
        """Each cell's value, and the entry that it is or begins at."""
        how = self.settings.combine
        if len(starts) == len(values):
            return values, starts
        if criterion is not None and (how == "worst" or criterion.is_ordinal):
            choose = combining.worst if how == "worst" else combining.lower_medians
            chosen = choose(_merits(values, criterion), starts)
            return values[chosen], chosen
        average = combining.medians if how == "median" else combining.means
        return average(values, starts), starts

    def _alone(
        self, name: str, held_in: str, entries: slice | Integers, labelled: bool = True
    ) -> Table:
        """One new column's cells as a table. A long table may hold levels beside numbers."""
        source, rows = self.source, self.placement.rows[entries]
        labels = self.placement.row_labels(entries) if labelled else pd.RangeIndex(len(rows))
        cells = source.column(held_in)
        if held_in in source.typed and not isinstance(cells.dtype, pd.CategoricalDtype):
            column = read_column(source.typed[held_in].take(rows), source.convention)
            table = assembled(labels, {name: column}, source.convention)
        else:
            table = Table(pd.DataFrame({name: cells.array.take(rows)}, index=labels))
        return replace(table, source=source.source, layout=source.layout)

    def _agreed(self, table: Table, name: str, rows: Integers, objects: Integers) -> _Column:
        """For each object, the one thing that its rows say; a gap if they differ."""
        cells = table.frame[name]
        codes = table.categories(name).codes if may_be_text(cells.dtype) else cells.factorize()[0]
        filled = codes[rows] >= 0
        rows, objects = rows[filled], objects[filled]
        speaking = np.full(len(self.placement.objects), -1)
        speaking[objects] = rows
        differing = objects[codes[rows] != codes[speaking[objects]]]
        speaking[differing] = -1
        agreeing = np.flatnonzero(speaking >= 0)
        new = self._cells_at(cells.array, speaking[agreeing], agreeing)
        return _Column(new, differs=len(differing) > 0)

    def _cells_at(self, cells: Any, rows: Integers, objects: Integers) -> Any:
        taken = np.full(len(self.placement.objects), -1)
        taken[objects] = rows
        return taken_cells(cells, taken)

    def _repeats(self, columns: Mapping[str, _Column]) -> Repeats | None:
        if not self.placement.runs:
            return None
        runs = self.placement.runs[0]
        return Repeats(
            by=runs.column,
            are_raters=self.settings.rater is not None,
            objects=self.placement.objects.labels,
            run_names=runs.labels if self.source.layout.format == "DataFrame" else runs.texts(),
            columns={name: each.marks for name, each in columns.items() if each.marks is not None},
        )


def taken_cells(cells: Any, rows: Integers) -> Any:
    """A column's array at `rows`, with a gap for -1."""
    if cells.dtype.kind in "biuf" and rows.min(initial=0) < 0:
        return np.r_[np.asarray(cells, dtype=float), np.nan][rows]
    return cells.take(rows, allow_fill=bool(rows.min(initial=0) < 0))


def _merits(values: Floats, criterion: Criterion) -> Floats:
    """Numbers that are larger for better values."""
    if criterion.target is None:
        return -values if criterion.direction == "min" else values
    if criterion.log:
        with np.errstate(all="ignore"):
            return -np.nan_to_num(np.abs(np.log(values / criterion.target)), nan=np.inf)
    return -np.abs(values - criterion.target)


def _corrected(
    means: Floats, objects: Integers, raters: Integers, marks: Floats, criterion: Criterion
) -> Floats:
    """The means less their raters' leniency. A complete panel's cancels, and changes nothing."""
    if not len(marks):
        return means
    objects, raters = (np.unique(each, return_inverse=True)[1] for each in (objects, raters))
    if len(marks) == len(means) * (raters.max() + 1):
        return means
    leniencies = fit_leniency(objects, raters, marks).leniencies
    corrected = combining.means(marks - leniencies[raters], combining.starts_of(objects))
    return corrected if criterion.marks is None else corrected.clip(*criterion.marks)
