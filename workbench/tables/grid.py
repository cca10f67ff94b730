"""A file's cells in rows and columns, before anything is known of what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from workbench.tables.cells import Cells

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last (row, column), from 0


@dataclass(frozen=True)
class Grid:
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

    def take(self, rows: np.ndarray) -> "Grid":
        """These rows, given in ascending order."""
        unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
        part = slice(int(rows[0]), int(rows[-1]) + 1) if unbroken else rows
        return Grid([column.take(part) for column in self.columns])

    def flat(self) -> Cells:
        """All the cells, one column after another."""
        text = pa.chunked_array(
            [chunk for each in self.columns for chunk in _chunks(each)], pa.large_string()
        )
        return Cells(text.combine_chunks(), np.concatenate([each.stored for each in self.columns]))

    def transposed(self) -> "Grid":
        flat = self.flat()
        return Grid(
            [flat.take(np.arange(row, len(flat), self.height)) for row in range(self.height)]
        )

    def unmerged(self, rows: np.ndarray) -> "Grid":
        """Repeat each cell that is merged downwards from one of `rows` in the rows that it
        covers.
        """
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


def letter(column: int) -> str:
    """A column's letter in a spreadsheet, from 0."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _chunks(cells: Cells) -> list[pa.Array]:
    return list(cells.text.chunks) if isinstance(cells.text, pa.ChunkedArray) else [cells.text]
