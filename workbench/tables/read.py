"""Read a file into a Table.

A file's sheet becomes a grid of cells, `locate_table` finds the table in it, and each of `STEPS`
takes out of that draft something that is no object. To read a new kind of row, add a step.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.messages.errors import TableError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.tables import parquet, workbook
from workbench.tables.build import build_table, empty_marked_gaps
from workbench.tables.cells import shown
from workbench.tables.content import Content, Source, bytes_of, name_of
from workbench.tables.delimited import decode, read_grid
from workbench.tables.doubtful_rows import (
    ask_about_ideals,
    ask_about_odd_ends,
    ask_about_rows_cut_off,
    ask_about_thresholds,
    ask_about_words,
    warn_of_criteria_in_rows,
)
from workbench.tables.draft import Draft, RowQuestion
from workbench.tables.factors import check_shares, take_factor_rows
from workbench.tables.grid import CellGrid
from workbench.tables.layout import Layout
from workbench.tables.locating import Body, draft_of, locate_table
from workbench.tables.options import DecimalMark, PercentCells, ReadOptions, Role
from workbench.tables.quantities import DateOrder
from workbench.tables.setting_rows import (
    name_by_numbers,
    take_answered_rows,
    take_column_numbers,
    take_direction_rows,
    take_weight_rows,
)
from workbench.tables.stacking import sharing_a_header, stacked
from workbench.tables.surroundings import take_settings_around, take_settings_in_headings
from workbench.tables.table import Table
from workbench.tables.working_rows import (
    take_named_summaries,
    take_subtotals,
    take_total_on_top,
    take_working_rows,
)

Step = Callable[[Draft], Draft]
STEPS: tuple[Step, ...] = (
    name_by_numbers,
    take_answered_rows,
    take_column_numbers,
    # Settings come first, since they would spoil the sums and extremes.
    take_factor_rows,
    take_direction_rows,
    take_weight_rows,
    # Rows computed from the objects.
    take_subtotals,
    take_named_summaries,
    take_working_rows,
    take_total_on_top,
    # Settings outside the rows, unless the rows gave them.
    take_settings_around,
    take_settings_in_headings,
    # What is still in doubt.
    ask_about_words,
    ask_about_thresholds,
    ask_about_rows_cut_off,
    ask_about_odd_ends,
    ask_about_ideals,
    warn_of_criteria_in_rows,
    check_shares,
)
PLAIN_STEPS: tuple[Step, ...] = (
    take_answered_rows,
    take_factor_rows,
    take_named_summaries,
    check_shares,
)


def read(
    source: Source,
    *,
    sheet: str | int | Sequence[str | int] | None = None,
    table: int | str | None = None,
    header_row: int | None = None,
    name: str | Sequence[str] | None = None,
    transposed: bool = False,
    decimal: DecimalMark | None = None,
    encoding: str | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    sheets_as: str | None = None,
    dates: DateOrder | None = None,
    rows: Mapping[str, Role] | Mapping[int, Role] | None = None,
    percent_cells: PercentCells = "shown",
    plain: bool = False,
    source_name: str | None = None,
) -> Table:
    """Read CSV, TSV, pasted text, XLSX, XLS, ODS or Parquet, whatever the file's ending.

    Every guess and repair is listed in the table's `notes`, and the options override the guesses.

    Args:
        source: A path, '-' for standard input, a file's bytes, or an open binary file.
        sheet: A sheet's name, or its number from 1. With `sheets_as`, several of them.
        table: Which table of the sheet: its number from 1, or its cells, such as 'A2:E9'.
        header_row: The header's first row, from 1; 0 if there is no header.
        name: The column or columns that name the objects; [] if there are none.
        transposed: The objects are in columns, and the criteria in rows.
        decimal: The decimal mark.
        encoding: That of a text file, such as 'windows-1252'.
        missing: Further marks for a gap, such as 'No opinion' or -999.
        sheets_as: Stack the sheets that share a header, with their names in this column.
        dates: 'day-first' or 'month-first', for dates such as 01/02/2024.
        rows: What some rows are, by label or number: 'object', 'skip', 'weights' or 'directions'.
        percent_cells: 'stored' reads a workbook's 12% as 0.12, not as 12.
        plain: The sheet is one table, and only rows called Factor, Weight, Total or the like can
            be anything but objects.
        source_name: What messages call the file.

    Returns:
        The objects and their columns, with any directions and weights that the file gives.

    Raises:
        TableError: If the file cannot be read, or it is unclear whether a row is an object.

    >>> offers = read(b"name,cost,grade\\nAlder,420,7.5\\nBirch,380,6\\nType,min,max")
    >>> list(offers.frame.index), offers.directions
    (['Alder', 'Birch'], {'cost': -1, 'grade': 1})
    """
    options = ReadOptions(
        sheet=sheet if sheet is None or isinstance(sheet, str | int) else _texts(sheet),
        table=table,
        header_row=header_row,
        name=None if name is None else _texts(name),
        transposed=transposed,
        decimal=decimal,
        encoding=encoding,
        missing=() if missing is None else _texts(missing),
        sheets_as=sheets_as,
        dates=dates,
        rows={str(key): role for key, role in (rows or {}).items()},
        percent_cells=percent_cells,
        plain=plain,
    )
    with _reading(source, source_name) as (data, source_name):
        options.check()
        draft = _draft(data, options)
        if unanswered := [key for key in options.rows if key not in draft.answered]:
            raise TableError(
                f"The table has no row {listing(unanswered)} to be given a role.",
                settings=["input.rows"],
            )
        built = build_table(empty_marked_gaps(draft))
    is_path = isinstance(source, str | Path) and source != "-"
    path = str(Path(str(source)).expanduser().absolute()) if is_path else None
    return replace(built, source=source_name, recipe={"path": path, **vars(options)})


def read_cells(source: Source, sheet: str | int | None = None) -> tuple[list[list[str]], list[str]]:
    """A sheet's rows as text, with no guess at what they mean, and the names of all sheets."""
    with _reading(source, None) as (data, _):
        if _is_workbook(data):
            book = workbook.open_workbook(bytes(data), [] if sheet is None else [sheet])
            grid, names = book.grid(next(iter(book.loaded))), list(book.names)
        else:
            _refuse_idle(ReadOptions(sheet=sheet), "a text file", "sheet")
            grid, names = read_grid(decode(data, None)), []
    columns = [column.text.fill_null("").to_pylist() for column in grid.columns]
    return [list(row) for row in zip(*columns, strict=True)], names


def sheet_names(source: Source) -> tuple[str, ...]:
    """A workbook's sheets, or none for another kind of file."""
    with _reading(source, None) as (data, _):
        return workbook.open_workbook(bytes(data), [1]).names if _is_workbook(data) else ()


@contextmanager
def _reading(source: Source, name: str | None) -> Iterator[tuple[Content, str]]:
    """The file's bytes and name. Errors inside the block open with that name."""
    if not (isinstance(source, str | os.PathLike | bytes) or hasattr(source, "read")):
        raise TableError(
            f"A {type(source).__name__} is no file to read. Pass a DataFrame straight to compare."
        )
    name = name or name_of(source)
    try:
        if not (data := bytes_of(source)):
            raise TableError("The file is empty.")
        yield data, name
    except TableError as error:
        error.within(f"{name}: ")
        raise
    except MemoryError as error:
        raise TableError(
            f"{name}: There is not enough memory to read it. Keep only a part."
        ) from error


def _texts(given: object) -> tuple[str, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(shown, given))
    return (shown(given),)


def _is_workbook(data: Content) -> bool:
    return data[:8].startswith(workbook.SIGNATURES)


def _draft(data: Content, options: ReadOptions) -> Draft:
    if _is_workbook(data):
        _refuse_idle(options, "a workbook", "encoding")
        return _workbook_draft(workbook.open_workbook(bytes(data), options.sheets), options)
    if data[:8].startswith(parquet.SIGNATURE) and b"\0" in data[:1000]:
        _refuse_idle(options, "a Parquet file", "sheet", "sheets_as", "table", "encoding")
        if not options.plain:
            _refuse_idle(options, "a Parquet file", "header_row")
        grid, headings, ordered = parquet.read_parquet(bytes(data))
        body = Body(grid, [[each] for each in headings], np.arange(grid.height), Layout("Parquet"))
        return _sorted_out(replace(draft_of(body, options)[0], ordered=ordered))

    _refuse_idle(options, "a text file", "sheet", "sheets_as")
    text = decode(data, options.encoding)
    kind = "TSV" if text.delimiter == "\t" else "CSV"
    layout = Layout(kind, encoding=text.encoding, delimiter=text.delimiter)
    draft = locate_table(read_grid(text), layout, options)
    if options.encoding is None and not text.encoding.lower().startswith(("ascii", "utf")):
        guess = f"Read the text as {text.encoding}. If letters look wrong, choose another encoding."
        note = Note(guess, "encoding", settings=["input.encoding"])
        draft = replace(draft, notes=(note, *draft.notes))
    return _sorted_out(draft)


def _workbook_draft(book: workbook.Workbook, options: ReadOptions) -> Draft:
    def located(sheet: str) -> Draft:
        grid = book.grid(sheet, mark_uncalculated=not options.plain)
        if options.percent_cells == "stored":
            grid = CellGrid([cells.as_fractions() for cells in grid.columns], merges=grid.merges)
        return locate_table(grid, Layout(book.format, sheet, book.names), options)

    if options.sheets_as is not None:
        return _stacked_draft(located, list(book.loaded), options, options.sheets_as)
    sheet = book.likeliest_sheet()
    draft = located(sheet)
    if options.sheet is None and (others := [each for each in book.names if each != sheet]):
        text = f"Read sheet '{sheet}'. You can choose another: {listing(others)}."
        draft = replace(draft, notes=(Note(text, "sheets", settings=["input.sheet"]), *draft.notes))
    return _sorted_out(draft)


def _stacked_draft(
    located: Callable[[str], Draft], sheets: list[str], options: ReadOptions, column: str
) -> Draft:
    drafts, errors = {}, []
    for sheet in sheets:
        try:
            drafts[sheet] = located(sheet)
        except TableError as error:  # a cover or a sheet of notes, unless the user chose it
            errors.append(error.within(f"Sheet '{sheet}': "))
    if errors and (options.sheets or not drafts):
        raise errors[0]
    sorted_out = {}
    for sheet in sharing_a_header(drafts, all_chosen=bool(options.sheets)):
        try:
            sorted_out[sheet] = _sorted_out(drafts[sheet])
        except RowQuestion as question:
            question.within(f"Sheet '{sheet}': ")
            raise
    return stacked(sorted_out, column)


def _sorted_out(draft: Draft) -> Draft:
    """The draft with nothing but objects in its rows."""
    steps = PLAIN_STEPS if draft.options.plain else STEPS
    for step in steps:
        with np.errstate(all="ignore"):  # the sums of huge numbers may overflow, and match nothing
            draft = step(draft)
    return draft


def _refuse_idle(options: ReadOptions, kind_of_file: str, *settings: str) -> None:
    """Refuse the settings that mean nothing for this kind of file."""
    for setting in settings:
        value = getattr(options, setting)
        is_the_only_one = setting in ("sheet", "table") and str(value) == "1"
        if value is not None and not is_the_only_one:
            what = "stacking sheets" if setting == "sheets_as" else setting.replace("_", " ")
            raise TableError(
                f"This is {kind_of_file}, so {what} ('{value}') does not apply. Leave it out.",
                settings=[f"input.{setting}"],
            )
