"""How a long table, or one with repeats, becomes one row an object."""

from collections.abc import Iterable
from typing import Any, Literal, Self, TypedDict

from pydantic import model_validator

from workbench.study.base import Section
from workbench.study.names import ColumnName, ColumnNames, Plain, Plains

Combine = Literal["mean", "median", "worst"]


class ShapeOptions(TypedDict, total=False):
    """Keywords of `compare`. Each replaces the setting of its name."""

    long: tuple[str, str]
    repeat: str
    rater: str
    combine: Combine
    correct_leniency: bool
    without_raters: Iterable[str]
    join: Any  # a path, a DataFrame or a Table
    row_by_row: bool


class Shape(Section):
    """How the table is laid out.

    long              the column that names the criterion, and the one that holds its value
    repeat, rater     rows that differ in this column measure the same object: runs, or people
    combine           what a cell makes of its repeats; levels take the lower median for the mean
    correct_leniency  take each rater's harshness or leniency off their marks
    without_raters    raters whose marks do not count
    join              the file of a second table, whose columns are added by name
    row_by_row        rank each row as an object, even if the table looks long or repeated
    """

    long: ColumnNames = ()
    repeat: ColumnName | None = None
    rater: ColumnName | None = None
    combine: Combine = "mean"
    correct_leniency: bool = False
    without_raters: Plains = ()
    join: Plain | None = None
    row_by_row: bool = False

    @property
    def columns(self) -> list[str]:
        """The columns that the reshaping uses up."""
        return [name for name in (*self.long, self.rater, self.repeat) if name is not None]

    @property
    def reshapes(self) -> bool:
        return bool(self.columns)

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        if len(self.long) not in (0, 2):
            raise ValueError(
                "A long table takes two columns: the one that names the criterion, and the one"
                " that holds its value."
            )
        for name in self.columns:
            if self.columns.count(name) > 1:
                raise ValueError(f"The column '{name}' cannot have two roles in the shape.")
        if self.combine != "mean" and self.repeat is None and self.rater is None:
            raise ValueError(f"Taking the {self.combine} needs a column of repeats or of raters.")
        if self.rater is None and (self.correct_leniency or self.without_raters):
            raise ValueError("Correcting or leaving out raters needs a column of raters.")
        if self.correct_leniency and self.combine != "mean":
            raise ValueError(f"The correction for leniency is for means, not the {self.combine}.")
        return self
