"""Which rows take part: filters take rows out of the results, requirements leave them unranked."""

import numpy as np
import pandas as pd

from workbench.arrays import Integers
from workbench.expressions import evaluate
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import count, listing
from workbench.study.objects import Objects
from workbench.tables.table import Table, locate


def kept_rows(table: Table, settings: Objects) -> tuple[Integers, list[str]]:
    labels, notes = table.frame.index, []
    kept = np.ones(len(labels), dtype=bool)
    for column, values in settings.keep.items():
        for value in values:
            if not table.matches(column, [value]).any():
                raise StudyError(
                    f"Column '{column}': "
                    + unknown("value", value, table.categories(column).categories)
                )
        matching = table.matches(column, values)
        left_out = count(int((kept & ~matching).sum()), "object")
        notes.append(
            f"Kept only the objects whose '{column}' is one of {listing(values)}, leaving out"
            f" {left_out}."
        )
        kept &= matching
    if settings.exclude:
        rows = locate(labels, settings.exclude)
        kept[rows] = False
        notes.append(f"Left out by name: {listing(labels[rows], most=12)}.")
        names = labels.astype("str").str.replace(r" \(\d+\)$", "", regex=True)
        if len(namesakes := labels[kept & names.isin(settings.exclude)]):
            notes.append(
                f"Objects with the same name are kept apart, so {listing(namesakes)} stayed in."
            )
    return np.flatnonzero(kept), notes


def failed_requirements(
    table: Table, rows: Integers, settings: Objects
) -> tuple[pd.Series, list[str]]:
    """The reason for each of `rows` that fails a requirement, by row."""
    reasons, notes = pd.Series(dtype="str"), []
    for requirement in settings.where:
        met = evaluate(requirement, table, rows)
        why = np.array(
            [f"it does not meet {requirement}", f"a gap leaves {requirement} unknown"], dtype=object
        )
        failing = ~(met > 0)
        found = pd.Series(why[np.isnan(met[failing]).astype(int)], index=rows[failing], dtype="str")
        reasons = reasons.combine_first(found)
        if len(found):
            notes.append(
                f"The requirement {requirement} leaves {count(len(found), 'object')} unranked."
            )
    return reasons, notes
