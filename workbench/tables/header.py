"""Find the header among a grid's first rows, and name the columns from it."""

import re
from dataclasses import dataclass

import numpy as np

from workbench.messages.errors import TableError
from workbench.tables.cells import GAPS, one_spelling
from workbench.tables.grid import CellGrid
from workbench.tables.numerals import looks_numeric
from workbench.tables.sheet_map import YEAR
from workbench.tables.words import FACTOR, WEIGHT

HEAD_ROWS = 300
UNITS = re.compile(r"units?|einheit|unité|unidad", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    rows: list[int]  # from 0; none if the table has no header
    names: list[list[str]]  # for each column of the grid, the lines of its heading
    numeric: np.ndarray  # which columns hold mostly numbers near the top


class _Head:
    """The first filled rows of a grid, with the kind of each cell.

    Rows are counted among these alone.
    """

    def __init__(self, grid: CellGrid, start: int) -> None:
        self.grid = grid
        self.rows = start + np.flatnonzero(grid.counts[start:])[:HEAD_ROWS]
        cells = grid.take(self.rows).flat()
        shape = (len(grid.columns), len(self.rows))
        self.text = np.array(cells.text.fill_null("").to_pylist(), object).reshape(shape).T
        self.filled, self.number, self.year, gap = (
            each.reshape(shape).T
            for each in (cells.filled, looks_numeric(cells), cells.like(YEAR), cells.among(GAPS))
        )
        self.word = self.filled & ~self.number & ~gap
        self.counts = self.filled.sum(axis=1)
        weight = self.counts.astype(float) ** 2  # titles and footnotes, however many, are narrow
        self.main = weight @ self.filled >= weight.sum() / 2
        numbers = self.number.sum(axis=0)
        words_below = (
            self.word & (self.number.cumsum(axis=0) > 0) & (self.counts > 1)[:, None]
        ).sum(axis=0)
        self.numeric = (numbers > words_below / 2) & (
            4 * numbers >= self.word[self.counts > 1].sum(axis=0)
        )
        # A year among other numbers may be a heading.
        self.year &= 2 * self.year.sum(axis=0) <= numbers + 1
        self.corner = int(self.main.argmax())

    def spans(self, row: int) -> bool:
        """Whether a row is wide enough for a header, unlike a title."""
        wide_enough = self.counts[row] > 1 or self.main.sum() < 2 or self._beside_corner(row)
        return bool(
            wide_enough
            and (2 * self.filled[row, self.main].sum() > self.main.sum() or self.complete(row))
        )

    def _beside_corner(self, row: int) -> bool:
        return not self.filled[row, self.corner] and self.complete(row)

    def complete(self, row: int) -> bool:
        """Whether a row fills all main columns, but perhaps the corner."""
        return bool(self.filled[row, self.main][int(self.main.sum() > 1) :].all())

    def wordy(self, row: int, years: bool = True) -> bool:
        """Whether a row has headings where the rows under it have numbers."""
        if (
            self.first(row).casefold().rstrip(":") in FACTOR + WEIGHT
            and self.filled[row, self.corner]
            and row
        ):
            return False
        headings = self.word[row] | (self.year[row] & years)
        among = self.numeric if self.numeric.any() else self.main
        return bool(headings[among].any() and (headings | ~self.number[row])[among].all())

    def first(self, row: int) -> str:
        return str(self.text[row, self.filled[row].argmax()])

    def touches_next(self, row: int) -> bool:
        return bool(row + 1 < len(self.rows) and self.rows[row + 1] == self.rows[row] + 1)

    def is_title(self, row: int) -> bool:
        """Whether a row that is wide enough for a header stands above a better one."""
        later = range(row + 1, len(self.rows) - 1)
        better = next((each for each in later if self.complete(each)), None)
        if better is None or not self.wordy(better):
            return False
        apart = self.rows[better] - self.rows[row] > better - row and self.touches_next(better)
        if self.grid.lengths is not None:
            longer = self.grid.lengths[self.rows[row]] - self.grid.lengths[self.rows[better]]
            if longer < -int(self.complete(row)) or (longer > 0 and self.numeric.any()):
                return True
        if re.match(r"#.|sep=", self.first(row)) and (
            self.numeric.any() or self.first(row)[1] == " "
        ):
            return True
        if not self.numeric.any():
            return bool(apart and not self.complete(row))
        if self.complete(row):
            distinct = len(set(self.text[better, self.main])) == self.main.sum()
            return bool(
                distinct and self.wordy(better, years=False) and (apart or not self.wordy(row))
            )
        return bool(apart or (self.filled[row, self.corner] and self.filled[better, self.corner]))

    def groups(self, row: int) -> bool:
        """Whether a row holds headings that each cover several columns of the header under it."""
        merged = any(
            top == self.rows[row] and left > self.corner for (top, left), _ in self.grid.merges
        )
        beside_corner = not self.filled[row, : self.corner + 1].any()
        if (
            self.filled[row, self.corner]
            and not self.filled[row + 1, self.corner]
            and self.counts[row] > 1
        ):
            return self.touches_next(row)
        return self.touches_next(row) and (merged or (beside_corner and self.counts[row] > 1))

    def continues(self, top: int, row: int) -> bool:
        """Whether a row is a further line of the header that starts at `top`."""
        if row + 1 >= len(self.rows) or not self.touches_next(row - 1):
            return False
        if not self.wordy(row):  # a row of units may hold only dashes
            dashes = all(each in ("", "-", "–") for each in self.text[row])
            return dashes and not (self.filled[row, self.corner] or self.numeric[self.corner])
        above = np.asarray(self.filled[top:row].any(axis=0))
        if (self.filled[row] & self.main & ~above)[self.corner + 1 :].any():
            return bool(self.numeric.any() or self.grid.merges)
        if not self.numeric.any():
            return False
        if (
            not self.filled[row, self.main & ~self.numeric].any()
            and not self.filled[row, self.corner]
        ):
            return True
        if not self.wordy(row, years=False):
            return False
        headings, own = (
            self.text[row - 1, self.numeric & self.filled[row - 1]],
            self.text[row, self.numeric],
        )
        repeated = len(set(headings)) < len(headings) and len(set(own)) > 1
        bracketed = all(re.fullmatch(r"\(.*\)|\[.*\]|", each) for each in own)
        under_blank_corner = not above[self.corner] and len(set(own)) > 1
        return bool(repeated or bracketed or under_blank_corner or UNITS.fullmatch(self.first(row)))

    def is_data(self, row: int) -> bool:
        """Whether the would-be header has numbers, other than years or 1, 2, 3."""
        numbers = self.number[row] & self.numeric
        if (
            numbers.sum() <= (self.word[row] & self.numeric).sum()
            or not self.filled[row, self.corner]
        ):
            return False
        found = list(self.text[row, numbers])
        counting = len(found) > 2 and any(
            found == [str(first + n) for n in range(len(found))] for first in (0, 1)
        )
        return not counting and not all(re.match(YEAR, each) for each in found)

    def names(self, top: int, end: int) -> list[list[str]]:
        """Each column's headings, with an upper one spread over the columns that it covers."""
        lines = self.text[top:end].copy()
        lines[1:][np.isin(lines[1:], ["-", "–"])] = ""
        for at, row in enumerate(range(top, end - 1)):
            merges = [
                (left, right)
                for (first, left), (_, right) in self.grid.merges
                if first == self.rows[row]
            ]
            for left, right in merges:
                lines[at, left : right + 1] = lines[at, left : left + 1]
            if merges:
                continue
            for column in range(self.corner + 2, lines.shape[1]):
                covered = self.filled[row + 1, column] and self.filled[row + 1, column - 1]
                is_footnote_mark = not self.numeric[column] and len(self.text[row + 1, column]) < 2
                covered &= not is_footnote_mark
                starts_group = self.filled[top:row, column].any()
                if (
                    covered
                    and not starts_group
                    and not lines[at, column]
                    and (self.main | self.numeric)[column]
                ):
                    lines[at, column] = lines[at, column - 1]
        return [[one_spelling(each) for each in dict.fromkeys(parts) if each] for parts in lines.T]


def find_header(grid: CellGrid, header_row: int | None) -> Header:
    """The header at `header_row` (from 1; 0 for none), or where it seems to be."""
    if header_row and not (0 < header_row <= grid.height and grid.counts[header_row - 1]):
        raise TableError(
            f"Row {header_row} is empty or not in the table, which ends at row {grid.height:,}, "
            "so it cannot be the header. Choose another header row.",
            settings=["input.header_row"],
        )
    head = _Head(grid, (header_row or 1) - 1)
    if header_row == 0:
        return Header([], [[] for _ in grid.columns], head.numeric)
    top = start = 0
    if header_row is None:
        spanning = (
            row for row in range(len(head.rows)) if head.spans(row) and not head.is_title(row)
        )
        top = start = next(spanning, 0)
        if head.is_data(start):
            start = top = _heading_above(head, start)
        while top and head.groups(top - 1):
            top -= 1
    end = start + 1
    while end - top < 5 and head.continues(top, end):
        end += 1
    return Header([int(row) for row in head.rows[top:end]], head.names(top, end), head.numeric)


def _heading_above(head: _Head, row: int) -> int:
    """The header, with many blank headings, above the first row of data."""
    if row and head.counts[row - 1] > 1 and head.wordy(row - 1) and head.touches_next(row - 1):
        return row - 1
    number = head.rows[row] + 1
    raise TableError(
        f"Row {number} ('{head.grid.line(head.rows[row])}') holds numbers where the columns' names"
        f" should be. Add a row of names above it, or give {number} as the header row, or 0 if"
        " there is none.",
        settings=["input.header_row"],
    )
