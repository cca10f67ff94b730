"""Read a file into a Table."""

import mmap
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
import pandas as pd

from workbench.messages.errors import TableError
from workbench.messages.wording import listing
from workbench.tables import parquet, workbook
from workbench.tables.body import check_lengths, find_body
from workbench.tables.build import build_table
from workbench.tables.cells import Cells, one_spelling
from workbench.tables.delimited import Content, decode, read_grid
from workbench.tables.grid import Grid
from workbench.tables.header import find_header
from workbench.tables.limits import MAX_BYTES, MAX_COLUMNS, check_limit
from workbench.tables.numerals import Convention
from workbench.tables.table import Layout, Table
from workbench.tables.tidy import read_tidy

MAPPED_BYTES = 10_000_000  # a larger file is mapped, not copied
_USUAL_DECIMAL = {",": ".", "": ".", ";": ","}


@dataclass(frozen=True)
class _Found:
    """The table's place in a file: its rows of data, without titles and footnotes."""

    body: Grid
    headings: list[str]
    rows: np.ndarray  # in the file, from 0
    layout: Layout
    notes: list[str]
    ordered: dict[str, pd.CategoricalDtype] = field(default_factory=dict)


def read(
    source: str | Path | bytes | BinaryIO,
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
    name: str | Sequence[str] | None = None,
    transposed: bool = False,
    decimal: Literal[".", ","] | None = None,
    source_name: str | None = None,
) -> Table:
    """Read CSV, TSV, pasted text, XLSX, XLS, ODS or Parquet, whatever the file's ending.

    Every guess and repair is listed in the table's `notes`, and the options override the guesses.

    Args:
        source: A path, '-' for standard input, a file's bytes, or an open binary file.
        sheet: A sheet's name, or its number from 1.
        header_row: The header's first row, from 1; 0 if there is no header.
        name: The column or columns that name the objects; [] if there are none.
        transposed: The objects are in columns, and the criteria in rows.
        decimal: The decimal mark.
        source_name: What messages call the file.
    """
    if not (isinstance(source, str | os.PathLike | bytes) or hasattr(source, "read")):
        raise TableError(
            f"A {type(source).__name__} is no file to read. Pass a DataFrame straight to compare."
        )
    source_name = source_name or _name_of(source)
    names = [name] if isinstance(name, str) else name
    try:
        if decimal not in (None, ".", ","):
            raise TableError(f"The decimal mark is '.' or ',', not '{decimal}'.")
        found = _find_rows(_bytes_of(source), sheet, header_row, decimal)
        table = _table_of(_turned(found) if transposed else found, names, decimal)
    except TableError as error:
        raise TableError(f"{source_name}: {error}") from error.__cause__
    except MemoryError as error:
        raise TableError(
            f"{source_name}: There is not enough memory to read it. Keep only a part."
        ) from error
    path = (
        str(Path(source).expanduser().absolute())
        if isinstance(source, str | Path) and source != "-"
        else None
    )
    options = {
        "sheet": sheet,
        "header_row": header_row,
        "name": names,
        "transposed": transposed,
        "decimal": decimal,
    }
    return replace(table, source=source_name, recipe={"path": path, **options})


def _name_of(source: str | Path | bytes | BinaryIO) -> str:
    if isinstance(source, str) and source == "-":
        return "standard input"
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name or str(path) if isinstance(path, str | os.PathLike) else "the file"


def _bytes_of(source: str | Path | bytes | BinaryIO) -> Content:
    data: Content
    if isinstance(source, bytes):
        data = source
    elif not isinstance(source, str | os.PathLike):
        data = _read_all(source)
    elif source == "-":
        data = _read_all(sys.stdin.buffer)
    else:
        try:
            path = Path(source).expanduser()
            check_limit(size := path.stat().st_size, MAX_BYTES, "bytes")
            with path.open("rb") as file:
                data = (
                    mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                    if size > MAPPED_BYTES
                    else _read_all(file)
                )
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise TableError(
                f"Cannot open '{source}' ({why}). Check the file's name and folder."
            ) from error
    check_limit(len(data), MAX_BYTES, "bytes or more")
    return data


def _read_all(file: BinaryIO) -> bytes:
    parts, size = [], 0
    while part := file.read(1 << 24):
        parts.append(part.encode() if isinstance(part, str) else part)
        check_limit(size := size + len(part), MAX_BYTES, "bytes or more")
    return b"".join(parts)


def _find_rows(
    data: Content, sheet: str | int | None, header_row: int | None, decimal: str | None
) -> _Found:
    if not data:
        raise TableError("The file is empty.")
    notes = []
    if data[:8].startswith(workbook.SIGNATURES):
        found = workbook.read_sheet(bytes(data), sheet)
        if sheet is None and (others := [each for each in found.all_names if each != found.name]):
            notes.append(
                f"Read sheet '{found.name}'. You can choose another (--sheet): {listing(others)}."
            )
        return _in_grid(
            found.grid, header_row, Layout(found.format, found.name, found.all_names), notes
        )
    if sheet not in (None, 1, "1"):
        raise TableError(
            f"This is not a workbook, so sheet '{sheet}' cannot be chosen. Leave the sheet out."
        )
    if data[:8].startswith(parquet.SIGNATURE) and b"\0" in data[:1000]:
        grid, headings, ordered = parquet.read_parquet(bytes(data))
        return _Found(grid, headings, np.arange(grid.height), Layout("Parquet"), notes, ordered)

    text = decode(data)
    if not text.encoding.lower().startswith(("ascii", "utf")):
        notes.append(
            f"Read the text as {text.encoding}. If letters look wrong, save the file as UTF-8."
        )
    layout = Layout(
        "TSV" if text.delimiter == "\t" else "CSV", encoding=text.encoding, delimiter=text.delimiter
    )
    if tidy := read_tidy(text, header_row, decimal):
        return _Found(*tidy, np.arange(1, tidy[0].height + 1), replace(layout, header_row=1), notes)
    return _in_grid(read_grid(text), header_row, layout, notes)


def _in_grid(grid: Grid, header_row: int | None, layout: Layout, notes: list[str]) -> _Found:
    if not grid.counts.any():
        raise TableError(
            f"Sheet '{layout.sheet}' is empty." if layout.sheet else "The file is empty."
        )
    header = find_header(grid, header_row)
    rows, row_notes = find_body(grid, header)
    headings, length_notes = check_lengths(grid, header, rows)
    notes = notes + row_notes + length_notes
    if (unmerged := grid.unmerged(rows)) is not grid:
        notes.append("Repeated each cell that is merged over several rows in all of them.")
    layout = replace(layout, header_row=min(header.rows, default=-1) + 1)
    return _Found(unmerged.take(rows), headings, rows, layout, notes)


def _turned(found: _Found) -> _Found:
    """Swap rows and columns, so that the first column is the header and the header the first
    column.
    """
    if not found.body.height:
        return found
    check_limit(found.body.height, MAX_COLUMNS, "rows to turn into columns")
    turned = Grid([Cells.typed(found.headings), *found.body.transposed().columns])
    filled = np.flatnonzero(turned.counts)
    headings = [one_spelling(each) for each in turned.row(filled[0])]
    return _Found(
        turned.take(filled[1:]),
        headings,
        filled[1:],
        replace(found.layout, transposed=True),
        found.notes,
    )


def _table_of(found: _Found, name: Sequence[str] | None, decimal: str | None) -> Table:
    if not len(found.rows):
        raise TableError(
            "There are no rows under the header. A table has a header, then a row for each object."
        )
    usual = (
        "." if found.layout.format == "Parquet" else _USUAL_DECIMAL.get(str(found.layout.delimiter))
    )
    table = build_table(
        found.body, found.headings, found.rows, name, Convention(given=decimal, usual=usual)
    )
    for column in found.ordered.keys() & set(table.frame):
        levels = Cells.of(pd.Series(found.ordered[column].categories)).text.to_pylist()
        codes = np.nan_to_num(table.levels(column, levels)).astype(int) - 1
        table.frame[column] = pd.Categorical.from_codes(codes, dtype=found.ordered[column])
    layout = replace(
        found.layout, name_columns=tuple(table.names), decimal=decimal or table.convention.seen
    )
    return replace(table, layout=layout, notes=(*found.notes, *table.notes))
