"""Where in a file a table was found, and how it was written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FoundTable:
    """One of the tables on a sheet."""

    cells: str  # such as 'A2:E7'
    title: str
    preview: tuple[tuple[str, ...], ...]  # its first rows


@dataclass(frozen=True)
class Layout:
    format: str = "DataFrame"
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None  # the header's first row, from 1; 0 if there is none
    name_columns: tuple[str, ...] = ()
    transposed: bool = False
    decimal: str | None = None  # as given, or as the cells show it
    encoding: str | None = None
    delimiter: str | None = None
    tables: tuple[FoundTable, ...] = ()  # all on the sheet, if there are several
    table: int | None = None  # which of them was read, from 1
    stacked: tuple[str, ...] = ()  # the sheets that were read as one table
