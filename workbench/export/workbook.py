"""A formatted workbook: one sheet for each view."""

import io
import re
import tempfile
from collections.abc import Sequence
from typing import Any

import pandas as pd

from workbench.kernels.executor import report
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.long_work import duration, say_if_long
from workbench.views.blocks import Grid, Text, View, decimals, distinct

MOST_ROWS = 1_048_000
MOST_CELLS = 30_000_000
SECONDS_FOR_A_CELL = 1e-5
ROWS_AT_ONCE = 2_000
LABEL = "Writing the workbook"
_TEXT_STAYS_TEXT = {
    "strings_to_formulas": False,
    "strings_to_urls": False,
    "nan_inf_to_errors": True,
}


def checked_cells(views: Sequence[View]) -> int:
    """How many cells the tables have, if a workbook can take them."""
    if (rows := max(sum(len(grid.frame) for grid in view.grids) for view in views)) > MOST_ROWS:
        raise WorkbenchError(
            f"A workbook cannot hold {rows:,} rows on a sheet. Save the result as CSV or JSON."
        )
    cells = sum(grid.frame.size for view in views for grid in view.grids)
    if cells > MOST_CELLS:
        raise WorkbenchError(
            f"A workbook of {cells:,} cells takes {duration(cells * SECONDS_FOR_A_CELL)} to write,"
            f" and the limit is {MOST_CELLS:,} cells. Save the result as CSV or JSON, which takes"
            " seconds."
        )
    return cells


def workbook_bytes(views: Sequence[View]) -> bytes:
    import xlsxwriter

    say_if_long(LABEL, checked_cells(views) * SECONDS_FOR_A_CELL)
    buffer = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Not in a `with`, which would go on to pack the workbook after an interruption.
        book = xlsxwriter.Workbook(
            buffer, {**_TEXT_STAYS_TEXT, "constant_memory": True, "tmpdir": folder}
        )
        titles = [
            re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", view.title)[:26].strip() or "Sheet"
            for view in views
        ]
        try:
            for view, title, folded in zip(
                views, titles, distinct(title.lower() for title in titles), strict=True
            ):
                _write_view(book, book.add_worksheet(title + folded[len(title.lower()) :]), view)
            book.close()
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    return buffer.getvalue()


def _write_view(book: Any, sheet: Any, view: View) -> None:
    """A view that is a single table starts in the first row, so that programs can read it."""
    bold = book.add_format({"bold": True})
    bare = len(view.blocks) == len(view.grids) == 1 and not view.finding
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, max((len(grid.flat.columns) for grid in view.grids), default=1), 15)
    row = 0
    if bare:
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(view.grids[0].flat), len(view.grids[0].flat.columns) - 1)
    else:
        sheet.write_string(0, 0, view.finding, bold)
        row = 2
    for block in view.blocks:
        if isinstance(block, Text):
            for line in block.text.splitlines():
                sheet.write_string(row, 0, line, bold if block.kind == "heading" else None)
                row += 1
        elif isinstance(block, Grid):
            if not bare:
                sheet.write_string(row + 1, 0, block.title, bold)
                row += 2
            row = _write_grid(book, sheet, row, block) + 1


def _write_grid(book: Any, sheet: Any, row: int, grid: Grid) -> int:
    header = book.add_format(
        {"bold": True, "bottom": 1, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "top"}
    )
    writers, styles, columns = [], [], []
    for place, (name, cells) in enumerate(grid.flat.items()):
        sheet.write_string(row, place, name, header)
        numeric = pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells)
        shown = (
            "0.0%"
            if name in grid.percent
            else ("0." + "0" * decimals(cells)).rstrip(".")
            if numeric
            else "@"
        )
        writers.append(sheet.write_number if numeric else sheet.write_string)
        styles.append(book.add_format({"num_format": shown}))
        columns.append(cells if numeric else cells.astype("str"))
    for start in range(0, len(grid.flat), ROWS_AT_ONCE):
        report(LABEL, start, len(grid.flat))
        some = (
            each.iloc[start : start + ROWS_AT_ONCE].to_numpy(object, na_value=None)
            for each in columns
        )
        for line, cells in enumerate(zip(*some, strict=True), row + 1 + start):
            for place, cell in enumerate(cells):
                if cell is not None:
                    writers[place](line, place, cell, styles[place])
                elif grid.missing:
                    sheet.write_string(line, place, grid.missing)
    report(LABEL, len(grid.flat), len(grid.flat))
    return row + len(grid.flat) + 1
