"""Where the table comes from, and how it is read."""

from typing import Annotated

from pydantic import Field

from workbench.study.base import EMPTY, Section
from workbench.study.names import (
    ByColumn,
    ByPlain,
    ColumnName,
    ColumnNames,
    Formula,
    ObjectName,
    Plain,
    Plains,
)
from workbench.tables.options import DecimalMark, PercentCells, Role
from workbench.tables.quantities import DateOrder


class Correction(Section):
    """`was` is what the cell held when it was corrected."""

    object: ObjectName
    column: ColumnName
    value: Plain
    was: Plain | None = None


class Input(Section):
    """From `sheet` to `plain`, these are the keywords of `read`."""

    path: Plain | None = None
    example: Plain | None = None
    sheet: int | Plain | tuple[Plain, ...] | None = None
    table: int | Plain | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    name: ColumnNames | None = None
    transposed: bool = False
    decimal: DecimalMark | None = None
    encoding: Plain | None = None
    missing: Plains = ()
    sheets_as: Plain | None = None
    dates: DateOrder | None = None
    rows: ByPlain[Role] = EMPTY
    percent_cells: PercentCells = "shown"
    plain: bool = False
    corrections: tuple[Correction, ...] = ()
    derive: ByColumn[Formula] = EMPTY
