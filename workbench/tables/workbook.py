"""XLSX, XLS and ODS workbooks: pick a sheet and give it as a Grid."""

import io
import pickle
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from workbench.messages.errors import TableError, unknown
from workbench.tables.cells import Cells
from workbench.tables.delimited import FORMATS
from workbench.tables.grid import Grid, letter
from workbench.tables.limits import FREE_CELLS, MAX_BYTES, check_limit
from workbench.tables.numerals import looks_numeric

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGED = (
    "The workbook is damaged, cut short or protected by a password. "
    "Open it in a spreadsheet program and save a new copy without a password."
)
_FAR_AWAY = "Delete the stray cells far from the table, or copy the table to a new workbook."


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    format: str
    name: str
    all_names: tuple[str, ...]


def read_sheet(data: bytes, wanted: str | int | None) -> Sheet:
    kind, size = _kind_and_size(data)
    check_limit(size, MAX_BYTES, "bytes in the unpacked workbook")
    names, sheets = _load(data, wanted, size)
    if not sheets:
        raise TableError(unknown("sheet", wanted, names) if names else _DAMAGED)
    best: tuple[tuple[int, int], Sheet] | None = None
    for name, content in sheets.items():
        sheet = Sheet(_grid(name, content), kind, name, tuple(names))
        numbers = _numbers_by_row(sheet.grid)
        if (numbers > 1).sum() > 1:
            return sheet
        size_of_table = (int(sheet.grid.counts[sheet.grid.counts > 1].sum()), int(numbers.sum()))
        if best is None or size_of_table > best[0]:
            best = (size_of_table, sheet)
    assert best is not None
    return best[1]


def _kind_and_size(data: bytes) -> tuple[str, int]:
    if not data.startswith(b"PK"):
        return "XLS", len(data)
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise TableError(_DAMAGED) from error
    size = sum(member.file_size for member in members)
    for kind, part in (("XLSX", "workbook.xml"), ("XLSB", "workbook.bin"), ("ODS", "content.xml")):
        if any(member.filename.endswith(part) for member in members):
            return kind, size
    raise TableError(
        f"This is a ZIP archive or a document, not a workbook. Unpack it first. {FORMATS}"
    )


def _load(
    data: bytes, wanted: str | int | None, size: int
) -> tuple[list[str], dict[str, dict[str, Any]]]:
    most_cells, most_memory, most_seconds = (
        FREE_CELLS + size,
        800_000_000 + 60 * size,
        60 + size // 200_000,
    )
    try:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("sheet_process.py")],
            input=pickle.dumps((data, wanted, most_cells, most_memory)),
            capture_output=True,
            timeout=most_seconds,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise TableError(_DAMAGED) from error
    if done.returncode and re.search(rb"(?i)memory|cell limit", done.stderr):
        raise TableError(
            f"A sheet spans too many cells to fit in memory, or it is damaged. {_FAR_AWAY}"
        )
    if done.returncode:
        raise TableError(_DAMAGED)
    names, sheets = pickle.loads(done.stdout)
    return names, sheets


def _grid(name: str, content: dict[str, Any]) -> Grid:
    if "reaches" in content:
        row, column = content["reaches"]
        raise TableError(
            f"Sheet '{name}' is nearly empty but reaches row {row + 1:,} and column"
            f" {letter(column)}. " + _FAR_AWAY
        )
    pairs = zip(content["text"], content["stored"], strict=True)
    columns = [Cells(Cells.typed(text).text, np.frombuffer(stored, bool)) for text, stored in pairs]
    return Grid(columns, merges=content["merges"])


def _numbers_by_row(grid: Grid) -> np.ndarray:
    head = grid.take(np.flatnonzero(grid.counts)[:200])
    if not head.height:
        return np.zeros(0, int)
    return np.asarray(looks_numeric(head.flat()).reshape(-1, head.height).sum(axis=0))
