"""A program that turns a workbook on standard input into pickled sheets on standard output.

calamine ends the process when memory is refused. One damaged byte is enough for that, so it runs
here, apart from the caller and under a memory cap.
"""

import datetime
import io
import pickle
import sys
from contextlib import suppress
from typing import Any

import python_calamine as calamine


def text_of(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, calamine.CellError):
        return value.value
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def load(book: calamine.CalamineWorkbook, name: str, most_cells: int) -> dict[str, Any]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > most_cells:
        return {"reaches": (last_row, last_column)}
    columns = list(zip(*sheet.to_python(skip_empty_area=False, preserve_errors=True), strict=True))
    return {
        "text": [[text_of(value) for value in column] for column in columns],
        "stored": [bytes(type(value) in (float, int) for value in column) for column in columns],
        "merges": merges,
    }


def sheet_called(wanted: str | int, names: list[str]) -> str | None:
    """A sheet by its exact name, its name in any case, or its number from 1."""
    exact = [name for name in names if name == wanted]
    any_case = [
        name for name in names if isinstance(wanted, str) and name.casefold() == wanted.casefold()
    ]
    numbered = [name for number, name in enumerate(names, 1) if str(number) == str(wanted)]
    return next(iter(exact + any_case + numbered), None)


def main() -> None:
    data, wanted, too_far, most_cells, most_memory = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower cap is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (most_memory, most_memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = calamine.load_workbook(io.BytesIO(data))
    about = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [each.name for each in about]
    visible = [each.name for each in about if each.visible == calamine.SheetVisibleEnum.Visible]
    found = {each: sheet_called(each, names) for each in wanted}
    absent = [each for each, name in found.items() if name is None]
    chosen = [name for name in found.values() if name] if wanted else visible or names
    sheets = {name: {} if name in too_far else load(book, name, most_cells) for name in chosen}
    pickle.dump((names, sheets, absent), sys.stdout.buffer)


if __name__ == "__main__":
    main()
