"""XLSX, XLS and ODS workbooks: their sheets as grids."""

import io
import pickle
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from workbench.messages.errors import TableError, unknown
from workbench.tables.cell_formats import Formats, Place, ods_formats, xls_formats, xlsx_formats
from workbench.tables.cells import UNCALCULATED, Cells, shifted
from workbench.tables.delimited import FORMATS
from workbench.tables.grid import CellGrid
from workbench.tables.limits import FREE_CELLS, MAX_BYTES, check_limit
from workbench.tables.numerals import looks_numeric

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGED = (
    "The workbook is damaged, cut short or protected by a password. "
    "Open it in a spreadsheet program and save a new copy without a password."
)
_FAR_AWAY = "Delete the stray cells far from the table, or copy the table to a new workbook."


@dataclass(frozen=True)
class Workbook:
    format: str
    names: tuple[str, ...]  # of all sheets
    loaded: dict[str, dict[str, Any]]  # the sheets that were asked for, as sheet_process gives them
    formats: dict[str, Formats]

    def grid(self, name: str, mark_uncalculated: bool = True) -> CellGrid:
        """A sheet's cells as it shows them."""
        content, formats = self.loaded[name], self.formats.get(name, Formats())
        if "text" not in content:
            row, column = content.get("reaches", formats.reach)
            raise TableError(
                f"Sheet '{name}' is nearly empty but reaches row {row + 1:,} and column"
                f" {xl_col_to_name(column)}. {_FAR_AWAY}",
                settings=["input.sheet"],
            )
        uncalculated = formats.uncalculated if mark_uncalculated else []
        text, stored = _padded(content, uncalculated)
        for row, column in formats.percent:
            if row < stored.shape[1] and column < len(stored) and stored[column, row]:
                text[column][row] = shifted(text[column][row], 2) + "%"
        for row, column in uncalculated:
            text[column][row], stored[column, row] = UNCALCULATED, False
        columns = [Cells(Cells.typed(each).text, stored[at]) for at, each in enumerate(text)]
        return CellGrid(columns, merges=content["merges"])

    def likeliest_sheet(self) -> str:
        """The first sheet with a table of numbers, else the fullest."""
        fullness = {}
        for name, content in self.loaded.items():
            if "text" in content:
                grid = self.grid(name)
                numbers = _numbers_by_row(grid)
                cells_in_wide_rows = grid.counts[grid.counts > 1].sum()
            else:
                numbers = np.array([*self.formats.get(name, Formats()).numbers_by_row.values()])
                cells_in_wide_rows = numbers[numbers > 1].sum()
            if (numbers > 1).sum() > 1:
                return name
            fullness[name] = (cells_in_wide_rows, numbers.sum())
        return max(fullness, key=fullness.__getitem__)


def open_workbook(data: bytes, wanted: Sequence[str | int]) -> Workbook:
    """Load the `wanted` sheets or, if none are named, the visible ones."""
    kind, size = _kind_and_size(data)
    check_limit(size, MAX_BYTES, "bytes in the unpacked workbook")
    most_cells = FREE_CELLS + size
    formats, data = _formats(data, kind, most_cells)
    too_far = [name for name, each in formats.items() if each.span > most_cells]
    names, loaded, absent = _load(data, wanted, too_far, size)
    if absent and names:
        raise TableError(unknown("sheet", absent[0], names), settings=["input.sheet"])
    if not loaded:
        raise TableError(_DAMAGED)
    return Workbook(kind, tuple(names), loaded, formats)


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


def _formats(data: bytes, kind: str, most_cells: int) -> tuple[dict[str, Formats], bytes]:
    try:
        if kind == "ODS":
            return ods_formats(data, most_cells)
        if kind == "XLSX":
            return xlsx_formats(data, most_cells), data
        return (xls_formats(data) if kind == "XLS" else {}), data
    except Exception as error:  # the parsers of ZIP, XML and XLS have no errors in common
        raise TableError(_DAMAGED) from error


def _load(
    data: bytes, wanted: Sequence[str | int], too_far: list[str], size: int
) -> tuple[list[str], dict[str, dict[str, Any]], list[str | int]]:
    most_memory = 800_000_000 + 60 * size
    try:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("sheet_process.py")],
            input=pickle.dumps((data, list(wanted), too_far, FREE_CELLS + size, most_memory)),
            capture_output=True,
            timeout=60 + size // 200_000,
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
    names, loaded, absent = pickle.loads(done.stdout)
    return names, loaded, absent


def _padded(content: dict[str, Any], places: Iterable[Place]) -> tuple[list[list[str]], np.ndarray]:
    """The text and which of it is a stored number, by column, widened to hold `places` too."""
    width, height = len(content["text"]), max(map(len, content["text"]), default=0)
    for row, column in places:
        width, height = max(width, column + 1), max(height, row + 1)
    text, stored = [[""] * height for _ in range(width)], np.zeros((width, height), bool)
    for at, cells in enumerate(content["text"]):
        text[at][: len(cells)] = cells
        stored[at, : len(cells)] = np.frombuffer(content["stored"][at], bool)
    return text, stored


def _numbers_by_row(grid: CellGrid) -> np.ndarray:
    head = grid.take(np.flatnonzero(grid.counts)[:200])
    if not head.height:
        return np.zeros(0, int)
    return np.asarray(looks_numeric(head.flat()).reshape(-1, head.height).sum(axis=0))
