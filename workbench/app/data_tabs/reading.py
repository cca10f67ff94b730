"""What was read from the file, and reading it another way."""

from dataclasses import replace

import streamlit as st

from workbench.analyses.inspection.view import inspection_view
from workbench.app import reading_form, show
from workbench.app.data_tabs import cells
from workbench.app.data_tabs.layout import readable_labels
from workbench.app.widgets import workspace
from workbench.app.workspace import Workspace
from workbench.messages.notes import as_note
from workbench.tables.table import Table
from workbench.views.blocks import View


def inspection(space: Workspace) -> View:
    """Of the table in its shape, or else as it was read."""
    table = space.table if space.applied.shaped else space.source
    watched = tuple(each.name for each in space.study.criteria if each.name in table.frame)
    ordered = frozenset(each.name for each in space.study.criteria if each.levels)
    period = space.study.objects.period

    def inspect() -> View:
        shown = _dated(table) if period else table
        if ordered & shown.unclear:  # among levels, such as 2, 4 and more, a word is no slip
            shown = replace(shown, unclear=shown.unclear - ordered)
        return inspection_view(shown, watched)

    return space.latest("inspection", (table, watched, ordered, period), inspect)


def _dated(table: Table) -> Table:
    """Over periods, names are meant to repeat."""
    labels = readable_labels(table)
    if not labels.is_unique:
        return table
    notes = tuple(each for each in table.notes if as_note(each).topic != "repeated-names")
    frame, names = table.frame.set_axis(labels), table.names.set_axis(labels)
    return replace(table, frame=frame, names=names, notes=notes)


def draw() -> None:
    space = workspace()
    with st.expander("Read it another way", expanded=space.applied.source is None):
        reading_form.reading_form()
    reading_form.table_picker()
    show.blocks(inspection(space).blocks)
    cells.offer_gaps(space.table)
