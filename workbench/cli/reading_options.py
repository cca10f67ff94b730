"""The options that say how a file is read."""

from typing import Annotated, Any, Literal

from workbench.cli.options import Texts, option, pairs
from workbench.messages.errors import StudyError

PANEL = "Reading the file"


def reading(
    sheet: Annotated[
        Texts, option(PANEL, "NAME", "The sheet, by name or number. Repeat with --sheets-as.")
    ] = None,
    sheets_as: Annotated[
        str | None, option(PANEL, "COLUMN", "Stack the sheets, with their names in this column.")
    ] = None,
    table: Annotated[
        Texts,
        option(PANEL, "N|RANGE", "Which table of the sheet: 2, or A2:E9.", "--table", "--range"),
    ] = None,
    header_row: Annotated[
        list[int] | None, option(PANEL, "N", "The header's row, from 1; 0 if there is none.")
    ] = None,
    name: Annotated[
        Texts, option(PANEL, "COLUMN", "The column of names. Repeat to join several.")
    ] = None,
    no_names: Annotated[bool, option(PANEL, None, "Number the objects.", "--no-names")] = False,
    transposed: Annotated[
        bool, option(PANEL, None, "Objects are in columns.", "--transposed")
    ] = False,
    row: Annotated[
        Texts, option(PANEL, "LABEL=ROLE", "What a row is: object, skip, weights or directions.")
    ] = None,
    plain: Annotated[
        bool, option(PANEL, None, "Look for no further tables or working rows.", "--plain")
    ] = False,
    decimal: Annotated[
        Literal[".", ","] | None, option(PANEL, "MARK", "The decimal mark: . or ,")
    ] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None,
        option(PANEL, "ORDER", "day-first or month-first, for 01/02/2024."),
    ] = None,
    missing: Annotated[Texts, option(PANEL, "TEXT", "A further mark for a gap.")] = None,
    encoding: Annotated[
        Texts, option(PANEL, "NAME", "A text file's encoding, such as windows-1252.")
    ] = None,
    percent_cells: Annotated[
        Literal["shown", "stored"] | None,
        option(PANEL, "HOW", "shown (a workbook's 12% is 12) or stored (0.12)."),
    ] = None,
) -> dict[str, Any]:
    if name and no_names:
        raise StudyError("--name and --no-names contradict each other. Give one of them.")
    chosen_table = _only(table, "--table")
    given = {
        "sheet": sheet[0] if sheet and len(set(sheet)) == 1 else sheet,
        "sheets_as": sheets_as,
        "table": int(chosen_table) if chosen_table and chosen_table.isdecimal() else chosen_table,
        "header_row": _only(header_row, "--header-row"),
        "name": [] if no_names else name,
        "transposed": transposed or None,
        "rows": pairs(row, "--row") or None,
        "plain": plain or None,
        "decimal": decimal,
        "dates": dates,
        "missing": missing,
        "encoding": _only(encoding, "--encoding"),
        "percent_cells": percent_cells,
    }
    return {key: value for key, value in given.items() if value is not None}


def _only(values: list[Any] | None, flag: str) -> Any:
    if len(set(values or ())) > 1:
        raise StudyError(f"{flag} is given more than once, with different values. Give one.")
    return values[0] if values else None
