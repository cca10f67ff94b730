"""Correcting cells. They are edited as text, so that what is typed is read or refused."""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from workbench.analyses.inspection.columns import unreadable_cells
from workbench.app import show
from workbench.app.data_tabs.layout import readable_labels
from workbench.app.widgets import CellEdits, button, choice, edited_table, workspace
from workbench.export.formats import for_a_file
from workbench.export.table import table_csv
from workbench.pipeline.corrections import corrected, fitting_corrections
from workbench.pipeline.shape.stage import labelled_rows
from workbench.tables.table import Table
from workbench.views.blocks import Grid

MOST_EDITED = 500
LEVELS = ["The rows of the file", "The combined cells of each object"]


def draw() -> None:
    space = workspace()
    table = _table_to_correct()
    wanted = st.text_input("Find objects by name", key="edit search").strip()
    labels = readable_labels(table)
    is_found = labels.astype("str").str.contains(wanted, case=False, regex=False)
    rows = is_found.nonzero()[0]
    hint = "Double-click a cell to correct it. Your file is not changed."
    if len(rows) > MOST_EDITED:
        hint += f" The first {MOST_EDITED} objects are shown."
    show.text(hint, "aside")
    columns = [name for name in table.frame if name not in space.study.input.derive]
    shown = table.frame[columns].iloc[rows[:MOST_EDITED]]
    edited_table(
        _as_text(table, shown).set_axis(labels[rows[:MOST_EDITED]].rename(None)),
        partial(_correct, shown),
        f"cells {hash((space.origin, len(table.frame), wanted))}",
        disabled=["_index"],
        placeholder="",
        column_config={
            name: st.column_config.TextColumn(alignment="right") for name in table.numeric_columns
        },
    )
    offer_gaps(table)
    _corrections(table)


def _table_to_correct() -> Table:
    """Under a reshaping, the file's own rows or the cells that they combine into."""
    space = workspace()
    study, source = space.study, space.source
    if not study.shape.reshapes:
        # A bad cell may be the very thing that keeps the table from being made.
        return space.table if space.applied.shaped else source
    if (
        space.applied.shaped
        and choice("Correct", LEVELS, "cells to correct", width=380) == LEVELS[1]
    ):
        return space.table

    def rows() -> Table:
        table = labelled_rows(source, study)
        return corrected(table, fitting_corrections(table, study.input.corrections))

    return space.latest("labelled rows", space.key, rows)


def offer_gaps(table: Table) -> None:
    space = workspace()
    ordered = {each.name for each in space.study.criteria if each.levels}
    unclear = [name for name in table.unclear_columns if name not in ordered]
    cells = {
        (str(label), name): "" for name in unclear for label in unreadable_cells(table, name).index
    }
    if 0 < len(cells) <= MOST_EDITED:
        button("Treat the cells that are no numbers as gaps", partial(space.correct, cells))


def _as_text(table: Table, shown: pd.DataFrame) -> pd.DataFrame:
    def written(cells: pd.Series) -> pd.Series:
        if cells.dtype.kind == "f":
            cells = cells.map(table.spelt, na_action="ignore")
        return cells.astype("str")

    texts = {name: written(cells) for name, cells in shown.items()}
    return pd.DataFrame(texts, shown.index)


def _correct(shown: pd.DataFrame, edits: CellEdits) -> None:
    typed = {
        (str(shown.index[row]), column): (text or "").strip()
        for (row, column), text in edits.items()
    }
    workspace().correct(typed)


def _corrections(table: Table) -> None:
    space = workspace()
    corrections = space.study.input.corrections
    if corrections:
        listed = pd.DataFrame([each.model_dump() for each in corrections])
        show.blocks([Grid("Corrections", listed.rename(columns=str.capitalize))])
    with st.container(horizontal=True):
        show.download(
            "The table, with corrections",
            lambda: for_a_file(table_csv(table), "csv"),
            f"{PurePath(space.origin.name).stem}-corrected.csv",
        )
        drop = partial(space.change, input={"corrections": ()})
        button("Drop the corrections", drop, disabled=not corrections)
