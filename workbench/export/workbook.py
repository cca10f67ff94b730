"""A formatted workbook: one sheet for each view."""

import io
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from workbench.core.errors import WorkbenchError
from workbench.views.blocks import Grid, Text, View, decimals, distinct

MOST_ROWS = 1_048_000
_TEXT_STAYS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}


def workbook_bytes(views: Sequence[View]) -> bytes:
    import xlsxwriter

    if (rows := max(sum(len(grid.frame) for grid in view.grids) for view in views)) > MOST_ROWS:
        raise WorkbenchError(f"A workbook cannot hold {rows:,} rows on a sheet. Save the result as CSV or JSON.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {**_TEXT_STAYS_TEXT, "constant_memory": True}) as book:
        titles = [re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", view.title)[:26].strip() or "Sheet" for view in views]
        for view, title, folded in zip(views, titles, distinct(title.lower() for title in titles), strict=True):
            _write_view(book, book.add_worksheet(title + folded[len(title.lower()) :]), view)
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
    header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "top"})
    writers, styles, columns = [], [], []
    for place, (name, cells) in enumerate(grid.flat.items()):
        sheet.write_string(row, place, name, header)
        numeric = pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells)
        shown = "0.0%" if name in grid.percent else ("0." + "0" * decimals(cells)).rstrip(".") if numeric else "@"
        writers.append(sheet.write_number if numeric else sheet.write_string)
        styles.append(book.add_format({"num_format": shown}))
        columns.append((cells if numeric else cells.astype("str")).to_numpy(object, na_value=None))
    for line, cells in enumerate(zip(*columns, strict=True), row + 1):
        for place, cell in enumerate(cells):
            if cell is not None:
                writers[place](line, place, cell, styles[place])
            elif grid.missing:
                sheet.write_string(line, place, grid.missing)
    return row + len(grid.flat) + 1
