"""A model that was fitted on fractions must not be given percentages, nor the other way round."""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np

from workbench.messages.errors import TableError
from workbench.tables.table import Table

# How a column is written, and its typical size.
PercentForm = tuple[Literal["percent", "plain"], float]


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
    """Refuse a column that has gained or lost its percent signs, and with them its size."""
    changed = [name for name, (form, _) in fitted.items() if _form(table, name) != form]
    for name, now in percent_forms(table, changed).items():
        sizes = dict([fitted[name], now])
        if sizes["percent"] > 10 * sizes["plain"]:
            written = {
                "percent": "with a percent sign (12% is 12)",
                "plain": "as fractions (12% is 0.12)",
            }
            raise TableError(
                f"{table.source} has '{name}' {written[now[0]]}, but the model's table had it"
                f" {written[fitted[name][0]]}. Write this column as that table did, or"
                " fit a new model."
            )


def as_when_fitted(
    table: Table, fitted: Mapping[str, PercentForm], percent_cells: Literal["shown", "stored"]
) -> Table:
    """The table with a workbook's percentages read as they were for a model."""
    if percent_cells == "shown":
        return table
    with_signs = {name for name, (form, _) in fitted.items() if form == "percent"}
    fractions = {
        name: cells.as_fractions() for name, cells in table.typed.items() if name not in with_signs
    }
    changed = {name: cells for name, cells in fractions.items() if cells is not table.typed[name]}
    return table.with_cells(changed) if changed else table
