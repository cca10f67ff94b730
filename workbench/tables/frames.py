"""A pandas DataFrame as a Table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.tables.cells import Cells, folded
from workbench.tables.columns import read_columns
from workbench.tables.factors import FACTOR, Factors, find_factors, read_factors
from workbench.tables.limits import MAX_COLUMNS, MAX_OBJECTS, check_limit
from workbench.tables.names import joined, made_unique
from workbench.tables.numerals import Convention
from workbench.tables.table import Table, assembled, may_be_text


def from_frame(frame: pd.DataFrame | pd.Series) -> Table:
    """A Table from a DataFrame whose index names the objects.

    Text is read by the same rules as a file's.
    """
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    check_limit(len(frame), MAX_OBJECTS, "objects")
    check_limit(len(frame.columns), MAX_COLUMNS, "columns")
    headings, notes = made_unique(
        pd.Index([str(each) for each in joined(frame.columns)], dtype="str"), "headings"
    )
    levels = (
        frame.index.to_frame(index=False, allow_duplicates=True)
        if frame.index.nlevels > 1
        else pd.DataFrame()
    )
    frame = frame.set_axis(headings, axis="columns").set_axis(joined(frame.index))

    convention, factors = Convention(usual="."), Factors()
    top: dict[str, Cells] = {}
    if any(folded(str(label)) in FACTOR for label in frame.index[:2]):
        top = {"\0": Cells.of(frame.index[:2].to_series())} | {
            name: Cells.of(frame[name].iloc[:2]) for name in frame
        }
        factors = find_factors(top)
        frame, levels = frame.iloc[np.delete(np.arange(len(frame)), factors.rows)], pd.DataFrame()
    if frame.index.dtype.kind == "O" or not frame.index.is_unique:
        labels, repeats = made_unique(frame.index, "names")
        frame, notes = frame.set_axis(labels), notes + repeats

    texts = [name for name, kind in frame.dtypes.items() if may_be_text(kind)]
    columns, convention = read_columns({name: Cells.of(frame[name]) for name in texts}, convention)
    table = assembled(frame.index, columns, convention)
    for name, column in columns.items():
        frame[name] = column.values
    directions, weights = read_factors(top, factors, convention)
    named = {
        name: cells.array
        for name, cells in levels.items()
        if isinstance(name, str) and name not in frame
    }
    table = replace(table, frame=frame, names=pd.DataFrame(named, frame.index))
    return replace(table, notes=(*notes, *table.notes), directions=directions, weights=weights)
