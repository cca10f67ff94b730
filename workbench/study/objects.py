"""Which of the table's objects are ranked, and against which others."""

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
