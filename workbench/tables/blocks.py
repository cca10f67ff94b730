"""Divide a sheet into blocks, below and beside each other, and tell which of them are tables.

A sheet is cut only where the other side is evidently something else. Titles, spacer columns,
footnotes and a header that is repeated inside a long table stay with their table.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from workbench.tables.cells import Cells
from workbench.tables.factors import are_directions, are_shares
from workbench.tables.grid import Area, CellGrid
from workbench.tables.layout import FoundTable
from workbench.tables.lookup import without_unit
from workbench.tables.numerals import Convention, read_numbers
from workbench.tables.sheet_map import SheetMap, spelling
from workbench.tables.words import speaks_of_weights

_MOST_BLOCKS = 200
_ROWS_COMPARED = 200


@dataclass(frozen=True, eq=False)
class Block:
    sheet: SheetMap
    area: Area

    @cached_property
    def cells(self) -> SheetMap:
        top, left, bottom, right = self.area
        return self.sheet.part(slice(top, bottom), slice(left, right))

    @cached_property
    def wide_rows(self) -> np.ndarray:
        """Those with more than a title in them. Like the next two, counted within the block."""
        counts = self.cells.filled.sum(axis=1)
        return np.flatnonzero(counts > int(self.cells.filled.any(axis=0).sum() > 1))

    @cached_property
    def header(self) -> int | None:
        """The last row of headings above the numbers or, in a block of text, the first row."""
        rows: list[int] = self.wide_rows[:8].tolist()
        if not self.cells.number[self.wide_rows].any():
            return rows[0] if len(rows) > 1 else None
        headings = [row for row in rows if self.cells.is_heading(row) and not self.holds_signs(row)]
        if not headings or self.cells.number[: headings[0]].any(axis=1).sum() > 3:
            return None
        return next(row for row in headings if row + 1 not in headings)

    @cached_property
    def body(self) -> np.ndarray:
        return (
            self.wide_rows if self.header is None else self.wide_rows[self.wide_rows > self.header]
        )

    @cached_property
    def headings(self) -> set[str]:
        if self.header is None:
            return set()
        words = self.cells.text[self.header, self.cells.word[self.header]]
        return {spelling(without_unit(each) or each) for each in words}

    @cached_property
    def label_column(self) -> int | None:
        """The first column of words, if numbers or more words follow it."""
        rows = self.body[:_ROWS_COMPARED]
        used = np.flatnonzero(self.cells.filled[rows].any(axis=0))
        worded = [at for at in used[:-1][:2] if 2 * self.cells.word[rows, at].sum() > len(rows)]
        return int(worded[0]) if worded else None

    @cached_property
    def labels(self) -> list[str]:
        if self.label_column is None:
            return []
        return [
            spelling(each)
            for each in self.cells.text[self.body[:_ROWS_COMPARED], self.label_column]
        ]

    @cached_property
    def values(self) -> np.ndarray:
        rows = self.body[:_ROWS_COMPARED]
        numbers = np.where(self.cells.number[rows], self.cells.text[rows], "")
        columns = numbers[:, self.cells.number[rows].any(axis=0)].T
        read = [read_numbers(Cells.typed(each), Convention()).values for each in columns]
        return np.array(read).reshape(len(read), len(rows)).T

    @cached_property
    def objects(self) -> int:
        """The number of rows that are neither directions nor weights."""
        if len(self.body) > 4:
            return len(self.body)
        settings = [
            self.holds_signs(row) or speaks_of_weights(self.cells.first(row)) for row in self.body
        ]
        shares = [are_shares(each) for each in self.values]
        return len(self.body) - sum(settings) - int(sum(shares) == 1 and not any(settings))

    @cached_property
    def measures(self) -> int:
        """The number of columns besides the names."""
        used = int(self.cells.filled[self.body].any(axis=0).sum())
        return used - int(self.label_column is not None)

    @property
    def measured_columns(self) -> int:
        """How many columns hold numbers that do not just count up or down in even steps."""
        steps = np.diff(self.values, axis=0).round(6)
        return int((steps != steps[:1]).any(axis=0).sum())

    @property
    def is_legend(self) -> bool:
        """A short list whose only numbers are marks or its own numbering, such as 5, 4, 3, 2, 1."""
        return (
            0 < self.values.shape[1] < 3 and 2 < len(self.body) < 12 and not self.measured_columns
        )

    @property
    def is_table(self) -> bool:
        if self.values.size:
            return self.objects > 1 and (self.header is not None or bool(self.labels))
        # Facts about a file come in pairs, and a table of words is wider.
        wide = self.objects > 1 and np.median(self.cells.filled[self.body].sum(axis=1)) > 2
        return bool(wide and len(self.headings) >= self.measures)

    def lists_columns_of(self, other: "Block") -> bool:
        """Whether its rows are the other's criteria, as in a list of weights."""
        shared = len({without_unit(each) for each in self.labels} & other.headings)
        return shared > 1 and 2 * shared >= len(self.labels)

    def has_objects_of(self, other: "Block") -> bool:
        """Whether it names the same objects again, unlike the next period of a long table."""
        own, others = set(self.labels) - {""}, set(other.labels) - {""}
        if len(own & others) < 2 or 2 * len(own & others) <= min(len(own), len(others)):
            return False
        once_each = 10 * len(others) >= 9 * sum(map(bool, other.labels))
        return once_each and not self._is_other_period(other)

    def is_computed_from(self, other: "Block") -> bool:
        """Whether each column keeps the other's order exactly, as normalised values do."""
        height = min(len(self.values), len(other.values))
        width = min(self.values.shape[1], other.values.shape[1])
        if height < 3 or height * width < 8 or abs(len(self.body) - len(other.body)) > 8:
            return False
        own, others = (pd.DataFrame(each.values[:height, :width]) for each in (self, other))
        agree = (own.rank() == others.rank()) | (own.rank(ascending=False) == others.rank())
        rescaled = (own.abs().max() <= 1).all() and (others.abs().max() > 1).any()
        by_no_chance = height > 3 and len(others.rank().T.drop_duplicates()) > 2
        is_later = self.area[:2] > other.area[:2] and (others.abs().max() > 1).any()
        return bool(agree.all(axis=None) and (rescaled or (by_no_chance and is_later)))

    def _is_other_period(self, other: "Block") -> bool:
        if self.area[1::2] != other.area[1::2]:
            return False
        own, others = (each.cells.text[each.body[:_ROWS_COMPARED]] for each in (self, other))
        constant = (own == own[0]).all(axis=0) & (others == others[0]).all(axis=0)
        named = self.cells.word[self.body[0]] | np.array([len(each) == 4 for each in own[0]])
        return bool((constant & named & (own[0] != others[0]) & (others[0] != "")).any())

    def holds_signs(self, row: int) -> bool:
        """Whether a row holds directions, and so is neither headings nor an object."""
        filled = self.cells.text[row, self.cells.filled[row]][1:]
        if len(filled) < 2 or max(map(len, filled)) > 20:
            return False
        beside = self.cells.is_heading(row + 1) or (row and self.cells.filled[row - 1].sum() > 1)
        repeats = len(set(filled)) < len(filled)  # unlike headings such as 'cost' and 'benefit'
        return bool(beside or repeats) and are_directions(Cells.typed(filled))

    def described(self) -> FoundTable:
        rows = np.flatnonzero(self.cells.filled.any(axis=1))
        columns = np.flatnonzero(self.cells.filled.any(axis=0))
        wide = self.wide_rows if len(self.wide_rows) else rows
        titles = [self.cells.first(row) for row in rows[rows < wide[0]]]
        top, left = self.area[:2]
        area = Area(top + wide[0], left + columns[0], top + wide[-1] + 1, left + columns[-1] + 1)
        preview = self.cells.text[wide[:6]][:, columns[:8]].tolist()
        return FoundTable(str(area), titles[-1] if titles else "", tuple(map(tuple, preview)))


def find_blocks(sheet: SheetMap) -> list[Block]:
    """The sheet's blocks in reading order."""
    found: list[Block] = []
    pending = [Block(sheet, Area(0, 0, *sheet.text.shape))]
    while pending:
        block = pending.pop()
        parts = None
        if len(found) < _MOST_BLOCKS:
            parts = _cut_beside(block) or _cut_below(block)
        if parts:
            pending += reversed(parts)
        elif block.cells.filled.any():
            found.append(block)
    return sorted(found, key=lambda block: block.area[:2])


def tables_among(blocks: list[Block]) -> list[Block]:
    """The blocks that hold objects. A list of the criteria, or their pairwise matrix, does not."""
    tables = [block for block in blocks if block.is_table]

    def is_about_criteria(block: Block) -> bool:
        others = (each for each in tables if each is not block)
        return any(
            block.lists_columns_of(each) and not each.lists_columns_of(block) for each in others
        )

    return [block for block in tables if not is_about_criteria(block)]


def likeliest(tables: list[Block]) -> Block:
    """The first, unless it is another's normalised copy, a legend or a list of parameters."""
    first = tables[0]
    if first.is_legend:
        first = next((each for each in tables if each.measured_columns > 1), first)
    if first.values.size and np.nanmax(np.abs(first.values)) <= 1:
        same_columns = (each for each in tables if len(each.headings & first.headings) > 1)
        larger = (each for each in same_columns if (np.abs(each.values) > 1).any())
        first = next((each for each in larger if first.has_objects_of(each)), first)
    wider = [each for each in tables if each.measures > 1 and each.header is not None]
    if not wider or first in wider:
        return first
    return first if first.values.size and wider[0].has_objects_of(first) else wider[0]


def may_have_blocks(grid: CellGrid) -> bool:
    """A quick look, for a large sheet: whether anything interrupts its rows or columns."""
    if grid.height * len(grid.columns) < 100_000:
        return True
    rows = np.flatnonzero(grid.counts > 1)
    used = np.flatnonzero([column.blanks < 0.9 * grid.height for column in grid.columns])
    interrupted = (np.diff(rows[20:]) > 1).any() or (np.diff(used) > 1).any()
    return bool(interrupted and grid.height * len(grid.columns) < 3_000_000)


def _cut_beside(block: Block) -> tuple[Block, Block] | None:
    top, left, bottom, right = block.area
    used = np.flatnonzero(block.cells.filled.any(axis=0))
    starts = [int(after) for before, after in pairwise(used) if after > before + 1]
    starts = sorted({*starts, *_columns_repeating_the_names(block)})
    for start, end in pairwise([*starts[:20], right - left]):
        near = Block(block.sheet, Area(top, left, bottom, left + start))
        far = Block(block.sheet, Area(top, left + start, bottom, left + end))
        if _stands_beside(far, near):
            return near, Block(block.sheet, Area(top, left + start, bottom, right))
    return None


def _columns_repeating_the_names(block: Block) -> list[int]:
    """Where a second table starts with no blank column before it."""
    cells = block.cells
    first = int(cells.filled.any(axis=0).argmax())
    rows = np.flatnonzero(cells.word[:, first] & cells.number.any(axis=1))[-4:]
    if len(set(cells.text[rows, first])) < 3:
        return []
    same = (cells.text[rows] == cells.text[rows, first][:, None]).all(axis=0)
    opens_numbers = same[:-1] & cells.number[rows, 1:].all(axis=0)
    return [int(at) for at in np.flatnonzero(opens_numbers)[1:] if opens_numbers[first]]


def _stands_beside(far: Block, near: Block) -> bool:
    """Whether the cells right of a blank column are not just more columns of the same table."""
    if far.lists_columns_of(near) or near.lists_columns_of(far) or far.has_objects_of(near):
        return True
    own, others = far.cells.filled_rows, near.cells.filled_rows
    if not near.values.size:  # the names, unless they are notes in the margin
        return far.is_table and bool(far.labels) and 2 * others[far.body].sum() <= len(far.body)
    repeats_headings = 2 * len(far.headings & near.headings) > len(far.headings)
    if repeats_headings and (far.labels or far.objects < 2 or far.is_computed_from(near)):
        return True
    if len(far.body) == 1 < len(near.body) and far.values.size and are_shares(far.values[0]):
        return True  # weights under headings of their own
    if far.header is None and far.labels and far.values.size and are_shares(far.values.ravel()):
        return True  # a list of weights without a header
    if 2 * (own & ~others).sum() > own.sum():  # it lies where the table has no rows
        return True
    if near.header is None:
        return far.is_table and far.header is not None and bool(far.labels)
    if not own[max(0, near.header - 3) : near.header + 1].any():  # no heading
        return bool(2 * own[near.body].sum() <= len(near.body) or far.header is not None)
    if not far.labels or not far.values.size or far.header is None:
        return False
    has_corner = far.cells.filled[far.header, far.label_column]
    numbered = [np.flatnonzero(each.cells.number.any(axis=1)) for each in (far, near)]
    ends_apart = abs(int(numbered[0][-1]) - int(numbered[1][-1])) > len(numbered[1]) / 10
    wide_gap = not near.cells.filled[:, -2:].any()
    return bool(wide_gap or not has_corner or far.header != near.header or ends_apart)


def _cut_below(block: Block) -> tuple[Block, Block] | None:
    top, left, bottom, right = block.area
    if not len(block.wide_rows):
        return None
    starts = list(_paragraph_starts(block))[:_MOST_BLOCKS]
    for start, end in pairwise([*starts, bottom - top]):
        upper = Block(block.sheet, Area(top, left, top + start, right))
        lower = Block(block.sheet, Area(top + start, left, top + end, right))
        if _stands_below(lower, upper):
            return upper, Block(block.sheet, Area(top + start, left, bottom, right))
    return None


def _paragraph_starts(block: Block) -> Iterator[int]:
    """The first row, title included, of each run of rows after a break or with new headings."""
    cells, rows = block.cells, block.wide_rows
    has_numbers, is_blank = cells.number.sum(axis=1) > 0, ~cells.filled_rows
    breaks = np.diff(rows) > 1
    if breaks.sum() > 3 and breaks.mean() > 0.6:  # a blank line after every row sets nothing apart
        breaks = np.diff(rows) > 2
    to_words = has_numbers[rows[:-1]] & ~has_numbers[rows[1:]]
    opened, has_heading = 0, False  # of the run so far, counted among the wide rows
    for at in np.flatnonzero(breaks | to_words):
        above, row = int(rows[at]), int(rows[at + 1])
        if not (breaks[at] or cells.is_heading(row)):
            continue
        is_lone_header = has_heading and at == opened
        are_settings = opened and not has_heading and not breaks[at] and at - opened < 3
        if is_lone_header or are_settings:  # they belong to what follows
            has_heading = True
            continue
        opened, has_heading = int(at) + 1, cells.is_heading(row) and not block.holds_signs(row)
        blanks = np.flatnonzero(is_blank[above + 1 : row])
        yield above + 1 + (int(blanks[0]) if len(blanks) else 0)


def _stands_below(lower: Block, upper: Block) -> bool:
    """Whether the rows after a break are not just more rows of the same table."""
    if lower.lists_columns_of(upper) or upper.lists_columns_of(lower):
        return True
    if upper.header is None or not len(upper.body):  # titles and notes, which stay with the table
        return False
    first = int(lower.wide_rows[0])
    set_apart = first > 0
    same_header = bool(lower.headings) and lower.headings == upper.headings
    # A step of the working often has a row for each object, but leaves their names off.
    unnamed = not lower.cells.word[lower.body].any() and len(lower.body) > 2
    nameless = upper.labels and unnamed and len(lower.body) >= min(len(upper.body), 6)
    repeats = bool(nameless) or lower.has_objects_of(upper) or lower.is_computed_from(upper)
    if not upper.values.size:  # a table of words, or facts about the file
        new_numbers = lower.values.size and lower.header is not None
        return upper.is_table and bool(repeats or new_numbers)
    if same_header:
        return lower.is_computed_from(upper) or (repeats and set_apart)
    if repeats:
        return True
    if lower.header is not None and lower.values.size:
        opens_with_corner = not lower.cells.filled[lower.header, lower.label_column or 0]
        return set_apart or (opens_with_corner and len(lower.headings) > 1)
    own, others = lower.cells.filled[lower.wide_rows], upper.cells.filled.any(axis=0)
    return bool(2 * own[:, others].sum() < own.sum())  # it lies where the table has no columns
