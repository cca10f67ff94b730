"""From a sheet's grid to a draft: which table, its header, its rows and its columns' names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from workbench.messages.errors import TableError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.tables.blocks import Block, find_blocks, likeliest, may_have_blocks, tables_among
from workbench.tables.body import check_lengths, find_body
from workbench.tables.cells import GAPS, Cells, one_spelling
from workbench.tables.draft import Draft, Nearby
from workbench.tables.factors import are_directions
from workbench.tables.grid import Area, CellGrid
from workbench.tables.header import UNITS, find_header
from workbench.tables.layout import Layout
from workbench.tables.limits import MAX_COLUMNS, check_limit
from workbench.tables.names import made_unique
from workbench.tables.numerals import Convention, looks_numeric, mostly_numbers
from workbench.tables.options import ReadOptions
from workbench.tables.sheet_map import SheetMap
from workbench.tables.surroundings import lines_around, rows_at_header, short_spellings

_USUAL_DECIMAL = {",": ".", "": ".", ";": ","}
_FOOTNOTE_MARK = r"^([a-z]{1,2}|[*†‡§]+)(, ?[a-z]{1,2})*$"
_RANGE = re.compile(r"\$?([A-Z]{1,3})\$?([1-9]\d*) ?: ?\$?([A-Z]{1,3})\$?([1-9]\d*)")


@dataclass(frozen=True)
class Body:
    """The rows under a header, without titles and footnotes."""

    grid: CellGrid
    headings: Sequence[Sequence[str]]  # for each column, the lines of its heading
    rows: np.ndarray  # in the file, from 0
    layout: Layout
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class _Choice:
    area: Area
    layout: Layout
    notes: Sequence[Note] = ()
    is_main: bool = True  # the table that the sheet's weights and directions are about


def locate_table(sheet: CellGrid, layout: Layout, options: ReadOptions) -> Draft:
    if not sheet.counts.any():
        raise TableError(
            f"Sheet '{layout.sheet}' is empty." if layout.sheet else "The file is empty."
        )
    choice = _choose_table(sheet, layout, options)
    grid = sheet.within(choice.area)
    at_header = []
    if not (options.plain or options.transposed):
        at_header = rows_at_header(grid, options.header_row)
    body = _body(grid.without_rows(at_header) if at_header else grid, choice, options)
    draft, places = draft_of(body, options)
    if options.plain:
        return draft
    rest = sheet if choice.is_main else grid
    return replace(draft, around=_around(rest, choice.area, body, draft, places, at_header))


def _choose_table(sheet: CellGrid, layout: Layout, options: ReadOptions) -> _Choice:
    whole = Area(0, 0, sheet.height, len(sheet.columns))
    searched = may_have_blocks(sheet) and not (options.plain and options.table is None)
    blocks = find_blocks(SheetMap(sheet)) if searched else []
    tables = tables_among(blocks) if len(blocks) > 1 else []
    if len(tables) > 1:
        layout = replace(layout, tables=tuple(each.described() for each in tables))
    wanted = str(options.table or "").strip()
    if options.table is not None and not wanted.isdecimal() and options.table != 0:
        area = _area_of(wanted, sheet)
        is_main = not tables or likeliest(tables).area.holds(area.bottom - 1, area.left)
        return _Choice(area, layout, is_main=is_main)
    if options.table is not None and not 1 <= int(wanted or 0) <= max(1, len(tables)):
        raise TableError(
            f"There is no table {options.table}: found {count(max(1, len(tables)), 'table')} here."
            " Choose one by its number from 1, or by its cells, such as A2:E9.",
            settings=["input.table"],
        )
    if not tables:
        return _Choice(whole, layout)

    chosen = tables[int(wanted) - 1] if wanted else likeliest(tables)
    if options.header_row and not wanted:
        row = options.header_row - 1
        holding = [
            each for each in (chosen, *tables, *blocks) if each.area.holds(row, each.area.left)
        ]
        chosen = holding[0] if holding else chosen
    number = tables.index(chosen) + 1 if chosen in tables else None
    notes = _notes_on_blocks(chosen, tables, blocks, asked=bool(wanted))
    return _Choice(chosen.area, replace(layout, table=number), notes, chosen is likeliest(tables))


def _notes_on_blocks(
    chosen: Block, tables: list[Block], blocks: list[Block], asked: bool
) -> list[Note]:
    def named(block: Block) -> str:
        found = block.described()
        return f"{found.cells} ('{found.title[:40]}')" if found.title else found.cells

    others = [f"{at} in {named(each)}" for at, each in enumerate(tables, 1) if each is not chosen]
    if others and not asked:
        text = (
            f"There are {len(tables)} tables here. Read the one in {named(chosen)}. The others:"
            f" table {listing(others, quote=False)}."
        )
        return [Note(text, "tables", "warning", ["input.table"])]
    rest = [named(each) for each in blocks if each is not chosen and each not in tables]
    if not rest or asked:
        return []
    text = f"Read the table in {named(chosen)}. It has no objects in {listing(rest, quote=False)}."
    return [Note(text, "tables", settings=["input.table"])]


def _area_of(cells: str, sheet: CellGrid) -> Area:
    found = _RANGE.fullmatch(cells.upper())
    if not found:
        raise TableError(
            f"'{cells}' is neither a table's number nor a range of cells such as A2:E9.",
            settings=["input.table"],
        )
    corners = [xl_cell_to_rowcol(found[at] + found[at + 1]) for at in (1, 3)]
    (top, bottom), (left, right) = (sorted(each) for each in zip(*corners, strict=True))
    area = Area(top, left, min(bottom + 1, sheet.height), min(right + 1, len(sheet.columns)))
    if not sheet.within(area).counts.any():
        raise TableError(f"The cells {cells} are empty.", settings=["input.table"])
    return area


def _body(grid: CellGrid, choice: _Choice, options: ReadOptions) -> Body:
    header = find_header(grid, options.header_row)
    objects = [key for key, role in options.rows.items() if role == "object"]
    rows, row_notes = find_body(grid, header, objects, options.plain)
    headings, length_notes = check_lengths(grid, header, rows)
    notes = [*choice.notes, *row_notes, *length_notes]
    if (unmerged := grid.unmerged(rows)) is not grid:
        merged = "Repeated each cell that is merged over several rows in all of them."
        notes.append(Note(merged, "layout"))
    layout = replace(choice.layout, header_row=min(header.rows, default=-1) + 1)
    return Body(unmerged.take(rows), headings, rows, layout, notes)


def draft_of(body: Body, options: ReadOptions) -> tuple[Draft, dict[str, int]]:
    """Name the columns, less spacers and footnote marks. Also gives each one's place."""
    if options.transposed and body.grid.height:
        body = _turned(body, options)
    if not len(body.rows):
        raise TableError(
            "There are no rows under the header. A table has a header, then a row for each object.",
            settings=["input.header_row"],
        )
    headings = [one_spelling(" ".join(lines)) for lines in body.headings]
    columns = body.grid.columns
    used = [at for at, cells in enumerate(columns) if headings[at] or cells.blanks < len(cells)]
    marks = [at for at in used if _are_footnote_marks(columns, headings, at)]
    used = [at for at in used if at not in marks]
    check_limit(
        len(used) - (1 if options.name is None else len(options.name)),
        MAX_COLUMNS,
        "columns besides the names",
    )
    titles = [headings[at] or f"Column {xl_col_to_name(at)}" for at in used]
    names, notes = made_unique(pd.Index(titles), "headings")
    if marks:
        letters = listing([xl_col_to_name(at) for at in marks], most=10, quote=False)
        notes.append(Note(f"Left out the footnote marks in column {letters}.", "layout"))
    places = dict(zip(names, used, strict=True))
    usual = (
        "." if body.layout.format == "Parquet" else _USUAL_DECIMAL.get(str(body.layout.delimiter))
    )
    draft = Draft(
        {name: columns[at] for name, at in places.items()},
        body.rows,
        options,
        body.layout,
        Convention(given=options.decimal, usual=usual, dates=options.dates),
        notes=(*body.notes, *notes),
        unheaded=[name for name, at in places.items() if not headings[at]],
        heading_lines={
            name: body.headings[at] for name, at in places.items() if len(body.headings[at]) > 1
        },
    )
    return draft, {} if options.transposed else places


def _are_footnote_marks(columns: Sequence[Cells], headings: Sequence[str], at: int) -> bool:
    """A sparse column of letters after a column of numbers, as statistical yearbooks have."""
    cells, heading = columns[at], headings[at]
    # In a table without spacers, a heading of one letter is a name.
    lettered = len(heading) == 1 and re.match(_FOOTNOTE_MARK, heading) and "" in headings[1:]
    if not (at and cells.blanks and (lettered or not heading)):
        return False
    return bool(
        (cells.like(_FOOTNOTE_MARK) == cells.filled).all() and mostly_numbers(columns[at - 1])
    )


def _turned(body: Body, options: ReadOptions) -> Body:
    """Swap rows and columns: the first column is the header, and a column of units joins it."""
    check_limit(body.grid.height, MAX_COLUMNS, "rows to turn into columns")
    names = Cells.typed([one_spelling(" ".join(lines)) for lines in body.headings])
    turned = CellGrid([names, *body.grid.transposed().columns])
    rows, notes = np.flatnonzero(turned.counts), list(body.notes)
    end = 1
    while not options.plain and end < min(3, len(rows) - 1) and _are_units(turned, rows, end):
        notes.append(Note(f"Joined column {xl_col_to_name(rows[end])} to the headings.", "layout"))
        end += 1
    headings = [
        [column[row] for row in rows[: end if at else 1] if column[row] not in ("", "-", "–")]
        for at, column in enumerate(turned.columns)
    ]
    layout = replace(body.layout, transposed=True)
    return Body(turned.take(rows[end:]), headings, rows[end:], layout, notes)


def _are_units(turned: CellGrid, rows: np.ndarray, at: int) -> bool:
    """Words where the objects after it have numbers, and not one word such as 'unknown'."""
    values = CellGrid(turned.columns[1:])
    cells, later = (values.take(part).flat() for part in (rows[at : at + 1], rows[at + 1 :][:20]))
    words = cells.without(cells.among(GAPS)).spellings()
    if looks_numeric(cells).any() or not words or not mostly_numbers(later):
        return False
    label = turned.columns[0][rows[at]]
    if UNITS.fullmatch(label):
        return True
    return not are_directions(cells) and (len(words) > 1 or not label or len(words[0]) < 3)


def _around(
    sheet: CellGrid,
    area: Area,
    body: Body,
    draft: Draft,
    places: dict[str, int],
    at_header: list[int],
) -> list[Nearby]:
    """What else the sheet holds for the table's columns."""
    inside = sheet.within(area).counts[body.rows].sum()
    others = sheet.counts.sum() - inside - sum(map(len, body.headings))
    if others < 2 or sheet.height * len(sheet.columns) > 1_000_000:
        return []
    in_body = np.zeros(sheet.height, bool)
    in_body[body.rows] = True
    if first := body.layout.header_row:
        in_body[first - 1 : body.rows[0]] = True
        in_body[at_header] = False
    columns = [
        cells.without(in_body) if area.left <= at < area.right else cells
        for at, cells in enumerate(sheet.columns)
    ]
    lines = {name: draft.heading_lines.get(name, ()) for name in draft.columns}
    measured = {name: at for name, at in places.items() if name not in draft.names}
    headings = short_spellings({name: lines[name] for name in lines if name not in draft.names})
    return lines_around(SheetMap(CellGrid(columns)), measured, headings, at_header)
