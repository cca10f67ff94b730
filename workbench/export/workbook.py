"""A formatted workbook: one sheet for each view."""

import io
import re
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import ceil
from typing import Any

import pandas as pd

from workbench.kernels.executor import report
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.long_work import duration, say_if_long
from workbench.views.blocks import SHARED_MARK, Grid, Text, View, distinct
from workbench.views.numbers import decimals, needs_exponent

MOST_ROWS, MOST_COLUMNS = 1_048_000, 16_384
MOST_CELLS = 30_000_000
SECONDS_FOR_A_CELL = 1e-5
ROWS_AT_ONCE = 2_000
LABEL = "Writing the workbook"
NARROWEST, WIDEST, PROSE_WIDTH = 11, 100, 110  # in letters
A4 = 9
_TEXT_STAYS_TEXT = {
    "strings_to_formulas": False,
    "strings_to_urls": False,
    "nan_inf_to_errors": True,
    "remove_timezone": True,
}
_HEADER = {"bold": True, "bottom": 1, "bg_color": "#E8EEF4"}
_TEXT = {"align": "left", "indent": 1}  # clear of the number to its left
_PROSE: dict[str, dict[str, Any]] = {
    "heading": {"bold": True},
    "aside": {"font_color": "#596270"},
    "warning": {"font_color": "#8A5A00"},
}


def checked_cells(views: Sequence[View]) -> int:
    """How many cells the tables have, if a workbook can take them."""
    grids = [grid for view in views for grid in view.grids]
    rows = max(sum(len(grid.frame) for grid in view.grids) for view in views)
    columns = max((len(grid.flat.columns) for grid in grids), default=0)
    for size, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if size > most:
            raise WorkbenchError(
                f"A workbook cannot hold {size:,} {what} on a sheet."
                " Save the result as CSV or JSON."
            )
    cells = sum(grid.frame.size for grid in grids)
    if cells > MOST_CELLS:
        raise WorkbenchError(
            f"A workbook of {cells:,} cells takes {duration(cells * SECONDS_FOR_A_CELL)} to write,"
            f" and the limit is {MOST_CELLS:,} cells. Save the result as CSV or JSON, which takes"
            " seconds."
        )
    return cells


def workbook_bytes(views: Sequence[View]) -> bytes:
    from xlsxwriter.exceptions import FileCreateError

    say_if_long(LABEL, checked_cells(views) * SECONDS_FOR_A_CELL)
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            return _packed(views, folder)
    except (OSError, FileCreateError) as error:
        cause = error if isinstance(error, OSError) else error.args[0]
        reason = cause.strerror
    raise WorkbenchError(f"The workbook cannot be put together in the temporary folder: {reason}.")


def _packed(views: Sequence[View], folder: str) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    # Not in a `with`, which would go on to pack the workbook after an interruption.
    options = {**_TEXT_STAYS_TEXT, "constant_memory": True, "tmpdir": folder}
    book = xlsxwriter.Workbook(buffer, options)
    try:
        for view, title in zip(views, _sheet_names(views), strict=True):
            _Sheet(book, title, view).write()
        book.close()
    finally:
        for sheet in book.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
    return buffer.getvalue()


def _sheet_names(views: Sequence[View]) -> list[str]:
    """Excel takes 31 letters, refuses some signs, and ignores case."""
    titles = [re.sub(r"\s*[\[\]:*?/\\'\x00-\x1f]\s*", " ", view.title) for view in views]
    titles = [title[:25].strip() or "Sheet" for title in titles]
    numbered = distinct(title.lower() for title in titles)
    return [
        title + free[len(title.lower()) :] for title, free in zip(titles, numbered, strict=True)
    ]


class _Sheet:
    """Writes one view, from the top down."""

    def __init__(self, book: Any, title: str, view: View) -> None:
        self.book, self.sheet, self.view = book, book.add_worksheet(title), view
        self.widths = _column_widths(view.grids)
        self.row = 0

    def write(self) -> None:
        for place, width in enumerate(self.widths):
            self.sheet.set_column(place, place, width)
        self.sheet.set_landscape()
        self.sheet.set_paper(A4)
        self.sheet.fit_to_pages(ceil(sum(self.widths) / 200), 0)
        view = self.view
        if len(view.blocks) == len(view.grids) == 1 and not view.finding:
            # A single table starts in the first row, so that programs can read it.
            flat = view.grids[0].flat
            self.sheet.freeze_panes(1, 1)
            self.sheet.autofilter(0, 0, len(flat), len(flat.columns) - 1)
            self._grid(view.grids[0])
            return
        self._prose(view.finding, "plain" if view.is_essay else "heading")
        self.row += 1
        for block in view.blocks:
            if isinstance(block, Text):
                self._prose(block.text, block.kind)
            elif isinstance(block, Grid):
                self.row += 1
                self._prose(block.title, "heading")
                self._grid(block)
                self._prose(block.caption, "aside")
                self.row += 1

    def _prose(self, text: str, kind: str) -> None:
        """Long lines are wrapped across the first columns."""
        style = self.book.add_format({"text_wrap": True, "valign": "top", **_PROSE.get(kind, {})})
        last = next(k for k in range(len(self.widths)) if sum(self.widths[: k + 1]) >= PROSE_WIDTH)
        for line in text.splitlines():
            self.sheet.set_row(self.row, 15.1 * min(27, ceil((len(line) + 1) / PROSE_WIDTH)))
            self.sheet.merge_range(self.row, 0, self.row, last, "", style)
            self.sheet.write_string(self.row, 0, line, style)
            self.row += 1

    def _grid(self, grid: Grid) -> None:
        sheet, flat = self.sheet, grid.flat
        for place, (name, numeric) in enumerate(zip(flat.columns, grid.numeric, strict=True)):
            style = self.book.add_format(_HEADER | ({"align": "right"} if numeric else _TEXT))
            sheet.write_string(self.row, place, name, style)
        columns, writers, styles = zip(*(self._column(grid, name) for name in flat), strict=True)
        shared = {flat.columns.get_loc(name): grid.shared(name) for name in grid.ranks}
        marked = self.book.add_format({"num_format": f'"{SHARED_MARK}"0'})
        for start in range(0, len(flat), ROWS_AT_ONCE):
            report(LABEL, start, len(flat))
            some = (each.iloc[start : start + ROWS_AT_ONCE] for each in columns)
            lines = zip(*(each.to_numpy(object, na_value=None) for each in some), strict=True)
            for line, cells in enumerate(lines, start):
                self.row += 1
                for place, cell in enumerate(cells):
                    if cell is not None and cell is not pd.NaT:
                        is_shared = place in shared and shared[place][line]
                        writers[place](
                            self.row, place, cell, marked if is_shared else styles[place]
                        )
                    elif grid.missing:
                        sheet.write_string(self.row, place, grid.missing)
        report(LABEL, len(flat), len(flat))
        self.row += 1

    def _column(self, grid: Grid, name: str) -> tuple[pd.Series, Callable[..., Any], Any]:
        """A column's cells, the way to write one, and its style."""
        cells, kind = grid.flat[name], grid.flat[name].dtype.kind
        write, shown = self.sheet.write_number, "General"
        if kind == "M":
            timed = (cells != cells.dt.normalize())[cells.notna()].any()
            write, shown = self.sheet.write_datetime, "yyyy-mm-dd hh:mm" if timed else "yyyy-mm-dd"
        elif kind == "m":
            cells, shown = cells / pd.Timedelta(days=1), "[h]:mm:ss"
        elif kind not in "iuf":
            cells, write, shown = cells.astype("str"), self.sheet.write_string, "@"
        elif name in grid.percent:
            shown = "0.0%"
        elif needs_exponent(cells):
            shown = "0.00E+00"
        else:
            places = decimals(cells) if grid.decimals is None else grid.decimals
            shown = ("0." + "0" * places).rstrip(".")
        style: dict[str, Any] = {"num_format": shown}
        if shown == "@":
            style |= _TEXT
        return cells, write, self.book.add_format(style)


def _column_widths(grids: Sequence[Grid]) -> list[int]:
    """Wide enough for the first rows of every table, and together for a line of prose."""
    widths = [NARROWEST] * max([2, *(len(grid.flat.columns) for grid in grids)])
    for grid in grids:
        for place, name in enumerate(grid.flat):
            texts = [name, *grid.column_text(name, 100)]
            longest = max(map(len, texts), default=0)
            widths[place] = min(WIDEST, max(widths[place], longest + 4))
    while sum(widths) < PROSE_WIDTH:
        widths.append(NARROWEST)
    return widths
