"""How a long table, or one with repeats, becomes one row an object."""

from typing import TypedDict

from workbench.study.base import Section
from workbench.study.names import ColumnName, ColumnNames


class ShapeOptions(TypedDict, total=False):
    """Keywords of `compare`. Each replaces the setting of its name."""

    long: tuple[str, str]
    repeat: str
    rater: str


class Shape(Section):
    long: ColumnNames = ()
    repeat: ColumnName | None = None
    rater: ColumnName | None = None
