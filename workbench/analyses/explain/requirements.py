"""Requirements in a reader's words, and which of them an object fails."""

import re

import numpy as np
import pandas as pd

from workbench.core.comparison import Comparison
from workbench.expressions import columns_in, evaluate, names_in, with_name_changed
from workbench.pipeline.select import kept_rows
from workbench.study.study import Study
from workbench.views.numbers import plain_value

_SIGNS = {">=": "≥", "<=": "≤", "==": "=", "!=": "≠"}
_QUOTATION_OR_SIGN = re.compile(r"""(['"`])((?:(?!\1).|\1\1)*)\1|[<>=!]=""")


def in_words(requirement: str, study: Study) -> str:
    """A requirement for a reader: with labels and the usual signs, and no marks of the language.

    >>> in_words("`Unit price` <= 5 and Insured == 'yes'", Study())
    'Unit price ≤ 5 and Insured = yes'
    """
    labels = {name: study.label_of(name) for name in names_in(requirement)}
    if not any(label != name and label in labels for name, label in labels.items()):
        for name, label in labels.items():
            if label != name:
                requirement = with_name_changed(requirement, name, label)

    def plain(found: re.Match[str]) -> str:
        mark, quoted = found.groups()
        return (quoted.replace(mark * 2, mark) or found[0]) if mark else _SIGNS[found[0]]

    return _QUOTATION_OR_SIGN.sub(plain, requirement)


def requirement_in(reason: str, study: Study) -> str | None:
    """The requirement that a reason for having no rank quotes, if any."""
    quoted = [each for each in study.objects.where if f" {each} " in f"{reason} "]
    return max(quoted, key=len, default=None)


def reason_in_words(reason: str, study: Study) -> str:
    """The reason why an object has no rank, with the requirement that it quotes in words."""
    requirement = requirement_in(reason, study)
    if requirement is None:
        return reason
    before, _, after = reason.rpartition(requirement)
    return f"{before}“{in_words(requirement, study)}”{after}"


def reasons_in_words(reasons: pd.Series, study: Study) -> pd.Series:
    return reasons.map({each: reason_in_words(each, study) for each in reasons.unique()})


def failed_requirements(result: Comparison, name: object) -> pd.DataFrame | None:
    """Every requirement, with whether the object has `met` it and its `values`.

    None unless a requirement keeps the object unranked. The selection holds only the first reason.
    """
    table, objects = result.table, result.shaped.unapplied(result.settled.objects)
    row = table.frame.index.get_loc(result.label(name))
    if not objects.where or row not in result.selection.failing:
        return None
    # A requirement may look at the rows of other groups or periods too.
    rows = kept_rows(table, objects)[0]
    place = np.searchsorted(rows, row)
    met = np.array([evaluate(each, table, rows)[place] for each in objects.where])
    if (met > 0).all():
        return None

    def values(requirement: str) -> str:
        cells = {
            column: table.column(column).iloc[row] for column in columns_in(requirement, table)
        }
        return ", ".join(
            f"{result.settled.label_of(column)} is {_cell_text(cell)}"
            for column, cell in cells.items()
        )

    columns = {
        "met": pd.arrays.BooleanArray(met > 0, np.isnan(met)),
        "values": [values(each) for each in objects.where],
    }
    return pd.DataFrame(columns, pd.Index(objects.where, name="requirement"))


def _cell_text(cell: object) -> str:
    """With digits enough that 4.9996 does not read as the 5 that it falls short of."""
    if pd.isna(cell):
        return "missing"
    return f"{cell:,.7g}" if isinstance(cell, float) and abs(cell) < 1e7 else plain_value(cell)
