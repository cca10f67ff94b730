"""Which of the table's objects are ranked, and against which others."""

from typing import Self

from pydantic import model_validator

from workbench.study.base import EMPTY
from workbench.study.gaps import GapSettings
from workbench.study.names import (
    ByColumn,
    ColumnName,
    Formula,
    Formulas,
    ObjectNames,
    Plain,
    Plains,
)


class Objects(GapSettings):
    """`by` ranks each group on its own scale, and `period` each period on one shared scale.

    `only` names the one group or period that the result is about.
    """

    exclude: ObjectNames = ()
    keep: ByColumn[Plains] = EMPTY
    where: Formulas = ()
    by: ColumnName | None = None
    row_weights: Formula | None = None
    period: ColumnName | None = None
    only: Plain | None = None

    @model_validator(mode="after")
    def _splits_in_one_way(self) -> Self:
        if self.by and self.period:
            raise ValueError(
                "Objects are ranked within groups or followed over periods, not both. To follow "
                "one group, keep only its objects."
            )
        if self.only is not None and not (self.by or self.period):
            raise ValueError(f"Showing only '{self.only}' needs a column of groups or of periods.")
        return self
