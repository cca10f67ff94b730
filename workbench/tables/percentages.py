"""A workbook stores 12% as 0.12 and a text file as 12%, so a model of one would misread the other."""

from collections.abc import Iterable, Mapping
from typing import Literal

from workbench.core.errors import TableError
from workbench.tables.table import Table

PercentForm = Literal["percent", "fraction"]
_WRITTEN = {"percent": "with a percent sign (12% is 12)", "fraction": "as fractions (a workbook's 12% is 0.12)"}


def percent_forms(table: Table, names: Iterable[str]) -> dict[str, PercentForm]:
    """The columns that are written with a percent sign, and those whose typical value could be a fraction."""
    forms: dict[str, PercentForm] = {}
    for name in (name for name in names if name in table.frame):
        cells = table.frame[name]
        if name in table.typed and table.typed[name].like(r"\d\s?%").any():
            forms[name] = "percent"
        elif cells.dtype.kind in "iuf" and cells[cells != 0].astype(float).abs().median() <= 1:
            forms[name] = "fraction"
    return forms


def check_percent_forms(table: Table, fitted: Mapping[str, PercentForm]) -> None:
    for name, form in percent_forms(table, fitted).items():
        if form != fitted[name]:
            raise TableError(
                f"{table.source} has '{name}' {_WRITTEN[form]}, but the model's table had it "
                f"{_WRITTEN[fitted[name]]}. Save this table in the same format as that one, or fit a new model."
            )
