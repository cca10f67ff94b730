"""What the shaping stage leaves on the result."""

from dataclasses import dataclass

from workbench.study.study import Study
from workbench.tables.table import Table


@dataclass(frozen=True, eq=False)
class Shaped:
    """`table` has one row an object. `study` is the one to go on with, and to save."""

    table: Table
    study: Study
