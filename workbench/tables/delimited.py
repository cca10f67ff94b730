"""CSV, TSV and pasted text as a CellGrid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from workbench.messages.errors import TableError
from workbench.tables.cells import Cells
from workbench.tables.columns import threaded
from workbench.tables.content import Content
from workbench.tables.grid import CellGrid
from workbench.tables.limits import FREE_CELLS, MAX_OBJECTS, MAX_WIDTH, check_limit

HEAD_BYTES = 30_000
HEAD_LINES = 100
LARGE_BYTES = 200_000
FORMATS = "Save the table as CSV, XLSX, XLS, ODS or Parquet."


@dataclass(frozen=True)
class Decoded:
    data: Content  # in UTF-8
    head: str  # its first lines
    encoding: str
    delimiter: str
    options: dict[str, Any]  # for the csv module

    @property
    def quotes_follow_spaces(self) -> bool:
        return f"{self.delimiter} {self.options['quotechar']}" in self.head

    def parse_options(self, **more: Any) -> pyarrow.csv.ParseOptions:
        return pyarrow.csv.ParseOptions(
            delimiter=self.options["delimiter"],
            quote_char=self.options["quotechar"],
            escape_char=self.options["escapechar"] or False,
            ignore_empty_lines=False,
            **more,
        )


def _encoding_of(data: Content) -> str:
    import chardet

    telling = data[:HEAD_BYTES] if np.frombuffer(data, np.uint8).max() < 128 else bytes(data)
    found = chardet.detect(
        telling, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(telling)
    )
    encoding = found["encoding"]
    if encoding is None:
        raise TableError(
            f"This is not a table, or it is packed or damaged ({found['mime_type']}). {FORMATS}"
        )
    return str(encoding)


def decode(data: Content, encoding: str | None) -> Decoded:
    """The file as text, in the given encoding or the likeliest, with its separator and quotes."""
    import clevercsv

    if encoding is not None:
        try:
            data = bytes(data).decode(encoding).removeprefix("\ufeff").encode()
        except (LookupError, ValueError) as error:
            raise TableError(
                f"The text cannot be read as '{encoding}' ({error}). Try windows-1252 or utf-8.",
                settings=["input.encoding"],
            ) from error
    elif (encoding := _encoding_of(data)) not in ("ascii", "utf-8"):
        data = bytes(data).decode(encoding, errors="replace").encode()
    head = data[:HEAD_BYTES].decode(errors="ignore")
    if re.match(r'(?i)\s*(<(!doctype|html|\?xml|table|meta)|\[?\s*\{\s*")', head):
        raise TableError(f"This is a web page, XML or JSON, not a table. {FORMATS}")
    if len(data) > HEAD_BYTES:
        head = head.rpartition("\n")[0] or head
    sample = "".join(head.splitlines(keepends=True)[:HEAD_LINES]).replace("\0", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=["\t", ";", ",", "|"])
    if dialect is None:
        raise TableError(f"It is not clear what separates the columns. {FORMATS}")
    options = {
        "delimiter": dialect.delimiter or "\x1f",
        "quotechar": "'" if dialect.quotechar == "'" else '"',
        "escapechar": "\\" if dialect.escapechar == "\\" else None,
    }
    return Decoded(data, head, encoding, dialect.delimiter, options)


def read_grid(text: Decoded) -> CellGrid:
    ends = _count(text.data, "\n") or _count(text.data, "\r")
    unfinished = text.data[-1:] not in (b"\n", b"\r")
    lines = ends + unfinished
    check_limit(lines, 2 * MAX_OBJECTS, "lines")
    try:
        grid = _read_large(text, lines) or _read_any(bytes(text.data), text.options)
    except (csv.Error, UnicodeDecodeError) as error:
        raise TableError(f"The text is damaged ({error}). {FORMATS}") from error
    return replace(grid, delimiter=text.delimiter, unfinished=unfinished)


def _count(data: Content, sign: str) -> int:
    codes, step = np.frombuffer(data, np.uint8), 1 << 20
    parts = (codes[start : start + step] for start in range(0, len(codes), step))
    return sum(int(np.count_nonzero(part == ord(sign))) for part in parts)


def _rows(text: str, options: dict[str, Any]) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, skipinitialspace=True, **options)
    start = 0
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a stray quote would swallow the rows under it
                list(
                    csv.reader(
                        lines[start : reader.line_num],
                        skipinitialspace=True,
                        strict=True,
                        **options,
                    )
                )
            start = reader.line_num
            yield row
    except csv.Error as error:
        raise TableError(
            f"Line {start + 1} has a quotation mark that is never closed, or a cell of over"
            f" {csv.field_size_limit():,} characters. Mend that line, or check that the file is"
            " complete."
        ) from error


def _read_any(data: bytes, options: dict[str, Any]) -> CellGrid:
    rows = _rows(data.decode(), options)
    batches = [pa.array(batch, pa.large_list(pa.large_string())) for batch in _batched(rows)]
    return _spread(pa.concat_arrays(batches), len(data)) if batches else CellGrid([])


def _batched(rows: Iterator[list[str]]) -> Iterator[list[list[str]]]:
    while batch := list(islice(rows, 500)):
        yield batch


def _spread(rows: pa.Array, size: int) -> CellGrid:
    """Rows of any length as columns."""
    starts = np.asarray(rows.offsets)
    lengths = np.diff(starts)
    width = int(lengths.max())
    check_limit(width, MAX_WIDTH, "cells in one line")
    check_limit(
        width * len(rows),
        FREE_CELLS + 10 * size,
        "cells, nearly all empty, up to the longest line's end",
    )
    places = (pa.array(starts[:-1] + column, mask=lengths <= column) for column in range(width))
    return CellGrid([Cells.typed(rows.values.take(each)) for each in places], lengths)


def _read_large(text: Decoded, lines: int) -> CellGrid | None:
    """The same grid by Arrow's parser, if each line is a row, and nearly all have one length."""
    data, head, options = text.data, text.head, text.options
    if len(data) < LARGE_BYTES or text.quotes_follow_spaces:
        return None
    first_lengths = Counter(
        len(row) for row in csv.reader(io.StringIO(head, newline=""), **options) if row
    )
    width = max(first_lengths, key=first_lengths.__getitem__, default=0)
    if not 0 < width <= MAX_WIDTH or width * lines > 10 * len(data):
        return None
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip" if len(odd) < 1000 and row.actual_columns < width else "error"

    names = [str(each) for each in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
            text.parse_options(invalid_row_handler=set_aside),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) + len(odd) != lines:
        return None
    lengths = np.full(lines, width)
    if odd:
        rows = [next(_rows(line, options), []) for line in odd.values()]
        lengths[list(odd)] = [len(row) for row in rows]
        padded = [dict(zip(names, row, strict=False)) for row in rows]
        both = pa.concat_tables([table, pa.Table.from_pylist(padded, table.schema)])
        table = both.take(
            np.argsort(np.r_[np.flatnonzero(lengths == width), list(odd)], kind="stable")
        )
    return CellGrid(threaded(Cells.typed, table.columns), lengths)
