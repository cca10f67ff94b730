"""Read a file into a Table."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
import pandas as pd

from workbench.core.errors import TableError
from workbench.core.wording import listing
from workbench.tables import parquet, workbook
from workbench.tables.body import check_lengths, find_body
from workbench.tables.build import build_table
from workbench.tables.cells import Cells
from workbench.tables.delimited import read_text
from workbench.tables.grid import Grid
from workbench.tables.header import find_header
from workbench.tables.limits import MAX_BYTES, MAX_COLUMNS, check_limit
from workbench.tables.numerals import Convention
from workbench.tables.table import Layout, Table

_USUAL_DECIMAL = {",": ".", "": ".", ";": ","}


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
    source_name = source_name or _name_of(source)
    names = [name] if isinstance(name, str) else name
    try:
        if decimal not in (None, ".", ","):
            raise TableError(f"The decimal mark is '.' or ',', not '{decimal}'.")
        table = _read(_bytes_of(source), sheet, header_row, names, transposed, decimal)
    except TableError as error:
        raise TableError(f"{source_name}: {error}") from error.__cause__
    except MemoryError as error:
        raise TableError(
            f"{source_name}: There is not enough memory to read it. Keep only a part."
        ) from error
    return replace(table, source=source_name)


def _name_of(source: str | Path | bytes | BinaryIO) -> str:
    if source == "-" if isinstance(source, str) else False:
        return "standard input"
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name or str(path) if isinstance(path, str | os.PathLike) else "the file"


def _bytes_of(source: str | Path | bytes | BinaryIO) -> bytes:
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
                data = file.read() if size else _read_all(file)  # a pipe has no size
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise TableError(f"Cannot open '{source}' ({why}). Check the file's name and folder.") from error
    check_limit(len(data), MAX_BYTES, "bytes or more")
    return data


def _read_all(file: BinaryIO) -> bytes:
    parts, size = [], 0
    while part := file.read(1 << 24):
        parts.append(part.encode() if isinstance(part, str) else part)
        check_limit(size := size + len(part), MAX_BYTES, "bytes or more")
    return b"".join(parts)


def _read(
    data: bytes,
    sheet: str | int | None,
    header_row: int | None,
    name: Sequence[str] | None,
    transposed: bool,
    decimal: str | None,
) -> Table:
    ordered: dict[str, pd.CategoricalDtype] = {}
    if data.startswith(parquet.SIGNATURE) and b"\0" in data[:1000]:
        (grid, ordered), layout, notes = parquet.read_parquet(data), Layout("Parquet"), []
    else:
        grid, layout, notes = _open(data, sheet)
    if sheet not in (None, 1, "1") and not layout.sheets:
        raise TableError(f"A {layout.format} file has no sheets, so sheet '{sheet}' cannot be chosen.")
    if not grid.counts.any():
        raise TableError(f"Sheet '{layout.sheet}' is empty." if layout.sheet else "The file is empty.")

    if layout.format == "Parquet":
        headings, rows = grid.row(0), np.arange(1, grid.height)
    else:
        header = find_header(grid, header_row)
        rows, row_notes = find_body(grid, header)
        headings, length_notes = check_lengths(grid, header, rows)
        notes += row_notes + length_notes
        layout = replace(layout, header_row=min(header.rows, default=-1) + 1)
    if not len(rows):
        raise TableError(
            "There are no rows under the header. A table has a header, then a row for each object."
        )
    if (unmerged := grid.unmerged(rows)) is not grid:
        notes.append("Repeated each cell that is merged over several rows in all of them.")
    body = unmerged.take(rows)
    if transposed:
        body, headings, rows = _turned(body, headings)

    usual = "." if layout.format == "Parquet" else _USUAL_DECIMAL.get(str(layout.delimiter))
    table = build_table(body, headings, rows, name, Convention(given=decimal, usual=usual))
    for column in ordered.keys() & set(table.frame):
        levels = Cells.of(pd.Series(ordered[column].categories)).text.to_pylist()
        codes = np.nan_to_num(table.levels(column, levels)).astype(int) - 1
        table.frame[column] = pd.Categorical.from_codes(codes, dtype=ordered[column])
    mark = decimal or table.convention.seen
    layout = replace(layout, name_columns=tuple(table.names), transposed=transposed, decimal=mark)
    return replace(table, layout=layout, notes=(*notes, *table.notes))


def _open(data: bytes, sheet: str | int | None) -> tuple[Grid, Layout, list[str]]:
    if not data:
        raise TableError("The file is empty.")
    notes = []
    if data.startswith(workbook.SIGNATURES):
        found = workbook.read_sheet(data, sheet)
        if sheet is None and (others := [each for each in found.all_names if each != found.name]):
            notes.append(f"Read sheet '{found.name}'. You can choose another (--sheet): {listing(others)}.")
        return found.grid, Layout(found.format, found.name, found.all_names), notes
    text = read_text(data)
    if not text.encoding.lower().startswith(("ascii", "utf")):
        notes.append(f"Read the text as {text.encoding}. If letters look wrong, save the file as UTF-8.")
    kind = "TSV" if text.delimiter == "\t" else "CSV"
    return text.grid, Layout(kind, encoding=text.encoding, delimiter=text.delimiter), notes


def _turned(body: Grid, headings: Sequence[str]) -> tuple[Grid, list[str], np.ndarray]:
    """Swap rows and columns, so that the first column is the header and the header the first column."""
    check_limit(body.height, MAX_COLUMNS, "rows to turn into columns")
    turned = Grid([Cells.typed(headings), *body.transposed().columns])
    first, *rows = np.flatnonzero(turned.counts)
    if not rows:
        raise TableError("There is only one column, so the table cannot be transposed.")
    return turned.take(np.array(rows)), [" ".join(each.split()) for each in turned.row(first)], np.array(rows)
