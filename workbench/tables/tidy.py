"""A short cut for a large, tidy text file: Arrow turns its plain columns straight into numbers."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from workbench.messages.errors import TableError
from workbench.tables.body import find_body
from workbench.tables.cells import Cells, Numbers
from workbench.tables.columns import are_codes, spelling_matters
from workbench.tables.delimited import LARGE_BYTES, Text, read_grid
from workbench.tables.grid import Grid
from workbench.tables.header import find_header
from workbench.tables.numerals import Convention, read_plain


def read_tidy(
    text: Text, header_row: int | None, decimal: str | None
) -> tuple[Grid, list[str]] | None:
    """The rows and the headings, if the first line is the header and every other line an object."""
    if len(text.data) < LARGE_BYTES or text.quotes_follow_spaces or header_row not in (None, 1):
        return None
    try:
        head = read_grid(replace(text, data=text.head.encode()))
        if head.height < 3 or not head.counts.all():
            return None
        header = find_header(head, header_row)
        if header.rows != [0] or np.ptp(np.asarray(head.lengths)):
            return None
        grid = _parsed(
            text, [_type_of(cells.take(slice(1, None)), decimal) for cells in head.columns]
        )
    except (TableError, pa.ArrowInvalid):
        return None
    if grid is None:
        return None
    rows, notes = find_body(grid, replace(header, rows=[]))
    return (
        None if notes or not len(rows) or rows[-1] >= len(rows) else (grid.take(rows), header.names)
    )


def _type_of(cells: Cells, decimal: str | None) -> pa.DataType:
    plain = read_plain(cells, Convention(given=decimal))
    if spelling_matters(cells):
        return pa.large_string()
    if plain and plain.marks == {"."}:
        return pa.float64()
    whole = plain and cells.blanks < len(cells) and not cells.like(r"[^-\d]|\d{18}").any()
    return pa.int64() if whole and not are_codes(cells) else pa.large_string()


def _parsed(text: Text, types: list[pa.DataType]) -> Grid | None:
    names = [str(each) for each in range(len(types))]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text.data),
        pyarrow.csv.ReadOptions(column_names=names, skip_rows_after_names=1),
        text.parse_options(),
        pyarrow.csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)), null_values=[""]
        ),
    )
    columns: list[Cells] = []
    for column in table.columns:
        if column.type == pa.float64() and pc.any(pc.is_nan(column)).as_py():
            return None
        if column.type != pa.large_string():
            columns.append(Numbers(column, frozenset("." if column.type == pa.float64() else "")))
        elif any(b"\n" in each.buffers()[2].to_pybytes() for each in column.chunks):
            return None  # a stray quote may have swallowed rows
        else:
            columns.append(Cells.typed(column))
    return Grid(columns)
