"""An empty table in the Factor layout."""

import pandas as pd

from workbench.export.text import csv_bytes
from workbench.export.workbook import workbook_bytes
from workbench.messages.errors import WorkbenchError
from workbench.views.blocks import Grid, View


def template_bytes(kind: str) -> bytes:
    if kind not in ("csv", "xlsx"):
        raise WorkbenchError("A template is a .csv or an .xlsx file.")
    rows = {"Factor": [1, -1, 1], "Weight": [1, 1, 1]} | {
        f"Object {number}": [None] * 3 for number in (1, 2, 3)
    }
    frame = pd.DataFrame(
        rows, index=[f"Criterion {number}" for number in (1, 2, 3)], dtype="Int64"
    ).T
    grid = Grid("Table", frame.rename_axis("Name"))
    return csv_bytes(grid.flat) if kind == "csv" else workbook_bytes([View("Table", "", [grid])])
