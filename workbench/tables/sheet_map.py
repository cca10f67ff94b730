"""A sheet's cells as arrays that say where the words and the numbers are."""

from copy import copy

import numpy as np

from workbench.tables.cells import GAPS, folded
from workbench.tables.grid import CellGrid
from workbench.tables.numerals import looks_numeric

YEAR = r"^(19|20)\d\d$"


def spelling(text: str) -> str:
    """Case and spacing do not count, but an object A is not a criterion a."""
    return folded(text) if len(text) > 1 else text


class SheetMap:
    """Each array has a row for each of the grid's rows."""

    def __init__(self, grid: CellGrid) -> None:
        cells, shape = grid.flat(), (len(grid.columns), grid.height)
        self.text = cells.text.fill_null("").to_numpy(zero_copy_only=False).reshape(shape).T
        self.filled, self.stored, self.number, year, gap = (
            each.reshape(shape).T
            for each in (
                cells.filled,
                cells.stored,
                looks_numeric(cells),
                cells.like(YEAR),
                cells.among(GAPS),
            )
        )
        self.number = self.number.copy()
        all_years = (year.sum(axis=1) > 1) & (year == self.number).all(axis=1)
        for row in np.flatnonzero(all_years)[:200]:
            years = self.text[row, year[row]].astype(int)
            if len(set(np.diff(years))) == 1 and abs(years[1] - years[0]) in (1, 5, 10):
                self.number[row] = False  # a run of years is a row of headings
        self.word = self.filled & ~self.number & ~gap

    @property
    def filled_rows(self) -> np.ndarray:
        return np.asarray(self.filled.any(axis=1))

    def turned(self) -> "SheetMap":
        return self._with((slice(None), slice(None)), turn=True)

    def part(self, rows: slice, columns: slice) -> "SheetMap":
        return self._with((rows, columns), turn=False)

    def _with(self, index: tuple[slice, slice], turn: bool) -> "SheetMap":
        other = copy(self)
        for name, array in vars(self).items():
            setattr(other, name, array[index].T if turn else array[index])
        return other

    def words(self, row: int) -> list[str]:
        return [spelling(each) for each in self.text[row, self.word[row]]]

    def first(self, row: int) -> str:
        return str(self.text[row, self.filled[row].argmax()])

    def is_heading(self, row: int) -> bool:
        """A row of different words, with numbers under them in one of the next rows."""
        if row >= len(self.text) or self.number[row].any():
            return False
        words = self.words(row)
        under = self.number[row + 1 : row + 4].any(axis=0)
        covers = under.any() and 2 * self.word[row, under].sum() > under.sum()
        return bool(covers and 3 * len(set(words)) > 2 * len(words))
