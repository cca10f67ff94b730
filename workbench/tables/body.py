"""Tell the rows of data under a header from group headings, footnotes and repeats of the header."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from workbench.messages.errors import TableError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.tables.cells import Cells, flags, folded
from workbench.tables.grid import CellGrid
from workbench.tables.header import Header
from workbench.tables.numerals import looks_numeric

_REMARK = (
    r"(?i)^(#\s|#$|//|©|\*+\s|(data )?"
    r"(sources?|notes?|footnotes?|quellen?|fuentes?|fontes?|hinweis|stand|legend|key|"
    r"(last )?updated)\s*:)"
)
_SENTENCE = r"(?i):$|^[#*†]|^\(?([a-z]|\d)\)\s|^(notes?|sources?)$|(\S+\s+){8}"
_RULE = r"^:?[-=_]{3,}:?$"


def find_body(
    grid: CellGrid, header: Header, objects: Sequence[str], plain: bool
) -> tuple[np.ndarray, list[Note]]:
    """The rows that hold data, and notes on the rows that were left out.

    `objects` are the labels or numbers of rows that the user says are no remarks.
    """
    start = header.rows[-1] + 1 if header.rows else 0
    rows = start + np.flatnonzero(grid.counts[start:])
    notes = left_out(
        grid, np.flatnonzero(grid.counts[: min(header.rows, default=0)]), "above the header"
    )
    if len(header.rows) > 1:
        joined = f"Joined rows {header.rows[0] + 1} to {start} into one header."
        notes.append(Note(joined, "layout", settings=["input.header_row"]))
    if not len(rows):
        return rows, notes
    repeats = _repeats_header(grid, header)[rows]
    notes += left_out(grid, rows[repeats], "repeating the header")
    titles = rows[repeats] - 1  # a lone cell above a repeated header is a group's title
    rows = rows[~repeats]
    remarks = _remarks(grid, header, rows)
    if len(titles) and not plain and grid.counts[header.rows[-1]] > 1:
        remarks |= np.isin(rows, titles) & (grid.counts[rows] == 1)
    if confirmed := set(map(folded, objects)):
        for at in np.flatnonzero(remarks):
            label, number = next(filter(None, grid.row(rows[at]))), rows[at] + 1
            remarks[at] = not {folded(label), f"{number}", f"row{number}"} & confirmed
    notes += left_out(grid, rows[remarks], "of headings or footnotes")
    return rows[~remarks], notes


def left_out(grid: CellGrid, rows: np.ndarray, what: str) -> list[Note]:
    if not len(rows):
        return []
    quoted = [f"row {row + 1} ('{grid.line(row)}')" for row in rows[:6]]
    listed = listing(quoted + [""] * (len(rows) - 6), quote=False)
    return [Note(f"Left out {count(len(rows), 'row')} {what}: {listed}.", "layout")]


def check_lengths(
    grid: CellGrid, header: Header, rows: np.ndarray
) -> tuple[list[list[str]], list[Note]]:
    """Hold each line of a text file to the header's length. Gives the columns' names, and notes."""
    if grid.lengths is None or not header.rows or not len(rows):
        return header.names, []
    width, lengths = int(grid.lengths[header.rows].max()), grid.lengths[rows]
    beyond = np.zeros(1, bool)
    if width < len(grid.columns):
        beyond = CellGrid(grid.columns[width:]).counts[rows] > 0
    # R writes no heading above the row names.
    if beyond.any() and (lengths == width + 1).all() and grid.delimiter != ",":
        shifted = "The header is one cell short, so it was taken to start at column 2."
        return [[], *header.names[:-1]], [Note(shifted, "layout")]
    if beyond.any():
        row = rows[beyond.argmax()]
        raise TableError(
            f"Row {row + 1} ('{grid.line(row)}') has {grid.lengths[row]} cells, but the header in"
            f" row {header.rows[-1] + 1} has {width}. Put quotation marks around a cell that holds"
            " the separator, give every column a name, or choose another header row.",
            settings=["input.header_row"],
        )
    named = max((at + 1 for at, name in enumerate(header.names) if name), default=0)
    if not len(short := rows[lengths < named]):
        return header.names, []
    if grid.unfinished and short[0] == grid.height - 1 and grid.delimiter != "\t":
        raise TableError(
            f"The file seems cut short: its last row, {grid.height:,} ('{grid.line(short[0])}'),"
            f" has {lengths[-1]} of {named} cells. Save or download it again, or complete or delete"
            " that row."
        )
    text = (
        f"Found fewer cells than the header has in {count(len(short), 'row')} "
        f"({listing(short + 1, quote=False)}), and read the last ones as gaps. "
        "Check that no cell is missing in between and that the file is complete."
    )
    return header.names, [Note(text, "layout", "warning")]


def _repeats_header(grid: CellGrid, header: Header) -> np.ndarray:
    repeats = np.zeros(grid.height, bool)
    for row in header.rows:
        same = grid.counts == grid.counts[row]
        same[: header.rows[-1] + 1] = False
        for column in grid.columns:
            if column[row] and same.any():
                same &= flags(pc.equal(column.text, column[row]))
        repeats |= same
    return repeats


def _remarks(grid: CellGrid, header: Header, rows: np.ndarray) -> np.ndarray:
    """Which of `rows` are remarks.

    A name without values is an object unless the layout shows otherwise.
    """
    remarks = np.zeros(len(rows), bool)
    counts = grid.counts[rows]
    width = max(int(np.median(counts[:1000])) if len(rows) else 0, sum(map(bool, header.names)))
    uneven = np.zeros(len(rows), bool)
    if grid.lengths is not None and len(rows):
        uneven = grid.lengths[rows] != np.median(grid.lengths[np.r_[header.rows, rows].astype(int)])
    at_ends = np.zeros(len(rows), bool)
    at_ends[:1] = at_ends[-20:] = True
    suspects = np.flatnonzero((2 * counts <= width) & (counts <= 3) | uneven | at_ends)
    if width < 2 or not len(suspects):
        return remarks

    part = grid.take(rows[suspects])
    first, place = _first_cells(part)
    numbers = looks_numeric(part.flat()).reshape(-1, len(suspects)).sum(axis=0)
    few, odd = counts[suspects], uneven[suspects]
    lone = (few == 1) & ((numbers == 0) | odd)
    if (few == width).all() and numbers.all() and not odd.any():
        return remarks
    spaced = np.diff(rows, prepend=header.rows[-1] if header.rows else -1) > 1
    if spaced.mean() > 0.5 and spaced.sum() > 2:  # a blank line after every row sets nothing apart
        spaced[:] = False

    # 'Source: ...', a rule of dashes, a sentence, or a line that is merged across the table.
    found = first.like(_REMARK) & ((few < width) | odd | (numbers == 0))
    found |= first.like(_RULE) & (numbers == 0)
    across = [top for (top, left), (_, right) in grid.merges if right > left]
    found |= lone & (first.like(_SENTENCE) | np.isin(rows[suspects], across))
    found |= lone & header.numeric[place] & (place == place.min())
    drops_empty_ends = (odd & (few > 1) & (numbers > 0)).any()
    if not drops_empty_ends:
        found |= lone & odd
    remarks[suspects] = found

    # At the foot, all thin rows after a blank row or a remark are footnotes.
    thin = np.zeros(len(rows), bool)
    thin[suspects] = found | lone | (numbers == 0) & (few < width) & (few <= max(2, width / 2))
    thin[suspects] |= first.like(":$") & (few == 2)
    if thin.all():
        return remarks
    end = len(rows) - int(thin[::-1].argmin())
    remarks[end:] |= np.logical_or.accumulate((spaced | remarks)[end:])

    alone = np.zeros(len(rows), bool)
    alone[suspects] = lone
    remarks |= _group_headings(alone & (np.arange(len(rows)) < end), spaced, remarks, counts, width)
    return remarks


def _group_headings(
    alone: np.ndarray, spaced: np.ndarray, known: np.ndarray, counts: np.ndarray, width: int
) -> np.ndarray:
    """Rows of one cell that open a block of data: set apart, or dividing a full table."""
    opens = alone & ~np.r_[(alone | spaced)[1:], True]
    apart = opens & spaced
    if not opens[0]:
        return np.asarray(apart)
    sizes = np.diff(np.r_[np.flatnonzero(alone), len(alone)]) - 1
    regular = (
        width > 2
        and len(sizes) > 1
        and sizes.min() > 1
        and (counts[~alone & ~known] >= width).all()
    )
    return np.asarray(opens if regular or (opens & (spaced | known)).any() else apart)


def _first_cells(grid: CellGrid) -> tuple[Cells, np.ndarray]:
    """Each row's first filled cell, and its column."""
    place = np.argmax([column.filled for column in grid.columns], axis=0)
    return (
        Cells(pc.coalesce(*(column.text for column in grid.columns)), np.zeros(grid.height, bool)),
        place,
    )
