"""A table as it was understood, with its corrections, as a clean CSV file."""

from collections.abc import Mapping

import pandas as pd

from workbench.export.text import csv_bytes
from workbench.tables.table import Table


def table_csv(table: Table) -> bytes:
    """Reading it again gives the same names, cells, directions and weights."""
    frame = pd.DataFrame(
        {name: table.as_written(name).array for name in (*table.names, *table.frame)}
    )
    marks: dict[str, Mapping[str, float]] = {}
    if table.directions:
        marks["Factor"] = table.directions
    if table.weights:
        marks["Weight"] = table.weights
    if marks and len(table.names.columns):
        top = pd.DataFrame(
            [{frame.columns[0]: title, **row} for title, row in marks.items()],
            columns=frame.columns,
        )
        frame = pd.concat([top.astype(object), frame.astype(object)], ignore_index=True)
    return csv_bytes(frame)
