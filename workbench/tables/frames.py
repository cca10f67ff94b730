"""A pandas DataFrame as a Table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.tables.cells import Cells, folded, shown
from workbench.tables.columns import read_columns
from workbench.tables.draft import Draft
from workbench.tables.factors import check_shares, take_factor_rows
from workbench.tables.layout import Layout
from workbench.tables.limits import MAX_COLUMNS, MAX_OBJECTS, check_limit
from workbench.tables.names import joined, made_unique
from workbench.tables.numerals import Convention
from workbench.tables.options import ReadOptions
from workbench.tables.table import Table, assembled, may_be_text
from workbench.tables.words import FACTOR

_CONVENTION = Convention(usual=".")


def from_frame(frame: pd.DataFrame | pd.Series) -> Table:
    """A Table from a DataFrame whose index names the objects.

    Text is read by the same rules as a file's. Every row is an object, but for a Factor row on top.
    """
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    check_limit(len(frame), MAX_OBJECTS, "objects")
    check_limit(len(frame.columns), MAX_COLUMNS, "columns")
    titles = pd.Index([str(each) for each in joined(frame.columns)], dtype="str")
    headings, notes = made_unique(titles, "headings")
    lines = {}
    if frame.columns.nlevels > 1:
        lines = dict(zip(headings, ([*map(shown, each)] for each in frame.columns), strict=True))
    frame = frame.set_axis(headings, axis="columns")

    factors = _factor_rows(frame)
    if factors:
        frame = frame.iloc[np.delete(np.arange(len(frame)), list(factors.taken_rows))]
    names = _name_columns(frame)
    frame = frame.set_axis(joined(frame.index))
    if frame.index.dtype.kind == "O" or not frame.index.is_unique:
        labels, repeats = made_unique(frame.index, "names")
        frame, notes = frame.set_axis(labels), notes + repeats

    texts = [name for name, kind in frame.dtypes.items() if may_be_text(kind)]
    columns, convention = read_columns({name: Cells.of(frame[name]) for name in texts}, _CONVENTION)
    table = assembled(frame.index, columns, convention)
    for name, column in columns.items():
        frame[name] = column.values
    return replace(
        table,
        frame=frame,
        names=pd.DataFrame(names, frame.index),
        notes=(*notes, *table.notes),
        directions=factors.directions if factors else {},
        weights=factors.weights if factors else {},
        heading_lines=lines,
    )


def _factor_rows(frame: pd.DataFrame) -> Draft | None:
    """The directions and weights in the first two rows, if there are any."""
    if not any(folded(str(label)) in FACTOR for label in frame.index[:2]):
        return None
    top = frame.iloc[:2]
    labels = [*map(str, top.index), "an object"]  # a draft is never without one
    columns = {"\0": Cells.typed(labels)}
    for name in top:
        columns[name] = Cells.stacked([Cells.of(top[name]), Cells.typed([None])])
    draft = Draft(columns, np.arange(len(labels)), ReadOptions(plain=True), Layout(), _CONVENTION)
    return check_shares(take_factor_rows(draft))


def _name_columns(frame: pd.DataFrame) -> dict[str, pd.api.extensions.ExtensionArray]:
    """The named levels of a MultiIndex, or an index whose names repeat."""
    if frame.index.nlevels > 1:
        levels = frame.index.to_frame(index=False, allow_duplicates=True).items()
        named = {name: cells.array for name, cells in levels if isinstance(name, str)}
        return {name: cells for name, cells in named.items() if name not in frame}
    if frame.index.is_unique:
        return {}
    choices = (frame.index.name, "name", "object's name")
    name = next(each for each in choices if isinstance(each, str) and each not in frame)
    return {name: frame.index.array}
