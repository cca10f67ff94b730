"""How a composite index is profiled, and followed over time."""

from workbench.study.base import Section
from workbench.study.names import ColumnName, Plain


class Index(Section):
    """peers  the column that says which objects are alike, such as a region or an income group
    since  the period that a change is counted from; by default the first
    """

    peers: ColumnName | None = None
    since: Plain | None = None
