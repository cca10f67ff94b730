"""Where the table comes from, and how it is read."""

from typing import Annotated, Literal

from pydantic import Field

from workbench.study.base import EMPTY, Section
from workbench.study.names import ByColumn, ColumnName, ColumnNames, Formula, ObjectName, Plain


class Correction(Section):
    """`was` is what the cell held when it was corrected."""

    object: ObjectName
    column: ColumnName
    value: Plain
    was: Plain | None = None


class Input(Section):
    path: Plain | None = None
    example: Plain | None = None
    sheet: int | Plain | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    name: ColumnNames | None = None
    transposed: bool = False
    decimal: Literal[".", ","] | None = None
    percent_cells: Literal["shown", "stored"] = "shown"
    plain: bool = False
    corrections: tuple[Correction, ...] = ()
    derive: ByColumn[Formula] = EMPTY
