"""A file's cells in rows and columns, before anything is known of what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from xlsxwriter.utility import xl_range

from workbench.tables.cells import Cells

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last (row, column), from 0


class Area(NamedTuple):
    """A rectangle of cells, from 0. The bottom row and the right column are not part of it."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return str(xl_range(self.top, self.left, self.bottom - 1, self.right - 1))

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row < self.bottom and self.left <= column < self.right


@dataclass(frozen=True)
class CellGrid:
    columns: Sequence[Cells]
    lengths: np.ndarray | None = None  # in a text file, how many cells each line has
    delimiter: str | None = None
    unfinished: bool = False  # the last line has no line break
    merges: Sequence[Merge] = ()

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of filled cells in each row."""
        counts = np.zeros(self.height, np.int32)
        for column in self.columns:
            counts += column.filled
        return counts

    def row(self, row: int) -> list[str]:
        return [column[row] for column in self.columns]

    def line(self, row: int) -> str:
        """A row's text, cut short for a note."""
        text = " ".join(", ".join(filter(None, self.row(row))).split())
        return text if len(text) <= 50 else text[:47] + "..."

    def take(self, rows: np.ndarray) -> "CellGrid":
        """These rows, given in ascending order."""
        unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
        part = slice(int(rows[0]), int(rows[-1]) + 1) if unbroken else rows
        return CellGrid([column.take(part) for column in self.columns])

    def without_rows(self, rows: Sequence[int]) -> "CellGrid":
        """With these rows emptied. The others keep their numbers."""
        where = np.zeros(self.height, bool)
        where[list(rows)] = True
        return replace(self, columns=[column.without(where) for column in self.columns])

    def within(self, area: Area) -> "CellGrid":
        """With all cells outside an area emptied. Rows keep their numbers, and columns letters."""
        bottom, right = min(area.bottom, self.height), min(area.right, len(self.columns))
        if (area.top, area.left, bottom, right) == (0, 0, self.height, len(self.columns)):
            return self
        rows = np.arange(bottom)
        columns = [
            column.take(slice(bottom)).without((rows < area.top) | (at < area.left))
            for at, column in enumerate(self.columns[:right])
        ]
        merges = [merge for merge in self.merges if area.holds(*merge[0])]
        lengths = None if self.lengths is None else np.minimum(self.lengths[:bottom], right)
        return CellGrid(columns, lengths, self.delimiter, merges=merges)

    def flat(self) -> Cells:
        """All the cells, one column after another."""
        return Cells.stacked(self.columns)

    def transposed(self) -> "CellGrid":
        flat = self.flat()
        return CellGrid(
            [flat.take(np.arange(row, len(flat), self.height)) for row in range(self.height)]
        )

    def unmerged(self, rows: np.ndarray) -> "CellGrid":
        """Repeat each cell that is merged downwards from one of `rows` in the rows it covers."""
        wanted = np.zeros(self.height, bool)
        wanted[rows] = True
        origins: dict[int, np.ndarray] = {}
        for (top, left), (bottom, _) in self.merges:
            if top < min(bottom, self.height) and left < len(self.columns) and wanted[top]:
                if left not in origins:
                    origins[left] = np.arange(self.height)
                origins[left][top : bottom + 1] = top
        columns = [
            each.take(origins[at]) if at in origins else each
            for at, each in enumerate(self.columns)
        ]
        return replace(self, columns=columns) if origins else self
