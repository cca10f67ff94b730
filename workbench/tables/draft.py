"""A table on its way in: named columns of cells, whose rows may not all be objects yet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from workbench.arrays import Floats
from workbench.messages.errors import TableError, unknown
from workbench.messages.notes import Note
from workbench.tables.cells import Cells, folded
from workbench.tables.columns import Column, read_columns
from workbench.tables.grid import CellGrid
from workbench.tables.layout import Layout
from workbench.tables.lookup import fitting_columns
from workbench.tables.names import guess_names
from workbench.tables.numerals import Convention, mostly_numbers
from workbench.tables.options import ReadOptions, Role


@dataclass(frozen=True)
class SheetLine:
    """A row or a column of the sheet that has a cell for each of the table's columns."""

    label: str
    place: str  # such as 'row 8'
    columns: Sequence[str]
    cells: Cells

    def __str__(self) -> str:
        return f"{self.place} ('{self.label}')" if self.label else self.place

    def answers_to(self, key: str) -> bool:
        """Whether the user's `key` means this line: its label, its place or its number."""
        return folded(key) in (folded(self.label), folded(self.place), self.place.split()[-1])


class RowQuestion(TableError):
    """The evidence does not settle what a row is. `key` and one of `roles` are the answer."""

    def __init__(self, line: SheetLine, why: str, roles: Sequence[Role], key: str = "") -> None:
        self.key, self.roles = key or line.label or line.place, tuple(roles)
        answers = [f"'{self.key}={role}'" for role in roles]
        named = str(line)
        super().__init__(
            f"{named[0].upper()}{named[1:]} {why}. Say what it is: {', '.join(answers[:-1])} or"
            f" {answers[-1]}.",
            settings=["input.rows"],
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__new__, (type(self), *self.args), vars(self)


@dataclass(frozen=True, eq=False)
class Draft:
    columns: Mapping[str, Cells]
    rows: np.ndarray  # their places in the file, from 0
    options: ReadOptions
    layout: Layout
    convention: Convention
    notes: tuple[Note, ...] = ()
    unheaded: Sequence[str] = ()
    heading_lines: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ordered: Mapping[str, pd.CategoricalDtype] = field(default_factory=dict)
    around: Sequence["Nearby"] = ()  # the sheet's other lines that may hold settings
    settled_names: list[str] | None = None  # where a guess from the cells would go wrong
    label_column: str | None = None  # the one that holds the word Factor
    directions: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    set_aside: tuple[str, ...] = ()
    taken_rows: frozenset[int] = frozenset()  # in the file: those that turned out to be no objects
    setting_rows: frozenset[int] = frozenset()  # those of them that gave directions or weights
    confirmed: frozenset[int] = frozenset()  # in the file: those that the user calls objects
    answered: frozenset[str] = frozenset()  # the keys of `options.rows` that found their row

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def names(self) -> list[str]:
        """The columns that name the objects."""
        if self.settled_names is not None:
            return self.settled_names
        if self.options.name is None:
            return guess_names(self.columns, self.unheaded, self.label_column)
        names = []
        for typed in self.options.name:
            fitting = fitting_columns(typed, self.columns, self.heading_lines)
            if len(fitting) != 1:
                raise TableError(unknown("column", typed, self.columns), settings=["input.name"])
            names += fitting
        return list(dict.fromkeys(names))

    @property
    def stacked_by(self) -> str | None:
        return self.options.sheets_as if self.layout.stacked else None

    @cached_property
    def read(self) -> tuple[dict[str, Column], Convention]:
        """The columns other than the names, as numbers or text."""
        cells = {key: cells for key, cells in self.columns.items() if key not in self.names}
        return read_columns(cells, self.convention)

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that hold mostly numbers."""
        return [
            name
            for name, column in self.read[0].items()
            if column.reading
            and len(column.reading.values)
            and not np.isnan(column.reading.values).all()
        ]

    def values(self, name: str) -> Floats:
        reading = self.read[0][name].reading
        assert reading is not None
        return np.asarray(reading.values, float)

    def numbers(self, rows: np.ndarray | Sequence[int]) -> Floats:
        """Some rows of the numeric columns, with NaN for all that is no finite number."""
        found = np.array([self.values(name)[rows] for name in self.numeric]).T
        return np.where(np.isfinite(found), found, np.nan).reshape(len(rows), len(self.numeric))

    @cached_property
    def labels(self) -> Cells:
        """What each row is called."""
        if self.names:
            return self.columns[self.names[0]]
        first = next(iter(self.columns.values()))
        return first.without(first.filled) if mostly_numbers(first) else first

    def line(self, row: int, skipped: Iterable[str] | None = None) -> SheetLine:
        """A row across the columns other than `skipped`, which are the names by default."""
        skipped = list(self.names if skipped is None else skipped)
        label = next((self.columns[name][row] for name in skipped if self.columns[name][row]), "")
        columns = [name for name in self.columns if name not in skipped]
        cells = Cells(
            Cells.typed([self.columns[name][row] for name in columns]).text,
            np.array([self.columns[name].take(slice(row, row + 1)).stored[0] for name in columns]),
        )
        return SheetLine(label, self.place(row), columns, cells)

    def place(self, row: int) -> str:
        if self.layout.transposed:
            return f"column {xl_col_to_name(int(self.rows[row]))}"
        return f"row {self.rows[row] + 1}"

    def question(self, row: int, why: str, roles: Sequence[Role]) -> RowQuestion:
        line = self.line(row)
        namesakes = np.asarray(self.labels.as_typed() == line.label).sum()
        return RowQuestion(line, why, roles, line.place if namesakes > 1 else "")

    def edge_rows(self, top: int, foot: int) -> list[int]:
        """The first and last rows, less those that the user calls objects."""
        rows = {*range(min(top, self.height)), *range(max(0, self.height - foot), self.height)}
        return [row for row in sorted(rows) if self.rows[row] not in self.confirmed]

    def without(self, rows: Sequence[int], labels: Iterable[str]) -> "Draft":
        """Less some rows that are no objects. `labels` are what they were called."""
        if not len(rows):
            return self
        kept = np.delete(np.arange(self.height), rows)
        if not len(kept):
            raise TableError("There are no objects under the header. Add a row for each object.")
        parts = CellGrid(list(self.columns.values())).take(kept).columns
        columns = {
            name: cells
            for name, cells in zip(self.columns, parts, strict=True)
            if self.options.plain or name not in self.unheaded or cells.blanks < len(cells)
        }
        return replace(
            self,
            columns=columns,
            rows=self.rows[kept],
            set_aside=(*self.set_aside, *filter(None, labels)),
            taken_rows=self.taken_rows | set(self.rows[list(rows)].tolist()),
        )

    def without_settings(self, rows: Sequence[int], labels: Iterable[str]) -> "Draft":
        """Less some rows that gave the directions or the weights."""
        places = self.setting_rows | set(self.rows[list(rows)].tolist())
        return replace(self.without(rows, labels), setting_rows=places)

    def noting(self, *notes: Note) -> "Draft":
        return replace(self, notes=(*self.notes, *notes)) if notes else self


@dataclass(frozen=True)
class Nearby:
    """A line outside the table's body."""

    line: SheetLine
    at_header: bool  # directly above or under the header, where it is surely about the columns
