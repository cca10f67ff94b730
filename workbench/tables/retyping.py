"""What a person types for one cell is read in the style of the cell's column."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.messages.errors import TableError
from workbench.tables.cells import Cells, shown
from workbench.tables.columns import are_codes, spelling_matters
from workbench.tables.numerals import Convention, Reading, read_numbers, unit_of


def typed_number(text: str, column: Cells, convention: Convention) -> float:
    """The number that `text` means among the cells of `column`, or NaN if it is none."""
    cell = Cells.typed([text])
    point, comma = (read_numbers(cell, Convention(given=mark)).values[0] for mark in ".,")
    unit, columns_unit = unit_of(cell), unit_of(column)
    if unit and columns_unit and unit != columns_unit:
        raise TableError(f"'{text}' is not in {columns_unit}, as the column is.")
    if np.isnan(point) or np.isnan(comma) or point == comma:
        return float(np.fmax(point, comma))

    # Such as 193,000. The column's own thousands separators settle it best.
    separator = "," if "," in text else "."
    reading = read_numbers(column, convention)
    own = reading.mark
    if own and (column.like(rf"[{separator}]") & ~column.stored).any():
        return float(point if own == "." else comma)
    mark = convention.given or convention.seen or convention.usual
    if mark == "." or mark == separator:
        return float(point if mark == "." else comma)
    sizes = np.abs(reading.values[np.abs(reading.values) > 0])
    if mark is None and len(sizes):  # a workbook's numbers have no style, but they have a size
        fitting = [
            each for each in (point, comma) if sizes.min() / 10 < abs(each) < sizes.max() * 10
        ]
        if len(fitting) == 1:
            return float(fitting[0])
    as_fraction = text.replace(".", ",") if mark == "," else text.replace(separator, ".") + "0"
    raise TableError(
        f"'{text}' can be read in two ways. Write {as_fraction} or {text.replace(separator, '')}."
    )


def retyped_numbers(cells: Cells, edits: Mapping[int, str], convention: Convention) -> Cells:
    """A column of numbers with some cells retyped. The others keep the values that they had."""
    if are_codes(cells) or spelling_matters(cells):
        return cells.edited(edits)
    reading = read_numbers(cells, convention)
    if reading.fault:
        cells = cells.edited(dict.fromkeys(edits, ""))
        reading = read_numbers(cells, convention)
    if reading.mark:
        convention = replace(convention, seen=reading.mark)
    numbers = {}
    for row, text in edits.items():
        if np.isfinite(value := typed_number(text, cells, convention)):
            numbers[row] = shown(value) + ("%" if "%" in text else "")
    settled = cells if reading.fault else _as_stored(cells, reading)
    return settled.edited(edits).edited(numbers, stored=True)


def _as_stored(cells: Cells, reading: Reading) -> Cells:
    """The numbers in a form that no other cell can make read another way."""
    if (cells.stored == cells.filled).all():
        return cells
    return Cells.of_numbers(reading.values, percent=cells.like("%"))
