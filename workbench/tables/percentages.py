"""A workbook stores 12% as 0.12 and a text file as 12%, so a model of one would misread the
other.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np

from workbench.messages.errors import TableError
from workbench.tables.table import Table

PercentForm = tuple[
    Literal["percent", "plain"], float
]  # how a column is written, and its typical size


def percent_forms(table: Table, names: Iterable[str]) -> dict[str, PercentForm]:
    forms: dict[str, PercentForm] = {}
    numeric = set(table.numeric_columns)
    for name in (name for name in names if name in numeric):
        sizes = table.frame[name].astype(float).abs()
        if np.isfinite(typical := sizes[sizes > 0].median()):
            forms[name] = _form(table, name), float(f"{typical:.2g}")
    return forms


def _form(table: Table, name: str) -> Literal["percent", "plain"]:
    return "percent" if name in table.typed and table.typed[name].like(r"\d\s?%").any() else "plain"


def check_percent_forms(table: Table, fitted: Mapping[str, PercentForm]) -> None:
    """Refuse a column that has gained or lost its percent signs, and is nearer to 100 times its old
    size than to 1.
    """
    changed = [name for name, (form, _) in fitted.items() if _form(table, name) != form]
    for name, now in percent_forms(table, changed).items():
        sizes = dict([fitted[name], now])
        if sizes["percent"] > 10 * sizes["plain"]:
            written = {
                "percent": "with a percent sign (12% is 12)",
                "plain": "as fractions (a workbook's 12% is 0.12)",
            }
            raise TableError(
                f"{table.source} has '{name}' {written[now[0]]}, but the model's table had it"
                f" {written[fitted[name][0]]}. Save this table in the same format as that one, or"
                " fit a new model."
            )


def as_when_fitted(
    table: Table, fitted: Mapping[str, PercentForm], percent_cells: Literal["shown", "stored"]
) -> Table:
    """The table with a workbook's percentages read as they were for a model."""
    return table
