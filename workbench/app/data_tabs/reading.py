"""What was read from the file, and reading it another way."""

import streamlit as st

from workbench.analyses.inspection.view import inspection_view
from workbench.app import reading_form, show
from workbench.app.data_tabs import cells
from workbench.app.widgets import workspace
from workbench.app.workspace import Workspace
from workbench.views.blocks import View


def inspection(space: Workspace) -> View:
    """Of the table in its shape, or else as it was read."""
    table = space.table if space.applied.shaped else space.source
    watched = tuple(each.name for each in space.study.criteria if each.name in table.frame)
    return space.latest("inspection", (table, watched), lambda: inspection_view(table, watched))


def draw() -> None:
    space = workspace()
    with st.expander("Read it another way", expanded=space.applied.source is None):
        reading_form.reading_form()
    reading_form.table_picker()
    show.blocks(inspection(space).blocks)
    cells.offer_gaps(space.table)
